package chart

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/data/sheet"
	"github.com/assay/assay/stages/result"
)

func show(job *exec.Job, s *settings, out *output) ([]exhibit.Exhibit, error) {
	x, y := out.axis(out.X, s.XLabel, s.LogX), out.axis(out.Y, s.YLabel, s.LogY)
	if s.statisticName() == "count" {
		y.Unit, y.Label = exhibit.Number, cmp.Or(s.YLabel, "count")
	} else if s.YLabel == "" && s.Kind != "box" && (out.Summarised || s.Summary != "") {
		y.Label = s.statisticName() + " " + y.Label
	}
	chart := &exhibit.Chart{X: x, Y: y, Alt: describe(s, out, x.Label, y.Label)}
	switch {
	case s.Stack:
		chart.X, chart.Y, chart.Rows = y, exhibit.Axis{}, stacks(s, out)
	case s.Kind == "histogram":
		chart.Y, chart.Panels = exhibit.Axis{Label: cmp.Or(s.YLabel, "rows"), Log: s.LogY, Zero: true}, panels(s, out)
	case s.labelled():
		chart.X, chart.Y, chart.Rows = y, exhibit.Axis{}, bars(s, out)
	case s.Kind == "ecdf":
		chart.Y = exhibit.Axis{Label: cmp.Or(s.YLabel, "share at or below"), Unit: exhibit.Share, Zero: true}
		fallthrough
	default:
		chart.Panels = panels(s, out)
	}
	chart.Lone = !slices.ContainsFunc(out.Points, func(p point) bool { return p.Series != "" })
	if out.Rule != nil {
		rules := []exhibit.Rule{{At: *out.Rule, Horizontal: !s.labelled() && !s.distribution() && !out.RuleIsDate, Label: s.ruleText()}}
		if s.labelled() {
			chart.Rules = rules
		}
		for i := range chart.Panels {
			chart.Panels[i].Rules = rules
		}
	}
	shown := []exhibit.Exhibit{{Name: "chart", Caption: cmp.Or(job.Step.Caption, chart.Alt), Chart: chart}}
	if len(out.Notes) > 0 {
		shown = append(shown, exhibit.Exhibit{Name: "note", Text: &exhibit.Text{Style: exhibit.Note, Tone: exhibit.Muted, Body: strings.Join(out.Notes, " ")}})
	}
	return shown, nil
}

func (out *output) axis(column, label string, log bool) exhibit.Axis {
	u, title := sheet.UnitOf(out.Units, column)
	return exhibit.Axis{Label: cmp.Or(label, title), Unit: u, Log: log}
}

func describe(s *settings, out *output, x, y string) string {
	text := y + " against " + x
	switch {
	case s.distribution():
		text = "distribution of " + x
	case s.labelled() && x == "":
		text = y
	case s.labelled():
		text = y + " by " + x
	}
	if s.Kind == "box" {
		text += ": median, quartiles and range"
	}
	if s.Low != "" {
		text += ", from " + out.axis(s.Low, "", false).Label + " to " + out.axis(s.High, "", false).Label
	}
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:] + "."
}

func (s *settings) panelTitle(value string) string {
	if _, ok := sheet.Number(value); ok {
		return s.Panel + " = " + value
	}
	return value
}

// panels relies on the points of a panel, and of a series, being together.
func panels(s *settings, out *output) []exhibit.Panel {
	mark := map[string]exhibit.Mark{"scatter": exhibit.Points, "ecdf": exhibit.Steps, "histogram": exhibit.Bins}[s.Kind]
	list := []exhibit.Panel{{}}
	for i, p := range out.Points {
		newPanel := i > 0 && p.Panel != out.Points[i-1].Panel
		if newPanel {
			list = append(list, exhibit.Panel{})
		}
		panel := &list[len(list)-1]
		if i == 0 || newPanel || p.Series != out.Points[i-1].Series {
			panel.Title = s.panelTitle(p.Panel)
			_, title := sheet.UnitOf(out.Units, cmp.Or(out.Y, out.X))
			panel.Series = append(panel.Series, exhibit.Series{Name: cmp.Or(p.Series, title), Mark: mark})
		}
		series := &panel.Series[len(panel.Series)-1]
		if s.Kind == "ecdf" && series.Points == nil {
			series.Points = []exhibit.Point{{X: p.X}} // it rises from 0
		}
		series.Points = append(series.Points, exhibit.Point{X: p.X, Y: p.Y, Band: (*exhibit.Range)(p.Band), Span: (*exhibit.Range)(p.Bin)})
		if s.Kind == "line" && len(series.Points) > 30 {
			series.Mark = exhibit.Line
		}
	}
	return list
}

// bars sets the series side by side under each label.
func bars(s *settings, out *output) []exhibit.Row {
	rows := []exhibit.Row{}
	position := map[string]int{}
	grouped := slices.ContainsFunc(out.Points, func(p point) bool { return p.Series != "" && p.Series != p.Label })
	for _, p := range byDate(out.Points) {
		row := exhibit.Row{Group: s.panelTitle(p.Panel), Label: cmp.Or(p.Series, p.Label, out.Y), Name: p.Series, Value: p.Y, Bar: s.Kind == "bar"}
		if p.Label != "" && grouped {
			label := p.Label
			if _, ok := sheet.Number(label); ok {
				label = out.X + " = " + label
			}
			row.Group = strings.TrimPrefix(row.Group+", "+label, ", ")
		}
		row.Interval = (*exhibit.Range)(p.Band)
		if p.Spread != nil {
			row.Box, row.Interval = &exhibit.Range{Low: p.Spread.Q1, High: p.Spread.Q3}, &exhibit.Range{Low: p.Spread.Min, High: p.Spread.Max}
		}
		if _, ok := position[row.Group]; !ok {
			position[row.Group] = len(position)
		}
		rows = append(rows, row)
	}
	slices.SortStableFunc(rows, func(a, b exhibit.Row) int { return position[a.Group] - position[b.Group] })
	return rows
}

// stacks makes one bar of the series under each label.
func stacks(s *settings, out *output) []exhibit.Row {
	rows := []exhibit.Row{}
	for _, p := range byDate(out.Points) {
		bar := exhibit.Row{Group: s.panelTitle(p.Panel), Label: cmp.Or(p.Label, out.Y), Bar: true}
		i := slices.IndexFunc(rows, func(r exhibit.Row) bool { return r.Group == bar.Group && r.Label == bar.Label })
		if i < 0 {
			i, rows = len(rows), append(rows, bar)
		}
		rows[i].Value += p.Y
		rows[i].Parts = append(rows[i].Parts, exhibit.Part{Name: p.Series, Value: p.Y})
	}
	return rows
}

// byDate returns each panel's points in the order of their labels if those are dates, and else as they are.
func byDate(points []point) []point {
	labels, panel := result.Rows{Columns: []string{"x"}}, map[string]int{}
	for i, p := range points {
		labels.Cells, panel[p.Panel] = append(labels.Cells, []string{strings.TrimPrefix(p.Label, blank)}), i
	}
	calendar, err := sheet.Dates(labels, 0)
	if calendar == nil || err != nil {
		return points
	}
	return slices.SortedStableFunc(slices.Values(points), func(a, b point) int {
		first, _ := calendar(a.Label)
		second, _ := calendar(b.Label)
		return cmp.Or(panel[a.Panel]-panel[b.Panel], first.Time.Compare(second.Time))
	})
}
