package race

import (
	"cmp"
	"errors"
	"slices"

	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/say"
)

// A change is one benchmark or command, timed at a ref and in the work tree.
type change struct {
	label    string
	was, now *result.Series
	result.Pair
}

// against holds the work tree against one ref.
func (j *judge) against(ref string, entrants []entrant) {
	changes, broken := j.changes(ref, entrants)
	found := say.AgainstRef{Ref: ref, Commands: j.Bench == "", Gate: j.Report.Gate, MinDifference: j.comparison.MinDifference, Broken: broken}
	found.Untouched = len(j.timings.Untouched)
	for _, c := range changes {
		found.Silent = append(found.Silent, j.listen(c.was, c.now)...)
	}
	if found.Gate == nil {
		j.compare(changes, &found)
	} else {
		j.hold(changes, &found)
		j.doubtRenaming(entrants[len(entrants)-1].Name, &found)
	}
	j.conclude(found.Sentence())
	if len(changes)+len(broken)+found.Untouched+len(found.Gone) == 0 {
		j.Err = cmp.Or(j.Err, errors.New(say.NoComparison))
	}
}

// doubtRenaming keeps a benchmark from passing the limit by a new name, where its code has changed too.
func (j *judge) doubtRenaming(current string, found *say.AgainstRef) {
	if found.Gone, found.Fresh = j.timings.Replaced(current); found.Gone != nil {
		j.answer(result.CannotTell)
	}
}

// untouched returns the rows of the benchmarks that needed no timing.
func (j *judge) untouched() (rows [][]string) {
	for _, c := range j.timings.Untouched {
		rows = append(rows, []string{c.Label(), "", "", "", "", say.Untouched, "", ""})
	}
	return rows
}

// compare shows each change with its verdict. What changed comes first, since a long table is cut.
func (j *judge) compare(changes []change, found *say.AgainstRef) {
	order := map[string]int{result.AFaster: -2, result.BFaster: -1}
	slices.SortStableFunc(changes, func(a, b change) int { return cmp.Compare(order[a.Verdict], order[b.Verdict]) })
	var rows [][]string
	for _, c := range changes {
		if c.was.Timeless() || c.now.Timeless() {
			rows = append(rows, j.row(c, "", "", say.Timeless, j.moved(c, metric.Allocs)))
			continue
		}
		by := ""
		if c.Ratio != nil {
			by = say.Change(*c.Ratio)
		}
		rows = append(rows, j.row(c, by, interval(c.Pair, say.Change), say.Speed(c.Pair), j.moved(c, metric.Allocs)))
		timed := say.Timed{Name: c.label, Ratio: c.Ratio}
		if c.RatioLow == nil || c.RatioHigh == nil {
			found.Untested = append(found.Untested, c.label)
		}
		switch c.Verdict {
		case result.AFaster:
			found.Slower = append(found.Slower, timed)
		case result.BFaster:
			found.Faster = append(found.Faster, timed)
		case result.Equivalent:
			found.Same++
		default:
			found.Undecided++
		}
	}
	j.addTable([]string{found.Noun(), found.Ref, workTree, "change", j.intervalTitle(), "verdict", "B/op", "allocs/op"}, append(rows, j.untouched()...))
}

func (j *judge) row(c change, by, interval, verdict, allocs string) []string {
	return []string{c.label, figure(metric.Time, c.was), figure(metric.Time, c.now), by, interval, verdict, j.moved(c, metric.AllocBytes), allocs}
}

// hold shows each change with the gate's answer and the interval that gave it, the gravest first.
func (j *judge) hold(changes []change, found *say.AgainstRef) {
	byPlace := map[place][]result.Held{}
	for _, h := range found.Gate.Held {
		at := place{h.Candidate, h.Case}
		byPlace[at] = append(byPlace[at], h)
	}
	rows := map[string][][]string{}
	for _, c := range changes {
		var by, between string // which stay empty if it reports no time
		answer, allocs := result.LimitKept, j.moved(c, metric.Allocs)
		for _, h := range byPlace[place{c.now.Candidate, c.now.Case}] {
			if h.Metric == metric.Time.Name {
				by, between = say.HeldChange(h), say.HeldInterval(h)
			} else if h.Answer != result.LimitKept {
				allocs = say.HeldFigure(h, h.Before) + " → " + say.HeldFigure(h, h.Now)
			}
			answer = result.Worst(answer, h.Answer)
			found.Held = append(found.Held, say.Named{Name: c.label, Held: h})
		}
		rows[answer] = append(rows[answer], j.row(c, by, between, say.Answer(answer), allocs))
	}
	j.addTable([]string{found.Noun(), found.Ref, workTree, "change", "interval", "limit", "B/op", "allocs/op"},
		slices.Concat(rows[result.LimitBroken], rows[result.CannotTell], rows[result.LimitKept], j.untouched()))
	j.answer(found.Gate.Answer)
	if len(found.Broken) > 0 {
		j.answer(result.LimitBroken)
	}
}

// changes returns what was timed on both sides, and the names of what fails only in the work
// tree. Under a limit, a benchmark that fails on both sides is named too, since nothing shows
// that it keeps the limit. It lists all failures.
func (j *judge) changes(ref string, entrants []entrant) (changes []change, broken []string) {
	gatesBenchmarks := j.Limit != nil && j.Bench != ""
	for _, e := range entrants {
		if e.Ref != ref {
			continue
		}
		for _, c := range j.cases {
			label := c.Label()
			if j.Bench == "" && len(j.cases) > 1 {
				label = e.current + ", " + label
			} else if j.Bench == "" {
				label = e.current
			}
			was, now := j.series[place{e.Name, c}], j.series[place{e.current, c}]
			before, after := j.timed(was, say.Side{Ref: ref}.Of(label)), j.timed(now, say.Side{}.Of(label))
			switch {
			case before && after:
				changes = append(changes, change{label, was, now, j.pairs[matchup{e.Name, e.current, "", c}]})
			case failed(now) && (gatesBenchmarks || !failed(was)):
				broken = append(broken, label)
			}
		}
	}
	return changes, broken
}

// moved gives both figures of a metric, if its test found them to differ.
func (j *judge) moved(c change, m metric.Metric) string {
	if j.pairs[matchup{c.was.Candidate, c.now.Candidate, m.Name, c.now.Case}].Faster() == "" {
		return ""
	}
	return figure(m, c.was) + " → " + figure(m, c.now)
}
