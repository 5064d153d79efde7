package memory

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/show/grid"
	"github.com/assay/assay/stages/say"
)

// ranked reports whether the peak is that of every case. A method that gave up
// early must not win by it.
func (e *entry) ranked() bool { return e.Peak != nil && e.trouble == "" }

// volatility is how far the peak is above P95, in percent and rounded as it is shown.
func (e *entry) volatility() float64 {
	return math.Round(1000*float64(*e.Peak-*e.P95)/float64(*e.P95)) / 10
}

func (e *entry) stability() exhibit.Cell {
	if !e.ranked() {
		return exhibit.Cell{Text: missing}
	}
	return say.Stability(e.volatility())
}

// excess words how far a peak is above the best.
func (e *entry) excess(best *entry) string {
	if !e.ranked() {
		return missing
	}
	over := float64(*e.Peak - *best.Peak)
	if over == 0 {
		return "+0.0MB (0%)"
	}
	return fmt.Sprintf("+%s (+%.0f%%)", unit.Memory(over), 100*over/float64(*best.Peak))
}

func (e *entry) notes(best *entry) string {
	if !e.ranked() {
		return cmp.Or(e.trouble, "no reading")
	}
	return say.Footprint{
		Lowest: e == best, Level: *e.Peak-*best.Peak <= max(unit.MB, *best.Peak/50), // the accuracy of a peak
		Spike: e.volatility(), BestSpike: best.volatility(), AtFloor: *e.Peak <= e.Floor,
	}.Notes()
}

// Comparison ranks the methods by peak RSS, with their traces on one scale. For
// a single method it is a summary.
func (v View) Comparison() []exhibit.Exhibit {
	const caption = "Memory Comparison Summary"
	all := v.entries()
	stability := grid.Column[*entry]{Title: "Stability", Cell: (*entry).stability}
	if len(all) == 1 {
		return []exhibit.Exhibit{grid.Table("ranking", caption, say.LoneMethod, all, methodColumn(), peakColumn(), p95Column(), stability)}
	}
	place := func(e *entry) int64 {
		if e.ranked() {
			return *e.Peak
		}
		return math.MaxInt64
	}
	slices.SortStableFunc(all, func(a, b *entry) int { return cmp.Compare(place(a), place(b)) })
	rank := func(e *entry) string {
		if !e.ranked() {
			return missing
		}
		return strconv.Itoa(1 + slices.Index(all, e))
	}
	table := grid.Table("ranking", caption, say.StabilityNote, all,
		grid.Figure("Rank", rank), methodColumn(), peakColumn(), p95Column(),
		grid.Figure("Δ Peak (vs best)", func(e *entry) string { return e.excess(all[0]) }),
		stability,
		grid.Words("Notes", func(e *entry) string { return e.notes(all[0]) }),
	)
	return []exhibit.Exhibit{table, supportingTraces(all)}
}

func supportingTraces(all []*entry) exhibit.Exhibit {
	var width int
	var top int64
	for _, e := range all {
		if width = max(width, uniseg.StringWidth(e.Name)); e.Peak != nil {
			top = max(top, *e.Peak)
		}
	}
	var lines []string
	for _, e := range all {
		pad := strings.Repeat(" ", width-uniseg.StringWidth(e.Name))
		lines = append(lines, e.Name+pad+" : "+cmp.Or(sparkline(e.Trace, top), e.rss(nil)))
	}
	return verbatim("traces", "Memory Trace Comparison (Run-level RSS)", lines...)
}
