package goworker

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"

	. "github.com/assay/assay/templates/protocol" //nolint:staticcheck // see templates.GoWorker
)

// collect gives back to the system what making the input left behind.
func collect() { debug.FreeOSMemory() }

var memStats runtime.MemStats

// totals reads the exact counters without allocating.
func totals() *runtime.MemStats {
	runtime.ReadMemStats(&memStats)
	return &memStats
}

// A window counts what some calls allocate. To open or end it stops the world, which
// takes longer than a short sample and disturbs the next.
type window struct {
	open                  bool
	bytes, objects, calls int64
}

// deferred stays open over repeats of one request, between which the harness allocates nothing.
var deferred window

func (w *window) begin() {
	if !w.open {
		t := totals()
		*w = window{open: true, bytes: int64(t.TotalAlloc), objects: int64(t.Mallocs)}
	}
}

// end puts into a reply how far the counters have moved.
func (w *window) end(rep *Reply) {
	if w.open {
		t := totals()
		rep.AllocBytes, rep.Allocs, rep.Counted = pointer(int64(t.TotalAlloc)-w.bytes), pointer(int64(t.Mallocs)-w.objects), w.calls
		w.open = false
	}
}

var roughSamples = []metrics.Sample{
	{Name: "/gc/heap/allocs:bytes"}, {Name: "/gc/cycles/total:gc-cycles"}, {Name: "/sched/goroutines-created:goroutines"},
}

// rough holds counters that are read without stopping the world.
type rough struct {
	bytes       int64 // they lag by what the allocator has in hand
	collections int
	helpers     int64 // goroutines started and calls of C; negative before Go 1.26, which does not count them
}

func readRough() rough {
	metrics.Read(roughSamples)
	r := rough{int64(roughSamples[0].Value.Uint64()), int(roughSamples[1].Value.Uint64()), -1}
	if started := roughSamples[2].Value; started.Kind() == metrics.KindUint64 {
		r.helpers = int64(started.Uint64()) + runtime.NumCgoCall()
	}
	return r
}

// since puts into a reply how far the counters have moved.
func (r rough) since(rep *Reply) {
	now := readRough()
	rep.Garbage, rep.Collections = now.bytes-r.bytes, now.collections-r.collections
	rep.Helped = now.helpers != r.helpers || runtime.NumGoroutine() > 1
	rep.Serial = r.helpers >= 0 && !rep.Helped
}

var (
	ballast   []byte
	collected bool // the collector has run, and so has allocated what it needs for itself
)

// settle collects, and says how much may be allocated before the next collection. Given a
// phase, it leaves the heap as a long run of calls would: with its pages in place, and partly used.
func settle(phase float64, rep *Reply) {
	runtime.GC()
	collected = true
	if t := totals(); t.NextGC > t.HeapAlloc && t.NextGC < 1<<40 { // else it is off
		rep.Headroom = int64(t.NextGC - t.HeapAlloc)
	}
	if phase == 0 {
		return
	}
	ballast = make([]byte, rep.Headroom)
	for i, page := 0, os.Getpagesize(); i < len(ballast); i += page {
		ballast[i] = 1
	}
	ballast = nil
	runtime.GC()
	const piece = 32 << 10
	for range int(phase * float64(rep.Headroom) / piece) {
		ballast = make([]byte, piece)
	}
}

// pointer allocates when it is called, and not where its argument was declared.
func pointer(n int64) *int64 { return &n }

// once makes one call on the input itself, so that no copy adds to the RSS, and
// counts what it allocates.
func (s *Slot[S, I, P, O]) once(rep *Reply) error {
	var counts window
	counts.begin()
	s.Calls = 1
	start := time.Now()
	s.repeat()
	rep.NS = float64(time.Since(start))
	counts.end(rep)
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
		run, _ := s.batch(1)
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
