package goworker

import (
	"math/rand/v2"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"

	. "github.com/assay/assay/templates/protocol" //nolint:staticcheck // see templates.GoWorker
)

var roughSamples = []metrics.Sample{
	{Name: "/gc/heap/allocs:bytes"}, {Name: "/sched/pauses/total/gc:seconds"}, {Name: "/sched/goroutines-created:goroutines"},
}

// rough holds counters that are read without stopping the world.
type rough struct {
	bytes   int64 // they lag by what the allocator has in hand
	pauses  int64 // a collection stops the world as it begins and as it ends
	helpers int64 // goroutines started and calls of C; negative before Go 1.26, which does not count them
}

func readRough() rough {
	metrics.Read(roughSamples)
	r := rough{bytes: int64(roughSamples[0].Value.Uint64()), helpers: -1}
	for _, n := range roughSamples[1].Value.Float64Histogram().Counts {
		r.pauses += int64(n)
	}
	if started := roughSamples[2].Value; started.Kind() == metrics.KindUint64 {
		r.helpers = int64(started.Uint64()) + runtime.NumCgoCall()
	}
	return r
}

func (r rough) collecting() bool { return r.pauses%2 == 1 }

// begun counts the collections that have begun.
func (r rough) begun() int64 { return (r.pauses + 1) / 2 }

// startCollector has it allocate what it needs for itself, before anything is counted.
var startCollector = sync.OnceFunc(func() {
	if readRough().pauses == 0 {
		runtime.GC()
	}
})

var (
	littered  bool  // timed calls have allocated
	collected int64 // the bytes that had been allocated at the last collection, while the collector is off
	ballast   []byte
)

// clearInputGarbage keeps the collections that the making of a chunk began out of the timed
// calls, and reports whether it had to collect.
//
// A collection begins in timed calls as often as their share of all garbage says, so they pay
// for as many as they would cause alone. That holds only if the heap is then left as full as
// it might have been, which is anywhere up to what the chunk took.
func clearInputGarbage(before, after rough, gcOff bool) bool {
	const offLimit = 8 << 20
	switch {
	case gcOff:
		debug.SetGCPercent(-1)
		if after.bytes-collected < offLimit {
			return false
		}
		runtime.GC()
		collected = after.bytes
	case after.begun() == before.begun():
		return false
	default:
		runtime.GC()
		if littered {
			litter(rand.Int64N(1 + min(after.bytes-before.bytes, headroom())))
		}
	}
	return true
}

// headroom returns the bytes from a collection that has just ended to the next, or 0 if the collector is off.
func headroom() int64 {
	t := totals()
	if t.NextGC <= t.HeapAlloc || t.NextGC >= 1<<40 {
		return 0
	}
	return int64(t.NextGC - t.HeapAlloc)
}

// litter allocates garbage, and leaves no collection under way.
func litter(bytes int64) {
	const piece = 64 << 10
	begun := readRough().begun()
	for ; bytes > 0; bytes -= piece {
		ballast = make([]byte, min(bytes, piece))
		if readRough().begun() != begun {
			runtime.GC()
			begun = readRough().begun()
		}
	}
	ballast = nil
}

// settle collects, and says how much may be allocated before the next collection. Given a
// phase, it leaves the heap as a long run of calls would: with its pages in place, and partly used.
func settle(phase float64, rep *Reply) {
	runtime.GC()
	rep.Headroom, rep.Uncollected = headroom(), totals().NextGC >= 1<<40
	if phase == 0 {
		return
	}
	ballast = make([]byte, rep.Headroom)
	for i, page := 0, os.Getpagesize(); i < len(ballast); i += page {
		ballast[i] = 1
	}
	ballast = nil
	runtime.GC()
	litter(int64(phase * float64(rep.Headroom)))
}
