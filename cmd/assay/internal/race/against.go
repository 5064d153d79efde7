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
	// What changed comes first, since a long table is cut.
	order := map[string]int{result.AFaster: -2, result.BFaster: -1}
	slices.SortStableFunc(changes, func(a, b change) int { return cmp.Compare(order[a.Verdict], order[b.Verdict]) })
	var rows [][]string
	found := say.AgainstRef{Ref: ref, Commands: j.Bench == "", Limit: j.Limit, MinDifference: j.comparison.MinDifference, Broken: broken}
	for _, c := range changes {
		by := ""
		if c.Ratio != nil {
			by = say.Change(*c.Ratio)
		}
		rows = append(rows, []string{c.label, figure(metric.Time, c.was), figure(metric.Time, c.now), by, interval(c.Pair, say.Change), say.Speed(c.Pair),
			j.moved(c, metric.AllocBytes), j.moved(c, metric.Allocs)})
		j.sort(c, &found)
	}
	j.addTable([]string{found.Noun(), ref, workTree, "change", j.intervalTitle(), "verdict", "B/op", "allocs/op"}, rows)
	j.notes = append(j.notes, found.Notes()...)
	j.conclude(found.Sentence())
	if j.Limit != nil && len(found.Past)+len(broken) > 0 {
		j.Worse = true
	}
	if j.Limit != nil && len(found.Untested) > 0 {
		j.Err = cmp.Or(j.Err, errors.New("--fail-if-worse: there were too few runs to hold everything to the limit"))
	}
	if len(changes)+len(broken) == 0 {
		j.Err = cmp.Or(j.Err, errors.New("nothing was compared"))
	}
}

// sort adds a change to what was found, by its verdict and by how it stands to the limit.
func (j *judge) sort(c change, found *say.AgainstRef) {
	timed := say.Timed{Name: c.label, Ratio: c.Ratio}
	switch {
	case c.RatioLow == nil || c.RatioHigh == nil:
		found.Untested = append(found.Untested, c.label)
	case j.Limit == nil:
	case c.Verdict == result.AFaster && *c.RatioLow > 1+*j.Limit:
		found.Past = append(found.Past, timed)
		return
	case *c.RatioHigh > 1+*j.Limit && (c.Verdict == result.AFaster || *c.Ratio > 1+*j.Limit):
		found.Unsure = append(found.Unsure, timed)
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

// changes returns what was timed on both sides, and the names of what fails only
// in the work tree. It lists all failures.
func (j *judge) changes(ref string, entrants []entrant) (changes []change, broken []string) {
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
			before, after := j.timed(was, label, " at "+ref), j.timed(now, label, " in the work tree")
			switch {
			case before && after:
				changes = append(changes, change{label, was, now, j.pairs[matchup{e.Name, e.current, "", c}]})
			case failed(now) && !failed(was):
				broken = append(broken, label)
			}
		}
	}
	return changes, broken
}

// moved gives both figures of a metric, if its test found them to differ.
func (j *judge) moved(c change, m metric.Metric) string {
	if j.pairs[matchup{c.A, c.B, m.Name, c.Case}].Faster() == "" {
		return ""
	}
	return figure(m, c.was) + " → " + figure(m, c.now)
}
