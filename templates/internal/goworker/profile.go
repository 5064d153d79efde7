package goworker

import (
	"runtime"

	. "github.com/assay/assay/templates/internal/goprofile" //nolint:staticcheck // see templates.GoWorker
	. "github.com/assay/assay/templates/protocol"           //nolint:staticcheck // see templates.GoWorker
)

// profiler is that of the profile under way, or nil.
var profiler *Profiler

func init() {
	// A program that can write a profile of allocations records some all the time, which would be timed.
	runtime.MemProfileRate = 0
	profiling = profile
}

// profile answers the requests that begin and end one.
func profile(req Request, rep *Reply) (err error) {
	switch {
	case req.Op == "profiled":
		data, spent, err := profiler.Stop()
		rep.Payload, rep.CPU, rep.Idle = Carry(Value{Kind: Binary, Data: data}), &spent.CPU, spent.Idle
		profiler, enterCalls, leaveCalls = nil, func() {}, func() {}
		return err
	case req.Size > 0:
		profiler = ProfileAllocations(req.Size)
	default:
		profiler, err = ProfileTime()
	}
	enterCalls, leaveCalls = func() { profiler.Enter(Gate{}) }, profiler.Leave
	return err
}
