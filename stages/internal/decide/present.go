package decide

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/show/cite"
	"github.com/assay/assay/stages/internal/show/grid"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/result"
)

// Present shows a decision.
func Present(job *exec.Job, s *Settings, d *result.Decision) ([]exhibit.Exhibit, error) {
	v := headline(d)
	links, series := rankLinks(d), func(string, result.Case) string { return "" }
	var cited, why []exhibit.Exhibit
	if job.Step.Input(result.Ranks) == nil && len(d.Standings) > 0 {
		e, err := readEvidence(job, func(string, string) {}) // the stage has run, so there is no fault
		if err != nil {
			return nil, err
		}
		first := newSummary(e.restore(d), d)
		v.Objective, v.Options, v.Notes = first.objectiveSentence(), first.options(), append(v.Notes, first.notes()...)
		v.Requirements = first.requirementLines()
		links, cited, why = first.links(v), first.tables(), first.why()
		series = func(name string, c result.Case) string { return first.cited.in(cite.Figures, name)(grid.Label(c)) }
	}
	exhibits := []exhibit.Exhibit{{Name: "verdict", Verdict: v, Links: links}}
	if len(d.Standings) == 0 {
		return exhibits, nil
	}
	exhibits = append(exhibits, scoreboard(d))
	if len(d.Standings[0].Requirements) > 0 {
		exhibits = append(exhibits, requirements(d, series))
	}
	exhibits = append(exhibits, cited...)
	for i := range exhibits[1:] {
		exhibits[1+i].Anchor = cmp.Or(exhibits[1+i].Anchor, exhibits[1+i].Name)
		exhibits[1+i].Folded = exhibits[1+i].Folded || v.Options != nil // they are the detail behind the options
	}
	return append(exhibits, why...), nil // last, since {{ @ID }} and a stage's caption mean the first
}

// restore returns the contest that led to a decision, without testing anything again.
func (e *evidence) restore(d *result.Decision) *contest {
	c := &contest{evidence: e}
	for _, s := range d.Standings {
		own := e.byName[s.Name]
		if own.Standing = s; s.Eligible {
			c.eligible = append(c.eligible, own)
		} else {
			c.excluded = append(c.excluded, own)
		}
	}
	if d.Winner != nil {
		c.winner = e.byName[*d.Winner]
	}
	for _, m := range e.decisive() {
		e.scale(m).tests = map[[2]string]result.Overall{}
	}
	for _, o := range d.Overall {
		e.scales[o.Metric].tests[[2]string{o.A, o.B}] = o
	}
	return c
}

func headline(d *result.Decision) *exhibit.Verdict {
	v := &exhibit.Verdict{Sentence: d.Recommendation, Tone: exhibit.Warning}
	switch d.Basis {
	case result.Faster, result.BetterOn:
		v.Label, v.Tone = "Decisive", exhibit.Good
	case result.Kept:
		v.Label, v.Tone = "Baseline kept", exhibit.Plain
	case result.Chosen:
		v.Label, v.Tone = "The team's choice", exhibit.Plain
	case result.Doubtful:
		v.Label = "In doubt"
	case result.OnlyEligible:
		v.Label = "Only one eligible"
	case result.Tie:
		if v.Label = "Tie"; d.WorstCase != nil {
			v.Label = "No clear winner"
		}
		if m := d.Margin; m != nil && m.Ratio != nil && m.RatioLow == nil {
			v.Label = "Too few measurements"
		}
	default:
		v.Label, v.Tone = "No winner", exhibit.Bad
	}
	if d.Winner != nil {
		v.Winner = *d.Winner
	}
	if d.Because != "" {
		v.Notes = []exhibit.VerdictNote{{Label: "The team's reason", Text: d.Because}}
	}
	return v
}

// requirementLines gives the winner's result on each requirement or, with no winner, everyone's.
func (s summary) requirementLines() (lines []exhibit.Requirement) {
	for i, r := range s.requirements {
		f := amongAll(s.Standings, r, i)
		if s.winner != nil {
			f = s.winner.Requirements[i]
		}
		lines = append(lines, exhibit.Requirement{Text: f.Text, Met: f.Met, Detail: f.Detail})
	}
	return lines
}

// amongAll says who meets the i-th requirement, or who comes nearest.
func amongAll(standings []result.Standing, r requirement, i int) result.Finding {
	f := result.Finding{Text: standings[0].Requirements[i].Text, Detail: "no candidate has this figure in every case"}
	var meeting []string
	for _, s := range standings {
		switch own := s.Requirements[i]; {
		case own.Met:
			meeting = append(meeting, s.Name)
		case own.Worst != nil && (f.Worst == nil || r.excess(*own.Worst, *own.Limit) < r.excess(*f.Worst, *f.Limit)):
			f.Worst, f.Limit, f.Detail = own.Worst, own.Limit, fmt.Sprintf("%s comes nearest: %s", s.Name, own.Detail)
		}
	}
	if meeting != nil {
		f.Met, f.Detail = true, "by "+phrase.List(meeting)
	}
	return f
}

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
		note = "A win is a case in which a candidate is better on " + d.Objective[0] + " than another eligible one. The objective decides, not the score."
	}
	if slices.ContainsFunc(d.Standings, func(s row) bool { return s.MeanRank != nil }) {
		note = "The best mean rank, the lowest, decides. A win is a test that puts an optimizer ahead of another eligible one."
	}
	return grid.Table(scoreboardTable, "The scoreboard.", note, d.Standings,
		grid.Names("Candidate", func(s row) string { return s.Name }).Anchored(func(s row) string { return cite.Row(scoreboardTable, s.Name) }),
		grid.Figure("Mean rank", func(s row) string { return phrase.Or(s.MeanRank, unit.Number, "") }),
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
			}
			if own.Worst != nil {
				cell.Link = series(s.Name, own.Case)
			}
			return cell
		}})
	}
	return grid.Table(requirementsTable, "Each requirement, with each candidate's worst figure.", "", d.Standings, columns...)
}
