package imports

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/assay/assay/stages/internal/data/sheet"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
)

// A spare column has no role, and is a metric if it holds only numbers. Its cells
// wait for the end of the file, so that they cannot change how a time is read.
type spare struct {
	index int
	cells []spareCell
	text  string // the first cell that is plainly no number
	mixed bool   // another may be one
}

type spareCell struct {
	series      *series
	text        string
	round, line int
}

// layOut finds the axes and the spare columns, from the first row.
func (t *csvTimings) layOut(row []string) error {
	names := slices.Clone(t.settings.Axes)
	legend := t.column(result.Legend)
	for entry := range strings.FieldsSeq(cell(row, legend)) {
		words := append(strings.Split(entry, ":"), "", "", "")
		for i, word := range words {
			if plain, err := url.QueryUnescape(word); err == nil {
				words[i] = plain
			}
		}
		if words[1] == "axis" {
			names = append(names, words[0])
		} else if words[1] != "" || words[2] != "" || words[3] != "" {
			t.state(statement{metricName(words[0]), words[1], words[2], words[3] == "exact"})
		}
	}
	used := []int{t.candidate, t.size, t.distribution, t.name, t.round, t.time, t.status, legend}
	for _, name := range names {
		at := t.column(name)
		if at < 0 {
			return t.lacks(name, "it is named as an axis")
		}
		if !slices.Contains(used, at) {
			t.axes, used = append(t.axes, axisColumn{name, at}), append(used, at)
		}
	}
	for i, name := range t.names {
		_, rate := timeUnit(name)
		known := slices.Contains(taken, name) || name == "seed" || isTimeColumn(name) && !rate
		if name != "" && !known && !slices.Contains(used, i) && slices.Index(t.Header, t.Header[i]) == i {
			t.spares = append(t.spares, &spare{index: i})
		}
	}
	return nil
}

type axisColumn struct {
	name  string
	index int
}

func (t *csvTimings) axesOf(row []string) result.Axes {
	var values []result.Value
	for _, axis := range t.axes {
		if row[axis.index] != "" {
			values = append(values, axisValue(axis.name, row[axis.index]))
		}
	}
	return result.NewAxes(values...)
}

func (t *csvTimings) hold(s *series, row []string, round int) {
	for _, c := range t.spares {
		switch text := row[c.index]; {
		case sheet.Missing(text):
		case !strings.ContainsFunc(text, unicode.IsDigit) || unicode.IsLetter(rune(text[0])) && text[0] < unicode.MaxASCII:
			c.text, c.cells = cmp.Or(c.text, text), nil
		default:
			c.mixed = true
			if c.text == "" {
				c.cells = append(c.cells, spareCell{s, text, round, t.Line})
			}
		}
	}
}

// finish turns the spare columns that hold numbers into readings.
func (t *csvTimings) finish() error {
	for _, c := range t.spares {
		name, scale := t.figureIn(c.index)
		values, err := c.read(t.csvFile, *t.numbers)
		switch {
		case err != nil && slices.Contains([]string{"peak_rss_bytes", "output_bytes", "quality"}, name) && c.text == "":
			return err
		case err != nil && (c.mixed && c.text != "" || len(values) > 0):
			t.warn(reason.FigureLeftOut.Quoting(t.Header[c.index], err.Error()))
		case err == nil:
			for i, x := range values {
				t.note(c.cells[i].series, name, "", x*scale, c.cells[i].round)
			}
		}
	}
	return nil
}

// read returns the column's numbers, or those before the first fault.
func (c *spare) read(f *csvFile, numbers sheet.Numbers) (values []float64, err error) {
	if c.text != "" {
		return nil, sheet.Errorf(0, "%.60q is not a number", c.text)
	}
	for _, held := range c.cells {
		x, err := numbers.Read(held.text, held.line)
		if err != nil {
			return values, err
		}
		values = append(values, x)
	}
	again, err := numbers.Settle()
	if again != "" {
		return c.read(f, *f.Numbers(again))
	}
	return values, err
}

// figureIn returns the name of a column's metric, and the factor to its unit.
func (t *csvTimings) figureIn(column int) (name string, scale float64) {
	header, folded := t.Header[column], t.names[column]
	if ns, _ := timeUnit(folded); ns > 0 && strings.HasPrefix(folded, "cpu_time_") && strings.Count(folded, "_") == 2 {
		return result.CPUColumn, ns
	}
	switch {
	case builtIn(folded):
		return folded, 1
	case goColumns[header] != "":
		return goColumns[header], 1
	case metric.IsThroughput(header) && !metric.IsThroughput(folded):
		t.state(statement{Name: folded, Better: cmp.Or(t.stated[folded].Better, result.Higher)})
	case strings.HasSuffix(metricName(header), header):
		return header, 1
	}
	return folded, 1
}
