package rank

import (
	"math"
	"math/big"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat"

	"github.com/assay/assay/stages/internal/kinds/optimize"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

// A RunningTime says what it costs one optimizer to solve one function.
type RunningTime struct {
	Target *float64 `json:"target"`
	// Expected is all that the trials spent up to the target, over the number
	// that met it; nil if none did. One that crashed counts with its whole budget.
	Expected *float64  `json:"expected"`
	Solved   int       `json:"solved"`
	Trials   int       `json:"trials"`
	Median   *float64  `json:"median"` // of Costs
	Costs    []float64 `json:"costs"`  // of each trial that met the target
}

// scores returns what is compared: each trial's best score at the cost that
// the stage names, or else at its end.
func (a *analysis) scores() map[pair][]float64 {
	scores := map[pair][]float64{}
	if a.AtCU == 0 && a.AtIter == 0 {
		for _, s := range a.in.Scores.Scores {
			key := pair{s.Function, s.Optimizer}
			scores[key] = append(scores[key], s.Score)
		}
		return scores
	}
	for key, group := range a.trials {
		for _, t := range group {
			if score, ok := t.BestAt(max(a.AtCU, float64(a.AtIter)), a.AtCU > 0); ok {
				scores[key] = append(scores[key], score)
			}
		}
	}
	return scores
}

func (a *analysis) summarise() []Entry {
	var summary []Entry
	scores := a.scores()
	for _, f := range a.in.Functions {
		for _, o := range a.in.Optimizers {
			e := Entry{Function: f.Name, Optimizer: o.Name}
			a.describe(&e, scores[pair{f.Name, o.Name}])
			if a.traced {
				e.Time = a.runningTime(f, o.Name)
			}
			summary = append(summary, e)
		}
	}
	return summary
}

func (a *analysis) describe(e *Entry, scores []float64) {
	e.Seeds = len(scores)
	if e.Seeds == 0 {
		return
	}
	centre, sd := spread(scores)
	if !a.traced && sd != 0 {
		centre = decimalMean(scores)
	}
	e.Mean, e.Best, e.Worst = &centre, new(slices.Min(scores)), new(slices.Max(scores))
	if a.HigherIsBetter {
		e.Best, e.Worst = e.Worst, e.Best
	}
	if e.Seeds > 1 {
		reach := stats.CriticalT(a.alpha, float64(e.Seeds-1)) * sd / math.Sqrt(float64(e.Seeds))
		e.SD, e.Low, e.High = result.Finite(sd), result.Finite(centre-reach), result.Finite(centre+reach)
	}
}

// spread returns the mean and the sample standard deviation, which is 0 for one
// score. Equal scores give exactly their value, and their order does not matter,
// so rounding cannot break a tie.
func spread(scores []float64) (mean, sd float64) {
	sorted := slices.Sorted(slices.Values(scores))
	n := float64(len(sorted))
	if sorted[0] == sorted[len(sorted)-1] {
		return sorted[0], 0
	}
	mean = stats.Mean(sorted)
	if !finite(mean) {
		mean = 0
		for _, x := range sorted {
			mean += x / n
		}
	}
	return mean, stat.StdDev(sorted, nil)
}

// decimalMean returns the mean of finite scores as a file writes them, rounded
// once, so that 0.8 and 0.9 tie with 0.85.
func decimalMean(scores []float64) float64 {
	var sum, score big.Rat
	for _, x := range scores {
		score.SetString(strconv.FormatFloat(x, 'e', -1, 64))
		sum.Add(&sum, &score)
	}
	mean, _ := sum.Quo(&sum, score.SetInt64(int64(len(scores)))).Float64()
	return mean
}

func (a *analysis) runningTime(f optimize.Function, optimizer string) *RunningTime {
	target, group := a.query().Target(f, a.Precisions[0]), a.trials[pair{f.Name, optimizer}]
	time := &RunningTime{Target: result.Finite(target), Trials: a.in.Seeds, Costs: []float64{}}
	budget := float64(a.in.Budget.Iter)
	if a.in.InCU() {
		budget = a.in.Budget.CU
	}
	spent := float64(a.in.Seeds-len(group)) * budget
	for _, t := range group {
		cost, met := t.Hit(target, a.in.InCU())
		if met {
			time.Costs = append(time.Costs, cost)
		} else {
			cost = a.in.Spent(t)
		}
		spent += cost
	}
	time.Solved = len(time.Costs)
	time.Expected, time.Median = result.Finite(spent/float64(time.Solved)), result.Finite(stats.Median(time.Costs))
	return time
}
