package goworker

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"

	. "github.com/assay/assay/templates/protocol" //nolint:staticcheck // see templates.GoWorker
)

// collect gives back to the system what making the input left behind.
func collect() { debug.FreeOSMemory() }

// live returns the bytes on the heap that no collection frees. It takes two to empty a sync.Pool.
func live() int64 {
	runtime.GC()
	runtime.GC()
	return int64(totals().HeapAlloc)
}

// settleBeside settles the heap as if so many more bytes were live.
func settleBeside(bytes int, phase float64, rep *Reply) {
	held := make([]byte, bytes)
	settle(phase, rep)
	runtime.KeepAlive(held)
}

var memStats runtime.MemStats

// totals reads the exact counters without allocating.
func totals() *runtime.MemStats {
	runtime.ReadMemStats(&memStats)
	return &memStats
}

// allocations are exact counts. To read them stops the world, which takes longer
// than a short call and disturbs the next.
type allocations struct{ bytes, objects int64 }

func allocated() allocations {
	t := totals()
	return allocations{int64(t.TotalAlloc), int64(t.Mallocs)}
}

func (a allocations) plus(b allocations) allocations {
	return allocations{a.bytes + b.bytes, a.objects + b.objects}
}

// since returns how far the counters have moved.
func (a allocations) since() allocations {
	now := allocated()
	return allocations{now.bytes - a.bytes, now.objects - a.objects}
}

func (a allocations) report(calls int, rep *Reply) {
	rep.AllocBytes, rep.Allocs, rep.Counted = pointer(a.bytes), pointer(a.objects), int64(calls)
}

// pointer allocates when it is called, and not where its argument was declared.
func pointer(n int64) *int64 { return &n }

// once makes one call on the input itself, so that no copy adds to the RSS, and
// counts what it allocates.
func (s *Slot[S, I, P, O]) once(rep *Reply) error {
	before := allocated()
	s.Calls = 1
	start := time.Now()
	s.repeat()
	rep.NS = float64(time.Since(start))
	before.since().report(1, rep)
	return s.Err
}

// heap finds the most that one call holds on the heap beyond its input. On a busy
// machine the watcher can miss the cycle that saw the peak, so a call that leaves
// room for that doubt is made again, unless just one is asked for.
func (s *Slot[S, I, P, O]) heap(req Request, rep *Reply) error {
	const tries, patience = 4, 3 * time.Second
	var peak uint64
	rep.PeakHeap = new(int64)
	for i, start := 0, time.Now(); i < tries && time.Since(start) < patience; i++ {
		run := s.repeat
		s.Calls = 1
		if s.copies {
			s.copyInput(1)
			run = s.each
		}
		s.Out = *new(O)
		held, possible := watchHeap(run)
		if peak = max(peak, held); s.Err != nil || req.Calls == 1 || possible <= peak+peak/20+1<<20 {
			break
		}
	}
	*rep.PeakHeap = int64(peak)
	return s.Err
}

// watchHeap makes the collector run every few percent of growth, and returns the
// most that a cycle found live and the most that an unseen cycle could have. What
// is allocated during a cycle or after the last counts as live.
func watchHeap(run func()) (held, possible uint64) {
	w := &heapWatcher{samples: []metrics.Sample{
		{Name: "/gc/heap/live:bytes"}, {Name: "/gc/cycles/total:gc-cycles"}, {Name: "/gc/heap/allocs:bytes"},
	}}
	metrics.Read(w.samples)
	runtime.GC()
	runtime.GC()
	defer debug.SetGCPercent(debug.SetGCPercent(2))
	w.look()
	w.possible = 0
	var cycle func(*sentinel)
	cycle = func(x *sentinel) {
		w.Lock()
		defer w.Unlock()
		if !w.done {
			runtime.SetFinalizer(x, cycle)
			w.look()
		}
	}
	runtime.SetFinalizer(new(sentinel), cycle)

	before := totals()
	base, total := before.HeapAlloc, before.TotalAlloc
	run()
	after := totals()
	w.Lock()
	defer w.Unlock()
	w.look()
	w.done = true
	return min(max(w.peak, after.HeapAlloc, base)-base, after.TotalAlloc-total), max(w.possible, base) - base
}

// A heapWatcher keeps what the collector's cycles have found.
type heapWatcher struct {
	sync.Mutex
	samples                 []metrics.Sample
	live, cycles, allocated uint64 // at the last look
	peak, possible          uint64
	done                    bool
}

func (w *heapWatcher) look() {
	metrics.Read(w.samples)
	live, cycles, allocated := w.samples[0].Value.Uint64(), w.samples[1].Value.Uint64(), w.samples[2].Value.Uint64()
	if cycles > w.cycles+1 {
		w.possible = max(w.possible, w.live+allocated-w.allocated)
	}
	if cycles > w.cycles {
		w.live, w.cycles, w.allocated, w.peak = live, cycles, allocated, max(w.peak, live)
	}
}

// A sentinel is finalized by every cycle of the collector. Its pointer keeps it
// out of the allocator for tiny objects, which finalizes in groups.
type sentinel struct{ _ *int }
