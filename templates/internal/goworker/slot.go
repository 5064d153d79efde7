package goworker

import (
	"fmt"
	"reflect"
	"runtime"
	"runtime/debug"
	"time"

	. "github.com/assay/assay/templates/drive"    //nolint:staticcheck // see templates.GoWorker
	. "github.com/assay/assay/templates/protocol" //nolint:staticcheck // see templates.GoWorker
)

// A candidate is a Slot with its types forgotten.
type candidate interface {
	prepare(input datum, req Request, rep *Reply) error
	setup(rep *Reply) error
	time(req Request, rep *Reply) error
	once(rep *Reply) error
	heap(req Request, rep *Reply) error
	pool(req Request, rep *Reply, held datum) error
	drive(req Request, rep *Reply) error
	state() reflect.Value
	spoiled() bool
	hasRefused() bool
	answer() reflect.Value
}

var candidates = map[string]candidate{}

// A Slot holds the arguments and results of one candidate. Generated code calls
// the candidate on these fields directly, as a caller of its own would, so no
// indirection is timed. Out is on the heap, so no call can be dropped.
type Slot[S, I, P, O any] struct {
	State  S
	In     I
	Params P
	Out    O
	Err    error
	Calls  int
	Copies []I
	Loaded[I, O]

	loops
	bound   loops // as they were generated
	refused bool  // an error is expected, and every call has given one

	setupFunc  string
	setupLast  reflect.Value // its second argument, if it takes one
	copies     bool          // it changes its input, so each call gets a copy
	inputSum   uint64        // of In, before any call
	inputBytes int
	gcOff      bool
	cpu        int64  // of the latest sample
	collected  uint64 // bytes allocated up to the last collection
}

type loops struct {
	repeat func() // makes Calls calls on In
	each   func() // makes one call on each of Copies

	operation func(client int, n int64) error // makes one call under load
}

// Bind makes the slot known under the candidate's name.
func (s *Slot[S, I, P, O]) Bind(name string, repeat, each func(), operation func(client int, n int64) error) {
	s.bound = loops{repeat, each, operation}
	candidates[name] = s
}

func (s *Slot[S, I, P, O]) prepare(input datum, req Request, _ *Reply) error {
	in, err := input.as(reflect.TypeFor[I]())
	if err != nil {
		return fault(fmt.Sprintf("the input of %s: %v", req.Func, err))
	}
	if !req.Keep {
		s.State = *new(S)
	}
	*s = Slot[S, I, P, O]{State: s.State, loops: s.bound, bound: s.bound, setupFunc: req.Setup, copies: req.Copy, gcOff: req.GCOff}
	if req.ExpectError {
		s.loops, s.refused = loops{repeat: s.repeatRefusing, each: s.eachRefusing}, true
	}
	reflect.ValueOf(&s.In).Elem().Set(in)
	last, err := lastArgument(req.Func, reflect.TypeFor[P](), req.Params, req.Axes)
	if err != nil {
		return err
	}
	reflect.ValueOf(&s.Params).Elem().Set(last)
	s.setupLast = reflect.ValueOf(&s.Params).Elem()
	if f := functions[req.Setup]; len(req.Axes) > 0 && f.IsValid() && f.Type().NumIn() == 2 && f.Type().In(1) != last.Type() {
		if s.setupLast, err = setupArgument(req.Setup, req.Params, req.Axes); err != nil {
			return err
		}
	}
	s.inputSum, s.inputBytes = fingerprint(reflect.ValueOf(&s.In).Elem())
	return nil
}

func (s *Slot[S, I, P, O]) setup(rep *Reply) error {
	f := functions[s.setupFunc]
	args := []reflect.Value{clone(reflect.ValueOf(&s.In).Elem()), s.setupLast}[:f.Type().NumIn()]
	for i, arg := range args {
		if !arg.Type().AssignableTo(f.Type().In(i)) {
			return fault(fmt.Sprintf("%s takes a %s, but its candidate takes a %s", s.setupFunc, f.Type().In(i), arg.Type()))
		}
	}
	if want := reflect.TypeFor[S](); !f.Type().Out(0).AssignableTo(want) {
		return fault(fmt.Sprintf("%s returns a %s, but its candidate takes a %s first", s.setupFunc, f.Type().Out(0), want))
	}
	start := time.Now()
	state, err := invoke(f, args...)
	rep.NS = float64(time.Since(start))
	reflect.ValueOf(&s.State).Elem().Set(state)
	return err
}

// The copies for one batch stay within this many bytes, so that they are in the
// processor's cache as a shared input is.
const batchBytes = 512 << 10

// batch readies up to n calls and says how many.
func (s *Slot[S, I, P, O]) batch(n int) (run func(), calls int) {
	if !s.copies {
		s.Calls = n
		return s.repeat, n
	}
	s.Copies = make([]I, min(n, max(1, batchBytes/max(1, s.inputBytes))))
	in, all := reflect.ValueOf(&s.In).Elem(), reflect.ValueOf(s.Copies)
	for i := range s.Copies {
		new(copier).into(all.Index(i), in)
	}
	return s.each, len(s.Copies)
}

func (s *Slot[S, I, P, O]) time(req Request, rep *Reply) error {
	if s.gcOff {
		s.collectBetweenSamples()
	}
	counts := &deferred
	if !req.Defer {
		counts = new(window)
	}
	if req.Count && !req.Defer && !collected {
		settle(0, new(Reply))
	}
	readRough() // its first call allocates
	// Reading the counters disturbs the next calls, so it comes before the lead,
	// unless copies are made after that.
	if req.Count && !s.copies {
		counts.begin()
		counts.calls += int64(req.Lead)
	}
	if req.Lead > 0 {
		run, _ := s.batch(req.Lead)
		if run(); s.Err != nil {
			return s.Err
		}
	}
	run, calls := s.batch(req.Calls)
	s.Out = *new(O)
	if req.Count {
		counts.begin()
		counts.calls += int64(calls)
	}
	before := readRough()
	thread, waits := Waits()
	cpu := CPUTime()
	start := time.Now()
	run()
	rep.NS, rep.Calls = float64(time.Since(start)), calls
	s.cpu = CPUTime() - cpu
	threadNow, waitsNow := Waits()
	rep.Busy = thread != 0 && threadNow == thread && waitsNow == waits
	before.since(rep)
	if !req.Defer {
		counts.end(rep)
	}
	if cpu >= 0 {
		rep.CPU = &s.cpu
	}
	return s.Err
}

func (s *Slot[S, I, P, O]) collectBetweenSamples() {
	debug.SetGCPercent(-1)
	if total := totals().TotalAlloc; total-s.collected > 8<<20 {
		runtime.GC()
		s.collected = total
	}
}

func (s *Slot[S, I, P, O]) spoiled() bool {
	sum, _ := fingerprint(reflect.ValueOf(&s.In).Elem())
	return sum != s.inputSum
}

func (s *Slot[S, I, P, O]) state() reflect.Value { return reflect.ValueOf(&s.State).Elem() }

func (s *Slot[S, I, P, O]) answer() reflect.Value { return reflect.ValueOf(&s.Out).Elem() }
