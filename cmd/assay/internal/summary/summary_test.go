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

func TestAPageFitsAComment(t *testing.T) {
	for _, c := range []struct{ items, tables, length, listed int }{
		{items: 25, tables: 1, length: 4000, listed: 25},
		{items: 5000, tables: 3, length: 20_000, listed: 1},
		{items: 1, tables: 2000, length: 1},
	} {
		long := strings.Repeat("@語\n", c.length)
		p := New(long, long)
		p.List(slices.Repeat([]Item{{"FAIL", "BenchmarkDecode " + long[:5*min(c.length, 30)], long}}, c.items))
		for range c.tables {
			p.Table(&exhibit.Table{Columns: []exhibit.Column{{Title: "a"}}, Rows: slices.Repeat([][]exhibit.Cell{{{Text: "a row of a table"}}}, c.items)}, "rows")
		}
		text := string(p.End([]string{long}))
		if listed := strings.Count(text, "BenchmarkDecode"); len(text) > 65_536 || listed < c.listed || !IsPage(text) {
			t.Errorf("%+v: %d bytes, with %d items; a page: %v", c, len(text), listed, IsPage(text))
		}
	}
}
