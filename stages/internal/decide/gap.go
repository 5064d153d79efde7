package decide

import (
	"slices"

	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

// described returns a metric as a finding holds it.
func (e *evidence) described(m metric.Metric) result.Metric {
	i := slices.IndexFunc(e.timings.Metrics, func(declared result.Metric) bool { return declared.Name == m.Name })
	if i < 0 {
		return result.Metric{Name: m.Name}
	}
	return e.timings.Metrics[i]
}

func (s *scale) described() result.Metric { return s.evidence.described(s.Metric) }

// gap sets a test's B against its A.
func (e *evidence) gap(o result.Overall) *result.Gap {
	s, a, b := e.scales[o.Metric], e.byName[o.A], e.byName[o.B]
	g := &result.Gap{Of: o.B, Against: o.A, Metric: s.described(), Ratio: o.Ratio, RatioLow: o.RatioLow, RatioHigh: o.RatioHigh}
	if cases := s.shared(a, b); o.Ratio == nil && len(cases) > 0 {
		g.Figures = &[2]float64{s.over(b, cases), s.over(a, cases)}
	}
	return g
}

// lead sets a rival's time against the winner's in the case of a margin, which may be nil.
func (c *contest) lead(m *result.Margin) *result.Gap {
	if m == nil {
		return nil
	}
	return &result.Gap{
		Of: m.Rival, Against: c.winner.Name, Metric: c.described(metric.Time), At: &m.Case,
		Ratio: m.Ratio, RatioLow: m.RatioLow, RatioHigh: m.RatioHigh,
	}
}

// shortfall sets the winner against the rival in its worst case, which may be nil.
func (c *contest) shortfall(worst *result.Margin) *result.Gap {
	if worst == nil {
		return nil
	}
	first := c.first()
	o := result.Overall{A: c.winner.Name, B: worst.Rival, Ratio: worst.Ratio, RatioLow: worst.RatioLow, RatioHigh: worst.RatioHigh}.From(worst.Rival)
	g := &result.Gap{
		Of: c.winner.Name, Against: worst.Rival, Metric: first.described(), At: &worst.Case,
		Ratio: o.Ratio, RatioLow: o.RatioLow, RatioHigh: o.RatioHigh,
	}
	if g.Ratio == nil {
		at := []result.Case{worst.Case}
		g.Figures = &[2]float64{first.over(c.winner, at), first.over(c.byName[worst.Rival], at)}
	}
	return g
}
