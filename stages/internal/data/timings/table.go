package timings

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/show/cite"
	"github.com/assay/assay/stages/internal/show/grid"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

const maxStderrs = 8

func table(t *result.Timings) exhibit.Exhibit {
	type row = result.Series
	noRSS := "Unavailable"
	if t.Imported && !slices.ContainsFunc(t.Series, func(s row) bool { return s.PeakRSS != nil }) {
		noRSS = ""
	}
	note := ""
	if slices.ContainsFunc(t.Series, func(s row) bool { return s.OnlyBatches }) {
		note = "Calls that could not be timed singly have no median, IQR or p95."
	} else if slices.ContainsFunc(t.Series, func(s row) bool { return s.Batch > 1 && len(s.Singles) == 0 }) {
		note = "Short calls are timed in batches, so their IQR and p95 describe the means of batches."
	}
	if slices.ContainsFunc(t.Series, func(s row) bool { return ownTime(s) != "" }) {
		note = strings.TrimSpace("Time is the median of the rounds' means, so it counts costs that few calls pay. " + note)
	}
	columns := []grid.Column[row]{
		grid.Words("Case", func(s row) string { return grid.Label(s.Case) }),
		candidateColumn(),
		grid.Figure(metric.Time.Title, ownTime),
		{Title: "Median", Numeric: true, Cell: median},
		grid.Figure("IQR", func(s row) string {
			if q := quartiles(&s); q != nil {
				return unit.Time(q.High - q.Low)
			}
			return ""
		}),
		grid.Figure("p95", func(s row) string { return phrase.Or(s.P95, unit.Time, "") }),
	}
	if len(t.Caveats) > 0 { // one may be on these
		columns = append(columns, grid.Figure("Two modes", func(s row) string {
			if gap := modes(&s); gap > 0 && Sampled(&s) && !atResolution(s.Samples) {
				return phrase.Ratio(1 + gap)
			}
			return ""
		}))
	}
	for _, m := range metric.Beside(t.Metrics) {
		if m.Is(metric.Retained) && !slices.ContainsFunc(t.Series, row.Grows) {
			continue
		}
		columns = append(columns, grid.Figure(m.Title, func(s row) string {
			if m.Is(metric.PeakRSS) && s.Status == result.OK {
				return phrase.Or(m.Of(&s), m.Unit.Format, noRSS)
			}
			return phrase.Or(m.Of(&s), m.Unit.Format, "")
		}))
	}
	columns = append(columns, grid.Figure("Samples", func(s row) string { return samples(&s, t.Design) }))
	shown := grid.Table("table", "Time per call and other figures of each candidate in each case.", note, t.Series, columns...)
	shown.Anchor = cite.Figures
	return shown
}

// candidateColumn names each series' candidate, and lets a link find its row.
func candidateColumn() grid.Column[result.Series] {
	return grid.Names("Candidate", func(s result.Series) string { return s.Candidate }).
		Anchored(func(s result.Series) string { return cite.Row(cite.Figures, s.Candidate, grid.Label(s.Case)) })
}

// ownTime is empty for a series whose time is its median.
func ownTime(s result.Series) string {
	if s.Status != result.OK || len(s.Rounds) == 0 {
		return ""
	}
	return phrase.Or(metric.Time.Of(&s), unit.Time, "")
}

func median(s result.Series) exhibit.Cell {
	switch f := s.Failure; {
	case s.Status == result.OK && s.OnlyBatches:
		return exhibit.Cell{}
	case s.Status == result.OK:
		return exhibit.Cell{Text: phrase.Or(s.Median, unit.Time, "Unavailable")}
	case f != nil && f.Cause == result.Skipped:
		return exhibit.Cell{Text: "skipped", Tone: exhibit.Muted}
	case f != nil && f.Cause == result.TimedOut:
		return exhibit.Cell{Text: f.Message, Tone: exhibit.Bad}
	}
	return exhibit.Cell{Text: s.Status, Tone: exhibit.Bad}
}

func samples(s *result.Series, design result.Design) string {
	count, rounds := unit.Count(len(s.Samples)), len(phrase.Distinct(s.Rounds))
	switch {
	case s.Status != result.OK:
		return ""
	case len(s.Samples) == 0:
		return "summary only"
	case rounds == 0:
		return count
	case design == result.Forks:
		return count + " in " + phrase.Count(rounds, design.Unit())
	}
	return count + " in " + phrase.Count(rounds, "round")
}

// failures lists the calls that gave no time, and each distinct stderr once.
func failures(t *result.Timings) []exhibit.Exhibit {
	type row = result.Series
	var failed []row
	var outputs []exhibit.Exhibit
	seen := map[[2]string]bool{}
	for _, s := range t.Series {
		if s.Failure == nil || s.Failure.Cause == result.Skipped {
			continue
		}
		failed = append(failed, s)
		if s.Failure.Diff != "" && len(outputs) < maxStderrs {
			outputs = append(outputs, exhibit.Exhibit{
				Caption: "How the timed answer of " + s.Candidate + " differs" + phrase.At(s.Case),
				Text:    &exhibit.Text{Style: exhibit.Diff, Body: s.Failure.Diff},
			})
		}
		key := [2]string{s.Candidate, strings.TrimSpace(s.Failure.Stderr)}
		if key[1] != "" && !seen[key] && len(outputs) < maxStderrs {
			seen[key] = true
			outputs = append(outputs, exhibit.Exhibit{
				Caption: "Error output of " + s.Candidate + phrase.At(s.Case),
				Folded:  strings.Count(key[1], "\n") > 8,
				Text:    &exhibit.Text{Style: exhibit.Verbatim, Body: s.Failure.Stderr},
			})
		}
	}
	if failed == nil {
		return nil
	}
	list := grid.Table("failures", "Calls that gave no time.", "", failed,
		grid.Names("Candidate", func(s row) string { return s.Candidate }),
		grid.Words("Case", func(s row) string { return grid.Label(s.Case) }),
		grid.Figure("Run", func(s row) string {
			if s.Failure.Run == 0 {
				return ""
			}
			return strconv.Itoa(s.Failure.Run)
		}),
		grid.Figure("Exit code", func(s row) string { return result.Cell(s.Failure.ExitCode) }),
		grid.Column[row]{Title: "What happened", Cell: func(s row) exhibit.Cell {
			return exhibit.Cell{Text: cmp.Or(s.Failure.Message, s.Failure.Cause), Tone: exhibit.Bad}
		}},
	)
	return append([]exhibit.Exhibit{list}, outputs...)
}
