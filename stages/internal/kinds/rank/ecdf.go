package rank

import (
	"fmt"
	"math"
	"slices"

	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/kinds/optimize"
)

func (a *analysis) costAxis() exhibit.Axis {
	if a.in.InCU() {
		return exhibit.Axis{Label: "Cost (CU)", Log: a.LogX}
	}
	return exhibit.Axis{Label: "Evaluations", Log: a.LogX}
}

// distributions draws the share of trials that have met their target by each
// cost: a panel for each precision, and then pooled over COCO's 51.
func (a *analysis) distributions() []exhibit.Exhibit {
	each := &exhibit.Chart{
		Alt: "For each optimizer, the share of trials that have met their target as the cost grows",
		X:   a.costAxis(), Y: exhibit.Axis{Label: "Trials solved", Unit: exhibit.Share, Zero: true},
	}
	for _, precision := range a.Precisions {
		panel := a.distribution(a.query(), []float64{precision})
		panel.Title = fmt.Sprint("precision ", precision)
		each.Panels = append(each.Panels, panel)
	}
	pooled := &exhibit.Chart{
		Alt: "For each optimizer, the share of 51 targets on all functions that have been met as the cost grows",
		X:   a.costAxis(), Y: exhibit.Axis{Label: "Targets met", Unit: exhibit.Share, Zero: true},
		Panels: []exhibit.Panel{a.distribution(optimize.Query{}, optimize.PooledPrecisions())},
	}
	return []exhibit.Exhibit{
		{Name: "ecdf", Caption: "The share of trials that have met their target by each cost (ECDF); higher is better", Chart: each},
		{Name: "pooled", Main: true, Caption: "The share of targets met by each cost, over 51 precisions from 100 down to 1e-8; higher is better", Chart: pooled},
	}
}

// distribution counts a failed trial as one that never meets a target.
func (a *analysis) distribution(q optimize.Query, precisions []float64) exhibit.Panel {
	var panel exhibit.Panel
	grid := a.in.Grid()
	for _, o := range a.in.Optimizers {
		var hits []float64
		for _, f := range a.in.Functions {
			for _, precision := range precisions {
				target := q.Target(f, precision)
				for _, t := range a.trials[pair{f.Name, o.Name}] {
					if cost, met := t.Hit(target, a.in.InCU()); met {
						hits = append(hits, cost)
					}
				}
			}
		}
		total := len(a.in.Functions) * a.in.Seeds * len(precisions)
		panel.Series = append(panel.Series, exhibit.Series{Name: o.Name, Mark: exhibit.Steps, Points: steps(hits, total, grid[0], grid[len(grid)-1])})
	}
	return panel
}

// steps returns the cumulative share of hits from one cost to another. Every
// point is exact, but a step too small to see is merged with the next.
func steps(hits []float64, total int, from, to float64) []exhibit.Point {
	const finest = 1.0 / 250 // of the final height
	slices.Sort(hits)
	stride := int(math.Ceil(finest * float64(len(hits))))
	points, drawn := []exhibit.Point{{X: from}}, 0
	for i, cost := range hits {
		n := i + 1
		if n < len(hits) && (hits[n] == cost || n-drawn < stride) {
			continue
		}
		if cost <= from {
			points = points[:0]
		}
		points, drawn = append(points, exhibit.Point{X: max(from, cost), Y: float64(n) / float64(total)}), n
	}
	return append(points, exhibit.Point{X: to, Y: float64(len(hits)) / float64(total)})
}
