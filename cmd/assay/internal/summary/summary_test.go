package summary

import (
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/render/exhibit"
)

func TestIsPage(t *testing.T) {
	for _, n := range []int{0, 1, mostRows + 1} {
		for _, note := range []string{"", "A note\nin two lines."} {
			p := New("A\ntitle", "It\n\nholds.")
			p.List(slices.Repeat([]Item{{"ok", "a\nb", note}}, n))
			for range min(n, 2) {
				p.Table(&exhibit.Table{Columns: []exhibit.Column{{Title: "a"}}, Rows: slices.Repeat([][]exhibit.Cell{{{Text: "b\nc"}}}, n), Note: note}, "rows")
			}
			text := string(p.End(slices.Repeat([]string{"d\ne"}, n)))
			if !IsPage(text) || !IsPage(strings.ReplaceAll(text, "\n", "\r\n")) {
				t.Errorf("not known as a page:\n%s", text)
			}
			if text += "\nOur own words.\n"; IsPage(text) {
				t.Errorf("taken for a page:\n%s", text)
			}
		}
	}
}
