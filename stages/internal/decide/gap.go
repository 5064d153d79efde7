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
	s := e.scales[o.Metric]
	return s.gapOver(o, s.shared(e.byName[o.A], e.byName[o.B]))
}

// gapOver sets a test's B against its A, with their figures over some cases that both have.
func (s *scale) gapOver(o result.Overall, cases []result.Case) *result.Gap {
	g := &result.Gap{
		Of: o.B, Against: o.A, Metric: s.described(), UnderLoad: s.timings.Load != nil,
		Ratio: o.Ratio, RatioLow: o.RatioLow, RatioHigh: o.RatioHigh,
	}
	if len(cases) > 0 {
		g.Figures = &[2]float64{s.over(s.byName[o.B], cases), s.over(s.byName[o.A], cases)}
		g.Averaged = len(cases) > 1 && !s.IsPeak()
		g.Geometric = g.Averaged && s.geometric && s.positive(s.byName[o.A]) && s.positive(s.byName[o.B])
	}
	return g
}

// lead sets a rival against the winner in the case of a margin, which may be nil.
func (c *contest) lead(m *result.Margin) *result.Gap {
	if m == nil {
		return nil
	}
	o := result.Overall{A: c.winner.Name, B: m.Rival, Ratio: m.Ratio, RatioLow: m.RatioLow, RatioHigh: m.RatioHigh}
	there := slices.DeleteFunc([]result.Case{m.Case}, func(at result.Case) bool {
		return c.winner.figure(c.first().Metric, at) == nil || c.byName[m.Rival].figure(c.first().Metric, at) == nil
	})
	g := c.first().gapOver(o, there)
	g.At = &m.Case
	return g
}

// shortfall sets the winner against the rival in its worst case, which may be nil.
func (c *contest) shortfall(worst *result.Margin) *result.Gap {
	if worst == nil {
		return nil
	}
	return c.lead(worst).Turned()
}
