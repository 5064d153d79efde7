package race

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/cmd/assay/internal/summary"
	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

// A judge words what the stages found.
type judge struct {
	Request
	*Outcome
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

// advice rewords a caveat's remedy for a user who has flags and no study.
var advice = strings.NewReplacer(
	"aise budget and run again with --redo benchmark", "aise the time for each with --set budget=30s",
	"aise budget and measure again with --redo", "aise the time for each with --set budget=30s",
	"Raise rounds and repetitions", "Raise --runs",
	"Give the candidates a prepare", "Give a --prepare",
)

func (r Request) judge(entrants []entrant, t *result.Timings, c *result.Comparison) *Outcome {
	j := &judge{Request: r, Outcome: new(Outcome), comparison: c, series: map[place]*result.Series{}, pairs: map[matchup]result.Pair{}}
	for i, s := range t.Series {
		j.series[place{s.Candidate, s.Case}] = &t.Series[i]
		j.cases = append(j.cases, s.Case)
		if s.Failure != nil && r.Bench == "" {
			j.Err = errors.New("a command failed")
			if s.Failure.ExitCode != nil && r.ExitCodes == nil && *s.Failure.ExitCode > 0 && *s.Failure.ExitCode < 126 {
				j.Err = fmt.Errorf("a command failed; if that is as it should be, add --exit-codes 0,%d", *s.Failure.ExitCode)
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
	if len(j.tables) == 0 && j.Err == nil {
		j.Err = errors.New("no benchmark gave a result")
	}
	return j.Outcome
}

// remark lists every benchmark that was not run on all sides, and passes on the other caveats.
func (j *judge) remark(t *result.Timings, entrants []entrant) {
	for _, u := range t.Unmatched {
		for _, e := range entrants {
			where := map[bool]string{true: " in the work tree", false: " at " + e.Ref}[e.Ref == ""]
			switch {
			case slices.Contains(u.Failing, e.Name):
				j.list(summary.Item{State: "FAIL", Text: u.Label() + " fails" + where})
				j.Worse = j.Worse || j.Limit != nil && e.Ref == ""
			case slices.Contains(u.Skipping, e.Name):
				j.list(summary.Item{State: "skip", Text: u.Label() + " skips itself" + where})
			case slices.Contains(u.Lacking, e.Name):
				j.list(summary.Item{State: map[bool]string{true: "gone", false: "new"}[e.Ref == ""], Text: u.Label() + " does not exist" + where})
			}
		}
	}
	caveats := t.Caveats
	if len(j.comparison.Pairs) > 0 {
		caveats = slices.Concat(caveats, j.comparison.Caveats)
	}
	for _, caveat := range caveats {
		if j.Bench == "" && len(j.cases) == 1 { // a lone case needs no name
			caveat = strings.Replace(caveat, " on "+j.cases[0].Qualifier(), "", 1)
		}
		if !strings.HasPrefix(caveat, "Not compared, ") { // those are listed in full
			j.notes = append(j.notes, advice.Replace(caveat))
		}
	}
}

// timed reports whether a series has a time, and lists it if it failed or was skipped.
func (j *judge) timed(s *result.Series, label, where string) bool {
	switch {
	case s == nil:
		return false
	case failed(s):
		j.list(summary.Item{State: "FAIL", Text: label + where + ": " + s.Failure.Message, Detail: s.Failure.Stderr})
	case s.Failure != nil:
		j.list(summary.Item{State: "skip", Text: label + where + ": " + s.Failure.Message})
	}
	return s.Failure == nil && metric.Time.Of(s) != nil
}

func failed(s *result.Series) bool {
	return s != nil && s.Failure != nil && s.Failure.Cause != result.Skipped
}

// rank holds each command against the fastest.
func (j *judge) rank(c result.Case, entrants []entrant) {
	var field []*result.Series
	for _, e := range entrants {
		if s := j.series[place{e.Name, c}]; j.timed(s, e.Name, "") {
			field = append(field, s)
		}
	}
	if len(field) == 0 {
		j.say("Nothing was timed.")
		return
	}
	// Paired ratios rank better than times, which come from unequal numbers of rounds.
	pair := func(a, b *result.Series) result.Pair { return j.pairs[matchup{a.Candidate, b.Candidate, "", c}] }
	best := field[0]
	for _, s := range field[1:] {
		if p := pair(best, s); p.Ratio != nil && *p.Ratio < 1 {
			best = s
		}
	}
	rivals := slices.DeleteFunc(field, func(s *result.Series) bool { return s == best })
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
		rows = append(rows, row(s, times(ratio(s)), interval(p, times), word(p)))
		if p.Verdict != result.AFaster {
			level, alike = append(level, quoted(s.Candidate)), alike && p.Verdict == result.Equivalent
		}
	}
	title := "command"
	if len(j.cases) > 1 {
		title += " at " + c.Label()
	}
	j.addTable([]string{title, "time", "CPU", "runs", "ratio", j.intervalTitle(), "verdict"}, rows)
	switch name := quoted(best.Candidate); {
	case len(rivals) == 0:
		j.say("%s takes %s.", name, figure(metric.Time, best))
	case len(level) > 0 && alike:
		j.say("%s is as fast as %s, to within %s.", name, some(level), unit.Percent(j.comparison.MinDifference))
	case len(level) > 0:
		j.say("There is no winner: the runs do not separate %s from %s.", name, some(level))
	default:
		j.say("%s is %s: %s takes %s as long.", name, map[bool]string{true: "faster", false: "fastest"}[len(rivals) == 1],
			quoted(rivals[0].Candidate), times(ratio(rivals[0])))
	}
}

// alone lists the benchmarks of one candidate.
func (j *judge) alone(name string) {
	var rows [][]string
	for _, c := range j.cases {
		if s := j.series[place{name, c}]; j.timed(s, c.Label(), "") {
			rows = append(rows, []string{c.Label(), figure(metric.Time, s), figure(metric.AllocBytes, s), figure(metric.Allocs, s)})
		}
	}
	j.addTable([]string{"benchmark", "time", "B/op", "allocs/op"}, rows)
	j.say("Nothing was compared; add --ref to race the work tree against a commit.")
}

func (j *judge) intervalTitle() string { return unit.Percent(1-j.comparison.Alpha) + " interval" }

func figure(m metric.Metric, s *result.Series) string {
	switch x := m.Of(s); {
	case x == nil:
		return ""
	case m.Is(metric.Allocs) || m.Is(metric.AllocBytes):
		return unit.Count(int64(*x))
	default:
		return unit.Time(*x)
	}
}

func times(ratio float64) string { return fmt.Sprintf("%.2f×", ratio) }

func interval(p result.Pair, spell func(float64) string) string {
	if p.RatioLow == nil || p.RatioHigh == nil {
		return "too few runs"
	}
	return spell(*p.RatioLow) + " to " + spell(*p.RatioHigh)
}

// word says how B stands to A.
func word(p result.Pair) string {
	return cmp.Or(map[string]string{result.AFaster: "slower", result.BFaster: "faster", result.Equivalent: "same"}[p.Verdict], "undecided")
}

func quoted(name string) string { return "'" + name + "'" }

// some names the first few.
func some(names []string) string {
	const most = 3
	if len(names) > most+1 {
		names = append(names[:most:most], fmt.Sprint(len(names)-most, " more"))
	}
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return names[0]
}
