package selection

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
	case len(c.excluded) == 0:
		return "There is no winner: there are no candidates."
	case c.passed() == 0:
		return "There is no winner: no candidate passed verification."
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

// recommend words the decision in one sentence.
func (c *contest) recommend(d *result.Decision, closest *duel) string {
	name := c.winner().Name
	switch {
	case d.Basis == result.Faster:
		claim := "faster than " + closest.rival.Name
		if len(c.eligible) > 2 {
			claim = "faster than the runner-up, " + closest.rival.Name + ","
		}
		claim += c.share(len(closest.won))
		if len(closest.won) < len(c.cases) {
			claim += " and slower in " + cmp.Or(strings.TrimPrefix(unit.Count(len(closest.lost)), "0"), "none")
		}
		return fmt.Sprintf("Choose %s: it is %s%s.", name, strings.TrimSuffix(claim, ","), c.quote(", and", d.Margin))
	case d.Basis == result.Tie:
		return fmt.Sprintf("Choose %s, though it is no clear winner: %s%s.", name, c.tie(closest), c.quote(";", d.Margin))
	case c.passed() < 2 && len(c.excluded) > 0:
		return fmt.Sprintf("Choose %s, the only candidate that passed verification; there are insufficient candidates to compare.", name)
	case len(c.excluded) == 0:
		return fmt.Sprintf("Choose %s, the only candidate; there are insufficient candidates to compare.", name)
	}
	return fmt.Sprintf("Choose %s, the only candidate that is not ruled out%s.", name, c.quote(";", d.Margin))
}

// share says in how many of the study's cases something holds, unless there is only one.
func (c *contest) share(n int) string {
	switch total := len(c.cases); {
	case total == 1:
		return ""
	case n == total:
		return phrase.Agree(total-1, " in both cases", " in all "+phrase.Count(total, "case"))
	default:
		return " in " + unit.Count(n) + " of " + phrase.Count(total, "case")
	}
}

// tie says why a duel names no winner.
func (c *contest) tie(d *duel) string {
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
	interval := "too few measurements for an interval"
	if span := phrase.Span(m.RatioLow, m.RatioHigh); span != "" {
		interval = phrase.Confidence(c.comparison.Alpha) + " interval " + span
	}
	return fmt.Sprintf("%s%s %s takes %s as long (%s)", joint, phrase.At(m.Case), m.Rival, phrase.Ratio(*m.Ratio), interval)
}

// consequences says what adopting the winner will mean, as far as it was measured.
func (c *contest) consequences(closest *duel) []string {
	w := c.winner()
	slowest := slices.MaxFunc(c.readings(w, metric.Time), byValue)
	time := fmt.Sprintf("Expect %s to take about %s a call%s", w.Name, unit.Time(slowest.value), phrase.At(slowest.Case))
	if len(c.cases) > 1 {
		time += ", its slowest case"
	}
	if p95 := w.series[slowest.Case].P95; p95 != nil {
		time += "; the 95th percentile is " + unit.Time(*p95)
	}
	list := []string{time + "."}
	for _, f := range []struct {
		sentence string
		metric.Metric
	}{
		{"Its process peaks at %s of memory%s.", metric.PeakRSS},
		{"Its set-up takes up to %s%s; the times leave that out.", metric.Setup},
		{"Its output is up to %s%s.", metric.OutputBytes},
	} {
		own := c.readings(w, f.Metric)
		if own == nil {
			continue
		}
		most, against := slices.MaxFunc(own, byValue), ""
		if closest != nil {
			if s := closest.rival.series[most.Case]; s != nil && f.Of(s) != nil {
				against = fmt.Sprintf(", against %s for %s", f.Unit.Format(*f.Of(s)), closest.rival.Name)
			}
		}
		list = append(list, fmt.Sprintf(f.sentence, f.Unit.Format(most.value), phrase.At(most.Case)+against))
	}
	if found := c.qualities(w); found != nil {
		least := slices.MinFunc(found, byValue)
		list = append(list, fmt.Sprintf("Its answers are approximate, with a quality of %s at worst%s.", unit.Percent(least.value), phrase.At(least.Case)))
	}
	if sizes := c.sizeRange(); sizes != "" {
		list = append(list, "The evidence covers "+sizes+"; measure again before relying on it for other sizes.")
	}
	return list
}

func (c *contest) sizeRange() string {
	generated := slices.DeleteFunc(slices.Clone(c.cases), func(at result.Case) bool { return at.Name != "" || at.Size == 0 })
	if len(generated) == 0 {
		return ""
	}
	bySize := func(a, b result.Case) int { return cmp.Compare(a.Size, b.Size) }
	least, most := slices.MinFunc(generated, bySize).Size, slices.MaxFunc(generated, bySize).Size
	if least == most {
		return "only n = " + unit.Count(most)
	}
	return "sizes from " + unit.Count(least) + " to " + unit.Count(most)
}
