package scaling

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/data/timings"
	"github.com/assay/assay/stages/internal/show/cite"
	"github.com/assay/assay/stages/internal/show/grid"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/say"
)

// maxMarks is how many crossovers a panel shows. Past it, only changes of the lead are marked.
const maxMarks = 3

const (
	maxSilent     = 3    // fits that tell nothing, and may stand among the others
	maxFlattening = 0.25 // of an exponent below that of a model named beside it
)

func present(job *exec.Job, _ *settings, out *result.Scaling) ([]exhibit.Exhibit, error) {
	if len(out.Fits) == 0 {
		return []exhibit.Exhibit{{Text: &exhibit.Text{Body: "Cannot fit: no candidate was timed on generated sizes."}}}, nil
	}
	t, err := exec.Read[result.Timings](job, result.Times)
	if err != nil {
		return nil, err
	}
	axis := cmp.Or(out.Fits[0].Axis, result.SizeAxis)
	exhibits := fitTables("time", "How time grows with "+axis, out.Fits, out.Alpha, unit.Time)
	if len(out.SpaceFits) > 0 {
		kilobytes := func(bytes float64) string { return unit.Memory(math.Round(bytes/unit.KB) * unit.KB) }
		exhibits = append(exhibits, fitTables("space", "How memory grows with "+axis, out.SpaceFits, out.Alpha, kilobytes)...)
	}
	say.LinkEach(exhibits, out.Remarks, func(caveat result.Reason) string { return caveatRow(out, caveat) })
	if len(out.Crossovers) == 0 {
		if len(t.Names) > 1 && len(t.Names) <= maxRivals && slices.ContainsFunc(out.Fits, func(f result.Fit) bool { return len(f.Sizes)+len(f.Values) > 1 }) {
			exhibits = append(exhibits, exhibit.Exhibit{Name: "rule", Text: &exhibit.Text{Body: "No two candidates clearly change places over these " + places(out.Fits[0].Sweep) + "."}})
		}
		return exhibits, nil
	}
	return slices.Concat(exhibits, rules(out), chart(t, out, axis), []exhibit.Exhibit{crossoverTable(out)}), nil
}

func fitRow(f result.Fit) string { return cite.Row("fit", f.Of, f.Candidate, f.Shared()) }

// caveatRow returns the anchor of the fit whose figures a caveat on growth gives, which is the worst, or "".
func caveatRow(out *result.Scaling, caveat result.Reason) string {
	var worst *result.Fit
	for _, f := range slices.Concat(out.Fits, out.SpaceFits) {
		meant := caveat.Kind == reason.GrowsWorse.Kind && f.Candidate == caveat.Candidates[0] && f.Of == caveat.Texts[0]
		if meant && (worst == nil || f.WorseBy > worst.WorseBy) {
			worst = &f
		}
	}
	if worst == nil {
		return ""
	}
	return fitRow(*worst)
}

// fitTables sets apart, folded, the fits that name no model and speak against no declared bound.
func fitTables(name, caption string, fits []result.Fit, alpha float64, format func(float64) string) []exhibit.Exhibit {
	var telling, silent []result.Fit
	for _, f := range fits {
		if f.Model == nil && f.Agreement != result.Steeper && f.Agreement != result.Worse {
			silent = append(silent, f)
		} else {
			telling = append(telling, f)
		}
	}
	if len(silent) <= maxSilent || telling == nil {
		whole := fitTable(name, caption+".", fits, alpha, format)
		whole.Folded = whole.Folded || len(silent) > maxSilent
		return []exhibit.Exhibit{whole}
	}
	open := fitTable(name, caption+".", telling, alpha, format)
	open.Table.Note += fmt.Sprintf(" The next table has the other %s, which name no model and exceed no declared bound.", phrase.Count(len(silent), "fit"))
	rest := fitTable(name+"-untold", caption+", where no model can be named.", silent, alpha, format)
	rest.Folded = true
	return []exhibit.Exhibit{open, rest}
}

// whyUntold says why a fit names no model. With a free fixed cost, any late rise
// is fitted best by the steepest terms, however flat the whole. Then the two
// closest models say nothing of the growth, and are not named.
func whyUntold(f result.Fit) string {
	if f.Untold.Kind != reason.Inseparable.Kind || len(f.Untold.Texts) == 0 || f.Exponent == nil {
		return f.Reason
	}
	flatter := slices.IndexFunc(growingModels[:], func(m model) bool { return m.name == f.Untold.Texts[0] })
	if flatter >= 0 && *f.Exponent < growingModels[flatter].complexity[polynomial]-maxFlattening {
		return say.Words(reason.LateRise)
	}
	return f.Reason
}

