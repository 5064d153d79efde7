package check

import (
	"fmt"
	"math"
	"slices"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

// held lists the metrics that the decision rests on, in the record or now: those
// of the objective, which is time unless one is stated, and then those required.
func (c *checker) held() (all []metric.Metric) {
	now := c.sittings[0]
	var names []string
	for _, e := range []*evidence{c.record, now} {
		if names = append(names, e.decision.Objective...); len(e.decision.Objective) == 0 {
			names = append(names, metric.Time.Name)
		}
		if own := e.standing(c.chosen); own != nil {
			for _, r := range own.Requirements {
				names = append(names, r.Metric)
			}
		}
	}
	for _, name := range names {
		// A fact has no name here, and the study may have dropped a metric.
		if m, err := metric.Named(name, now.timings.Metrics); err == nil && !slices.ContainsFunc(all, m.Is) {
			all = append(all, m)
		}
	}
	return all
}

func exact(m metric.Metric, s *result.Series) bool {
	_, _, ok := m.Exact(s)
	return ok
}

// reachesZero reports a reading of zero or less. A time of zero is only a coarse clock.
func reachesZero(m metric.Metric, s *result.Series) bool {
	return !m.OfSamples() && slices.ContainsFunc(m.Units(s), func(x float64) bool { return x <= 0 })
}

// span returns the least and the most that a series shows of a metric which it has.
func span(m metric.Metric, s *result.Series) (low, high float64) {
	if low, high, ok := m.Exact(s); ok {
		return low, high
	}
	units := m.Units(s)
	return slices.Min(units), slices.Max(units)
}

// standsAlone reports that two series of one candidate can be held against each
// other with no rival: the figure is exact, a count, or too near zero for a ratio.
func standsAlone(m metric.Metric, then, now *result.Series) bool {
	return !m.OfSamples() && m.Of(then) != nil && m.Of(now) != nil &&
		(m.Is(metric.Allocs) || m.Is(metric.AllocBytes) || exact(m, then) || exact(m, now) || reachesZero(m, then) || reachesZero(m, now))
}

// worsened words a figure whose best now is past its worst then by more than the tolerance.
func (c *checker) worsened(m metric.Metric, then, now *result.Series, since string) string {
	wasLow, wasHigh := span(m, then)
	low, high := span(m, now)
	by, from := low-wasHigh, wasHigh
	if m.Higher {
		by, from = wasLow-high, wasLow
	}
	if by <= (c.Tolerance+1e-12)*math.Abs(from) {
		return ""
	}
	return fmt.Sprintf("%s has worsened in %s at %s, from %s %s to %s; the tolerance is %s.",
		c.chosen, m.Name, now.Label(), m.Unit.Format(*m.Of(then)), since, m.Unit.Format(*m.Of(now)), unit.Percent(c.Tolerance))
}

func keeps(m metric.Metric) string { return "keeps its " + m.Name }

// figures holds the chosen candidate's figures that stand alone against the record.
func (c *checker) figures(metrics []metric.Metric, timed bool) (findings []Finding) {
	recorded := c.record.byCase(c.chosen)
	for _, m := range metrics {
		if timed && m.Unit.Ticks == metric.Nanoseconds.Ticks && !slices.Contains(c.recorded.Provenance.Machines, exec.Machine()) {
			continue // a slower machine is no alarm
		}
		held, certain := false, false
		test := func(e *evidence) (reason string) {
			for i := range e.timings.Series {
				now := &e.timings.Series[i]
				then := recorded[now.Case]
				if now.Candidate != c.chosen || now.Status != result.OK || then == nil || !standsAlone(m, then, now) {
					continue
				}
				held = true
				if worse := c.worsened(m, then, now, "in the record"); worse != "" {
					low, high := span(m, now)
					reason, certain = worse, certain || low == high
				}
			}
			return reason
		}
		// Only the first sitting has the record's inputs, on which an exact figure needs no second look.
		f := Finding{Name: keeps(m), Reason: test(c.sittings[0])}
		if f.Broken = certain; !certain {
			f = c.confirm(timed, f.Name, test)
		}
		if held {
			findings = append(findings, f)
		}
	}
	return findings
}

// confirm is a vote on what the first sitting, which has the record's inputs, has seen.
func (c *checker) confirm(timed bool, name string, test func(*evidence) string) Finding {
	if test(c.sittings[0]) == "" {
		return Finding{Name: name}
	}
	return c.vote(timed, name, test)
}
