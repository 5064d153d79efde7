package chart

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/data/sheet"
	"github.com/assay/assay/stages/internal/kind"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

// Limits on what one chart shows.
const (
	maxSeries = 50
	maxPanels = 24
	maxBars   = 500
	maxPoints = 5000 // a scatter or line with more is thinned
	maxSteps  = 200  // of one ECDF
)

// A plot is a chart's settings with their columns found; one that is not set
// is -1.
type plot struct {
	*settings
	x, y, series, panel int
	statistic           sheet.Statistic
	out                 *output
}

func run(job *exec.Job, s *settings) (*output, error) {
	rows, err := kind.Rows(job.Result(job.Step.Source()))
	if err != nil {
		return nil, err
	}
	if rows, err = sheet.Filter(rows, s.Filter); err != nil {
		return nil, job.Fault("filter", err.Error())
	}
	p := &plot{settings: s, out: &output{Points: []point{}}}
	p.statistic, _ = sheet.StatisticNamed(cmp.Or(s.Summary, "median")) // check has passed
	if key, err := p.findColumns(rows); err != nil {
		return nil, job.Fault(key, err.Error()+sheet.PastTable(job.Step))
	}
	if !s.Rule.IsZero() {
		u, _ := sheet.UnitOf(rows.Units, cmp.Or(p.out.Y, p.out.X))
		at, ok := sheet.Quantity(s.ruleText(), u)
		if !ok {
			return nil, job.Fault("rule", "rule is a number, or for a column that ends in _ns or _bytes one with a unit, such as \"2ms\"")
		}
		p.out.Rule = &at
	}
	p.addAll(p.drawable(rows))
	if p.labelled() && len(p.out.Points) > maxBars {
		return nil, job.Fault("x", fmt.Sprintf("the chart would have %s of kind %s, more than %d; add a filter", unit.Count(len(p.out.Points)), s.Kind, maxBars))
	}
	p.thin()
	return p.out, nil
}

// findColumns returns the key at fault with any error.
func (p *plot) findColumns(rows result.Rows) (key string, err error) {
	series := p.Series
	if series == "" && slices.Contains(rows.Columns, "candidate") && sheet.Fold(p.Panel) != "candidate" {
		series = "candidate" // pooling them would mean nothing
	}
	for _, c := range []struct {
		key, name string
		index     *int
		numbers   bool
		most      int
	}{
		{"x", p.X, &p.x, !p.labelled(), 0}, {"y", p.Y, &p.y, true, 0},
		{"series", series, &p.series, false, maxSeries}, {"panel", p.Panel, &p.panel, false, maxPanels},
	} {
		if *c.index = -1; c.name == "" {
			continue
		}
		if *c.index, err = sheet.Column(rows.Columns, c.name); err != nil {
			return c.key, err
		}
		if _, err := sheet.Values(rows, *c.index); c.numbers && err != nil {
			return c.key, fmt.Errorf(`%w; only x of a "bar" or "box" chart may hold text`, err)
		}
		if c.most > 0 && (*c.index != p.x || !p.labelled()) && len(split(rows, *c.index)) > c.most {
			return c.key, fmt.Errorf("the column %q has more than %d values, too many for one %s each; add a filter", c.name, c.most, c.key)
		}
	}
	p.out.X, p.out.Y = cell(rows.Columns, p.x), cell(rows.Columns, p.y)
	return "", nil
}

func cell(row []string, column int) string {
	if column < 0 {
		return ""
	}
	return row[column]
}

func split(rows result.Rows, column int) []result.Rows {
	if column < 0 {
		return sheet.Groups(rows)
	}
	return sheet.Groups(rows, column)
}

// drawable drops the rows that lack a number, and says so.
func (p *plot) drawable(rows result.Rows) result.Rows {
	all := len(rows.Cells)
	rows.Cells = slices.DeleteFunc(slices.Clone(rows.Cells), func(row []string) bool {
		return p.y >= 0 && row[p.y] == "" || !p.labelled() && row[p.x] == ""
	})
	if n := all - len(rows.Cells); n > 0 {
		p.out.Notes = append(p.out.Notes, fmt.Sprintf("Left out for lack of a value: %s of %s rows.", unit.Count(n), unit.Count(all)))
	}
	return rows
}

