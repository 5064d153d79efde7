package stages

import (
	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/kinds/benchmark"
	"github.com/assay/assay/stages/internal/kinds/chart"
	"github.com/assay/assay/stages/internal/kinds/compare"
	imports "github.com/assay/assay/stages/internal/kinds/import"
	"github.com/assay/assay/stages/internal/kinds/memory"
	"github.com/assay/assay/stages/internal/kinds/optimize"
	"github.com/assay/assay/stages/internal/kinds/propose"
	"github.com/assay/assay/stages/internal/kinds/rank"
	"github.com/assay/assay/stages/internal/kinds/run"
	"github.com/assay/assay/stages/internal/kinds/scaling"
	selection "github.com/assay/assay/stages/internal/kinds/select"
	"github.com/assay/assay/stages/internal/kinds/table"
	"github.com/assay/assay/stages/internal/kinds/verify"
)

// Kinds lists every kind of stage.
func Kinds() []*exec.Kind {
	return []*exec.Kind{
		propose.Kind(),
		verify.Kind(),
		benchmark.Kind(),
		compare.Kind(),
		imports.Kind(),
		run.Kind(),
		table.Kind(),
		chart.Kind(),
		optimize.Kind(),
		rank.Kind(),
		selection.Kind(),
		scaling.Kind(),
		memory.Kind(),
	}
}
