package rank

import (
	"fmt"
	"slices"

	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/kinds/optimize"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/stats"
)

const (
	panelsPerFigure = 6
	// mostDrawn is how many functions get a panel unless the stage names them.
	mostDrawn = 24
	// solved is the distance from the optimum at which a log axis ends, as in COCO.
	solved = 1e-8
)

// convergence draws the best score so far against cost, a panel to a function.
func (a *analysis) convergence() []exhibit.Exhibit {
	functions := slices.DeleteFunc(slices.Clone(a.in.Functions), func(f optimize.Function) bool {
		unnamed := !slices.Contains(a.Convergence, f.Name) && !slices.Contains(a.Convergence, f.Family)
		return f.BestSeen == nil || a.Convergence != nil && unnamed
	})
	var exhibits, note []exhibit.Exhibit
	if a.Convergence == nil && len(functions) > mostDrawn {
		body := fmt.Sprintf("Convergence is drawn for the first %d of %s. Name others in the stage's convergence key.", mostDrawn, phrase.Count(len(functions), "function"))
		note, functions = []exhibit.Exhibit{{Name: "convergence-note", Text: &exhibit.Text{Body: body, Tone: exhibit.Muted}}}, functions[:mostDrawn]
	}
	grid := a.in.Grid()
	for group := range slices.Chunk(functions, panelsPerFigure) {
		on := group[0].Name
		if len(group) > 1 {
			on += " to " + group[len(group)-1].Name
		}
		e := exhibit.Exhibit{Name: "convergence", Caption: "Convergence on " + on, Chart: &exhibit.Chart{
			Alt: "Each optimizer's best score so far as the cost grows, on " + on, X: a.costAxis(), Y: a.scoreAxis(group),
		}}
		if e.Folded = exhibits != nil; e.Folded {
			e.Name = fmt.Sprint("convergence-", len(exhibits)+1)
		} else {
			e.Caption += ": " + a.legend()
		}
		for _, f := range group {
			e.Chart.Panels = append(e.Chart.Panels, a.descent(f, grid))
		}
		exhibits = append(exhibits, e)
	}
	return append(exhibits, note...)
}

func (a *analysis) scoreAxis(group []optimize.Function) exhibit.Axis {
	axis := exhibit.Axis{Label: "Distance from the optimum", Log: a.LogY, Free: true}
	switch {
	case !a.LogY:
		axis.Label = "Best score"
	case slices.ContainsFunc(group, func(f optimize.Function) bool { return f.Optimum == nil }):
		axis.Label = "Distance from the best known"
	}
	return axis
}

func (a *analysis) legend() string {
	text := "the " + a.Center + " over seeds" + map[string]string{
		"iqr": ", with the quartiles shaded", "minmax": ", with the range shaded", "std": ", with one standard deviation shaded",
	}[a.Band]
	if a.LogY {
		text += ". The axis ends at 1e-8"
	}
	return text
}

// descent has a point wherever all of an optimizer's finished trials have a score.
func (a *analysis) descent(f optimize.Function, grid []float64) exhibit.Panel {
	panel := exhibit.Panel{Title: f.Name}
	height := func(score float64) float64 {
		if a.LogY {
			return max(solved, score-f.Floor())
		}
		return score
	}
	for _, o := range a.in.Optimizers {
		series, group := exhibit.Series{Name: o.Name, Mark: exhibit.Line}, a.trials[pair{f.Name, o.Name}]
		for _, cost := range grid {
			var scores []float64
			for _, t := range group {
				if score, ok := t.BestAt(cost, a.in.InCU()); ok {
					scores = append(scores, score)
				}
			}
			if len(scores) == 0 || len(scores) < len(group) {
				continue
			}
			centre, band := a.locate(scores)
			if band != nil {
				band = &exhibit.Range{Low: height(band.Low), High: height(band.High)}
			}
			series.Points = append(series.Points, exhibit.Point{X: cost, Y: height(centre), Band: band})
		}
		panel.Series = append(panel.Series, series)
	}
	return panel
}

// locate returns the centre of some scores and the band around it, if any.
func (a *analysis) locate(scores []float64) (centre float64, band *exhibit.Range) {
	centre, sd := spread(scores)
	q := stats.Quantiles(scores, 0, 0.25, 0.5, 0.75, 1)
	if a.Center == "median" {
		centre = q[2]
	}
	switch {
	case len(scores) == 1 || a.Band == "none":
		return centre, nil
	case a.Band == "iqr":
		return centre, &exhibit.Range{Low: q[1], High: q[3]}
	case a.Band == "minmax":
		return centre, &exhibit.Range{Low: q[0], High: q[4]}
	}
	return centre, &exhibit.Range{Low: centre - sd, High: centre + sd}
}
