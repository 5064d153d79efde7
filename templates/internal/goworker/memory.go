package goworker

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
	"time"
)

// collect gives back to the system what making the input left behind.
func collect() { debug.FreeOSMemory() }

var memStats runtime.MemStats

// totals reads the exact counters without allocating.
func totals() *runtime.MemStats {
	runtime.ReadMemStats(&memStats)
	return &memStats
}

// once makes one call on the input itself, so that no copy adds to the RSS, and
// counts what it allocates.
func (s *Slot[S, I, P, O]) once(rep *reply) error {
	before := totals()
	bytes, objects := before.TotalAlloc, before.Mallocs
	s.Calls = 1
	start := time.Now()
	s.repeat()
	rep.NS = int64(time.Since(start))
	after := totals()
	allocated, allocs := after.TotalAlloc-bytes, after.Mallocs-objects
	rep.AllocBytes, rep.Allocs = &allocated, &allocs
	return s.Err
}

// heap finds the most that one call holds on the heap beyond its input. It makes
// the collector run every few percent of growth and takes the largest amount
// that a cycle found live. What is allocated after the last cycle is counted as
// live, so the figure errs upwards by one such step.
func (s *Slot[S, I, P, O]) heap(rep *reply) error {
	run, _ := s.batch(1)
	s.Out = *new(O)
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(samples)
	runtime.GC()
	runtime.GC()
	defer debug.SetGCPercent(debug.SetGCPercent(2))

	var peak atomic.Uint64
	var done atomic.Bool
	var cycle func(*sentinel)
	cycle = func(x *sentinel) {
		if done.Load() {
			return
		}
		metrics.Read(samples)
		peak.Store(max(peak.Load(), samples[0].Value.Uint64()))
		runtime.SetFinalizer(x, cycle)
	}
	runtime.SetFinalizer(new(sentinel), cycle)

	before := totals()
	base, total := before.HeapAlloc, before.TotalAlloc
	run()
	after := totals()
	done.Store(true)
	held := min(max(peak.Load(), after.HeapAlloc, base)-base, after.TotalAlloc-total)
	rep.PeakHeap = &held
	return s.Err
}

// A sentinel is finalized by every cycle of the collector. Its pointer keeps it
// out of the allocator for tiny objects, which finalizes in groups.
type sentinel struct{ _ *int }
