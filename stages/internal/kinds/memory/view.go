package memory

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/show/grid"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

// What stands for a figure that is not there.
const (
	unavailable = "Unavailable" // the reading failed
	undeclared  = "Undeclared"
	missing     = "N/A"
)

// A View is what is known about the active methods. Each of its exported
// methods gives one section, for the terminal and the report alike.
type View struct {
	Proposal     *result.Proposal
	Verification *result.Verification // may be nil
	Timings      *result.Timings      // may be nil
	Memory       *result.Memory
	// Estimation, if set, has Memory's cases and those made for a fit of growth.
	// The figures of allocation are then taken from it.
	Estimation *result.Memory
}

// An entry is one active method.
type entry struct {
	result.Candidate
	result.Resident
	verified *result.Verified // nil if nothing checked its answers
	average  *float64         // nanoseconds; nil unless it was timed in every case
	trouble  string           // the first thing that went wrong, or ""
	watched  bool             // a reading of its RSS was attempted
}

func (v View) entries() []*entry {
	var all []*entry
	for i, c := range v.Proposal.Candidates {
		if !v.Proposal.IsActive(c.Name) {
			continue
		}
		e := &entry{Candidate: c}
		if v.Verification != nil {
			e.addVerification(&v.Verification.Candidates[i], len(v.Verification.Checks) > 0)
		}
		e.addMemory(v.Memory)
		if v.Timings != nil {
			e.addTimings(v.Timings)
		}
		all = append(all, e)
	}
	return all
}

func (e *entry) addVerification(v *result.Verified, checked bool) {
	if checked || !v.Passed {
		e.verified = v
	}
	if v.Wrong != nil {
		e.trouble = fmt.Sprintf("wrong at %s: %s", v.Wrong.Label(), v.Wrong.Message)
	}
}

func (e *entry) fail(c result.Case, f *result.Failure) {
	if f != nil && e.trouble == "" {
		e.trouble = fmt.Sprintf("failed at %s: %s", c.Label(), f.Message)
	}
}

func (e *entry) addMemory(m *result.Memory) {
	for _, own := range m.Methods {
		if own.Candidate == e.Name {
			e.Resident = own.Resident
		}
	}
	for _, c := range m.Cases {
		if c.Candidate == e.Name {
			e.watched = e.watched || c.Failure == nil
			e.fail(c.Case, c.Failure)
		}
	}
}

// addTimings weighs each case alike, however many samples it has. An average
// that lacked the case where a method gave up would flatter it.
func (e *entry) addTimings(t *result.Timings) {
	var means []float64
	for _, s := range t.Series {
		if s.Candidate != e.Name {
			continue
		}
		if e.fail(s.Case, s.Failure); len(s.Samples) == 0 {
			return
		}
		means = append(means, stats.Mean(s.Samples))
	}
	e.average = result.Finite(stats.Mean(means))
}

func (e *entry) rss(figure *int64) string {
	if e.watched {
		return phrase.Or(figure, unit.Memory, unavailable)
	}
	return phrase.Or(figure, unit.Memory, missing)
}

func (e *entry) passRate() exhibit.Cell {
	if e.verified == nil {
		return exhibit.Cell{Text: missing}
	}
	cell := exhibit.Cell{Text: fmt.Sprintf("%d/%d", e.verified.Right, e.verified.Tried), Tone: exhibit.Good}
	if e.verified.Right < e.verified.Tried {
		cell.Tone = exhibit.Bad
	}
	return cell
}

func methodColumn() grid.Column[*entry] {
	return grid.Names("Method", func(e *entry) string { return e.Name })
}

func peakColumn() grid.Column[*entry] {
	return grid.Figure("Peak RSS", func(e *entry) string { return e.rss(e.Peak) })
}

func p95Column() grid.Column[*entry] {
	return grid.Figure("P95 RSS", func(e *entry) string { return e.rss(e.P95) })
}

func verbatim(name, caption string, lines ...string) exhibit.Exhibit {
	return exhibit.Exhibit{Name: name, Caption: caption, Text: &exhibit.Text{Style: exhibit.Verbatim, Body: strings.Join(lines, "\n")}}
}

// Bars gives a bar for the average time of each method that has one.
func (v View) Bars() []exhibit.Exhibit {
	chart := &exhibit.Chart{Alt: "Average time of each method", X: exhibit.Axis{Unit: exhibit.Nanoseconds, Zero: true}}
	for _, e := range v.entries() {
		if e.average != nil {
			chart.Rows = append(chart.Rows, exhibit.Row{Label: e.Name, Name: e.Name, Value: *e.average, Bar: true})
		}
	}
	if chart.Rows == nil {
		return nil
	}
	return []exhibit.Exhibit{{Name: "bars", Caption: "Time per Call", Chart: chart}}
}

// Summary gives one row for each method: time, correctness, declared and measured memory.
func (v View) Summary() []exhibit.Exhibit {
	return []exhibit.Exhibit{grid.Table("summary", "Benchmark Summary", "", v.entries(),
		methodColumn(),
		grid.Figure("Avg Time", func(e *entry) string { return phrase.Or(e.average, unit.Time, missing) }),
		grid.Column[*entry]{Title: "Pass Rate", Numeric: true, Cell: (*entry).passRate},
		grid.Words("Aux Space", func(e *entry) string { return cmp.Or(e.Space, undeclared) }),
		peakColumn(), p95Column(),
	)}
}

// Troubles says which methods were wrong or failed, and which are too inexact to be chosen.
func (v View) Troubles() []exhibit.Exhibit {
	var lines []string
	for _, e := range v.entries() {
		if e.trouble != "" {
			lines = append(lines, e.Name+": "+e.trouble)
		}
		if e.verified == nil {
			continue
		}
		lowest := result.VerifiedCase{Quality: &v.Verification.MinQuality}
		for _, c := range e.verified.Cases {
			if c.Quality != nil && *c.Quality < *lowest.Quality {
				lowest = c
			}
		}
		if *lowest.Quality < v.Verification.MinQuality {
			lines = append(lines, fmt.Sprintf("%s: quality is only %s at %s", e.Name, unit.Percent(*lowest.Quality), lowest.Label()))
		}
	}
	if lines == nil {
		return nil
	}
	return []exhibit.Exhibit{{Name: "troubles", Text: &exhibit.Text{Style: exhibit.List, Tone: exhibit.Warning, Body: strings.Join(lines, "\n")}}}
}

// Traces gives each method's RSS over all its cases, on a scale of its own.
func (v View) Traces() []exhibit.Exhibit {
	var lines []string
	for _, e := range v.entries() {
		if lines = append(lines, "", e.Name+":"); e.Peak == nil {
			lines = append(lines, "Peak RSS: "+e.rss(nil), "P95 RSS: "+e.rss(nil))
		} else {
			lines = append(lines, sparkline(e.Trace, *e.Peak), "Peak "+e.rss(e.Peak)+" | P95 "+e.rss(e.P95))
		}
	}
	return []exhibit.Exhibit{verbatim("traces", "Memory Trace (Run-level RSS)", lines[1:]...)}
}
