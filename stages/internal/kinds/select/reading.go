package selection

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

// qualities returns the quality figures that a candidate has.
func (e *evidence) qualities(c *entrant) []reading {
	var found []reading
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
		if s := c.series[at]; s != nil && s.Status == result.OK {
			if x := m.Of(s); x != nil {
				found = append(found, reading{at, *x})
			}
		}
	}
	return found
}

func (e *evidence) lowQuality(c *entrant) []result.Reason {
	if e.verification == nil {
		return nil
	}
	least := e.verification.MinQuality
	low := slices.DeleteFunc(e.qualities(c), func(r reading) bool { return r.value >= least })
	if len(low) == 0 {
		return nil
	}
	worst := slices.MinFunc(low, byValue)
	others := slices.DeleteFunc(low, func(r reading) bool { return r == worst })
	return []result.Reason{reason.LowQuality.With(worst.value, least).At(casesOf(append([]reading{worst}, others...))...)}
}

func (e *evidence) overBudget(c *entrant) []result.Reason {
	over := slices.DeleteFunc(e.readings(c, metric.PeakRSS), func(r reading) bool { return r.value <= float64(e.budget) })
	if len(over) == 0 {
		return nil
	}
	return []result.Reason{reason.OverBudget.With(slices.MaxFunc(over, byValue).value).At(casesOf(over)...).Quoting(e.budget.String())}
}

// find holds a candidate against a requirement in every case.
func (e *evidence) find(c *entrant, r requirement) result.Finding {
	f := result.Finding{Text: r.text}
	constant := func(x float64, why string) result.Finding {
		f.Met, f.Worst, f.Detail = r.holds(x), &x, why
		return f
	}
	var found []reading
	switch {
	case c.wrong():
		f.Detail = "not measured"
		return f
	case r.Is(metric.Setup) && c.declared != nil && c.declared.Setup == nil:
		return constant(0, "it has no set-up")
	case !r.Is(metric.Quality):
		found = e.readings(c, r.Metric)
	case c.declared != nil && !c.declared.Approximate:
		return constant(1, "100%, as it is exact")
	default:
		found = e.qualities(c)
	}
	if found != nil {
		worst := slices.MinFunc(found, byValue)
		if r.atMost {
			worst = slices.MaxFunc(found, byValue)
		}
		f.Met, f.Worst, f.Case = r.holds(worst.value), &worst.value, worst.Case
		if f.Detail = r.Unit.Format(worst.value) + phrase.At(worst.Case); !f.Met {
			return f
		}
	}
	if at, missing := e.unmeasured(c, r, found); missing {
		return result.Finding{Text: r.text, Case: at, Detail: "no " + r.Name + " figure" + phrase.At(at)}
	}
	return f
}

// unmeasured returns the first case that lacks a required figure. A verified
// candidate's null quality means that there was nothing to find, and is no lack.
func (e *evidence) unmeasured(c *entrant, r requirement, found []reading) (result.Case, bool) {
	if found == nil {
		return result.Case{}, true
	}
	has := make(map[result.Case]bool, len(found))
	for _, reading := range found {
		has[reading.Case] = true
	}
	for _, at := range e.cases {
		if !has[at] && (!r.Is(metric.Quality) || c.verified == nil || c.failures[at] != nil) {
			return at, true
		}
	}
	return result.Case{}, false
}
