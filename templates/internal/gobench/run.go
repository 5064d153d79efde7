package gobench

import (
	"flag"
	"os"
	"reflect"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"
	"unsafe"
)

// An account is what a run cost beside its figures. Only Used is known if the benchmark does not call See.
type account struct {
	// Allocs and Bytes are the totals, which the figures have rounded down.
	Allocs, Bytes uint64
	// Wall is the nanoseconds of the benchmark's function, timed or not, and CPU those of all
	// threads meanwhile. Queued is what the threads on which it began and ended spent waiting for a processor.
	// That of the others is left out, since they also wait while it sleeps. Either may be unknown, and 0.
	Wall, CPU, Queued int64
	// Used is the processor time of the process so far.
	Used int64
	// Serial says that one goroutine did the work, and waited for nothing but a processor. It is not said where the user has set GOMAXPROCS.
	Serial bool
	// Company says that the program has goroutines of its own, with which the benchmark may contend. Only a probe tells.
	Company bool
	// Stated says that the benchmark reported an ns/op of its own, which need not be the clock's.
	Stated bool
}

// A run is the work for one request.
type run struct {
	account
	warm bool // the benchmark has made its first call
	seen bool
}

func (r *run) close() account {
	r.Used = processCPU()
	return r.account
}

// A thread is the state of the calling one. Its id is 0 if that is unknown.
type thread struct {
	id    int
	waits int64 // how often it has given up its processor
}

// What the system tells, where it does.
var (
	processCPU = func() int64 { return 0 }
	queued     = func() map[int]int64 { return nil } // nanoseconds, by the id of a thread
	thisThread = func() thread { return thread{} }
)

// current is the *testing.B whose function has called See, and has not ended.
var current unsafe.Pointer

// See is called as each benchmark's function begins, since the testing package gives no other way to a sub-benchmark.
// Any function of that signature calls it, perhaps in a timed loop.
func See(b *testing.B) {
	if serving != nil && atomic.LoadPointer(&current) != unsafe.Pointer(b) {
		serving.see(b)
	}
}

func (d *driver) see(b *testing.B) {
	if b == nil {
		return
	}
	atomic.StorePointer(&current, unsafe.Pointer(b))
	switch name := b.Name(); {
	case name == d.Name && startedByTesting():
		d.begin(b)
	case name != d.Name && name != "" && !d.isParent(name): // one without a name is testing.Benchmark's
		setCount(b, 1) // b.Loop makes all its calls at once
		d.tell(reply{Passing: true})
	case d.isParent(name) && strings.Contains(name, "/"): // or a sibling, as "/users" is of "/users/:id"
		setCount(b, 1)
		d.above = append(d.above, b)
	}
}

// startedByTesting reports that the caller of See is the benchmark's own function, and no helper of it.
func startedByTesting() bool {
	const seeAndAbove = 4
	pc, _, _, _ := runtime.Caller(seeAndAbove)
	return strings.HasPrefix(runtime.FuncForPC(pc).Name(), "testing.(*B).runN")
}

// begin makes a call of the benchmark's function the run that is wanted. Before each run, the testing package
// would make one of a single call, with its set-up and a collection. Only the first of those is left to it.
func (d *driver) begin(b *testing.B) {
	r := &d.run
	if r.warm {
		b.N = d.Calls //nolint:staticcheck // the function has not read it yet
	}
	setCount(b, d.Calls)
	if d.Solo {
		all := runtime.GOMAXPROCS(1)
		b.Cleanup(func() { runtime.GOMAXPROCS(all) })
	}
	if d.Call > 0 { // b.RunParallel hands out calls by the pace of the run before, which under go test is a long one
		const calls = 1000000
		*(*int)(address(field(b, "previousN"))) = calls
		*(*time.Duration)(address(field(b, "previousDuration"))) = time.Duration(d.Call*calls) + 1
	}
	var start struct {
		time   time.Time
		cpu    int64
		thread thread
		queued map[int]int64
		blocks int64
		end    func()
	}
	b.Cleanup(func() {
		start.end()
		r.Wall, r.CPU = int64(time.Since(start.time)), processCPU()-start.cpu
		last := thisThread()
		for id, ns := range queued() {
			if id == start.thread.id || id == last.id {
				r.Queued += ns - start.queued[id]
			}
		}
		if d.Probe {
			r.Serial = last.id != 0 && last == start.thread && blocks() == start.blocks && !procsChosen()
			runtime.SetBlockProfileRate(0)
			r.Company = hasCompany()
		}
		r.Allocs, r.Bytes = field(b, "netAllocs").Uint(), field(b, "netBytes").Uint()
		r.Stated = field(b, "extra").MapIndex(reflect.ValueOf("ns/op")).IsValid()
		r.seen, r.warm = true, true
		if b.N == d.Calls {
			setCount(b, 1) // so that no further run follows
		}
		atomic.StorePointer(&current, nil)
	})
	if d.Probe {
		start.blocks = blocks()
		runtime.SetBlockProfileRate(1)
	}
	start.queued = queued()
	start.end = d.profiling.watch(b) // which resets the timer
	start.thread = thisThread()
	start.cpu, start.time = processCPU(), time.Now()
}

func procsChosen() bool {
	return os.Getenv("GOMAXPROCS") != "" || flag.Lookup("test.cpu").Value.String() != ""
}

// hasCompany reports a goroutine that does not run in the testing package.
func hasCompany() bool {
	all := make([]runtime.StackRecord, 64)
	n, fit := runtime.GoroutineProfile(all)
	for i := 0; fit && i < n; i++ {
		if !inTesting(all[i].Stack()) {
			return true
		}
	}
	return !fit
}

func inTesting(stack []uintptr) bool {
	for _, pc := range stack {
		if strings.HasPrefix(runtime.FuncForPC(pc-1).Name(), "testing.") {
			return true
		}
	}
	return false
}

// blocks counts the times that a goroutine has waited for another, while that was being profiled.
func blocks() (count int64) {
	n, _ := runtime.BlockProfile(nil)
	records := make([]runtime.BlockProfileRecord, 2*n+16)
	n, _ = runtime.BlockProfile(records)
	for i := 0; i < n && i < len(records); i++ {
		count += records[i].Count
	}
	return count
}

// setCount does for one benchmark what -test.benchtime=Nx does for all.
func setCount(b *testing.B, calls int) {
	*(*int)(address(field(b, "benchTime").FieldByName("n"))) = calls
}

func field(b *testing.B, name string) reflect.Value {
	return reflect.ValueOf(b).Elem().FieldByName(name)
}

func address(v reflect.Value) unsafe.Pointer { return unsafe.Pointer(v.UnsafeAddr()) }
