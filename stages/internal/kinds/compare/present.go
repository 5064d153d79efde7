package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/data/timings"
	"github.com/assay/assay/stages/internal/kind"
	"github.com/assay/assay/stages/internal/show/grid"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/say"
)

const (
	everyPairUpTo = 18 // more pairs than this are drawn only against each case's fastest
	maxDrawn      = 60
)

func present(job *exec.Job, s *Settings, out *result.Comparison) ([]exhibit.Exhibit, error) {
	t, err := exec.Read[result.Timings](job, result.Times)
	if err != nil {
		return nil, err
	}
	if len(out.Pairs) == 0 {
		text := "No case has samples of two candidates, so there is nothing to test."
		if len(out.MetricPairs) > 0 {
			text = "No case has samples of two candidates, so their times were not tested."
		}
		return append(metricTable(t, out, standing{}), exhibit.Exhibit{Name: "method", Text: &exhibit.Text{Body: text}}), nil
	}
	decided, err := standingOf(job)
	if err != nil {
		return nil, err
	}
	m := newMethod(s, job.Step.Config, t.Design)
	lead, shown := leading(t, out, kind.Objectives(job.Step))
	words := exhibit.Exhibit{Name: "method", Text: &exhibit.Text{Body: m.describe(lead, cmp.Or(out.Tested, len(out.Pairs)))}}
	table := m.table(lead, shown)
	return slices.Concat(ratios(t, lead, shown, decided), []exhibit.Exhibit{table}, metricTable(t, shown, decided), []exhibit.Exhibit{words}), nil
}

// leading returns the metric to show first, and the comparison with its tests as Pairs.
// It is time, but under load the first of the objective that was tested.
func leading(t *result.Timings, out *result.Comparison, objective []string) (metric.Metric, *result.Comparison) {
	if t.Load == nil {
		return metric.Time, out
	}
	for _, name := range append(objective, metric.Objective(t.Load.Axis).Name) {
		lead, err := metric.Named(strings.TrimSpace(name), t.Metrics)
		if err != nil || lead.Is(metric.Time) {
			break
		}
		shown := *out
		shown.Pairs, shown.MetricPairs = nil, nil
		for _, p := range slices.Concat(out.Pairs, out.MetricPairs) {
			p.Metric = cmp.Or(p.Metric, metric.Time.Name)
			if p.Metric == lead.Name {
				shown.Pairs = append(shown.Pairs, p)
			} else {
				shown.MetricPairs = append(shown.MetricPairs, p)
			}
		}
		if shown.Pairs != nil {
			return lead, &shown
		}
	}
	return metric.Time, out
}

// describe words the method, for the metric that is shown first.
func (m method) describe(lead metric.Metric, pairs int) string {
	test := "the Mann-Whitney test on its samples"
	switch {
	case m.sequential():
		test = "Wilcoxon's signed-rank test on the rounds' log ratios, with p-values and intervals widened for having sampled until decided"
	case m.Design.Interleaved() && !m.MannWhitney:
		test = "Wilcoxon's signed-rank test on the rounds' log ratios"
	case m.Design.Unit() != "sample":
		test = "the Mann-Whitney test on each " + m.Design.Unit() + "'s time"
	}
	over := "over all " + unit.Count(pairs) + " tests"
	if m.perCase {
		over = "within each case"
	}
	p := "p, with no correction,"
	switch {
	case pairs == 1:
		p = "p"
	case m.Correction == "holm":
		p = "p, adjusted by Holm's method " + over + ","
	case m.Correction == "bonferroni":
		p = "p, adjusted by Bonferroni's method " + over + ","
	}
	ahead, figures := "faster", "times"
	if !lead.Is(metric.Time) {
		ahead, figures = "better", "figures"
	}
	return fmt.Sprintf("Each pair is compared by %s. A candidate is %s when %s is below %g, the effect is at least %g and the %s differ by at least %[7]s. "+
		"Each interval is taken at the level that its p is held against. A pair is equivalent when its whole interval lies within %[7]s.",
		test, ahead, p, m.Alpha, m.MinEffect, figures, unit.Percent(m.MinDifference))
}

