package page

import (
	"regexp"
	"strings"
	"sync"
)

// Cells splits a table's row; it returns nil for any other line.
func Cells(l Line) (cells []string) {
	if l.Code || l.Level > 0 || !strings.Contains(l.Text, "|") {
		return nil
	}
	row := strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(l.Text), "|"), "|")
	for cell := range strings.SplitSeq(strings.ReplaceAll(row, `\|`, "\x00"), "|") {
		cells = append(cells, strings.ReplaceAll(strings.TrimSpace(cell), "\x00", `\|`))
	}
	return cells
}

// Row is the inverse of Cells.
func Row(cells []string) string { return "| " + strings.Join(cells, " | ") + " |" }

// InCell escapes the bars of Markdown that is to stand in a table.
func InCell(text string) string { return strings.NewReplacer(`\|`, `\|`, "|", `\|`).Replace(text) }

// A Cell is the place of a value in a table.
type Cell struct{ Line, Column int }

// Table finds the first table above the sections that has a status, beside its
// label or below it, and the cell of each label.
func (p *Page) Table() (at Span, values map[string]Cell) {
	end := p.Next(0, IsSection)
	for i := p.Body + 1; i < end; i++ {
		header := Cells(p.Lines[i-1])
		if header == nil || Cells(p.Lines[i]) == nil || !tableRule().MatchString(p.Lines[i].Text) {
			continue
		}
		at, values = Span{i - 1, p.Next(i, func(l Line) bool { return Cells(l) == nil })}, map[string]Cell{}
		across := len(header) > 2 || len(header) == 2 && Role(header[1]) != ""
		for j := at.From; j < at.To; j++ {
			switch c := Cells(p.Lines[j]); {
			case across && j == i+1:
				for k := range min(len(header), len(c)) {
					values[Role(header[k])] = Cell{j, k}
				}
			case !across && len(c) == 2:
				values[Role(c[0])] = Cell{j, 1}
			}
		}
		if _, ok := values["status"]; ok {
			delete(values, "")
			return at, values
		}
		i = at.To
	}
	return Span{}, nil
}

var tableRule = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[ |:-]*-[ |:-]*$`) })
