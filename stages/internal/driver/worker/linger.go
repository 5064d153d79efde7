package worker

import (
	"errors"
	"time"

	"github.com/assay/assay/stages/internal/driver"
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
func (program *Program) LeavesWork(t *driver.Track, p driver.Profile, call float64) (bool, error) {
	if !program.can.Quiet || program.c.Server != nil {
		return false, nil
	}
	quiet := *t
	quiet.GCOff, quiet.Parallel = true, true
	r, err := (&timing{program: program, track: &quiet, copies: p.Spoils}).open(0, 0, restingPools...)
	left := false
	if err == nil {
		defer r.Close()
		left, err = r.leavesWork(call)
	}
	if _, failed := errors.AsType[*result.Failure](err); failed {
		return false, nil // it may need its collector; any other failure the race will meet
	}
	return left, err
}

func (r *round) leavesWork(call float64) (bool, error) {
	w := r.worker
	if _, err := w.Ask(protocol.Request{Op: "collect"}); err != nil {
		return false, err
	}
	idle := w.child.QuietCPU(quietMoment, w.can.Monitored)
	// Many calls, so that small pieces of work pile up; and twice, since starting a pool is no such work.
	fit := func(ns float64) int { return int(min(1000, 1+ns/max(call, 1))) }
	calls := max(fit(2e6), min(32, fit(50e6)))
	for range 2 {
		rep, err := r.call(protocol.Request{Op: "time", Name: r.c.Name, Calls: calls})
		matters := min(time.Duration(rep.NS/10), quietMoment/4)
		if err != nil || w.child.QuietCPU(quietMoment, w.can.Monitored) < 2*idle+max(leastLeft, matters) {
			return false, err
		}
	}
	return true, nil
}
