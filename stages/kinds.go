package stages

import (
	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/benchmark"
	"github.com/assay/assay/stages/internal/chart"
	"github.com/assay/assay/stages/internal/command"
	"github.com/assay/assay/stages/internal/compare"
	"github.com/assay/assay/stages/internal/imports"
	"github.com/assay/assay/stages/internal/memory"
	"github.com/assay/assay/stages/internal/propose"
	"github.com/assay/assay/stages/internal/rank"
	"github.com/assay/assay/stages/internal/scaling"
	"github.com/assay/assay/stages/internal/selection"
	"github.com/assay/assay/stages/internal/table"
	"github.com/assay/assay/stages/internal/trials"
	"github.com/assay/assay/stages/internal/verify"
)

// Kinds lists every kind of stage.
func Kinds() []*exec.Kind {
	return []*exec.Kind{
		propose.Kind(),
		verify.Kind(),
		benchmark.Kind(),
		compare.Kind(),
		imports.Kind(),
		command.Kind(),
		table.Kind(),
		chart.Kind(),
		trials.Kind(),
		rank.Kind(),
		selection.Kind(),
		scaling.Kind(),
		memory.Kind(),
	}
}
