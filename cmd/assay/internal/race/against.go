package race

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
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
	var past, unsure, untested []string
	named := map[string][]string{}
	for _, c := range changes {
		by := ""
		if c.Ratio != nil {
			by = percent(*c.Ratio)
		}
		rows = append(rows, []string{c.label, figure(metric.Time, c.was), figure(metric.Time, c.now), by, interval(c.Pair, percent), word(c.Pair),
			j.moved(c, metric.AllocBytes), j.moved(c, metric.Allocs)})
		name := c.label + " (" + by + ")"
		named[word(c.Pair)] = append(named[word(c.Pair)], name)
		switch {
		case c.RatioLow == nil || c.RatioHigh == nil:
			untested = append(untested, c.label)
		case j.Limit == nil:
		case c.Verdict == result.AFaster && *c.RatioLow > 1+*j.Limit:
			past = append(past, name)
		case *c.RatioHigh > 1+*j.Limit && (c.Verdict == result.AFaster || *c.Ratio > 1+*j.Limit):
			unsure = append(unsure, name)
		}
	}
	noun := map[bool]string{true: "command", false: "benchmark"}[j.Bench == ""]
	j.addTable([]string{noun, ref, workTree, "change", j.intervalTitle(), "verdict", "B/op", "allocs/op"}, rows)
	if len(unsure) > 0 {
		j.notes = append(j.notes, fmt.Sprintf("The limit of %s is neither shown to be passed nor to be kept by %s. --runs 200 narrows the intervals.", unit.Percent(*j.Limit), some(unsure)))
	}

	var clauses []string
	add := func(what string, names []string) {
		if len(names) > 0 {
			clauses = append(clauses, what+" "+some(names))
		}
	}
	add("fails in", broken)
	if j.Worse = j.Worse || j.Limit != nil && len(past)+len(broken) > 0; len(past) > 0 {
		add("is more than "+unit.Percent(*j.Limit)+" slower in", past)
	}
	add("is slower in", slices.DeleteFunc(named["slower"], func(name string) bool { return slices.Contains(past, name) }))
	add("is faster in", named["faster"])
	add("had too few runs to judge", untested)
	if j.Limit != nil && len(untested) > 0 {
		j.Err = cmp.Or(j.Err, errors.New("--fail-if-worse: there were too few runs to hold everything to the limit"))
	}
	switch {
	case len(clauses) > 0:
		j.say("Against %s, the work tree %s.", ref, strings.Join(clauses, "; it "))
	case len(changes) == 0:
		j.say("No %s was timed both at %s and in the work tree.", noun, ref)
		j.Err = cmp.Or(j.Err, errors.New("nothing was compared"))
	default:
		j.say("Against %s, no %s is shown to differ in time: %d the same to within %s, %d undecided.",
			ref, noun, len(named["same"]), unit.Percent(j.comparison.MinDifference), len(named["undecided"]))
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

func percent(ratio float64) string { return fmt.Sprintf("%+.1f%%", 100*(ratio-1)) }
