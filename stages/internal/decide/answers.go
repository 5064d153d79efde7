package decide

import (
	"slices"

	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
)

// dispute returns a case in which the oracle failed and two rivals disagree, unless either has proved wrong since.
func (e *evidence) dispute() *result.Reason {
	if e.verification == nil {
		return nil
	}
	stands := func(name string) bool { return e.byName[name] != nil && !e.byName[name].wrong() }
	for _, d := range e.verification.Disputes {
		if stands(d.Candidates[0]) && stands(d.Candidates[1]) {
			return new(reason.NoJudge.Of(d.Candidates...).At(d.Cases...).Quoting(d.Texts...))
		}
	}
	return nil
}

// unverified returns why some answers of a candidate were never judged, or nil.
func (e *evidence) unverified(c *entrant) *result.Reason {
	if e.verification == nil {
		return nil
	}
	for _, gap := range e.verification.Unverified {
		if gap.Candidates[0] == c.Name {
			return new(reason.AnswersUnseen.Of(c.Name))
		}
	}
	for _, at := range e.cases {
		if s := c.series[at]; s != nil && len(s.Unchecked) > 0 {
			return new(reason.AnswersUnseen.Of(c.Name))
		}
	}
	return nil
}

// isFloor reports that a requirement bounds the quality from below.
func (r requirement) isFloor() bool {
	return r.fact == "" && r.Is(metric.Quality) && slices.Contains([]string{">", ">=", "=="}, r.operator)
}

// QualityFloor returns the least quality that the requirements accept, if they state one.
func (s *Settings) QualityFloor() (floor float64, stated bool) {
	for _, text := range s.Require {
		if r, err := parseRequirement(text, scope{}); err == nil && r.isFloor() {
			floor, stated = max(floor, r.limit), true
		}
	}
	return floor, stated
}

// unacceptedLoss returns the ground for ruling out a candidate that loses quality, where the study states no floor.
func (e *evidence) unacceptedLoss(c *entrant) []result.Reason {
	const rounding = 1e-9
	if !e.verification.NoFloor || slices.ContainsFunc(e.requirements, requirement.isFloor) {
		return nil
	}
	losses := slices.DeleteFunc(e.qualities(c), func(r reading) bool { return r.value >= 1-rounding })
	if len(losses) == 0 {
		return nil
	}
	worst := slices.MinFunc(losses, byValue)
	return []result.Reason{reason.LossNotAccepted.With(worst.value).At(worst.Case)}
}
