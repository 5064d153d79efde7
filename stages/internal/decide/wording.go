package decide

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

func (c *contest) noWinner() string {
	switch {
	case c.byName[c.Choose] != nil:
		return choiceRuledOut(c.byName[c.Choose].Standing)
	case len(c.excluded) == 0:
		return "There is no winner: there are no candidates."
	case c.passed() == 0:
		return "There is no winner: no candidate passed verification."
	}
	if doubt := c.unkeptDoubt(); doubt != "" && len(c.unkept) == len(c.cases) {
		return "There is no winner: " + doubt + "."
	}
	if why := c.tooFew(); why != "" {
		return "There is no winner: " + why + "."
	}
	for i, r := range c.requirements {
		if !slices.ContainsFunc(c.excluded, func(e *entrant) bool { return e.Requirements[i].Met }) {
			return fmt.Sprintf("There is no winner: no candidate meets %q.", r.text)
		}
	}
	return "There is no winner: every candidate is ruled out."
}

// passed counts the candidates that gave no wrong answer.
func (c *contest) passed() int {
	n := len(c.eligible)
	for _, e := range c.excluded {
		if !e.wrong() {
			n++
		}
	}
	return n
}

func choiceRuledOut(s result.Standing) string {
	return fmt.Sprintf("There is no winner: the team's choice, %s, is ruled out, as it %s.", s.Name, strings.Join(s.Reasons, "; it "))
}

// recommend words the decision in one sentence, which ends with the winner's worst case.
func (c *contest) recommend(d *result.Decision, closest *record) string {
	if d.WorstCase == nil || len(c.cases) == 1 {
		return c.claim(d, closest) + "."
	}
	return fmt.Sprintf("%s; in its worst case,%s, it %s.", c.claim(d, closest), phrase.At(d.WorstCase.Case), c.shortfall(d.WorstCase))
}

func (c *contest) claim(d *result.Decision, closest *record) string {
	choose := "Choose " + c.winner.Name
	if c.winner == c.baseline {
		choose = "Keep " + c.winner.Name
	}
	switch {
	case d.Basis == result.Chosen && d.Price == nil:
		return "The team chooses " + c.winner.Name + ", which the evidence also puts first"
	case d.Basis == result.Chosen:
		return "The team chooses " + c.winner.Name + ", though the evidence puts " + *d.Best + " first: " + c.price(*d.Price)
	case d.Basis == result.Kept:
		return choose + ", the baseline: " + c.kept(d, closest)
	case d.Basis == result.Doubtful:
		return c.winner.Name + " comes first, but is no clear winner: " + c.doubt()
	case d.Decisive && len(c.objective) > 0:
		o := c.deciding(c.winner, closest.rival)
		return fmt.Sprintf("%s: it is %s than %s%s%s", choose, better(c.scales[o.Metric].Metric), c.runnerUp(closest), c.span(), c.quoteOverall(", and", o))
	case d.Decisive:
		claim := "faster than " + c.runnerUp(closest) + c.among(len(closest.won))
		if len(closest.won) < len(c.cases) {
			claim += " and slower in " + cmp.Or(strings.TrimPrefix(unit.Count(len(closest.lost)), "0"), "none")
		}
		return fmt.Sprintf("%s: it is %s%s", choose, claim, c.quote(", and", d.Margin))
	case d.Basis == result.Tie && len(c.objective) > 0:
		o := c.first().between(c.winner, closest.rival)
		return fmt.Sprintf("%s, though it is no clear winner: %s%s", choose, c.tieOverall(o, closest.rival), c.quoteOverall(";", o))
	case d.Basis == result.Tie && c.overtaker() != nil:
		return fmt.Sprintf("%s, though it is no clear winner: it wins more cases, yet %s is ahead overall", choose, c.overtaker().Name)
	case d.Basis == result.Tie:
		return fmt.Sprintf("%s, though it is no clear winner: %s%s", choose, c.tie(closest), c.quote(";", d.Margin))
	case c.passed() < 2 && len(c.excluded) > 0:
		return choose + ", the only candidate that passed verification; there are insufficient candidates to compare"
	case len(c.excluded) == 0:
		return choose + ", the only candidate; there are insufficient candidates to compare"
	case len(c.objective) > 0 && closest != nil:
		return choose + ", the only candidate that is not ruled out" + c.quoteOverall(";", c.first().between(c.winner, closest.rival))
	}
	return choose + ", the only candidate that is not ruled out" + c.quote(";", d.Margin)
}

