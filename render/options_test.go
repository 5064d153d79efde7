package render_test

import (
	"html"
	"strings"
	"testing"

	"github.com/assay/assay/render/exhibit"
)

func TestFirstScreenShowsOptionsOnceAndAsText(t *testing.T) {
	const odd = " <script>a|b *c*"
	v := &exhibit.Verdict{
		Winner: "a", Sentence: "Use a.", Objective: "objective" + odd,
		Requirements: []exhibit.Requirement{{Text: "listed apart"}},
		Options: &exhibit.Table{
			Columns: []exhibit.Column{{Title: "head" + odd}}, Note: "footnote" + odd,
			Rows: [][]exhibit.Cell{{{Text: "cell" + odd, Below: "below" + odd}}},
		},
		Notes: []exhibit.VerdictNote{{Label: "Price", Text: "price" + odd}},
	}
	p := showing(t, exhibit.Exhibit{Verdict: v})
	p.Verdict, p.Caveats = v, []string{"caveat" + odd}
	md, _ := markdownOf(t, p, "")
	for _, got := range []string{htmlOf(t, p), viewed(t, md)} {
		if strings.Contains(got, "<script>") || strings.Contains(got, "listed apart") {
			t.Errorf("the page has a user's tag, or lists the requirements beside their table:\n%s", got)
		}
		text, last := html.UnescapeString(got), 0
		for _, part := range []string{"price", "objective", "head", "cell", "below", "footnote", "caveat"} {
			at := strings.Index(text, part+odd)
			if n := strings.Count(text, part+odd); n != 1 || at < last {
				t.Errorf("the %s stands %d times, first at %d; want once, after %d", part, n, at, last)
			}
			last = at
		}
	}
}
