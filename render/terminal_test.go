package render_test

import (
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rivo/uniseg"

	"github.com/assay/assay/render"
	"github.com/assay/assay/render/exhibit"
)

func terminal(t *testing.T, opts render.TerminalOptions, exhibits ...exhibit.Exhibit) string {
	t.Helper()
	var out strings.Builder
	if err := render.Terminal(&out, exhibits, opts); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestTerminal(t *testing.T) {
	timings := table("Name", "#Time")
	timings.Rows = [][]exhibit.Cell{{{Text: "快速"}, {Text: "1 ms", Tone: exhibit.Good}}, {{Text: "a\x1b[2J\nb"}, {Text: "200 ms"}}}
	exhibits := []exhibit.Exhibit{
		{Caption: "Timings", Table: timings},
		{Caption: "Skipped", Chart: convergence(shortNames, 1, 5)},
		{Chart: &exhibit.Chart{X: exhibit.Axis{Unit: exhibit.Bytes}, Rows: []exhibit.Row{
			{Label: "big", Value: 4 << 20, Bar: true}, {Label: "small", Value: 1 << 20, Bar: true}, {Label: "none", Value: math.NaN(), Bar: true},
		}}},
		{Verdict: &exhibit.Verdict{Winner: "快速", Label: "Decisive", Sentence: "It is faster in every case that was measured.",
			Requirements: []exhibit.Requirement{{Text: "p95 < 5ms", Detail: "6 ms"}}}},
	}
	want := `Timings
Name       Time
───────  ──────
快速       1 ms
a␛[2J b  200 ms

big    ██████████████████     4.0MB
small  ████▌                  1.0MB
none                       no value

快速 (Decisive)
It is faster in every case that was
measured.
  missed  p95 < 5ms: 6 ms
`
	if diff := cmp.Diff(want, terminal(t, render.TerminalOptions{Width: 35}, exhibits...)); diff != "" {
		t.Error(diff)
	}
	contains(t, terminal(t, render.TerminalOptions{Color: true}, exhibits...), "快速       \x1b[32m1 ms\x1b[0m\n")
}

func TestTerminalKeepsToItsWidth(t *testing.T) {
	p := decisionPage(t, longNames)
	got := terminal(t, render.TerminalOptions{Width: 80}, append(p.Exhibits["propose"], p.Exhibits["benchmark"]...)...)
	for line := range strings.Lines(got) {
		if uniseg.StringWidth(line) > 80 {
			t.Fatalf("too wide: %q", line)
		}
	}
	contains(t, got, "█", "Peak RSS")
}
