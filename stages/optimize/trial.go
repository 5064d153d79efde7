package optimize

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime/debug"
	"time"
)

// A Budget ends a trial when either limit is reached. Zero means no limit, but
// one of the two must be set.
type Budget struct {
	CU   float64 `json:"cu"`
	Iter int     `json:"iter"` // evaluations
}

// ErrHang is in the error of a trial in which one evaluation, or the optimizer
// between two, passed the timeout.
var ErrHang = errors.New("hung")

// A Trial is one optimizer on one function with one seed.
type Trial struct {
	Function  Function
	Optimizer Optimizer
	Seed      int64
	Budget    Budget
	// Timeout limits one evaluation, and the time between two. Zero means a minute.
	Timeout time.Duration
	// KeepAll records every evaluation.
	KeepAll bool

	// Unit is the nanoseconds to a CU. Zero calls [Calibrate].
	Unit float64
	// Clock, if set, takes the place of the monotonic clock in charging costs.
	Clock func() time.Duration
	// Sink, if set, is given the records in place of the trace, so that they
	// need not fit in memory. It must not keep a record's Point, and its time
	// is not charged.
	Sink func(Record)
}

// Run runs the trial until its budget is spent or the optimizer returns. An
// evaluation that ends beyond a budget of CU does not count, unless it is the
// first.
//
// A panic, a hang, a NaN and an error of the optimizer's are errors; the trace
// is then nil. Go cannot end a goroutine from outside, so code that hangs is
// left running until it next calls Eval, and a panic in a goroutine that the
// optimizer starts is its own to recover.
func (t Trial) Run(ctx context.Context) (*Trace, error) {
	if err := errors.Join(t.Function.check(), t.Optimizer.check(), t.Budget.check(), ctx.Err()); err != nil {
		return nil, err
	}
	if t.Unit <= 0 {
		t.Unit = Calibrate()
	}
	if t.Timeout <= 0 {
		t.Timeout = time.Minute
	}
	p := newProblem(t)
	go p.solve()
	if err := p.wait(ctx); err != nil {
		return nil, err
	}
	return p.finish()
}

func (b Budget) check() error {
	if !(b.CU >= 0) || math.IsInf(b.CU, 0) || b.Iter < 0 || b == (Budget{}) {
		return errors.New("a budget needs a positive CU or Iter")
	}
	return nil
}

// solve runs the optimizer, and ends the trial however that ends.
func (p *Problem) solve() {
	defer func() {
		if v := recover(); v != nil {
			p.end(panicked("optimizer", v))
		}
		p.end(errors.New("the optimizer ended its goroutine"))
	}()
	p.end(p.trial.Optimizer.Minimize(p))
}

func panicked(who string, value any) error {
	if err, ok := value.(error); ok {
		return fmt.Errorf("the %s panicked: %w\n%s", who, err, debug.Stack())
	}
	return fmt.Errorf("the %s panicked: %v\n%s", who, value, debug.Stack())
}

// end stops the trial. The first reason stands; nil is a proper end.
func (p *Problem) end(reason error) {
	if p.ended.CompareAndSwap(false, true) {
		p.reason = reason
		close(p.done)
	}
}

// wait returns the reason for which the trial ended, and looks for a hang
// meanwhile. With a nil reason, no evaluation is under way any more.
//
// It learns of progress by taking the lock that evaluations hold, so that
// watching adds nothing to their cost.
func (p *Problem) wait(ctx context.Context) error {
	timeout, seen, since := p.trial.Timeout, 0, time.Now()
	for {
		over := false
		select {
		case <-ctx.Done():
			p.end(ctx.Err())
			return ctx.Err()
		case <-p.done:
			if over = true; p.reason != nil {
				return p.reason
			}
		case <-time.After(timeout / 8):
		}
		n, err := p.count(ctx)
		switch {
		case err != nil:
			p.end(err)
			return err
		case over:
			return nil
		case n > seen:
			seen, since = n, time.Now()
		case time.Since(since) > timeout:
			p.end(fmt.Errorf("the optimizer %w: it asked for no evaluation in %v", ErrHang, timeout))
		}
	}
}

// count returns the evaluations so far, once the one under way has ended.
func (p *Problem) count(ctx context.Context) (int, error) {
	count := make(chan int, 1)
	go func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		count <- p.last.iter
	}()
	select {
	case n := <-count:
		return n, nil
	case <-ctx.Done():
		return 0, ctx.Err()
	case <-time.After(p.trial.Timeout):
		return 0, fmt.Errorf("the function %w: an evaluation took more than %v", ErrHang, p.trial.Timeout)
	}
}

func (p *Problem) finish() (*Trace, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case p.last.iter == 0:
		return nil, errors.New("the optimizer ended without evaluating the function")
	case math.IsInf(p.best, 1):
		return nil, errors.New("the function gave no finite score")
	case p.kept != p.last.iter:
		p.keep()
	}
	t := p.trial
	return &Trace{
		Function: t.Function.Name, Optimizer: t.Optimizer.Name, Seed: t.Seed, Budget: t.Budget, Unit: t.Unit,
		Best: p.best, Evaluations: p.last.iter, Wall: time.Since(p.began), Records: p.records,
		EvalCost: float64(p.evalTime) / t.Unit, OverheadCost: float64(p.spent-p.evalTime) / t.Unit,
	}, nil
}