func ratios(t *result.Timings, m metric.Metric, out *result.Comparison, decided standing) []exhibit.Exhibit {
	figures, best, ahead := "times", "fastest", "Left of 1× the first named is faster."
	if !m.Is(metric.Time) {
		figures, best, ahead = say.MetricName(m.Name), "best", map[bool]string{false: "Left", true: "Right"}[m.Higher]+" of 1× the first named is better."
	}
	pairs, subject := out.Pairs, "Ratio of "+figures
	if own, whose := decided.referred(out.Pairs); own != nil {
		pairs, subject = own, "Each candidate's "+say.MetricName(m.Name)+" against that of "+whose
	} else if len(pairs) > everyPairUpTo && len(t.Names) > 2 {
		pairs, subject = againstBest(t, m, pairs), "Each candidate's "+say.MetricName(m.Name)+" against that of the case's "+best
	}
	var rows []exhibit.Row
	for _, p := range pairs {
		if p.Ratio == nil {
			continue
		}
		interval := &exhibit.Range{Low: math.Inf(-1), High: math.Inf(1)}
		if p.RatioLow != nil && p.RatioHigh != nil {
			interval = &exhibit.Range{Low: *p.RatioLow, High: *p.RatioHigh}
		}
		rows = append(rows, exhibit.Row{
			Group: grid.Label(p.Case), Label: p.B + " against " + p.A, Name: p.B,
			Value: *p.Ratio, Interval: interval, Hollow: p.Verdict == result.Undecided,
		})
	}
	if rows == nil {
		return nil
	}
	caption := fmt.Sprintf("%s, with %s intervals. %s", subject, phrase.Confidence(out.Alpha), ahead)
	if len(rows) > maxDrawn {
		caption += fmt.Sprintf(" The first %d of %s are drawn.", maxDrawn, unit.Count(len(rows)))
		rows = rows[:maxDrawn]
	}
	if slices.ContainsFunc(rows, func(r exhibit.Row) bool { return r.Hollow }) {
		caption += " An open marker is undecided."
	}
	return []exhibit.Exhibit{{Name: "ratios", Caption: caption, Chart: &exhibit.Chart{
		Alt:   "The ratio of " + figures + " in each comparison, with its interval",
		X:     exhibit.Axis{Label: "Ratio of " + figures + ", the larger over the smaller", Unit: exhibit.Factor, Log: true},
		Rows:  rows,
		Rules: []exhibit.Rule{{At: 1, Band: &exhibit.Range{Low: 1 / (1 + out.MinDifference), High: 1 + out.MinDifference}}},
	}}}
}

// againstBest keeps the pairs that hold their case's best figure, with that one as A.
func againstBest(t *result.Timings, m metric.Metric, pairs []result.Pair) []result.Pair {
	fastest, least := map[result.Case]string{}, map[result.Case]float64{}
	for i := range t.Series {
		s := &t.Series[i]
		if x := m.Of(s); x != nil && timings.Sampled(s) && (fastest[s.Case] == "" || m.Better(*x, least[s.Case])) {
			fastest[s.Case], least[s.Case] = s.Candidate, *x
		}
	}
	return against(pairs, func(c result.Case) string { return fastest[c] })
}

// against keeps the pairs that hold their case's reference, with that one as A.
func against(pairs []result.Pair, reference func(result.Case) string) (kept []result.Pair) {
	for _, p := range pairs {
		if name := reference(p.Case); p.A == name || p.B == name {
			kept = append(kept, p.From(name))
		}
	}
	return kept
}

func (m method) table(lead metric.Metric, out *result.Comparison) exhibit.Exhibit {
	type row = result.Pair
	effect := func(x float64) string { return strconv.FormatFloat(x, 'f', 2, 64) }
	note := "U counts the pairs of samples in which A took longer. An effect runs from -1 (B always faster) to 1 (A always faster)."
	caption := "The test of each pair in each case."
	if !lead.Is(metric.Time) {
		caption = "The test of each pair on " + lead.Name + " in each case."
		note = "U counts the pairs of rounds in which A's figure was higher. An effect runs from -1 (B always lower) to 1 (A always lower)."
	}
	if out.PairsOf != nil {
		note += " Only the pairs with " + strings.Join(out.PairsOf, " or ") + " are listed; assay export gives all."
	}
	if m.Design.Interleaved() {
		note += " Paired is the effect round by round, which the verdict uses."
	}
	return grid.Table("tests", caption, note, out.Pairs,
		grid.Words("Case", func(p row) string { return grid.Label(p.Case) }),
		grid.Names("A", func(p row) string { return p.A }),
		grid.Names("B", func(p row) string { return p.B }),
		grid.Column[row]{Title: "Verdict", Cell: say.PairVerdict},
		grid.Figure("B ÷ A", func(p row) string { return phrase.Or(p.Ratio, phrase.Ratio, "none") }),
		grid.Figure(phrase.Confidence(out.Alpha)+" interval", func(p row) string {
			return cmp.Or(phrase.Span(p.RatioLow, p.RatioHigh), "none")
		}),
		grid.Figure("Adjusted p", func(p row) string { return phrase.P(p.PAdjusted) }),
		grid.Figure("U", func(p row) string { return result.Cell(&p.U) }),
		grid.Figure("Effect", func(p row) string { return effect(p.Effect) }),
		grid.Figure("Paired", func(p row) string { return phrase.Or(p.PairedEffect, effect, "") }),
	)
}
