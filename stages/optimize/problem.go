package optimize

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// A Problem is what an optimizer sees of a trial.
type Problem struct {
	// Lower and Upper bound each coordinate; their length is the dimension.
	Lower, Upper []float64
	Budget       Budget
	Seed         int64
	// Rand follows from Seed. Like any rand.Rand, it is for one goroutine.
	Rand *rand.Rand

	trial  Trial
	began  time.Time
	ended  atomic.Bool
	done   chan struct{}
	reason error // set before done is closed

	mu       sync.Mutex
	points   [2][]float64 // by the parity of the evaluation, so that the last one survives the next
	last     evaluation
	best     float64
	mark     time.Duration // the clock when the optimizer last got control
	spent    time.Duration
	evalTime time.Duration
	limit    time.Duration
	kept     int // the last evaluation that was recorded
	due      int // the next that is recorded whatever its score
	records  []Record
}

type evaluation struct {
	iter           int
	score          float64
	took, overhead time.Duration
}

func newProblem(t Trial) *Problem {
	dim := len(t.Function.Lower)
	// The slack keeps the points of parallel trials off each other's cache lines.
	room := make([]float64, 2*dim+16)[8:]
	p := &Problem{
		Lower: slices.Clone(t.Function.Lower), Upper: slices.Clone(t.Function.Upper),
		Budget: t.Budget, Seed: t.Seed, Rand: newRand(t.Seed),
		trial: t, began: time.Now(), done: make(chan struct{}),
		points: [2][]float64{room[:dim:dim], room[dim : 2*dim : 2*dim]},
		best:   math.Inf(1), limit: math.MaxInt64,
	}
	if ns := t.Budget.CU * t.Unit; ns > 0 && ns < math.MaxInt64 {
		p.limit = time.Duration(ns)
	}
	return p
}

// newRand returns a generator whose state has a cache line to itself.
func newRand(seed int64) *rand.Rand {
	var padded struct {
		rand.PCG
		_ [112]byte
	}
	padded.Seed(uint64(seed), 0x9e3779b97f4a7c15)
	return rand.New(&padded.PCG)
}

// Eval returns the function's value at x, which it leaves unchanged. A
// coordinate outside its bounds is taken at the bound. Concurrent calls take turns.
//
// Once the trial is over, Eval does not return: it ends the calling goroutine,
// whose deferred calls run. So an optimizer need not count, and cannot overspend.
func (p *Problem) Eval(x []float64) float64 {
	p.mu.Lock()
	defer p.leave()
	if p.ended.Load() {
		runtime.Goexit()
	}
	iter := p.last.iter + 1
	point := p.points[iter&1]
	p.confine(point, x)

	start := p.now()
	score := p.trial.Function.Eval(point)
	end := p.now()

	if iter == 1 {
		p.mark = start
	}
	spent := p.spent + end - p.mark
	if iter > 1 && spent > p.limit || p.ended.Load() {
		p.exit(nil)
	}
	if !(score >= -math.MaxFloat64) {
		p.exit(fmt.Errorf("the function gave %v at evaluation %d, at %s", score, iter, brief(point)))
	}
	p.last = evaluation{iter, score, end - start, start - p.mark}
	p.spent, p.evalTime, p.mark = spent, p.evalTime+end-start, end
	if score < p.best || iter >= p.due {
		p.best = min(p.best, score)
		p.keep()
		p.mark = p.now()
	}
	if iter == p.trial.Budget.Iter {
		p.exit(nil)
	}
	return score
}

// Spent returns the share of the budget that is gone, from 0 to 1.
func (p *Problem) Spent() float64 {
	p.mu.Lock()
	defer p.mu.Unlock()
	share, budget := 0.0, p.trial.Budget
	if budget.Iter > 0 {
		share = float64(p.last.iter) / float64(budget.Iter)
	}
	if budget.CU > 0 {
		share = max(share, float64(p.spent)/float64(max(1, p.limit)))
	}
	return min(1, share)
}

// leave ends an evaluation. It catches the function's panic, which the
// optimizer could otherwise hide.
func (p *Problem) leave() {
	v := recover()
	if v != nil {
		p.end(panicked("function", v))
	}
	p.mu.Unlock()
	if v != nil {
		runtime.Goexit()
	}
}

func (p *Problem) exit(reason error) {
	p.end(reason)
	runtime.Goexit()
}

func (p *Problem) now() time.Duration {
	if p.trial.Clock != nil {
		return p.trial.Clock()
	}
	return time.Since(p.began)
}

// confine copies x into point, within the bounds.
func (p *Problem) confine(point, x []float64) {
	if len(x) != len(point) {
		p.exit(fmt.Errorf("the optimizer gave a point of %d coordinates for a function of %d", len(x), len(point)))
	}
	lower, upper := p.trial.Function.Lower[:len(x)], p.trial.Function.Upper[:len(x)]
	for i, v := range x {
		switch {
		case v > upper[i]:
			point[i] = upper[i]
		case v >= lower[i]:
			point[i] = v
		case v < lower[i]:
			point[i] = lower[i]
		default:
			p.exit(errors.New("the optimizer gave a point with NaN in it: " + brief(x)))
		}
	}
}

// keep records the last evaluation.
func (p *Problem) keep() {
	e, unit := p.last, p.trial.Unit
	p.kept = e.iter
	if !p.trial.KeepAll && e.iter >= p.due {
		const tenthOfDecade = 1.2589
		p.due = int(float64(e.iter)*tenthOfDecade) + 1
	}
	r := Record{
		Iter: e.iter, Point: p.points[e.iter&1], Score: e.score, Best: p.best, Wall: time.Since(p.began),
		EvalCost: float64(e.took) / unit, OverheadCost: float64(e.overhead) / unit, Cost: float64(p.spent) / unit,
	}
	if p.trial.Sink != nil {
		p.trial.Sink(r)
		return
	}
	r.Point = slices.Clone(r.Point)
	p.records = append(p.records, r)
}

func brief(point []float64) string {
	const shown = 10
	if len(point) > shown {
		return fmt.Sprint(point[:shown], " and ", len(point)-shown, " more")
	}
	return fmt.Sprint(slices.Clone(point))
}
