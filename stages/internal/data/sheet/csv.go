package sheet

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/assay/assay/stages/result"
)

// Limits on a table. Each lies far above real use.
const (
	MaxColumns = 1000
	MaxCells   = 50_000_000
)

// The header and the separator are looked for in this much of a file.
const (
	headBytes = 128 << 10
	headRows  = 200
)

// A Scanner reads CSV a row at a time. It passes over a "sep=" line, titles
// above the header, empty rows, comments and repeats of the header.
type Scanner struct {
	Header    []string // trimmed; a column with no name has ""
	Line      int      // of the header, then of the row last read
	Separator rune

	csv  *csv.Reader
	used int // columns up to the last that has a name
}

// NewScanner finds the header of a text, which must come from package saved. If known
// is not nil, the header is the first row with the most names that it accepts;
// failing that, it is the first row as wide as most are.
func NewScanner(text io.Reader, known func(name string) bool) (*Scanner, error) {
	in := bufio.NewReaderSize(text, headBytes)
	head, err := in.Peek(headBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if bytes.IndexByte(head, 0) >= 0 {
		return nil, Errorf(0, "this is not text; save it as CSV in UTF-8")
	}
	found := findLayout(head, known)
	if found.line == 0 {
		return nil, Errorf(0, "it is empty; CSV needs a header and rows")
	}
	for range found.line - 1 {
		_, _ = in.ReadSlice('\n') // these lines lie within head
	}
	// Empty lines in place of the titles keep the reader's line numbers true.
	rest := io.MultiReader(strings.NewReader(strings.Repeat("\n", found.line-1)), in)
	s := &Scanner{Separator: found.separator, csv: newReader(rest, found.separator)}
	s.csv.ReuseRecord = true
	header, err := s.read()
	if err != nil {
		return nil, err
	}
	if len(header) > MaxColumns {
		return nil, Errorf(s.Line, "there are more than %d columns; keep the ones you need", MaxColumns)
	}
	s.Header, s.used = slices.Clone(header), width(header)
	return s, nil
}

func newReader(r io.Reader, separator rune) *csv.Reader {
	c := csv.NewReader(r)
	c.Comma, c.FieldsPerRecord, c.TrimLeadingSpace = separator, -1, separator != '\t'
	return c
}

// Next returns the next row, with a cell for each column, or io.EOF. The slice
// is reused by the next call.
func (s *Scanner) Next() ([]string, error) {
	for {
		row, err := s.read()
		if err != nil {
			return nil, err
		}
		switch n := width(row); {
		case n == 0, len(row) < s.used && (strings.HasPrefix(row[0], "#") || row[0] == "```"):
		case s.used > 1 && slices.Equal(row, s.Header):
		case n > len(s.Header):
			return nil, Errorf(s.Line, "the row has %d cells and the header %d; put a value that holds %q in quotes", n, len(s.Header), s.Separator)
		case len(row) < s.used:
			return nil, Errorf(s.Line, "the row ends before the column %.60q; is the file cut short?", s.Header[len(row)])
		default:
			for len(row) < len(s.Header) {
				row = append(row, "")
			}
			return row[:len(s.Header)], nil
		}
	}
}

func (s *Scanner) read() ([]string, error) {
	row, err := s.csv.Read()
	if flaw, ok := errors.AsType[*csv.ParseError](err); ok {
		return nil, Errorf(flaw.StartLine, `a quote is misplaced or never closed; write a cell that holds one as "say ""hi""", or see if the file is cut short`)
	} else if err != nil {
		return nil, err
	}
	s.Line, _ = s.csv.FieldPos(0)
	for i, cell := range row {
		if !utf8.ValidString(cell) {
			return nil, Errorf(s.Line, "%.60q is not UTF-8; save the file as CSV UTF-8", cell)
		}
		row[i] = result.Unguard(strings.TrimSpace(strings.ReplaceAll(cell, "\u00a0", " ")))
	}
	return row, nil
}

// width counts the cells up to the last that is not empty.
func width(row []string) int {
	n := len(row)
	for n > 0 && strings.TrimSpace(row[n-1]) == "" {
		n--
	}
	return n
}

// ReadCSV reads a whole table. In a column of numbers, each is respelt with a
// decimal point and no thousands marks, and words such as NA become empty.
// decimal is "." or ",", or "" to tell from the numbers.
func ReadCSV(text io.Reader, decimal string) (result.Rows, error) {
	s, err := NewScanner(text, nil)
	if err != nil {
		return result.Rows{}, err
	}
	var rows result.Rows
	if rows.Columns, err = s.columns(); err != nil {
		return rows, err
	}
	var lines []int
	for {
		row, err := s.Next()
		if errors.Is(err, io.EOF) {
			rows = dropBlank(rows, s.used)
			return rows, respell(rows, lines, *s.Numbers(decimal))
		}
		if err != nil {
			return rows, err
		}
		if len(lines)*len(row) > MaxCells {
			return rows, tooLarge(s.Line)
		}
		rows.Cells, lines = append(rows.Cells, slices.Clone(row)), append(lines, s.Line)
	}
}

// columns gives each column of the header a name of its own.
func (s *Scanner) columns() (names []string, err error) {
	for i, name := range s.Header {
		if name == "" {
			name = fmt.Sprint("column_", i+1)
		}
		if slices.Contains(names, name) {
			return nil, Errorf(s.Line, "two columns are called %.60q; the first row must give each a name of its own", name)
		}
		names = append(names, name)
	}
	return names, nil
}

// dropBlank removes the empty columns that separators at the ends of lines make.
func dropBlank(rows result.Rows, named int) result.Rows {
	keep := named
	for _, row := range rows.Cells {
		keep = max(keep, width(row))
	}
	rows.Columns = rows.Columns[:keep]
	for i, row := range rows.Cells {
		rows.Cells[i] = row[:keep]
	}
	return rows
}

func tooLarge(line int) error {
	return Errorf(line, "there are more than %d cells; summarise the rows first", MaxCells)
}
