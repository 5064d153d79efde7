package gobench

import (
	"testing"

	. "github.com/assay/assay/templates/internal/goprofile" //nolint:staticcheck // see templates.GoWorker
)

// A profileRequest is one for no run. It begins a profile of the runs that follow, or ends it.
type profileRequest struct {
	End  bool
	Rate int // if set, the profile is of allocations, with a record for every so many bytes
}

// A profileReply answers one that ends it.
type profileReply struct {
	Data []byte
	Spent
}

type profiling struct {
	profiler *Profiler
	resets   bool // the latest run started its timer anew, so what comes before that is its set-up
}

func (p *profiling) answer(req profileRequest) (rep reply) {
	var err error
	switch {
	case req.End:
		rep.Profile.Data, rep.Profile.Spent, err = p.profiler.Stop()
		p.profiler = nil
	case req.Rate > 0:
		p.profiler = ProfileAllocations(req.Rate)
	default:
		p.profiler, err = ProfileTime()
	}
	if err != nil {
		rep.Failure = err.Error()
	}
	return rep
}

// watch is called as a run begins. It returns what to call at its end.
func (p *profiling) watch(b *testing.B) (end func()) {
	started := (*int64)(address(field(b, "start"))) // on every system, a time's first word changes with it
	gate := Gate{Running: (*bool)(address(field(b, "timerOn")))}
	if p.resets {
		gate.Started = started
	}
	end = func() {
		p.resets = *started != gate.Before
		if p.profiler != nil {
			p.profiler.Leave()
		}
	}
	b.ResetTimer()
	gate.Before = *started
	if p.profiler != nil {
		p.profiler.Enter(gate)
	}
	return end
}
