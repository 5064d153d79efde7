package explain

import (
	"time"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/result"
)

// Between returns the stage for two candidates that the study does not declare, such as
// its winner's earlier selves. It has no keys, and profiles them where they differ most.
func Between(a, b string, rounds int, budget time.Duration) *exec.Kind {
	return checkedBy(func(d *exec.Draft) *settings {
		d.Need(result.Times)
		d.Want(result.Candidates)
		return &settings{Candidates: []string{a, b}, Cases: widest, Top: 5, Rounds: rounds, Budget: budget}
	})
}
