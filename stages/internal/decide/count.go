package decide

import (
	"cmp"
	"math"
	"slices"

	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

// score counts the verdicts among the eligible, case by case.
func (c *contest) score() {
	pairs := c.comparison.Pairs
	if m := c.first(); !m.Is(metric.Time) {
		pairs = nil
		for _, e := range c.eligible {
			pairs = append(pairs, slices.DeleteFunc(m.byCase(e), func(p result.Pair) bool { return p.Verdict != result.AFaster })...)
		}
	}
	for _, p := range pairs {
		p = p.From(p.Faster())
		if better, worse := c.byName[p.A], c.byName[p.B]; p.Verdict == result.AFaster && better.Eligible && worse.Eligible {
			better.Wins++
			better.Score++
			worse.Losses++
			worse.Score--
		}
	}
}

// rankByCount orders the eligible by score, then by fewer missing cases, then by time
// at the largest size. Names come last, so the order of the study plays no part.
func (c *contest) rankByCount() {
	byScore := func(a, b *entrant) int { return cmp.Or(b.Score-a.Score, a.Missing-b.Missing) }
	slices.SortFunc(c.eligible, byScore)
	for rest := c.eligible; len(rest) > 0; {
		n := 1
		for n < len(rest) && byScore(rest[0], rest[n]) == 0 {
			n++
		}
		cases := c.largest(rest[:n])
		times := map[*entrant]float64{}
		for _, entrant := range rest[:n] {
			times[entrant] = entrant.logTime(cases)
		}
		slices.SortFunc(rest[:n], func(a, b *entrant) int {
			return cmp.Or(cmp.Compare(times[a], times[b]), cmp.Compare(a.Name, b.Name))
		})
		rest = rest[n:]
	}
}

// largest returns the cases of the largest size in which all the entrants have a time.
func (e *evidence) largest(entrants []*entrant) []result.Case {
	var cases []result.Case
	for _, at := range e.cases {
		switch {
		case slices.ContainsFunc(entrants, func(c *entrant) bool { return c.figure(metric.Time, at) == nil }):
		case cases == nil || at.Size > cases[0].Size:
			cases = []result.Case{at}
		case at.Size == cases[0].Size:
			cases = append(cases, at)
		}
	}
	return cases
}

// logTime orders candidates as the geometric mean of their times does.
func (c *entrant) logTime(cases []result.Case) float64 {
	sum := 0.0
	for _, at := range cases {
		sum += math.Log(*c.figure(metric.Time, at))
	}
	return sum
}
