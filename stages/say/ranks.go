package say

import (
	"fmt"

	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/decide"
	"github.com/assay/assay/stages/internal/show/cite"
	"github.com/assay/assay/stages/internal/show/grid"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/result"
)

// scoresTable is the anchor of the rank stage's table of each optimizer on each function.
const scoresTable = "summary"

// RankScreen is Screen for a decision among optimizers.
func RankScreen(d *result.Decision, field *decide.Field) []exhibit.Exhibit {
	exhibits := Screen(d, nil)
	if len(d.Standings) == 0 || field.Functions == 0 {
		return exhibits
	}
	v, links := exhibits[0].Verdict, exhibits[0].Links
	s := rankScreen{d, field}
	v.Objective = "The best mean rank over the test functions. On each function, the optimizer with the best score ranks first."
	v.Options = s.options()
	for _, n := range s.notes() {
		v.Notes = append(v.Notes, exhibit.VerdictNote{Label: n.label, Text: n.text.to(scoresTable).in(links)})
	}
	addLegend(v, d)
	for _, c := range caveats(d.Remarks, ofStudy) {
		c.text.to(scoreboardTable).in(links)
	}
	for i := range exhibits[1:] {
		exhibits[1+i].Folded = true
	}
	return exhibits
}

// A rankScreen draws the first screen of a decision among optimizers.
type rankScreen struct {
	*result.Decision
	field *decide.Field
}

func (s rankScreen) options() *exhibit.Table {
	type row = result.Standing
	columns := []grid.Column[row]{
		grid.Names("Option", func(o row) string { return o.Name }),
		{Title: "Outcome", Cell: func(o row) exhibit.Cell { return outcome(s.Decision, o) }},
		{Title: "Mean rank (objective)", Numeric: true, Cell: func(o row) exhibit.Cell {
			return exhibit.Cell{Text: phrase.Or(o.MeanRank, meanRank, ""), Link: cite.Ranking}
		}},
	}
	if s.Winner != nil {
		columns = append(columns, grid.Column[row]{Title: "Compared with " + *s.Winner, Cell: func(o row) exhibit.Cell {
			won, lost := s.field.Tally(o.Name, *s.Winner)
			if won+lost == 0 {
				return exhibit.Cell{}
			}
			words := fmt.Sprintf("better on %s, worse on %d", phrase.Count(won, "function"), lost)
			if tied := s.field.Functions - won - lost; tied > 0 {
				words += fmt.Sprintf(", level on %d", tied)
			}
			return exhibit.Cell{Text: words, Link: scoresTable}
		}})
	}
	return grid.Table("", "", "", s.Standings, columns...).Table
}

// notes says how sure the choice is, and on how many functions its strongest rival does better.
func (s rankScreen) notes() []note {
	if s.Winner == nil {
		return nil
	}
	stands, strongest, most := footings{}, "", 0
	for _, rival := range s.Standings {
		if !rival.Eligible || rival.Name == *s.Winner {
			continue
		}
		footing := s.field.Footing(*s.Winner, rival.Name)
		stands[footing] = append(stands[footing], rival.Name)
		if won, _ := s.field.Tally(rival.Name, *s.Winner); won > most {
			strongest, most = rival.Name, won
		}
	}
	if len(stands) == 0 {
		return nil
	}
	cost := plain("No downside was found: no eligible option does better on any function.")
	if most > 0 {
		cost = fill("It does worse than {} on {} of {}.", called(strongest), count(most), counted(s.field.Functions, "function"))
		if _, lost := s.field.Tally(strongest, *s.Winner); most > lost && s.Basis != result.Chosen {
			cost = fill("{} Its average place among all the optimizers is still the better.", cost)
		}
	}
	return []note{{sureLabel, stands.words(s.field.Alpha, 0, "")}, {priceLabel, cost}}
}

func meanRank(x float64) string { return fmt.Sprintf("%.2f", x) }
