package worker

import (
	"errors"
	"time"

	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/templates/protocol"
)

const (
	quietMoment = 10 * time.Millisecond
	// leastLeft is well above what waking a process and parking its threads takes.
	leastLeft = 400 * time.Microsecond
)

// restingPools keeps the idle threads of OpenBLAS and OpenMP from spinning.
var restingPools = []string{"OPENBLAS_THREAD_TIMEOUT=4", "OMP_WAIT_POLICY=PASSIVE", "KMP_BLOCKTIME=0"}

// LeavesWork reports whether a function's process goes on working after calls have
// returned. It asks only a worker that is quiet with its collector off.
func (program *Program) LeavesWork(in *input.Input, p driver.Profile) (bool, error) {
	c := program.c
	if !program.can.Quiet || c.Server != nil {
		return false, nil
	}
	w, err := program.pool.start(nil, c.Code.Lang, 0, restingPools...)
	if err != nil {
		return false, err
	}
	defer w.close()
	left, err := w.leavesWork(c, in, p)
	if _, failed := errors.AsType[*result.Failure](err); failed {
		return false, nil // it may need its collector; any other failure the race will meet
	}
	return left, err
}

func (w *process) leavesWork(c result.Candidate, in *input.Input, p driver.Profile) (bool, error) {
	if err := w.prepare(c, in, p.Spoils, true); err != nil {
		return false, err
	}
	lim := w.roomy()
	if _, err := w.setUp(c, lim); err != nil {
		return false, err
	}
	if _, err := w.Ask(protocol.Request{Op: "collect"}); err != nil {
		return false, err
	}
	idle := w.child.QuietCPU(quietMoment, w.can.Monitored)
	// Many calls, so that small pieces of work pile up; and twice, since starting a pool is no such work.
	fit := func(ns float64) int { return int(min(1000, 1+ns/max(p.Estimate, 1))) }
	calls := max(fit(2e6), min(32, fit(50e6)))
	for range 2 {
		rep, err := w.ask(protocol.Request{Op: "time", Name: c.Name, Calls: calls}, lim)
		matters := min(time.Duration(rep.NS/10), quietMoment/4)
		if err != nil || w.child.QuietCPU(quietMoment, w.can.Monitored) < 2*idle+max(leastLeft, matters) {
			return false, err
		}
	}
	return true, nil
}
