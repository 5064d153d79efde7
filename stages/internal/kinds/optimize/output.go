package optimize

import (
	"cmp"
	"math"
	"sort"

	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/stages/optimize"
	"github.com/assay/assay/stages/result"
)

// Output is what an optimize stage gives. An import of scores decodes into it
// too, and then has only Scores.
type Output struct {
	result.Remarks
	result.Scores
	Budget     optimize.Budget `json:"budget"`
	Seeds      int             `json:"n_seeds"`
	Functions  []Function      `json:"functions"`
	Optimizers []Optimizer     `json:"optimizers"`
	// Trials and Failed are ordered by function, then optimizer, then seed.
	Trials []Trial  `json:"trials"`
	Failed []Failed `json:"failed"`
	// Serves lists the queries that the curves answer exactly.
	Serves []Query `json:"serves"`
}

// A Function is one that was minimised.
type Function struct {
	Name      string   `json:"name"`
	Family    string   `json:"family"` // the name without dimension and instance
	Dimension int      `json:"dimension"`
	Optimum   *float64 `json:"optimum"`
	BestSeen  *float64 `json:"best_seen"`
}

// An Optimizer is one that was run.
type Optimizer struct {
	Name   string `json:"name"`
	Source string `json:"source"` // the built-in one, the function or the command line
	Params string `json:"params"` // a JSON object
}

// An ID names a trial.
type ID struct {
	Function  string `json:"function"`
	Optimizer string `json:"optimizer"`
	Seed      int64  `json:"seed"`
}

// Totals are what a finished trial came to.
type Totals struct {
	Best        float64 `json:"best"`
	Evaluations int     `json:"evaluations"`
	EvalNS      int64   `json:"eval_ns"`
	OverheadNS  int64   `json:"overhead_ns"`
	WallNS      int64   `json:"wall_ns"`
	Unit        float64 `json:"cu_ns"` // nanoseconds to a compute unit, as calibrated
	// Checksum is that of the trace file.
	Checksum uint32 `json:"checksum"`
}

// CU returns all that the trial spent, in compute units.
func (t Totals) CU() float64 { return float64(t.EvalNS+t.OverheadNS) / t.Unit }

// A Trial is one that finished.
type Trial struct {
	ID
	Totals
	Curve Curve     `json:"curve"`
	Key   cache.Key `json:"key"` // of its entry, beside which its trace lies
}

// Failed is a trial that gave no result.
type Failed struct {
	ID
	result.Failure
}

// A Curve lists improvements of a trial in order: the first, the last, and
// those that the output's queries and Grid need. The trace has them all.
type Curve struct {
	Iters  []int     `json:"iter"`
	NS     []int64   `json:"ns,omitempty"` // the cost so far, if anything asks for costs in CU
	Scores []float64 `json:"score"`
}

// A Query is what a rank stage wants to know of the curves.
type Query struct {
	AtCU       float64            `json:"at_cu"`
	AtIter     int                `json:"at_iter"`
	Precisions []float64          `json:"precisions"`
	Targets    map[string]float64 `json:"targets,omitempty"`
}

// Floor returns the value from which a precision is measured: the optimum, or
// else the best value seen, or else NaN.
func (f Function) Floor() float64 {
	return *cmp.Or(f.Optimum, f.BestSeen, new(math.NaN()))
}

// Given returns the target that the query names for a function.
func (q Query) Given(f Function) (float64, bool) {
	if target, ok := q.Targets[f.Name]; ok {
		return target, true
	}
	target, ok := q.Targets[f.Family]
	return target, ok
}

// Target returns the score that counts as solving a function.
func (q Query) Target(f Function, precision float64) float64 {
	if target, ok := q.Given(f); ok {
		return target
	}
	return f.Floor() + precision
}

// PooledPrecisions returns COCO's 51 precisions, from 1e2 down to 1e-8.
func PooledPrecisions() []float64 {
	precisions := make([]float64, 51)
	for i := range precisions {
		precisions[i] = math.Pow(10, float64(10-i)/5)
	}
	return precisions
}

// InCU reports whether costs are counted in compute units, not in evaluations.
func (o *Output) InCU() bool { return o.Budget.CU > 0 }

// Spent returns the cost of a whole trial.
func (o *Output) Spent(t Trial) float64 {
	if o.InCU() {
		return t.CU()
	}
	return float64(t.Evaluations)
}

// Grid returns the costs at which convergence is drawn, evenly spaced on a log
// axis up to the most that a trial spent.
func (o *Output) Grid() []float64 {
	const steps = 32
	most := 0.0
	for _, t := range o.Trials {
		most = max(most, o.Spent(t))
	}
	least := min(1, most)
	if o.InCU() {
		least = min(1, most/100)
	}
	var grid []float64
	for i := range steps {
		cost := least * math.Pow(most/least, float64(i)/steps)
		if !o.InCU() {
			cost = math.Round(cost)
		}
		if cost < most && (i == 0 || cost > grid[len(grid)-1]) {
			grid = append(grid, cost)
		}
	}
	return append(grid, most)
}

func (t Trial) cost(i int, inCU bool) float64 {
	if inCU {
		return float64(t.Curve.NS[i]) / t.Unit
	}
	return float64(t.Curve.Iters[i])
}

// BestAt returns the best score within a cost, in CU or in evaluations. It
// reports false if there was none yet, or if the curve has no costs in CU.
func (t Trial) BestAt(cost float64, inCU bool) (float64, bool) {
	if inCU && t.Curve.NS == nil {
		return 0, false
	}
	n := sort.Search(len(t.Curve.Scores), func(i int) bool { return t.cost(i, inCU) > cost })
	if n == 0 {
		return 0, false
	}
	return t.Curve.Scores[n-1], true
}

// Hit returns the cost at which the trial first met a target, if it did.
func (t Trial) Hit(target float64, inCU bool) (float64, bool) {
	i := sort.Search(len(t.Curve.Scores), func(i int) bool { return t.Curve.Scores[i] <= target })
	if i == len(t.Curve.Scores) {
		return 0, false
	}
	return t.cost(i, inCU), true
}
