package sheet

import (
	"errors"
	"io"
	"math"
	"slices"
	"strings"
)

// withoutTotals visits all rows but a last one that a spreadsheet has added, which would double every sum.
// A label that an earlier row has too is a value like any other.
func (f *File) withoutTotals(s *Scanner, visit func([]string, int) error) error {
	var held []string
	var line, labelled int
	for {
		row, err := s.Next()
		if errors.Is(err, io.EOF) {
			if held != nil {
				f.Totals, f.totals = line, held
			}
			return nil
		}
		if err == nil && held != nil {
			err, held = visit(held, line), nil
		}
		if err != nil {
			return err
		}
		if isTotals(row) {
			labelled++
			if labelled == 1 && line > 0 {
				held, line = slices.Clone(row), s.Line
				continue
			}
		}
		line = s.Line
		if err := visit(row, line); err != nil {
			return err
		}
	}
}

func isTotals(row []string) bool {
	label := strings.TrimSuffix(row[0], ":")
	isLabel := func(word string) bool { return len(word) == len(label) && strings.EqualFold(word, label) }
	return len(row) > 1 && slices.ContainsFunc([]string{"total", "totals", "grand total"}, isLabel)
}

// checkTotals refuses a row that was left out as totals if it has numbers, and none sums up its column:
// Total may be a name like any other. A spreadsheet adds up digits that it does not save, so sums need only be near.
func (f *File) checkTotals(s Stream) error {
	const near = 0.01
	if f.totals == nil {
		return nil
	}
	sums, counts := make([]float64, len(s.Columns)), make([]float64, len(s.Columns))
	err := s.Each(func(row []string) error {
		for c, cell := range row {
			if x, ok := Number(cell); ok {
				sums[c], counts[c] = sums[c]+x, counts[c]+1
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	numbers := 0
	for c, cell := range f.totals[:len(sums)] {
		for _, total := range possibleNumbers(cell, s.Columns[c]) {
			numbers++
			fits := func(x float64) bool { return math.Abs(x-total) <= near*math.Abs(total) }
			if counts[c] > 0 && (fits(sums[c]) || fits(sums[c]/counts[c])) {
				return nil
			}
		}
	}
	if numbers == 0 {
		return nil
	}
	return Errorf(f.Totals, "the last row is called %.60q, but no number in it is the sum of its column; if it is a total, remove it, and if it is not, move it up", f.totals[0])
}

// possibleNumbers returns those that a cell may be, by its decimal mark, in the unit of its column.
func possibleNumbers(cell, column string) (numbers []float64) {
	if cell == "" {
		return nil
	}
	scale := 1.0
	if number, m := cutMeasure(cell); m.base != "" && number != "" {
		_, to := measured(column, m.base)
		cell, scale = number, m.multiple/to.multiple
	}
	cell, _ = cutSign(cell)
	for _, mark := range []byte{'.', ','} {
		if x, ok := Number(plain(cell, mark)); ok {
			numbers = append(numbers, x*scale)
		}
	}
	return numbers
}