// doubt says why the winner's time may not be that of the work, or is "".
func (c *contest) doubt() string {
	switch {
	case c.verification != nil && c.verification.Empty != nil:
		return "all inputs and answers were empty" + phrase.At(c.verification.Empty...) + ", so nothing was verified"
	case c.unkeptDoubt() != "":
		return c.unkeptDoubt()
	case c.winner.leavesWork:
		return "it leaves work running after it returns, which is not in its time"
	case c.winner.remembers:
		return `it seems to remember its answers, and was timed on repeated inputs; set vary = "call"`
	}
	for _, e := range c.eligible {
		if e.edits != "" {
			return e.Name + " changes " + e.edits + ", so only the first run has the work to do; put the file back in a prepare"
		}
	}
	return ""
}

// runnerUp names the closest rival, with the comma that a longer sentence needs.
func (c *contest) runnerUp(closest *record) string {
	switch {
	case len(c.eligible) <= 2:
		return closest.rival.Name
	case len(c.cases) == 1:
		return "the runner-up, " + closest.rival.Name
	}
	return "the runner-up, " + closest.rival.Name + ","
}

// span says what the overall figure is over, unless there is only one case.
func (c *contest) span() string {
	switch {
	case len(c.cases) == 1:
		return ""
	case c.shares != nil:
		return " on the weighted mix of cases"
	}
	return " overall"
}

// better words that a candidate is ahead on a metric, to stand before "than".
func better(m metric.Metric) string {
	if m.Is(metric.Time) {
		return "faster"
	}
	return "better on " + m.Name
}

// kept says why no rival replaces the baseline.
func (c *contest) kept(d *result.Decision, closest *record) string {
	o := c.deciding(c.winner, closest.rival)
	if o.Verdict == result.BFaster && !c.surelyBeats(closest.rival, c.winner) {
		if lacks := c.scales[o.Metric].lacks(closest.rival, c.winner); lacks > 0 {
			return fmt.Sprintf("%s lacks %s in %s", o.B, o.Metric, phrase.Count(lacks, "case"))
		}
		o = c.first().between(c.winner, closest.rival)
		return fmt.Sprintf("%s is not shown to match it on the objective%s", o.B, c.quoteOverall(";", o))
	}
	if o.Verdict == result.BFaster {
		return fmt.Sprintf("%s is %s, but not surely by the %s that a switch needs%s",
			o.B, better(c.scales[o.Metric].Metric), unit.Percent(*d.SwitchIf), c.quoteOverall(";", o))
	}
	return fmt.Sprintf("no rival is shown to be %s%s", better(c.first().Metric), c.quoteOverall(";", o))
}

// relation words a ratio of b's figure to a's, to follow b: "takes 2× as long".
func relation(m metric.Metric, ratio float64) string {
	if m.Is(metric.Time) {
		return "takes " + phrase.Ratio(ratio) + " as long"
	}
	return "has " + phrase.Ratio(ratio) + " the " + m.Name
}

func (c *contest) interval(low, high *float64) string {
	switch span := phrase.Span(low, high); {
	case span == "":
		return " (too few measurements for an interval)"
	case phrase.Ratio(*low) == phrase.Ratio(*high):
		return ""
	default:
		return " (" + phrase.Confidence(c.comparison.Alpha) + " interval " + span + ")"
	}
}

