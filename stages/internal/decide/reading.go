package decide

import (
	"cmp"
	"slices"

	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
)

// A reading is a figure with its case.
type reading struct {
	result.Case
	value float64
}

func byValue(a, b reading) int { return cmp.Compare(a.value, b.value) }

func casesOf(readings []reading) []result.Case {
	cases := make([]result.Case, len(readings))
	for i, r := range readings {
		cases[i] = r.Case
	}
	return cases
}

// qualities returns the quality figures that were measured of a candidate.
func (e *evidence) qualities(c *entrant) []reading {
	var found []reading
	if x, _ := c.given(metric.Quality); x != nil {
		return nil
	}
	if c.verified != nil {
		for _, v := range c.verified.Cases {
			if v.Quality != nil {
				found = append(found, reading{v.Case, *v.Quality})
			}
		}
	}
	return append(found, e.readings(c, metric.Quality)...)
}

// readings returns a figure of a candidate in each case that has it.
func (e *evidence) readings(c *entrant, m metric.Metric) []reading {
	var found []reading
	for _, at := range e.cases {
		if x := c.figure(m, at); x != nil {
			found = append(found, reading{at, *x})
		}
	}
	return found
}

func (e *evidence) lowQuality(c *entrant) []result.Reason {
	if e.verification == nil {
		return nil
	}
	if loss := e.unacceptedLoss(c); loss != nil {
		return loss
	}
	least := e.verification.MinQuality
	if slices.ContainsFunc(e.requirements, func(r requirement) bool { return r.isFloor() && !r.relative && r.limit >= least }) {
		return nil // that is the stricter limit, and the one to name
	}
	low := slices.DeleteFunc(e.qualities(c), func(r reading) bool { return r.value >= least })
	if len(low) == 0 {
		return nil
	}
	worst := slices.MinFunc(low, byValue)
	others := slices.DeleteFunc(low, func(r reading) bool { return r == worst })
	return []result.Reason{reason.LowQuality.With(worst.value, least).At(casesOf(append([]reading{worst}, others...))...)}
}

func (e *evidence) overBudget(c *entrant) []result.Reason {
	peaks := e.readings(c, metric.PeakRSS)
	for _, watched := range e.watched(c) {
		if watched.Peak != nil && watched.Failure == nil {
			peaks = append(peaks, reading{watched.Case, float64(*watched.Peak)})
		}
	}
	over := slices.DeleteFunc(peaks, func(r reading) bool { return r.value <= float64(e.budget) })
	if len(over) == 0 {
		return nil
	}
	return []result.Reason{reason.OverBudget.With(slices.MaxFunc(over, byValue).value).At(phrase.Distinct(casesOf(over))...).Quoting(e.budget.String())}
}

// watched returns what the memory stage found of a candidate.
func (e *evidence) watched(c *entrant) []result.CaseMemory {
	if e.memory == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(e.memory.Cases), func(m result.CaseMemory) bool { return m.Candidate != c.Name })
}
