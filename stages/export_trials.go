package stages

import (
	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/kinds/optimize"
)

// WriteTrials streams a header and then every trace record of a finished
// optimize stage, in constant memory. record must not keep its argument. The
// fields after "optimizer" are numbers, or empty beyond a point's dimension.
func WriteTrials(r *exec.Result, record func(fields []string) error) error {
	return optimize.Write(r, record)
}
