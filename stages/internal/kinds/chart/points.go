package chart

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/render/exhibit"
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
	x, y, low, high, series, panel int

	columns   []string
	rows      int                          // that can be drawn
	dropped   struct{ points, hidden int } // by thinning; hidden are those of them that a log axis cannot show
	calendar  sheet.Calendar               // of x, if it holds dates
	edges     []float64                    // of a histogram's bins
	statistic sheet.Statistic
	out       *output
}

func run(job *exec.Job, s *settings) (*output, error) {
	names := append(sheet.Tested(s.Filter), s.X, s.Y, s.Low, s.High, s.Series, s.Panel)
	rows, err := kind.Select(job.Result(job.Step.Source()), append(names, s.Ys...), false)
	if err != nil {
		return nil, err
	}
	given := len(rows.Cells)
	if rows, err = sheet.Filter(rows, s.Filter); err != nil {
		return nil, job.Fault("filter", err.Error())
	}
	if len(s.Ys) > 0 {
		if slices.Contains(rows.Columns, "candidate") && s.Panel == "" && sheet.Fold(s.X) != "candidate" && exceeds(rows, slices.Index(rows.Columns, "candidate"), 1) {
			return nil, job.Fault("y", `each column of y is a series, which would pool the candidates; write panel = "candidate"`)
		}
		if rows, s, err = lengthen(rows, *s); err != nil {
			return nil, job.Fault("y", err.Error()+sheet.PastTable(job.Step))
		}
	}
	p := &plot{settings: s, columns: rows.Columns, out: &output{Points: []point{}, Units: result.Units{}}}
	p.statistic, _ = sheet.StatisticNamed(s.statisticName()) // check has passed
	if key, err := p.findColumns(rows); err != nil {
		return nil, job.Fault(key, err.Error()+sheet.PastTable(job.Step))
	}
	if !s.Rule.IsZero() && len(rows.Cells) > 0 { // without rows, nothing tells whether x holds dates
		if err := p.placeRule(); err != nil {
			return nil, job.Fault("rule", err.Error())
		}
	}
	if len(rows.Cells) == 0 && given > 0 {
		p.out.Notes = append(p.out.Notes, fmt.Sprintf("The filter keeps none of %s rows.", unit.Count(given)))
	}
	if rows = p.drawable(rows); s.Kind == "histogram" {
		p.edges = p.findEdges(p.xs(rows))
	}
	p.rows = len(rows.Cells)
	p.addAll(rows)
	if i := slices.IndexFunc(p.out.Points, func(pt point) bool { return pt.Band != nil && pt.Band.Low > pt.Band.High }); i >= 0 {
		band := p.out.Points[i].Band
		return nil, job.Fault("low", fmt.Sprintf("low is %v where high is %v; they are the two ends, and not distances from y", band.Low, band.High))
	}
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
		{"low", p.Low, &p.low, true, 0}, {"high", p.High, &p.high, true, 0},
		{"series", series, &p.series, false, maxSeries}, {"panel", p.Panel, &p.panel, false, maxPanels},
	} {
		if *c.index = -1; c.name == "" {
			continue
		}
		if *c.index, err = sheet.Column(rows.Columns, c.name); err != nil {
			return c.key, err
		}
		if u, known := rows.Units[rows.Columns[*c.index]]; known && c.numbers {
			p.out.Units[rows.Columns[*c.index]] = u
		}
		if c.numbers {
			if err := p.checkNumbers(rows, *c.index, c.key == "x"); err != nil {
				return c.key, err
			}
		}
		if c.most > 0 && (*c.index != p.x || !p.labelled()) && exceeds(rows, *c.index, c.most) {
			return c.key, fmt.Errorf("the column %q has more than %d values, too many for one %s each; add a filter", c.name, c.most, c.key)
		}
	}
	p.out.X, p.out.Y = cell(rows.Columns, p.x), cell(rows.Columns, p.y)
	return "", nil
}

// checkNumbers finds the calendar of a column that may be dates, and is.
func (p *plot) checkNumbers(rows result.Rows, column int, mayBeDates bool) error {
	_, notNumbers := sheet.Values(rows, column)
	if notNumbers == nil {
		return nil
	}
	calendar, err := sheet.Dates(rows, column)
	switch {
	case !mayBeDates && p.labelled():
		return fmt.Errorf("%w; x names each %s and y is its number, though it is drawn sideways", notNumbers, p.Kind)
	case !mayBeDates:
		return fmt.Errorf("%w; only x may hold dates", notNumbers)
	case calendar == nil:
		return fmt.Errorf(`%w, nor are all its cells dates such as 2024-03-05; for labels, write kind = "bar" or "box"`, notNumbers)
	case err != nil:
		return err
	case p.LogX:
		return fmt.Errorf("the column %q holds dates, which have no log scale; remove log_x", rows.Columns[column])
	}
	u := exhibit.TimeOfDay
	for _, row := range rows.Cells {
		if moment, ok := calendar(row[column]); ok && !moment.TimeOfDay() {
			u = exhibit.Date
			break
		}
	}
	p.calendar, p.out.Units[rows.Columns[column]] = calendar, string(u)
	return nil
}

func (p *plot) unitOf(column int) exhibit.Unit {
	u, _ := sheet.UnitOf(p.out.Units, p.columns[column])
	return u
}