// numbers reads a column that findColumns and drawable have passed.
func numbers(rows result.Rows, column int) []float64 {
	values, _ := sheet.Values(rows, column)
	return values
}

func (p *plot) addAll(rows result.Rows) {
	for _, panel := range split(rows, p.panel) {
		for _, group := range split(panel, p.series) {
			p.add(point{Panel: cell(group.Cells[0], p.panel), Series: cell(group.Cells[0], p.series)}, group)
		}
	}
}

// add appends the points of one series in one panel.
func (p *plot) add(at point, rows result.Rows) {
	switch {
	case p.labelled():
		for _, g := range split(rows, p.x) {
			at.Label = cell(g.Cells[0], p.x)
			p.put(at, 0, numbers(g, p.y))
		}
	case p.Kind == "ecdf":
		p.steps(at, numbers(rows, p.x))
	case p.Kind == "line":
		byX, ys := map[float64][]float64{}, numbers(rows, p.y)
		for i, x := range numbers(rows, p.x) {
			byX[x] = append(byX[x], ys[i])
		}
		for _, x := range slices.Sorted(maps.Keys(byX)) {
			p.put(at, x, byX[x])
		}
	case p.Summary != "":
		p.put(at, p.statistic(numbers(rows, p.x)), numbers(rows, p.y))
	default:
		ys := numbers(rows, p.y)
		for i, x := range numbers(rows, p.x) {
			at.X, at.Y = x, ys[i]
			p.out.Points = append(p.out.Points, at)
		}
	}
}

// put appends the point that sums up ys, if it has a value.
func (p *plot) put(at point, x float64, ys []float64) {
	at.X, at.Y = x, p.statistic(ys)
	if p.Kind == "box" {
		q := stats.Quantiles(ys, 0, 0.25, 0.75, 1)
		at.Spread = &spread{q[0], q[1], q[2], q[3]}
	}
	if p.out.Summarised = p.out.Summarised || len(ys) > 1; result.Finite(at.X) != nil && result.Finite(at.Y) != nil {
		p.out.Points = append(p.out.Points, at)
	}
}

// steps appends the share of values at or below each, leaving out steps too
// small to see.
func (p *plot) steps(at point, values []float64) {
	slices.Sort(values)
	last := math.Inf(-1)
	for i, x := range values {
		at.X, at.Y = x, float64(i+1)/float64(len(values))
		final := i == len(values)-1
		if final || values[i+1] != x && (len(values) <= maxSteps || at.Y-last >= 1.0/maxSteps) {
			p.out.Points, last = append(p.out.Points, at), at.Y
		}
	}
}

// thin keeps of too many points the lowest and highest of each short run in a
// series, so that no outlier is lost, and notes those that a log axis hides.
func (p *plot) thin() {
	all := p.out.Points
	hidden := 0
	for _, pt := range all {
		if p.LogX && pt.X <= 0 || p.LogY && pt.Y <= 0 {
			hidden++
		}
	}
	if hidden > 0 {
		p.out.Notes = append(p.out.Notes, fmt.Sprintf("Not shown, since a log axis needs values above 0: %s of %s points.", unit.Count(hidden), unit.Count(len(all))))
	}
	if len(all) <= maxPoints || p.Kind == "ecdf" {
		return
	}
	run := (2*len(all) + maxPoints - 1) / maxPoints
	p.out.Points = nil
	for start := 0; start < len(all); {
		low, high, end := start, start, start+1
		for ; end < min(start+run, len(all)) && all[end].Series == all[start].Series && all[end].Panel == all[start].Panel; end++ {
			if all[end].Y < all[low].Y {
				low = end
			} else if all[end].Y >= all[high].Y {
				high = end
			}
		}
		for _, i := range slices.Compact([]int{min(low, high), max(low, high)}) {
			p.out.Points = append(p.out.Points, all[i])
		}
		start = end
	}
	p.out.Notes = append(p.out.Notes, fmt.Sprintf("Of %s points, the lowest and highest of every %s are drawn.", unit.Count(len(all)), unit.Count(run)))
}

func (s *settings) statisticName() string { return strings.ToLower(cmp.Or(s.Summary, "median")) }
