package goworker

import (
	"math"
	"runtime"
	"sync"
	"time"

	. "github.com/assay/assay/templates/drive"    //nolint:staticcheck // see templates.GoWorker
	. "github.com/assay/assay/templates/protocol" //nolint:staticcheck // see templates.GoWorker
)

// A stopwatch adds up what the chunks of one request cost. What happens between
// its end and its next begin is the making of inputs, and is left out.
type stopwatch struct {
	singly, counts, gcOff bool

	calls                int
	ns, cpu              float64
	each                 []float64
	allocations          allocations
	garbage, collections int64
	waited, helped       bool

	// At the latest begin or end:
	rough     rough
	exact     allocations
	nsBefore  float64
	cpuBefore int64
	at        time.Time
	thread    int
	waits     int64
}

func newStopwatch(req Request, gcOff bool) *stopwatch {
	w := &stopwatch{singly: req.Each, counts: req.Count, gcOff: gcOff}
	if req.Each {
		w.each = make([]float64, 0, req.Calls)
	}
	clockCost()
	if req.Count {
		startCollector()
	}
	w.rough, w.cpuBefore, w.at = readRough(), CPUTime(), time.Now()
	return w
}

// clockCost is the time that the clock gives a batch without calls.
var clockCost = sync.OnceValue(func() float64 {
	least := math.Inf(1)
	for range 5 {
		var sum float64
		for range 20 { // a mean, since a clock may tick more coarsely than it costs
			sum += lap(func() {})
		}
		least = min(least, sum/20)
	}
	return least
})

var epoch = time.Now()

//go:noinline
func lap(run func()) float64 {
	_ = time.Since(epoch) // brings the clock's code and data back into the cache
	start := time.Since(epoch)
	run()
	return float64(time.Since(epoch) - start)
}

// begin follows the making of a chunk. A collection puts that out of the processor's cache, so it is touched again after one.
func (w *stopwatch) begin(touch func()) {
	now := readRough()
	if w.rough.collecting() { // the candidate's collection has gone on meanwhile, on other threads
		w.cpu += max(0, float64(CPUTime()-w.cpuBefore)-float64(time.Since(w.at)))
	}
	if clearInputGarbage(w.rough, now, w.gcOff) {
		touch()
	}
	w.thread, w.waits = Waits() // a wait while the chunk was made is not the candidate's
	if w.counts {
		w.exact = allocated()
	}
	w.rough, w.nsBefore, w.cpuBefore = readRough(), w.ns, CPUTime()
}

func (w *stopwatch) time(run func()) {
	raw := lap(run)
	ns := max(raw-clockCost(), raw/100)
	w.ns += ns
	if w.singly {
		w.each = append(w.each, math.Round(ns))
	}
}

// cpuResolution is the nanoseconds within which the kernel's count, and the cost of
// asking for it, cannot tell the processor's time from the clock's.
const cpuResolution = 4e3

// briefChunk is too short for another thread to help, so any more of the processor's time is not the chunk's.
const briefChunk = 20e3

func (w *stopwatch) end(calls int) {
	cpuNow := CPUTime()
	now := readRough()
	if w.counts {
		w.allocations = w.allocations.plus(w.exact.since())
	}
	ns, cpu := w.ns-w.nsBefore, float64(cpuNow-w.cpuBefore)
	brief := ns < briefChunk && cpu > ns && !now.collecting()
	if brief || math.Abs(cpu-ns) < cpuResolution {
		cpu = ns
	} else if cpu < ns {
		thread, waits := Waits()
		w.waited = w.waited || thread != w.thread || waits != w.waits
	}
	w.calls, w.cpu = w.calls+calls, w.cpu+cpu
	w.garbage += now.bytes - w.rough.bytes
	w.collections += now.begun() - w.rough.begun()
	w.helped = w.helped || now.helpers != w.rough.helpers
	littered = littered || w.garbage > 0
	w.rough, w.cpuBefore, w.at = now, cpuNow, time.Now()
}

func (w *stopwatch) report(rep *Reply) {
	rep.NS, rep.Calls, rep.Each = w.ns, w.calls, w.each
	rep.Garbage, rep.Collections = w.garbage, int(w.collections)
	rep.Busy = w.thread != 0 && !w.waited
	rep.Helped = w.helped || runtime.NumGoroutine() > 1
	rep.Serial = w.rough.helpers >= 0 && !rep.Helped
	if w.cpuBefore >= 0 {
		rep.CPU = pointer(int64(math.Round(w.cpu)))
	}
	if w.counts {
		w.allocations.report(w.calls, rep)
	}
}