// exceeds reports whether a column has more than so many values.
func exceeds(rows result.Rows, column, most int) bool {
	seen := map[string]bool{}
	return slices.ContainsFunc(rows.Cells, func(row []string) bool {
		seen[row[column]] = true
		return len(seen) > most
	})
}

func cell(row []string, column int) string {
	if column < 0 {
		return ""
	}
	return row[column]
}

// blank names the rows that have nothing in the column by which they are split.
const blank = "(empty)"

// nameOf returns the name of a group that split has made.
func nameOf(group result.Rows, column int) string {
	if column < 0 {
		return ""
	}
	return cmp.Or(group.Cells[0][column], blank)
}

func split(rows result.Rows, column int) []result.Rows {
	if column < 0 {
		return sheet.Groups(rows)
	}
	return sheet.Groups(rows, column)
}

// drawable drops the rows that lack a number, and says so.
func (p *plot) drawable(rows result.Rows) result.Rows {
	all := unit.Count(len(rows.Cells)) + " rows"
	if len(p.Ys) > 0 { // each of the user's rows has become several
		all = unit.Count(len(rows.Cells)) + " points"
	}
	before := len(rows.Cells)
	lacks := func(row []string) bool {
		return p.y >= 0 && row[p.y] == "" || !p.labelled() && sheet.Missing(row[p.x])
	}
	if slices.ContainsFunc(rows.Cells, lacks) {
		rows.Cells = slices.DeleteFunc(slices.Clone(rows.Cells), lacks)
	}
	if n := before - len(rows.Cells); n > 0 {
		p.out.Notes = append(p.out.Notes, fmt.Sprintf("Left out for lack of a value: %s of %s.", unit.Count(n), all))
	}
	if p.Kind == "histogram" && p.LogX {
		if n := len(slices.DeleteFunc(p.xs(rows), func(x float64) bool { return x > 0 })); n > 0 {
			p.out.Notes = append(p.out.Notes, fmt.Sprintf("Not counted, since a log axis needs values above 0: %s of %s.", unit.Count(n), all))
		}
	}
	return rows
}

// xs is numbers for x, which may be dates.
func (p *plot) xs(rows result.Rows) []float64 {
	if p.calendar == nil {
		return numbers(rows, p.x)
	}
	values := make([]float64, len(rows.Cells))
	for i, row := range rows.Cells {
		moment, _ := p.calendar(row[p.x])
		values[i] = moment.Seconds()
	}
	return values
}

// numbers reads a column that findColumns and drawable have passed.
func numbers(rows result.Rows, column int) []float64 {
	values, _ := sheet.Values(rows, column)
	return values
}

func (p *plot) addAll(rows result.Rows) {
	for _, panel := range split(rows, p.panel) {
		for _, group := range split(panel, p.series) {
			p.add(point{Panel: nameOf(group, p.panel), Series: nameOf(group, p.series)}, group)
		}
	}
}

// add appends the points of one series in one panel.
func (p *plot) add(at point, rows result.Rows) {
	switch {
	case p.labelled():
		for _, g := range split(rows, p.x) {
			at.Label = nameOf(g, p.x)
			p.put(at, 0, g)
		}
	case p.Kind == "ecdf":
		p.steps(at, p.xs(rows))
	case p.Kind == "histogram":
		p.count(at, p.xs(rows))
	case p.Kind == "line":
		p.line(at, rows)
	case p.Summary != "":
		p.put(at, p.statistic(p.xs(rows)), rows)
	default:
		p.scatter(at, rows)
	}
}

// scatter appends a point for each row. It thins them as it goes, so that a million are never held.
func (p *plot) scatter(at point, rows result.Rows) {
	xs, run := p.xs(rows), runLength(p.rows)
	for start := 0; start < len(xs); start += run {
		kept := len(p.out.Points)
		for i := start; i < min(start+run, len(xs)); i++ {
			p.put(at, xs[i], result.Rows{Cells: rows.Cells[i : i+1]})
		}
		p.out.Points = p.keepExtremes(p.out.Points[:kept], p.out.Points[kept:])
	}
}

// line appends a point for each value of x, in order.
func (p *plot) line(at point, rows result.Rows) {
	xs := p.xs(rows)
	order := make([]int, len(xs))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(xs[a], xs[b]), a-b) })
	p.out.Points = slices.Grow(p.out.Points, len(slices.CompactFunc(slices.Clone(order), func(a, b int) bool { return xs[a] == xs[b] })))
	var same result.Rows
	for n, i := range order {
		same.Cells = append(same.Cells, rows.Cells[i])
		if n == len(order)-1 || xs[order[n+1]] != xs[i] {
			p.put(at, xs[i], same)
			same.Cells = same.Cells[:0]
		}
	}
}

// put appends the point that sums up some rows, if it has a value.
func (p *plot) put(at point, x float64, rows result.Rows) {
	var ys []float64
	if p.y >= 0 {
		ys = numbers(rows, p.y)
	} else { // the rows are only counted
		ys = make([]float64, len(rows.Cells))
	}
	at.X, at.Y = x, p.statistic(ys)
	if p.Kind == "box" {
		q := stats.Quantiles(ys, 0, 0.25, 0.75, 1)
		at.Spread = &spread{q[0], q[1], q[2], q[3]}
	}
	if p.Low != "" {
		low, high := p.statistic(numbers(rows, p.low)), p.statistic(numbers(rows, p.high))
		if result.Finite(low) != nil && result.Finite(high) != nil {
			at.Band = &interval{low, high}
		}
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
