package proc

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
)

// summing makes a run whose output is not kept, and gives its outcome the output's sum if that was asked for.
func (c *command) summing(run func(stdout io.Writer) (Outcome, error)) (Outcome, error) {
	if !c.listen {
		return run(nil)
	}
	sum := sha256.New()
	outcome, err := run(sum)
	outcome.OutputSum = hex.EncodeToString(sum.Sum(nil))
	return outcome, err
}
