package decide

import (
	"fmt"
	"slices"

	"github.com/assay/assay/stages/internal/data/timings"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
)

// fewErrors is required under load, unless the study has its own limit.
var fewErrors = requirement{text: "error_rate <= 1%", operator: "<=", Metric: metric.ErrorRate, limit: 0.01, stated: "1%"}

// metric is metric.Named, for those that the scope can have.
func (in scope) metric(name string) (metric.Metric, error) {
	m, err := metric.Named(name, in.metrics)
	if err == nil && m.OfLoad() && in.load == "" {
		err = fmt.Errorf("unknown metric %.40q; only a load stage measures it, unless a [[metric]] table declares it", name)
	}
	return m, err
}

// behind lists the cases that give no verdict, since the generator did not keep the
// rate. A candidate whose errors rule it out takes no case away from the others.
func (e *evidence) behind() (cases []result.Case) {
	for i := range e.timings.Series {
		s := &e.timings.Series[i]
		if s.Status != result.OK || !s.Behind() {
			continue
		}
		if errors := metric.ErrorRate.Of(s); errors == nil || !slices.ContainsFunc(e.requirements, func(r requirement) bool {
			return r.Is(metric.ErrorRate) && !r.relative && !r.holds(*errors, r.limit)
		}) {
			cases = append(cases, s.Case)
		}
	}
	return phrase.Distinct(cases)
}

// void reports that a case says nothing of a metric.
func (e *evidence) void(m metric.Metric, at result.Case) bool {
	timeless := func(c *entrant) bool { return c.series[at] != nil && c.series[at].Timeless() }
	return m.NeedsRate() && slices.Contains(e.unkept, at) || m.OfSamples() && slices.ContainsFunc(e.entrants, timeless)
}

// copies reports that two cases hold one measurement of the metric, which counts once.
func (s *scale) copies(a, b result.Case) bool {
	return s.Is(metric.Capacity) && s.timings.Load != nil && timings.Unloaded(s.timings, a) == timings.Unloaded(s.timings, b)
}

// missesUnkept reports that the objective or a requirement had to do without the unkept cases.
func (e *evidence) missesUnkept() bool {
	needed := slices.ContainsFunc(e.decisive(), metric.Metric.NeedsRate) || slices.ContainsFunc(e.requirements, requirement.NeedsRate)
	return needed && len(e.unkept) > 0
}

// starved lists the cases in which the clients of an eligible candidate hardly overlapped, if contention bears on the decision.
func (c *contest) starved() (cases []result.Case) {
	required := slices.ContainsFunc(c.requirements, func(r requirement) bool { return r.fact == "" && r.Contended() })
	if !required && !slices.ContainsFunc(c.decisive(), metric.Metric.Contended) {
		return nil
	}
	for i := range c.timings.Series {
		s := &c.timings.Series[i]
		if s.Starved() && slices.ContainsFunc(c.eligible, func(e *entrant) bool { return e.Name == s.Candidate }) {
			cases = append(cases, s.Case)
		}
	}
	return phrase.Distinct(cases)
}

// short returns how many operations a metric needs, if one of the candidate's cases has fewer.
func (c *entrant) short(m metric.Metric) (needed int64) {
	for _, s := range c.series {
		needed = max(needed, m.Short(s))
	}
	return needed
}

// noFigure is the ground for ruling out a candidate that lacks a metric of the objective.
func (c *entrant) noFigure(m metric.Metric) result.Reason {
	if needed := c.short(m); needed > 0 {
		return reason.ShortOfOperations.Quoting(m.Name).With(float64(needed))
	}
	return reason.NoFigure.Quoting(m.Name)
}

// onlyShort returns a metric for which a candidate has too few operations, if nothing else rules it out.
func (c *contest) onlyShort(e *entrant) (m metric.Metric, ok bool) {
	for _, ground := range slices.Backward(e.Grounds) {
		switch ground.Kind {
		case reason.ShortOfOperations.Kind:
			m = c.objective[slices.IndexFunc(c.objective, func(m metric.Metric) bool { return m.Name == ground.Texts[0] })]
		case reason.Misses.Kind:
			i := slices.IndexFunc(c.requirements, func(r requirement) bool { return r.text == ground.Texts[0] })
			m = c.requirements[i].Metric
			if c.requirements[i].fact != "" || e.Requirements[i].Worst != nil || e.short(m) == 0 {
				return m, false
			}
		default:
			return m, false
		}
	}
	return m, true
}

// tooFew returns the ground of having no winner, if any candidate is ruled out for want of operations alone.
func (c *contest) tooFew() (ground result.Reason, found bool) {
	var names []string
	var lacked metric.Metric
	var needed int64
	for _, e := range c.excluded {
		m, ok := c.onlyShort(e)
		if !ok {
			continue
		}
		names = append(names, e.Name)
		if e.short(m) > needed {
			lacked, needed = m, e.short(m)
		}
	}
	ground = reason.TooFewTimed.On(c.described(lacked)).With(float64(needed))
	if len(names) < len(c.excluded) {
		ground = ground.Of(names...)
	}
	return ground, names != nil
}

// loadConsequences returns what the winner does in the case in which its tail is longest, and its capacity.
func (c *contest) loadConsequences() (found []result.Reason) {
	w, tail := c.winner, metric.P99
	if c.readings(w, tail) == nil {
		tail = metric.Max
	}
	if own := slices.DeleteFunc(c.readings(w, tail), func(r reading) bool { return c.void(tail, r.Case) }); len(own) > 0 {
		worst := slices.MaxFunc(own, byValue)
		var beside []result.Reason
		read := func(m metric.Metric, x *float64) {
			if x != nil {
				beside = append(beside, reason.Reading.On(result.Metric{Name: m.Name}).At(worst.Case).With(*x))
			}
		}
		read(metric.Throughput, w.figure(metric.Throughput, worst.Case))
		read(metric.Median, w.series[worst.Case].Median)
		found = append(found, reason.ExpectedService.Of(w.Name).At(worst.Case).On(c.described(tail)).With(worst.value).For(beside...))
	}
	if own, slo := c.readings(w, metric.Capacity), c.timings.Load.SLO; own != nil && slo != nil {
		least := slices.MinFunc(own, byValue)
		limit := reason.ExpectedLimit.On(result.Metric{Name: metric.Capacity.Name}).At(timings.Unloaded(c.timings, least.Case))
		found = append(found, limit.Quoting(slo.Metric).With(slo.Limit, least.value, float64(c.timings.Load.Cores)))
	}
	return found
}
