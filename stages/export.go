package stages

import (
	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/kinds/optimize"
	"github.com/assay/assay/stages/internal/kinds/verify/testfile"
)

// GoTest returns the study's Go code and checks as a file for "go test". The
// plan must end with a verify stage, which need not have run.
func GoTest(plan *exec.Plan) ([]byte, error) {
	return testfile.File(plan.Study, plan.Steps[len(plan.Steps)-1])
}

// WriteTrials streams a header and then every trace record of a finished
// optimize stage, in constant memory. record must not keep its argument. The
// fields after "optimizer" are numbers, or empty beyond a point's dimension.
func WriteTrials(r *exec.Result, record func(fields []string) error) error {
	return optimize.Write(r, record)
}