// versus words B's figure beside A's, to follow B: as a ratio, or where there is none as the two figures.
func (c *contest) versus(o result.Overall, naming bool) string {
	s, a, b := c.scales[o.Metric], c.byName[o.A], c.byName[o.B]
	switch cases := s.shared(a, b); {
	case o.Ratio != nil && naming:
		return relation(s.Metric, *o.Ratio) + joint(s.Metric) + o.A + c.interval(o.RatioLow, o.RatioHigh)
	case o.Ratio != nil:
		return relation(s.Metric, *o.Ratio) + c.interval(o.RatioLow, o.RatioHigh)
	case len(cases) == 0:
		return "shares no case with " + o.A
	default:
		return against(s.Metric, s.over(b, cases), s.over(a, cases), o.A)
	}
}

func joint(m metric.Metric) string {
	if m.Is(metric.Time) {
		return " as "
	}
	return " of "
}

func against(m metric.Metric, own, other float64, name string) string {
	return fmt.Sprintf("has a figure of %s for %s, against %s for %s", m.Unit.Format(own), m.Name, m.Unit.Format(other), name)
}

func (c *contest) quoteOverall(joint string, o result.Overall) string {
	return joint + " " + o.B + " " + c.versus(o, false)
}

// price words a test whose B is the winner.
func (c *contest) price(o result.Overall) string { return "it " + c.versus(o, true) + c.span() }

// shortfall words how the winner stands in its worst case, to follow "it".
func (c *contest) shortfall(worst *result.Margin) string {
	m := c.first().Metric
	if worst.Ratio == nil {
		return against(m, *c.winner.figure(m, worst.Case), *c.byName[worst.Rival].figure(m, worst.Case), worst.Rival)
	}
	return relation(m, 1 / *worst.Ratio) + joint(m) + worst.Rival
}

// tieOverall says why the objective names no winner.
func (c *contest) tieOverall(o result.Overall, rival *entrant) string {
	switch lacks := max(c.first().lacks(c.winner, rival), c.scales[c.deciding(c.winner, rival).Metric].lacks(c.winner, rival)); {
	case lacks > 0:
		return fmt.Sprintf("it lacks %s that %s was measured in", phrase.Count(lacks, "case"), o.B)
	case c.deciding(c.winner, rival).Verdict == result.BFaster:
		return o.B + " beats it, but does not clear the bar that it does"
	case o.Verdict == result.Equivalent:
		return fmt.Sprintf("it ties with %s on %s, to within %s", o.B, o.Metric, unit.Percent(c.comparison.MinDifference))
	}
	return fmt.Sprintf("the evidence does not separate it from %s on %s", o.B, o.Metric)
}

// among says in how many of the study's cases something holds, unless there is only one.
func (c *contest) among(n int) string {
	switch total := len(c.cases); {
	case total == 1:
		return ""
	case n == total:
		return phrase.Agree(total-1, " in both cases", " in all "+phrase.Count(total, "case"))
	default:
		return " in " + unit.Count(n) + " of " + phrase.Count(total, "case")
	}
}

// tie says why a record names no winner.
func (c *contest) tie(d *record) string {
	rival := d.rival.Name
	switch {
	case len(d.pairs) == 0:
		return "it could not be tested against " + rival
	case len(d.won) > len(d.lost):
		return fmt.Sprintf("it lacks %s that %s was measured in", phrase.Count(d.absent, "case"), rival)
	case len(d.lost) > 0:
		return fmt.Sprintf("%s is faster in %s and slower in %s",
			rival, phrase.Count(len(d.lost), "case"), unit.Count(len(d.won)))
	case d.equivalent == len(d.pairs):
		return fmt.Sprintf("it ties with %s, to within %s", rival, unit.Percent(c.comparison.MinDifference))
	}
	return "the evidence does not separate it from " + rival
}

// quote words a margin as a clause that follows a joint.
func (c *contest) quote(joint string, m *result.Margin) string {
	if m == nil {
		return ""
	}
	return fmt.Sprintf("%s%s %s %s%s", joint, phrase.At(m.Case), m.Rival, relation(metric.Time, *m.Ratio), c.interval(m.RatioLow, m.RatioHigh))
}
