// Package stages lists the kinds of stage and shows their outputs.
//
// The package is Assay's own; its API may change in any release.
package stages

import (
	"github.com/assay/assay/exec"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/kind"
	"github.com/assay/assay/stages/internal/kinds/benchmark"
	"github.com/assay/assay/stages/internal/kinds/chart"
	"github.com/assay/assay/stages/internal/kinds/compare"
	"github.com/assay/assay/stages/internal/kinds/data"
	"github.com/assay/assay/stages/internal/kinds/explain"
	imports "github.com/assay/assay/stages/internal/kinds/import"
	"github.com/assay/assay/stages/internal/kinds/load"
	"github.com/assay/assay/stages/internal/kinds/memory"
	"github.com/assay/assay/stages/internal/kinds/optimize"
	"github.com/assay/assay/stages/internal/kinds/propose"
	"github.com/assay/assay/stages/internal/kinds/query"
	"github.com/assay/assay/stages/internal/kinds/rank"
	"github.com/assay/assay/stages/internal/kinds/run"
	"github.com/assay/assay/stages/internal/kinds/scaling"
	selection "github.com/assay/assay/stages/internal/kinds/select"
	"github.com/assay/assay/stages/internal/kinds/table"
	"github.com/assay/assay/stages/internal/kinds/verify"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/say"
)

// Kinds lists every kind of stage.
func Kinds() []*exec.Kind {
	return []*exec.Kind{
		propose.Kind(),
		verify.Kind(),
		benchmark.Kind(),
		load.Kind(),
		compare.Kind(),
		imports.Kind(),
		run.Kind(),
		data.Kind(),
		query.Kind(),
		table.Kind(),
		chart.Kind(),
		optimize.Kind(),
		rank.Kind(),
		selection.Kind(),
		scaling.Kind(),
		memory.Kind(),
		explain.Kind(),
	}
}

// Present returns the exhibits of a finished stage.
func Present(r *exec.Result) ([]exhibit.Exhibit, error) {
	exhibits, err := kind.Present(r)
	if err != nil {
		return nil, err
	}
	remarks, err := kind.Remarks(r)
	say.LinkCaveats(exhibits, remarks)
	return exhibits, err
}

// Caveats returns those of a stage's output.
func Caveats(r *exec.Result) ([]string, error) {
	remarks, err := kind.Remarks(r)
	return say.Caveats(remarks), err
}

// Asides returns those of a stage's caveats that the first screen of a decision can do without.
func Asides(d *result.Decision, r *exec.Result) ([]string, error) {
	remarks, err := kind.Remarks(r)
	return say.Asides(d, remarks), err
}

// Rows returns the output of a finished stage that gives result.Table.
func Rows(r *exec.Result) (result.Rows, error) { return kind.Rows(r) }
