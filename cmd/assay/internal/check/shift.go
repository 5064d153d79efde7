package check

import (
	"fmt"
	"math"
	"slices"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

// A matchup is the chosen candidate beside one rival on one metric in one case.
type matchup struct {
	rival, metric string
	result.Case
}

// A shift is how the ratio of a matchup has moved. Its logs rise as the chosen
// candidate does worse, whichever way the metric is better.
type shift struct {
	matchup
	higher bool // more of the metric is better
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
		all[i].judgement = rule{all[i].allowed(tolerance), len(all)}.judge(all[i].ratios)
	}
}

// allowed returns by how much the loss may rise. Where more is better, the
// tolerance is a share by which the ratio may drop.
func (s shift) allowed(tolerance float64) float64 {
	if s.higher {
		return tolerance / max(0, 1-tolerance)
	}
	return tolerance
}

// share spells a rise of the loss, given as a log, as a share of the ratio before.
func (s shift) share(rise float64) string {
	if s.higher && !math.IsInf(rise, 1) {
		return fmt.Sprintf("%.1f%%", -100*math.Expm1(-rise))
	}
	return percent(rise)
}

// haveRatio reports that two series can be held by the ratio of their rounds. They
// cannot if neither is sampled, a figure is zero or less, or the generator was behind.
func haveRatio(m metric.Metric, a, b *result.Series) bool {
	behind := m.NeedsRate() && (a.Behind() || b.Behind())
	return (!exact(m, a) || !exact(m, b)) && !reachesZero(m, a) && !reachesZero(m, b) && !behind
}

// losses returns by how much a does worse than b in each round that both ran, as
// a log. It is nil if they have no ratio.
func losses(m metric.Metric, a, b *result.Series) (logs []float64) {
	if !haveRatio(m, a, b) {
		return nil
	}
	if m.Higher {
		a, b = b, a
	}
	const least = 1e-100 // stands in for the time of zero that a coarse clock reads
	as, bs := metric.Matched(m.Rounds(a), m.Rounds(b))
	for i := range as {
		logs = append(logs, math.Log(max(as[i], least)/max(bs[i], least)))
	}
	return logs
}

// matchups returns the chosen candidate's losses to all that were measured beside
// it.
func (c *checker) matchups(e *evidence) (order []matchup, rounds map[matchup][]float64) {
	own, rounds := map[result.Case]result.Series{}, map[matchup][]float64{}
	for _, s := range e.series(c.chosen) {
		own[s.Case] = *s
	}
	for _, m := range c.held() {
		for _, rival := range e.timings.Series {
			chosen, ok := own[rival.Case]
			if rival.Candidate == c.chosen || !ok {
				continue
			}
			if x := losses(m, &chosen, &rival); x != nil {
				at := matchup{rival.Candidate, m.Name, rival.Case}
				order, rounds[at] = append(order, at), x
			}
		}
	}
	return order, rounds
}

// shifts judges every ratio that both the record and a sitting have. Ratios that were
// measured by different methods say nothing of the code, so an outdated record has none.
func (c *checker) shifts() shifts {
	if c.record.outdated != "" {
		return nil
	}
	order, recorded := c.matchups(c.record)
	fresh := map[matchup][][]float64{}
	for _, e := range c.sittings {
		_, rounds := c.matchups(e)
		for m, x := range rounds {
			fresh[m] = append(fresh[m], x)
		}
	}
	var all shifts
	held := c.held()
	for _, m := range order {
		if fresh[m] != nil {
			higher := first(held, func(h metric.Metric) bool { return h.Name == m.metric }).Higher
			all = append(all, shift{matchup: m, higher: higher, ratios: ratios{recorded[m], fresh[m]}})
		}
	}
	all.judge(c.Tolerance)
	return all
}

// addShifts gives the outcome a finding and a row for each shift.
func (c *checker) addShifts(all shifts) {
	if len(all) == 0 {
		return
	}
	again := ", and more than once"
	if c.Against != "" {
		again = ""
	}
	c.out.Ratios = &exhibit.Table{
		Columns: []exhibit.Column{
			{Title: "Against"}, {Title: "Case"}, {Title: "Before", Numeric: true}, {Title: "Now", Numeric: true},
			{Title: "Change", Numeric: true}, {Title: "Noise", Numeric: true}, {Title: "Result"},
		},
		Note: fmt.Sprintf("Each ratio is the time of %s, or the metric named, over the other's. It is worse if it has moved the wrong way beyond both the noise and the tolerance of %s%s.",
			c.chosen, unit.Percent(c.Tolerance), again),
	}
	for _, s := range all {
		against, in, sign := s.rival, "", 1.0
		if s.metric != metric.Time.Name {
			against, in = s.metric+" of "+s.rival, " in "+s.metric
		}
		if s.higher {
			sign = -1
		}
		f := Finding{Name: fmt.Sprintf("keeps its ratio to %s%s at %s", s.rival, in, s.Label()), Broken: s.worse, tabled: true}
		before, now, rise := times(math.Exp(sign*s.before)), times(math.Exp(sign*s.now)), s.now-s.before
		word := exhibit.Cell{Text: "holds"}
		switch {
		case s.worse:
			word = exhibit.Cell{Text: "worse", Tone: exhibit.Bad}
			f.Reason = fmt.Sprintf("The ratio of %s to %s%s at %s has worsened by %s, from %s to %s; the tolerance is %s.",
				c.chosen, s.rival, in, s.Label(), s.share(rise), before, now, unit.Percent(c.Tolerance))
		case rise > math.Log1p(s.allowed(c.Tolerance)):
			word = exhibit.Cell{Text: "unconfirmed", Tone: exhibit.Warning}
		}
		c.out.add(f)
		c.out.Ratios.Rows = append(c.out.Ratios.Rows, []exhibit.Cell{
			{Text: against}, {Text: s.Label()}, {Text: before}, {Text: now},
			{Text: change(sign * rise)}, {Text: s.share(s.doubt)}, word,
		})
	}
}

// blindest returns the case in which a loss on the first metric would have to be
// largest to show against any rival, and the log of that loss.
func (all shifts) blindest() (at result.Case, visible float64) {
	least := map[result.Case]float64{}
	for _, s := range all {
		if v, ok := least[s.Case]; s.metric == all[0].metric && (!ok || s.visible < v) {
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

// change spells a move that is given as a log, with its sign unless it rounds to nothing.
func change(move float64) string {
	text := fmt.Sprintf("%+.1f%%", 100*math.Expm1(move))
	if text[1:] == "0.0%" {
		return text[1:]
	}
	return text
}

// percent spells a rise that is given as a log.
func percent(rise float64) string {
	if rise > math.Log(1000) {
		return "unbounded"
	}
	return fmt.Sprintf("%.1f%%", 100*math.Expm1(rise))
}
