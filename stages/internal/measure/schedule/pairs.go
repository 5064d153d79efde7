package schedule

import (
	"math"
	"slices"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/stages/internal/measure/verdict"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

// aloneRounds describe a candidate that has no rival: they are the fewest that give a median its interval.
const aloneRounds = 6

// Pairs is the demand of a stage that tests each pair in each case. It corrects by
// Bonferroni, so the stage agrees whichever correction it uses.
func Pairs(config doc.Config, field Field) Demand {
	n := len(field.Names)
	p := pairs{rules: verdict.RulesOf(config), metrics: field.Metrics, family: max(1, field.Cases*n*(n-1)/2)}
	p.hasty = field.Proposal != nil && field.Proposal.OfBenches()
	return Demand{Opening: Among(field.Names, Need{Level: p.level()}), Needs: p.needs}
}

type pairs struct {
	rules   verdict.Rules
	metrics []string
	family  int
	// hasty says that most pairs are likely to be the same, as most of a package's benchmarks are after a change.
	hasty bool
}

func (p pairs) level() float64 { return p.rules.Alpha / float64(p.family) }

// A reading is what one series has of one metric.
type reading struct {
	metric metric.Metric
	rounds []metric.Round
	exact  bool
	least  int // rounds, if it has too few operations for the metric
}

func (p pairs) needs(t *result.Timings) (needs []Need) {
	var metrics []metric.Metric
	for _, name := range p.metrics {
		if m, err := metric.Named(name, t.Metrics); err == nil { // the stage that names it reports the error
			metrics = append(metrics, m)
		}
	}
	for rest := t.Series; len(rest) > 0; {
		at, n := rest[0].Case, 1
		for n < len(rest) && rest[n].Case == at {
			n++
		}
		needs = append(needs, p.inCase(rest[:n], metrics)...)
		rest = rest[n:]
	}
	return needs
}

func (p pairs) inCase(series []result.Series, metrics []metric.Metric) (needs []Need) {
	var names []string
	var readings [][]reading
	for i := range series {
		if s := &series[i]; s.Status == result.OK && !unkept(s, metrics) {
			names, readings = append(names, s.Candidate), append(readings, read(s, metrics))
		}
	}
	cases := []result.Case{series[0].Case}
	if len(names) == 1 {
		least, had := mostLeast(readings[0]), len(metric.Time.Rounds(seriesOf(series, names[0])))
		if had < max(aloneRounds, least) {
			return []Need{{A: names[0], Cases: cases, Level: 1, Least: least}}
		}
	}
	for i, a := range names {
		for j := i + 1; j < len(names); j++ {
			need := Need{A: a, B: names[j], Cases: cases, Level: p.level(), Least: max(mostLeast(readings[i]), mostLeast(readings[j]))}
			if need.Least > 0 || !p.settled(readings[i], readings[j], verdict.Margin) {
				need.Narrow = need.Least == 0 && p.settled(readings[i], readings[j], 1)
				need.Faint = p.hasty && need.Least == 0 && p.faint(readings[i], readings[j])
				needs = append(needs, need)
			}
		}
	}
	return needs
}

func seriesOf(series []result.Series, name string) *result.Series {
	return &series[slices.IndexFunc(series, func(s result.Series) bool { return s.Candidate == name })]
}

// unkept reports that no further round can give a series a verdict, since the generator of load fell behind.
func unkept(s *result.Series, metrics []metric.Metric) bool {
	return s.Behind() && !slices.ContainsFunc(metrics, func(m metric.Metric) bool { return !m.NeedsRate() })
}

func read(s *result.Series, metrics []metric.Metric) []reading {
	readings := make([]reading, len(metrics))
	for i, m := range metrics {
		_, _, exact := m.Exact(s)
		readings[i] = reading{metric: m, rounds: m.Rounds(s), exact: exact, least: RoundsFor(m, s)}
	}
	return readings
}

// RoundsFor returns the rounds that would give a series enough timed operations for a
// percentile, at its pace so far. It is 0 if the series has enough.
func RoundsFor(m metric.Metric, s *result.Series) int {
	needed := m.Short(s)
	if needed == 0 {
		return 0
	}
	timed := max(1, metric.LatenciesOf(s.Turns...).Count())
	return int(min(math.Ceil(float64(needed)*float64(len(s.Turns))/float64(timed)), math.MaxInt32))
}

func mostLeast(readings []reading) (least int) {
	for _, r := range readings {
		least = max(least, r.least)
	}
	return least
}

// settled reports whether a pair has a verdict, by a margin, on each
// metric that more rounds could tell more about.
func (p pairs) settled(a, b []reading, margin int) bool {
	for i := range a {
		as, bs := metric.Matched(a[i].rounds, b[i].rounds)
		if len(as) == 0 || a[i].exact && b[i].exact {
			continue
		}
		ratios := verdict.LogRatios(as, bs)
		// More rounds dilute a stall, but not a cost that recurs.
		belied := a[i].metric.Is(metric.Time) && verdict.Belied(as, bs, stats.Median(ratios))
		if belied || !verdict.Settled(ratios, p.rules, p.family, margin) {
			return false
		}
	}
	return true
}

// faint reports that on each metric which is open, a pair has an interval to show and differs by less than the least
// difference that counts, and hardly by twice as much. That gives no verdict, so it is corrected for neither looks nor cases.
func (p pairs) faint(a, b []reading) bool {
	least := math.Log1p(p.rules.MinDifference)
	for i := range a {
		if p.settled(a[i:i+1], b[i:i+1], verdict.Margin) {
			continue
		}
		as, bs := metric.Matched(a[i].rounds, b[i].rounds)
		shift := stats.PairedShift(verdict.LogRatios(as, bs), p.rules.Alpha)
		slight := math.Abs(shift.Value) < least && max(-shift.Low, shift.High) < 2*least
		if !slight || stats.LeastP(len(as), true) >= p.level() || verdict.Belied(as, bs, shift.Value) {
			return false
		}
	}
	return true
}
