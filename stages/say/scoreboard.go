package say

import (
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/show/cite"
	"github.com/assay/assay/stages/internal/show/grid"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/result"
)

func scoreboard(d *result.Decision) exhibit.Exhibit {
	type row = result.Standing
	count := func(title string, of func(row) int) grid.Column[row] {
		return grid.Figure(title, func(s row) string {
			if !s.Eligible {
				return ""
			}
			return strconv.Itoa(of(s))
		})
	}
	note := "A win is a case in which a candidate is faster than another eligible one. The score is wins minus losses."
	if len(d.Objective) > 0 {
		note = "A win is a case in which a candidate is better on " + MetricName(d.Objective[0]) + " than another eligible one. The objective decides, not the score."
	}
	if slices.ContainsFunc(d.Standings, func(s row) bool { return s.MeanRank != nil }) {
		note = "The best mean rank, the lowest, decides. A win is a test that puts an optimizer ahead of another eligible one."
	}
	return grid.Table(scoreboardTable, "The scoreboard.", note, d.Standings,
		grid.Names("Candidate", func(s row) string { return s.Name }).Anchored(func(s row) string { return cite.Row(scoreboardTable, s.Name) }),
		grid.Figure("Mean rank", func(s row) string { return phrase.Or(s.MeanRank, meanRank, "") }),
		count("Wins", func(s row) int { return s.Wins }),
		count("Losses", func(s row) int { return s.Losses }),
		count("Score", func(s row) int { return s.Score }),
		grid.Column[row]{Title: "Outcome", Cell: func(s row) exhibit.Cell {
			switch {
			case !s.Eligible:
				return exhibit.Cell{Text: "Ruled out: " + strings.Join(s.Reasons, "; "), Tone: exhibit.Bad}
			case d.Winner != nil && s.Name == *d.Winner:
				return exhibit.Cell{Text: "Chosen", Tone: exhibit.Good}
			}
			return exhibit.Cell{Text: "Eligible"}
		}},
	)
}

// requirements links each worst figure to the row of timings that series finds.
func requirements(d *result.Decision, series func(candidate string, c result.Case) string) exhibit.Exhibit {
	type row = result.Standing
	columns := []grid.Column[row]{
		grid.Names("Candidate", func(s row) string { return s.Name }).Anchored(func(s row) string { return cite.Row(requirementsTable, s.Name) }),
	}
	for i, f := range d.Standings[0].Requirements {
		columns = append(columns, grid.Column[row]{Title: f.Text, Cell: func(s row) exhibit.Cell {
			own := s.Requirements[i]
			cell := exhibit.Cell{Text: "Missed: " + own.Detail, Tone: exhibit.Bad}
			if own.Met {
				cell.Text, cell.Tone = "Met: "+own.Detail, exhibit.Good
			} else if own.InDoubt() {
				cell.Text, cell.Tone = cannotTell+": "+own.Detail, exhibit.Warning
			}
			if own.Worst != nil {
				cell.Link = series(s.Name, own.Case)
			}
			return cell
		}})
	}
	return grid.Table(requirementsTable, "Each requirement, with each candidate's worst figure.", "", d.Standings, columns...)
}
