package optimize

import (
	"math"
	"sort"
	"time"
)

// A Record is one evaluation. Its costs are in CU.
type Record struct {
	Iter  int // counts evaluations from 1
	Point []float64
	Score float64
	Best  float64 // the least score so far

	EvalCost     float64
	OverheadCost float64 // the optimizer's, since the evaluation before
	Cost         float64 // of the whole trial so far
	Wall         time.Duration
}

// A Trace is the course of one trial. Its costs are in CU.
type Trace struct {
	Function  string  `json:"function"`
	Optimizer string  `json:"optimizer"`
	Seed      int64   `json:"seed"`
	Budget    Budget  `json:"budget"`
	Unit      float64 `json:"cu_ns"` // nanoseconds to a CU

	Best         float64       `json:"best"`
	Evaluations  int           `json:"evaluations"`
	EvalCost     float64       `json:"eval_cu"`
	OverheadCost float64       `json:"overhead_cu"`
	Wall         time.Duration `json:"wall_ns"`

	// Records holds every improvement, ten checkpoints to each tenfold of
	// evaluations, and the last evaluation; or with KeepAll every evaluation.
	Records []Record `json:"-"`
}

// Cost returns all that the trial spent.
func (t *Trace) Cost() float64 { return t.EvalCost + t.OverheadCost }

// OverheadShare returns the part of the cost, from 0 to 1, that the optimizer
// spent between evaluations.
func (t *Trace) OverheadShare() float64 {
	if t.Cost() == 0 {
		return 0
	}
	return t.OverheadCost / t.Cost()
}

// BestAtCost returns the best score that the trial had within a cost. It
// reports false if there was none yet.
func (t *Trace) BestAtCost(cu float64) (float64, bool) {
	return t.bestBefore(func(i int) bool { return t.Records[i].Cost > cu })
}

// BestAtIter returns the best score of the first n evaluations. It reports
// false if there was none yet.
func (t *Trace) BestAtIter(n int) (float64, bool) {
	return t.bestBefore(func(i int) bool { return t.Records[i].Iter > n })
}

func (t *Trace) bestBefore(late func(i int) bool) (float64, bool) {
	n := sort.Search(len(t.Records), late)
	if n == 0 || math.IsInf(t.Records[n-1].Best, 1) {
		return 0, false
	}
	return t.Records[n-1].Best, true
}
