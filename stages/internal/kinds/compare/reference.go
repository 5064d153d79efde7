package compare

import (
	"cmp"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/kind"
	"github.com/assay/assay/stages/result"
)

// A standing is what the decisions that read a comparison say of its candidates.
// It only changes the drawing, so it is in no key.
type standing struct {
	baseline, winner string
	eligible         []string // best first
	ruledOut         map[string]bool
}

// standingOf asks the last decision that reads a stage, and the last that has a baseline.
func standingOf(job *exec.Job) (s standing, err error) {
	for _, reader := range job.Step.Readers() {
		settings, ok := kind.Ask[interface{ Reference() string }](reader)
		if !ok {
			continue
		}
		s.baseline = cmp.Or(settings.Reference(), s.baseline)
		done := job.Result(reader)
		if done == nil || done.Output == nil {
			continue
		}
		d, err := exec.Decode[result.Decision](done)
		if err != nil {
			return s, err
		}
		s.winner, s.eligible, s.ruledOut = *cmp.Or(d.Winner, new("")), nil, map[string]bool{}
		for _, c := range d.Standings {
			if s.ruledOut[c.Name] = !c.Eligible; c.Eligible {
				s.eligible = append(s.eligible, c.Name)
			}
		}
	}
	return s, nil
}

// referred keeps the pairs of the baseline, else of the winner, else of the best eligible
// candidate, with that one as A, and says whose they are. One that is ruled out will not do.
func (s standing) referred(pairs []result.Pair) (kept []result.Pair, whose string) {
	for i, name := range append([]string{s.baseline, s.winner}, s.eligible...) {
		if own := against(pairs, func(result.Case) string { return name }); own != nil && !s.ruledOut[name] {
			return own, []string{"the baseline, ", "the chosen candidate, ", ""}[min(i, 2)] + name
		}
	}
	return nil, ""
}
