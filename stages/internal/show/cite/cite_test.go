package cite

import (
	"slices"
	"testing"
)

func TestLinks(t *testing.T) {
	c := New([]string{"zstd 3", "b"}, []string{"n = 5, random"})
	byCase := Claim{At: func(label string) string { return label }}
	for text, want := range map[string][]string{
		"zstd 3 has no p99.9, which needs 10,000.":     {"10,000 > rest"},
		"b takes 2.5× as long (95% interval 2× to 3×)": {"2.5× > rest", "95% interval 2× to 3× > rest"},
		"b takes 4 ms at n = 5 and 50 (random).":       {"4 ms > n = 5, random", "n = 5 and 50 > n = 5, random"},
		"b wins 3 of 4 cases at n = 7 (random).":       {"3 of 4 > rest", "n = 7 > rest"},
	} {
		var got []string
		for _, link := range c.Links(text, "rest", byCase) {
			if link.To != "" {
				got = append(got, link.Text+" > "+link.To)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}
