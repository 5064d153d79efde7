package sheet

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/assay/assay/doc/date"
)

// A File is CSV or JSON, with what its author says of it.
type File struct {
	// Read calls a function with the text from its start, as package saved gives it.
	Read func(func(text io.Reader) error) error

	Decimal string     // "." or ",", or "" to tell from the numbers
	Dates   date.Order // "" to tell from the dates
	Text    []string   // the columns that stay as they are written

	// Totals is set to the line of a last row of totals, which is left out.
	Totals int
	totals []string
}

// CSV returns the file's rows, with numbers and dates in one spelling. It holds none in memory.
func (f *File) CSV() (Stream, error) {
	var names []string
	var numbers Numbers
	var named, used int // columns up to the last with a name, and with anything
	rows := func(visit func([]string, int) error) error {
		return f.Read(func(text io.Reader) error {
			s, err := NewScanner(text, nil)
			if err != nil {
				return err
			}
			return f.withoutTotals(s, func(row []string, line int) error {
				if len(row) != len(names) {
					return Errorf(line, "the file changed while it was read")
				}
				if named < len(row) {
					used = max(used, width(row))
				}
				return visit(row, line)
			})
		})
	}
	err := f.Read(func(text io.Reader) error {
		s, err := NewScanner(text, nil)
		if err == nil {
			numbers, named = *s.Numbers(f.Decimal), s.used
			names, err = s.columns()
		}
		return err
	})
	if err != nil {
		return Stream{}, err
	}
	s, err := f.survey(names, rows, numbers)
	if err != nil {
		return s, err
	}
	// Separators at the ends of lines make columns with nothing in them.
	keep, each := max(named, used), s.Each
	s.Columns, s.Types = s.Columns[:keep], s.Types[:keep]
	s.Each = func(visit func([]string) error) error {
		return each(func(row []string) error { return visit(row[:keep]) })
	}
	return s, f.checkTotals(s)
}

// JSON is like CSV for what ReadJSON reads.
func (f *File) JSON() (Stream, error) {
	var data []byte
	err := f.Read(func(text io.Reader) (err error) {
		data, err = io.ReadAll(text)
		return err
	})
	if err != nil {
		return Stream{}, err
	}
	rows, err := ReadJSON(Strict(data))
	if err != nil {
		return Stream{}, err
	}
	numbers := Numbers{usual: '.'}
	if f.Decimal != "" {
		numbers.mark = f.Decimal[0]
	}
	s, err := f.survey(rows.Columns, func(visit func([]string, int) error) error {
		for i, row := range rows.Cells {
			for c := range row {
				row[c] = strings.TrimSpace(row[c])
			}
			if err := visit(row, i+1); err != nil {
				return err
			}
		}
		return nil
	}, numbers)
	if flaw, ok := errors.AsType[*Error](err); ok && flaw.Line > 0 {
		return s, Errorf(0, "row %d: %s", flaw.Line, flaw.Message)
	}
	return s, err
}

func (f *File) survey(names []string, rows scan, numbers Numbers) (Stream, error) {
	asText, err := Columns(names, f.Text)
	if err != nil {
		return Stream{}, fmt.Errorf("the key text: %w", err)
	}
	return survey(names, rows, func(i int) *column {
		return &column{asText: slices.Contains(asText, i), decimals: f.Decimal != "", numbers: numberColumn{Numbers: numbers}, dates: dateColumn{order: f.Dates}}
	})
}
