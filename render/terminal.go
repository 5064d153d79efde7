package render

import (
	"cmp"
	"io"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/render/internal/plain"
)

// TerminalOptions describes where exhibits are shown.
type TerminalOptions struct {
	Color bool
	Width int // in cells; 0 for no limit, as suits a pipe
}

// A screen gathers the text for a terminal.
type screen struct {
	TerminalOptions
	strings.Builder
}

// bold is a tone that only the terminal has.
const bold exhibit.Tone = "bold"

var toneCodes = map[exhibit.Tone]string{bold: "1", exhibit.Muted: "2", exhibit.Bad: "31", exhibit.Good: "32", exhibit.Warning: "33"}

// Terminal writes exhibits as text, with a blank line between them. Of charts
// it shows only those made of bars.
func Terminal(w io.Writer, exhibits []exhibit.Exhibit, opts TerminalOptions) error {
	s := &screen{TerminalOptions: opts}
	for _, e := range exhibits {
		if e.Chart != nil && !allBars(e.Chart) || e.Picture != nil {
			continue
		}
		if s.Len() > 0 {
			s.WriteByte('\n')
		}
		s.paragraph("", e.Caption, bold)
		switch {
		case e.Table != nil:
			s.table(shown(*e.Table))
		case e.Chart != nil:
			s.bars(e.Chart)
		case e.Verdict != nil:
			s.verdict(e.Verdict)
		case e.Text != nil:
			s.text(e.Text)
		}
	}
	_, err := io.WriteString(w, s.String())
	return err
}

func (s *screen) paint(text string, tone exhibit.Tone) string {
	if code := toneCodes[tone]; s.Color && code != "" && text != "" {
		return "\x1b[" + code + "m" + text + "\x1b[0m"
	}
	return text
}

func (s *screen) line(text string) { s.WriteString(strings.TrimRight(text, " ") + "\n") }

// paragraph writes wrapped text, hanging from its bullet.
func (s *screen) paragraph(bullet, text string, tone exhibit.Tone) {
	if text == "" {
		return
	}
	indent, room := uniseg.StringWidth(bullet), 0
	if s.Width > 0 {
		room = max(s.Width-indent, minColumn)
	}
	for _, line := range wrapCells(plain.Line(text), room) {
		s.line(s.paint(bullet+line, tone))
		bullet = strings.Repeat(" ", indent)
	}
}

func (s *screen) verdict(v *exhibit.Verdict) {
	s.paragraph("", strings.TrimSuffix(cmp.Or(v.Winner, "No winner")+" ("+v.Label+")", " ()"), cmp.Or(v.Tone, bold))
	s.paragraph("", v.Sentence, exhibit.Plain)
	for _, q := range v.Requirements {
		bullet, tone := "  met     ", exhibit.Good
		if q.InDoubt {
			bullet, tone = "  cannot tell  ", exhibit.Warning
		} else if !q.Met {
			bullet, tone = "  missed  ", exhibit.Bad
		}
		s.paragraph(bullet, strings.TrimSuffix(q.Text+": "+q.Detail, ": "), tone)
	}
}

func (s *screen) text(t *exhibit.Text) {
	bullet := ""
	switch t.Style {
	case exhibit.Verbatim, exhibit.Diff, exhibit.Markdown:
		for line := range strings.SplitSeq(verbatim(t.Body), "\n") {
			s.line(s.paint(line, diffTone(t.Style, line)))
		}
		return
	case exhibit.List:
		bullet = "- "
	}
	for _, line := range textLines(t.Body) {
		s.paragraph(bullet, line, t.Tone)
	}
}

// Measures of a table, in cells.
const (
	gutter    = "  "
	minColumn = 12 // a column of text is not squeezed below this
)

func (s *screen) table(t exhibit.Table) {
	head := make([]exhibit.Cell, len(t.Columns))
	for i, c := range t.Columns {
		head[i] = exhibit.Cell{Text: c.Title, Tone: bold}
	}
	widths := s.columnWidths(t.Columns, append([][]exhibit.Cell{head}, t.Rows...))
	s.row(t.Columns, widths, head)
	rules := make([]string, len(widths))
	for i, w := range widths {
		rules[i] = strings.Repeat("─", w)
	}
	s.line(s.paint(strings.Join(rules, gutter), exhibit.Muted))
	for _, row := range t.Rows {
		s.row(t.Columns, widths, row)
	}
	s.paragraph("", t.Note, exhibit.Muted)
}

// columnWidths narrows the widest columns of text until the table fits. If it
// never would, they stay whole, since wrapping twice reads worse than once.
func (s *screen) columnWidths(columns []exhibit.Column, rows [][]exhibit.Cell) []int {
	widths := make([]int, len(columns))
	total := func(limit int) (sum int) {
		for i, w := range widths {
			if !columns[i].Numeric {
				w = min(w, limit)
			}
			sum += w + len(gutter)
		}
		return sum - len(gutter)
	}
	for _, row := range rows {
		for i := range widths {
			widths[i] = max(widths[i], uniseg.StringWidth(plain.Line(cell(row, i).Text)), uniseg.StringWidth(plain.Line(cell(row, i).Below)))
		}
	}
	for limit := s.Width; limit >= minColumn; limit-- {
		if total(limit) > s.Width {
			continue
		}
		for i, c := range columns {
			if !c.Numeric {
				widths[i] = min(widths[i], limit)
			}
		}
		break
	}
	return widths
}

func (s *screen) row(columns []exhibit.Column, widths []int, row []exhibit.Cell) {
	wrapped, height := make([][]string, len(columns)), 1
	for i := range columns {
		wrapped[i] = wrapCells(plain.Line(cell(row, i).Text), widths[i])
		if below := cell(row, i).Below; below != "" {
			wrapped[i] = append(wrapped[i], wrapCells(plain.Line(below), widths[i])...)
		}
		height = max(height, len(wrapped[i]))
	}
	parts := make([]string, len(columns))
	for n := range height {
		for i, c := range columns {
			text := ""
			if n < len(wrapped[i]) {
				text = wrapped[i][n]
			}
			pad := strings.Repeat(" ", max(widths[i]-uniseg.StringWidth(text), 0))
			text = s.paint(text, cell(row, i).Tone)
			if c.Numeric {
				parts[i] = pad + text
			} else {
				parts[i] = text + pad
			}
		}
		s.line(strings.Join(parts, gutter))
	}
}

// wrapCells breaks text into lines of at most room cells, at spaces where it
// can. A room of 0 is endless.
func wrapCells(text string, room int) (lines []string) {
	for room > 0 && len(text) > room {
		end := plain.Fitting(text, room, uniseg.StringWidth)
		if end == len(text) {
			break
		}
		if space := strings.LastIndexByte(text[:end+1], ' '); space > 0 {
			end = space
		}
		lines, text = append(lines, text[:end]), strings.TrimLeft(text[end:], " ")
	}
	return append(lines, text)
}
