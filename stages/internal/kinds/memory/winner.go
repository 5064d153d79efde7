package memory

import (
	"fmt"
	"slices"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/result"
)

// checkEarlierWinners ends the run if a candidate fails here that a select above has chosen without knowing it.
func (p *pass) checkEarlierWinners() error {
	proposer := p.job.Step.Input(result.Candidates)
	for _, reader := range proposer.Descendants() {
		done := p.job.Result(reader)
		if done == nil || done.Output == nil || !slices.Contains(reader.Gives, result.Choice) {
			continue
		}
		decision, err := exec.Decode[result.Decision](done)
		if err != nil {
			return err
		}
		for _, c := range p.out.Cases {
			if c.Failure != nil && decision.Winner != nil && c.Candidate == *decision.Winner {
				const message = "%s has chosen %s, which fails here (%s: %s); move this stage above it, so that the decision takes that in"
				return p.job.Fault("", fmt.Sprintf(message, reader.ID, c.Candidate, c.Label(), c.Failure.Message))
			}
		}
	}
	return nil
}
