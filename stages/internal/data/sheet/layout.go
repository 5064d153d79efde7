package sheet

import (
	"bytes"
	"encoding/csv"
	"errors"
	"slices"
	"strings"
)

// A layout is one way to read the head of a file.
type layout struct {
	separator rune
	line      int // of the header; 0 if there is none
	known     int // names in the header that the caller knows
	regular   int // rows of the usual length, if that is above one
}

func findLayout(head []byte, known func(string) bool) layout {
	first, _, _ := bytes.Cut(head, []byte("\n"))
	if mark, ok := bytes.CutPrefix(bytes.ToLower(bytes.Trim(first, `" `)), []byte("sep=")); ok && len(mark) > 0 && bytes.ContainsAny(mark[:1], ",;\t|:") {
		return tryLayout(head[len(first):], rune(mark[0]), known)
	}
	best := tryLayout(head, ',', known)
	for _, separator := range ";\t|" {
		l := tryLayout(head, separator, known)
		// On a draw the commas are within cells, as decimal marks are.
		if l.known > best.known || l.known == best.known && l.regular > 0 && l.regular >= best.regular {
			best = l
		}
	}
	return best
}

func tryLayout(head []byte, separator rune, known func(string) bool) layout {
	c := newReader(bytes.NewReader(head), separator)
	l := layout{separator: separator}
	var lines, lengths, widths []int
	for len(lines) < headRows {
		row, line, ok := headRow(c, head)
		if !ok {
			break
		}
		if width(row) == 0 || strings.HasPrefix(row[0], "# ") {
			continue
		}
		lines, lengths, widths = append(lines, line), append(lengths, len(row)), append(widths, width(row))
		if n := countKnown(row, known); n > l.known {
			l.known, l.line = n, line
		}
	}
	if length, count := commonest(lengths); length > 1 {
		l.regular = count
	}
	if l.known == 0 && len(lines) > 0 {
		l.line = lines[firstFull(widths)]
	}
	return l
}

// headRow reads a row of head. One with a stray quote, as a title may have, is
// cut at every separator.
func headRow(c *csv.Reader, head []byte) (row []string, line int, ok bool) {
	start := c.InputOffset()
	row, err := c.Read()
	if flaw, ok := errors.AsType[*csv.ParseError](err); ok {
		text, _, _ := bytes.Cut(bytes.TrimLeft(head[start:], "\n"), []byte("\n"))
		return strings.Split(string(text), string(c.Comma)), flaw.StartLine, true
	}
	if err != nil {
		return nil, 0, false
	}
	line, _ = c.FieldPos(0)
	return row, line, true
}

// firstFull passes over titles: rows that are at most half as wide as most.
// A header that is merely short of a name is kept, to be reported.
func firstFull(widths []int) int {
	usual, _ := commonest(widths)
	return slices.IndexFunc(widths, func(w int) bool { return 2*w > usual })
}

func countKnown(row []string, known func(string) bool) (n int) {
	for _, cell := range row {
		if known != nil && known(cell) {
			n++
		}
	}
	return n
}

// commonest returns the most frequent value, the larger on a draw.
func commonest(values []int) (value, count int) {
	counts := map[int]int{}
	for _, v := range values {
		counts[v]++
		if counts[v] > count || counts[v] == count && v > value {
			value, count = v, counts[v]
		}
	}
	return value, count
}
