package check

import (
	"fmt"
	"math"
	"slices"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

// A matchup is the chosen candidate beside one rival in one case.
type matchup struct {
	rival string
	result.Case
}

// A shift is how the ratio of a matchup has moved.
type shift struct {
	matchup
	ratios
	judgement
}

type shifts []shift

func (all shifts) worse() bool {
	return slices.ContainsFunc(all, func(s shift) bool { return s.worse })
}

func (all shifts) open() bool { return slices.ContainsFunc(all, func(s shift) bool { return s.open }) }

func (all shifts) judge(tolerance float64) {
	for i := range all {
		all[i].judgement = rule{tolerance, len(all)}.judge(all[i].ratios)
	}
}

// matchups returns a candidate's log ratios to all that were timed beside it.
func (e *evidence) matchups(name string) (order []matchup, rounds map[matchup][]float64) {
	own, rounds := map[result.Case]*result.Series{}, map[matchup][]float64{}
	for _, s := range e.series(name) {
		own[s.Case] = s
	}
	for _, s := range e.timings.Series {
		if s.Candidate == name || own[s.Case] == nil {
			continue
		}
		if x := stages.LogRatios(metric.Time, own[s.Case], &s); len(x) > 0 {
			m := matchup{s.Candidate, s.Case}
			order, rounds[m] = append(order, m), x
		}
	}
	return order, rounds
}

// shifts judges every ratio that both the record and a sitting have.
func (c *checker) shifts() shifts {
	order, recorded := c.record.matchups(c.chosen)
	fresh := map[matchup][][]float64{}
	for _, e := range c.sittings {
		_, rounds := e.matchups(c.chosen)
		for m, x := range rounds {
			fresh[m] = append(fresh[m], x)
		}
	}
	var all shifts
	for _, m := range order {
		if fresh[m] != nil {
			all = append(all, shift{matchup: m, ratios: ratios{recorded[m], fresh[m]}})
		}
	}
	all.judge(c.Tolerance)
	return all
}

// addShifts gives the outcome a finding and a row for each shift.
func (c *checker) addShifts(all shifts) {
	c.out.Ratios = &exhibit.Table{
		Columns: []exhibit.Column{
			{Title: "Against"}, {Title: "Case"}, {Title: "Before", Numeric: true}, {Title: "Now", Numeric: true},
			{Title: "Change", Numeric: true}, {Title: "Noise", Numeric: true}, {Title: "Result"},
		},
		Note: fmt.Sprintf("Each ratio is the time of %s over the other's. It is worse if it has risen beyond both the noise and the tolerance of %s, and more than once.",
			c.chosen, unit.Percent(c.Tolerance)),
	}
	for _, s := range all {
		f := Finding{Name: fmt.Sprintf("keeps its ratio to %s at %s", s.rival, s.Label()), Broken: s.worse, tabled: true}
		before, now, rise := times(math.Exp(s.before)), times(math.Exp(s.now)), s.now-s.before
		word := exhibit.Cell{Text: "holds"}
		switch {
		case s.worse:
			word = exhibit.Cell{Text: "worse", Tone: exhibit.Bad}
			f.Reason = fmt.Sprintf("The ratio of %s to %s at %s has worsened by %s, from %s to %s; the tolerance is %s.",
				c.chosen, s.rival, s.Label(), percent(rise), before, now, unit.Percent(c.Tolerance))
		case rise > math.Log1p(c.Tolerance):
			word = exhibit.Cell{Text: "unconfirmed", Tone: exhibit.Warning}
		}
		c.out.add(f)
		c.out.Ratios.Rows = append(c.out.Ratios.Rows, []exhibit.Cell{
			{Text: s.rival}, {Text: s.Label()}, {Text: before}, {Text: now},
			{Text: fmt.Sprintf("%+.1f%%", 100*math.Expm1(rise))}, {Text: percent(s.doubt)}, word,
		})
	}
}

// blindest returns the case in which a slowdown would have to be largest to
// show against any rival, and the log of that slowdown.
func (all shifts) blindest() (at result.Case, visible float64) {
	least := map[result.Case]float64{}
	for _, s := range all {
		if v, ok := least[s.Case]; !ok || s.visible < v {
			least[s.Case] = s.visible
		}
	}
	for _, s := range all {
		if least[s.Case] > visible {
			at, visible = s.Case, least[s.Case]
		}
	}
	return at, visible
}

func times(ratio float64) string { return unit.Number(ratio) + "×" }

// percent spells a rise that is given as a log.
func percent(rise float64) string {
	if rise > math.Log(1000) {
		return "unbounded"
	}
	return fmt.Sprintf("%.1f%%", 100*math.Expm1(rise))
}