func fitTable(name, caption string, fits []result.Fit, alpha float64, format func(float64) string) exhibit.Exhibit {
	type row = result.Fit
	exponent := func(x float64) string { return strings.Replace(fmt.Sprintf("%.2f", x), "-0.00", "0.00", 1) }
	note := "A model is a fixed cost plus a multiple of its term. The exponent is the slope on log-log axes, which a fixed cost flattens."
	if slices.ContainsFunc(fits, func(f row) bool { return f.Model == nil }) {
		note += " More " + places(fits[0].Sweep) + ", over a wider range, separate more models."
	}
	if fits[0].Axis != "" {
		note += " Here n is " + fits[0].Axis + "."
	}
	mixed := slices.ContainsFunc(fits, func(f row) bool { return f.Of != fits[0].Of })
	if !mixed && fits[0].Of != result.OfTime {
		note = "Memory is " + fits[0].Of + ". " + note
	}
	return grid.Table(name, caption, note, fits,
		grid.Names("Candidate", func(f row) string { return f.Candidate }).Anchored(fitRow),
		grid.Words("Input", func(f row) string { return f.Shared() }),
		grid.Words("Figure", func(f row) string {
			if mixed {
				return f.Of
			}
			return ""
		}),
		grid.Column[row]{Title: "Model", Cell: func(f row) exhibit.Cell {
			if f.Model == nil {
				return exhibit.Cell{Text: whyUntold(f), Tone: exhibit.Muted}
			}
			fixed := phrase.Or(f.FixedCost, func(x float64) string { return ", fixed cost " + format(x) }, "")
			miss := phrase.Or(f.Error, func(x float64) string { return ", error " + unit.Percent(math.Round(x*1000)/1000) }, "")
			return exhibit.Cell{Text: *f.Model + fixed + miss}
		}},
		grid.Figure("Exponent ("+phrase.Confidence(alpha)+" interval)", func(f row) string {
			if f.ExponentLow == nil || f.ExponentHigh == nil {
				return phrase.Or(f.Exponent, exponent, "")
			}
			return fmt.Sprintf("%s (%s to %s)", exponent(*f.Exponent), exponent(*f.ExponentLow), exponent(*f.ExponentHigh))
		}),
		grid.Words("Declared", func(f row) string { return f.Declared }),
		grid.Column[row]{Title: "Measured", Cell: say.Agreement},
	)
}

func rules(out *result.Scaling) []exhibit.Exhibit {
	var sentences []string
	for _, r := range out.Rules {
		where := r.Where()
		if r.Axis != "" {
			where = " by " + r.Axis + where
		}
		sentences = append(sentences, "Fastest"+where+": "+r.Text+".")
	}
	if sentences == nil {
		return nil
	}
	sentences = append(sentences, "This goes by time alone, whether or not a candidate may be chosen.")
	return []exhibit.Exhibit{{Name: "rule", Text: &exhibit.Text{Style: exhibit.Note, Body: strings.Join(sentences, " ")}}}
}

func chart(t *result.Timings, out *result.Scaling, axis string) []exhibit.Exhibit {
	chart := timings.Scaling(t, axis)
	if chart == nil {
		return nil
	}
	for _, curves := range timings.Curves(t, axis) {
		sweep := curves[0].Sweep
		i := slices.IndexFunc(chart.Panels, func(p exhibit.Panel) bool { return p.Title == sweep.Shared() })
		if i < 0 {
			continue
		}
		marks := slices.DeleteFunc(slices.Clone(out.Crossovers), func(c result.Crossover) bool { return c.Sweep != sweep })
		if len(marks) > maxMarks {
			marks = lead(curves, marks)
		}
		for _, c := range marks {
			chart.Panels[i].Rules = append(chart.Panels[i].Rules, exhibit.Rule{
				At: c.Size, Band: &exhibit.Range{Low: c.SizeLow, High: c.SizeHigh}, Label: cmp.Or(c.Axis, "n") + " ≈ " + say.About(c.Sweep, c.Size),
			})
		}
	}
	return []exhibit.Exhibit{{Name: "chart", Main: true, Chart: chart, Caption: "Time against " + axis + ". An upright line marks a crossover, and its shade the interval."}}
}

func crossoverTable(out *result.Scaling) exhibit.Exhibit {
	type row = result.Crossover
	table := grid.Table("crossovers", "Where two candidates change places.", "Measuring more "+places(out.Crossovers[0].Sweep)+" near a crossover narrows its interval.", out.Crossovers,
		grid.Words("Input", func(c row) string { return c.Shared() }),
		grid.Names("Faster below", func(c row) string { return c.Below }),
		grid.Names("Faster above", func(c row) string { return c.Above }),
		grid.Figure("At about", func(c row) string { return say.About(c.Sweep, c.Size) }),
		grid.Figure("Interval", func(c row) string { return say.About(c.Sweep, c.SizeLow) + " to " + say.About(c.Sweep, c.SizeHigh) }),
	)
	table.Folded = len(out.Crossovers) > 8
	return table
}
