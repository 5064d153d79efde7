package race

import (
	"cmp"
	"errors"
	"slices"

	"github.com/assay/assay/cmd/assay/internal/report"
	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/say"
)

// A judge reads what the stages found, and fills an outcome with it.
type judge struct {
	Request
	*Outcome
	timings    *result.Timings
	comparison *result.Comparison
	cases      []result.Case
	series     map[place]*result.Series
	pairs      map[matchup]result.Pair
}

type place struct {
	candidate string
	result.Case
}

type matchup struct {
	a, b, metric string
	result.Case
}

func (r Request) judge(rep *report.Report, entrants []entrant, t *result.Timings, c *result.Comparison) *Outcome {
	j := &judge{
		Request: r, Outcome: &Outcome{Report: rep, Answer: result.LimitKept}, timings: t, comparison: c,
		series: map[place]*result.Series{}, pairs: map[matchup]result.Pair{},
	}
	for i, s := range t.Series {
		j.series[place{s.Candidate, s.Case}] = &t.Series[i]
		j.cases = append(j.cases, s.Case)
		if s.Failure != nil && r.Bench == "" {
			j.Err = errors.New(say.CommandFailed)
			if s.Failure.ExitCode != nil && r.ExitCodes == nil && *s.Failure.ExitCode > 0 && *s.Failure.ExitCode < 126 {
				j.Err = errors.New(say.CommandExited(*s.Failure.ExitCode))
			}
		}
	}
	j.cases = slices.Compact(j.cases)
	for _, p := range slices.Concat(c.Pairs, c.MetricPairs) {
		j.pairs[matchup{p.A, p.B, p.Metric, p.Case}], j.pairs[matchup{p.B, p.A, p.Metric, p.Case}] = p, p.From(p.B)
	}
	j.remark(t, entrants)
	switch {
	case len(r.Refs) > 0:
		for _, ref := range r.Refs {
			j.against(ref, entrants)
		}
	case r.Bench != "":
		j.alone(entrants[0].Name)
	default:
		for _, c := range j.cases {
			j.rank(c, entrants)
		}
	}
	if len(j.tables) == 0 && j.Err == nil && j.Answer != result.CannotTell {
		j.Err = errors.New(say.NoResult)
	}
	return j.Outcome
}

// remark lists every benchmark that was not run on all sides, and passes on the other caveats.
func (j *judge) remark(t *result.Timings, entrants []entrant) {
	for _, u := range t.Unmatched {
		for _, e := range entrants {
			side := say.Side{Ref: e.Ref}
			switch {
			case slices.Contains(u.Failing, e.Name):
				j.list(side.Fails(u.Label()))
				if j.Limit != nil && e.Ref == "" {
					j.answer(result.LimitBroken)
				}
			case u.Excuses[e.Name].Kind != "":
				j.list(side.Excuses(u.Label(), u.Excuses[e.Name]))
			case slices.Contains(u.Skipping, e.Name):
				j.list(side.Skips(u.Label()))
			case slices.Contains(u.Lacking, e.Name):
				j.list(side.Lacks(u.Label()))
			}
		}
	}
	// A lone case needs no name.
	lone := j.Bench == "" && len(j.cases) == 1
	j.notes = append(j.notes, say.RaceNotes(t.Remarks, lone, j.Limit != nil)...)
	if len(j.comparison.Pairs) > 0 {
		j.notes = append(j.notes, say.RaceNotes(j.comparison.Remarks, lone, j.Limit != nil)...)
	}
}

// timed reports whether a series was measured, and lists it if it failed or was skipped.
func (j *judge) timed(s *result.Series, subject string) bool {
	if s == nil {
		return false
	}
	if s.Failure != nil {
		j.list(say.Stopped(subject, s.Failure))
	}
	return s.Failure == nil && (metric.Time.Of(s) != nil || s.Timeless())
}

func failed(s *result.Series) bool {
	return s != nil && s.Failure != nil && s.Failure.Cause != result.Skipped
}

// rank holds each command against the fastest.
func (j *judge) rank(c result.Case, entrants []entrant) {
	var field []*result.Series
	for _, e := range entrants {
		if s := j.series[place{e.Name, c}]; j.timed(s, e.Name) {
			field = append(field, s)
		}
	}
	if len(field) == 0 {
		j.conclude(say.Field{}.Sentence())
		return
	}
	silent := j.listen(field...)
	// Paired ratios rank better than times, which come from unequal numbers of rounds.
	pair := func(a, b *result.Series) result.Pair { return j.pairs[matchup{a.Candidate, b.Candidate, "", c}] }
	best := field[0]
	for _, s := range field[1:] {
		if p := pair(best, s); p.Ratio != nil && *p.Ratio < 1 {
			best = s
		}
	}
	rivals := slices.DeleteFunc(slices.Clone(field), func(s *result.Series) bool { return s == best })
	ratio := func(s *result.Series) float64 { return *cmp.Or(pair(best, s).Ratio, new(1.0)) }
	slices.SortStableFunc(rivals, func(a, b *result.Series) int { return cmp.Compare(ratio(a), ratio(b)) })
	row := func(s *result.Series, more ...string) []string {
		return append([]string{s.Candidate, figure(metric.Time, s), figure(metric.CPUTime, s), unit.Count(len(s.Samples))}, more...)
	}
	rows := [][]string{row(best, "", "", "")}
	var level []string
	alike := true
	for _, s := range rivals {
		p := pair(best, s)
		verdict := say.Speed(p)
		if silent != nil {
			verdict = ""
		}
		rows = append(rows, row(s, say.Times(ratio(s)), interval(p, say.Times), verdict))
		if p.Verdict != result.AFaster {
			level, alike = append(level, s.Candidate), alike && p.Verdict == result.Equivalent
		}
	}
	title := "command"
	if len(j.cases) > 1 {
		title += " at " + c.Label()
	}
	j.addTable([]string{title, "time", "CPU", "runs", "ratio", j.intervalTitle(), "verdict"}, rows)
	found := say.Field{Silent: silent, Best: best.Candidate, Time: *metric.Time.Of(best), Level: level, Alike: alike, MinDifference: j.comparison.MinDifference}
	for _, s := range rivals {
		found.Rivals = append(found.Rivals, say.Timed{Name: s.Candidate, Ratio: new(ratio(s))})
	}
	j.conclude(found.Sentence())
}

// alone lists the benchmarks of one candidate.
func (j *judge) alone(name string) {
	var rows [][]string
	for _, c := range j.cases {
		if s := j.series[place{name, c}]; j.timed(s, c.Label()) {
			rows = append(rows, []string{c.Label(), figure(metric.Time, s), figure(metric.AllocBytes, s), figure(metric.Allocs, s)})
		}
	}
	j.addTable([]string{"benchmark", "time", "B/op", "allocs/op"}, rows)
	j.conclude(say.NothingCompared)
}

func (j *judge) intervalTitle() string { return unit.Percent(1-j.comparison.Alpha) + " interval" }

func figure(m metric.Metric, s *result.Series) string {
	switch x := m.Of(s); {
	case x == nil:
		return ""
	case m.Is(metric.Allocs) || m.Is(metric.AllocBytes):
		return unit.Number(*x)
	default:
		return unit.Time(*x)
	}
}

func interval(p result.Pair, spell func(float64) string) string {
	if p.RatioLow == nil || p.RatioHigh == nil {
		return "too few runs"
	}
	return spell(*p.RatioLow) + " to " + spell(*p.RatioHigh)
}
