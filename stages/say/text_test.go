package say

import (
	"slices"
	"testing"

	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
)

// leads lists the linked words of a text, each with its anchor.
func leads(links exhibit.Links, words string) (all []string) {
	for _, link := range links[words] {
		if link.To != "" {
			all = append(all, link.Text+" > "+link.To)
		}
	}
	return all
}

func TestOnlyFiguresAreLinked(t *testing.T) {
	small, large := result.Case{Size: 5, Distribution: "random"}, result.Case{Size: 50, Distribution: "random"}
	for _, c := range []struct {
		text text
		want []string
	}{
		{finding(reason.TooFewOperations.Of("zstd 3").At(large, small).Quoting("p99.9").With(1e4)), []string{"n = 5 and 50 (random) > x", "10,000 > x"}},
		{quoted("p99.9 is 2.5× as long, or 4 ms, for v2."), []string{"2.5× > x", "4 ms > x"}},
	} {
		links := exhibit.Links{}
		if words := c.text.to("x").in(links); !slices.Equal(leads(links, words), c.want) {
			t.Errorf("%s: got %q, want %q", words, leads(links, words), c.want)
		}
	}
}

func TestACaveatLeadsToTheRowOfItsCandidateAndCase(t *testing.T) {
	at := result.Case{Size: 5}
	row := func(label, name string) []exhibit.Cell {
		return []exhibit.Cell{{Text: label}, {Text: name, Named: true}}
	}
	// The sentence has the word "a" in it, which is no mention of that candidate.
	table := &exhibit.Table{Rows: [][]exhibit.Cell{row("n = 1", "b"), row("n = 5", "a"), row("n = 5", "b")}}
	exhibits := []exhibit.Exhibit{{Table: table}}
	var remarks result.Remarks
	Remark(&remarks, reason.LeavesWork.Of("b").At(at))
	LinkCaveats(exhibits, remarks)
	anchor := table.Rows[2][0].Anchor
	if got := leads(exhibits[0].Links, remarks.Caveats[0]); anchor == "" || !slices.Equal(got, []string{"n = 5 > " + anchor}) {
		t.Errorf("it leads to %q, and its row is %q", got, anchor)
	}
}
