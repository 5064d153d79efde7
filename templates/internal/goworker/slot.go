package goworker

import (
	"fmt"
	"reflect"
	"time"

	. "github.com/assay/assay/templates/protocol" //nolint:staticcheck // see templates.GoWorker
)

// A candidate is a Slot with its types forgotten.
type candidate interface {
	prepare(input datum, req Request, rep *Reply) error
	setup(rep *Reply) error
	time(req Request, rep *Reply) error
	enqueue(input datum) error
	once(rep *Reply) error
	heap(req Request, rep *Reply) error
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

	name       string
	setupFunc  string
	setupLast  reflect.Value // its second argument, if it takes one
	input      datum         // of which In is an argument, if there are arguments
	arguments  source
	queue      []I
	copies     bool   // it changes In, so each call on that gets a copy
	inputSum   uint64 // of In, before any call
	inputBytes int
	chunk      int // how many fresh inputs are made at once; 0 until the first
	gcOff      bool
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

func (s *Slot[S, I, P, O]) prepare(input datum, req Request, rep *Reply) (err error) {
	if !req.Keep {
		s.State, s.arguments = *new(S), nil
	}
	*s = Slot[S, I, P, O]{State: s.State, arguments: s.arguments, loops: s.bound, bound: s.bound, name: req.Func, setupFunc: req.Setup, copies: req.Copy, gcOff: req.GCOff}
	rep.Fresh, rep.Queues = true, true
	if req.ExpectError {
		s.loops, s.refused = loops{repeat: s.repeatRefusing, each: s.eachRefusing}, true
	}
	if req.Argument != "" {
		if input, err = s.firstArgument(input, req); err != nil {
			return err
		}
	}
	if err := s.assign(&s.In, input); err != nil {
		return err
	}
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

// firstArgument draws the argument of a request's seed.
func (s *Slot[S, I, P, O]) firstArgument(input datum, req Request) (argument datum, err error) {
	s.input = input
	if s.arguments == nil {
		if err := s.beginArguments(req); err != nil {
			return argument, err
		}
	}
	argument.value, err = s.arguments(req.Seed)
	return argument, err
}

// beginArguments keeps the input out of the candidate's reach, so that all rivals draw from the same.
// Without a set-up the state is a copy of it. An argument may be a part of it, so one that is changed is a copy too.
func (s *Slot[S, I, P, O]) beginArguments(req Request) error {
	draw, err := arguments(req.Argument, s.input)
	if err != nil {
		return err
	}
	s.arguments = func(seed uint32) (reflect.Value, error) {
		v, err := draw(seed)
		if s.copies {
			v = clone(v)
		}
		return v, err
	}
	if req.Setup != "" {
		return nil
	}
	state, err := s.input.as(reflect.TypeFor[S]())
	if err != nil {
		return fault(fmt.Sprintf("the input of %s: %v", s.name, err))
	}
	s.state().Set(clone(state))
	return nil
}

// assign gives a datum the type that the candidate takes.
func (s *Slot[S, I, P, O]) assign(to *I, d datum) error {
	place := reflect.ValueOf(to).Elem()
	if !d.value.IsValid() || d.value.Type() != place.Type() {
		var err error
		if d.value, err = d.as(place.Type()); err != nil {
			return fault(fmt.Sprintf("the input of %s: %v", s.name, err))
		}
	}
	place.Set(d.value)
	return nil
}

func (s *Slot[S, I, P, O]) setup(rep *Reply) error {
	f, in := functions[s.setupFunc], reflect.ValueOf(&s.In).Elem()
	if s.arguments != nil {
		var err error
		if in, err = s.input.as(f.Type().In(0)); err != nil {
			return fault(fmt.Sprintf("the input of %s: %v", s.setupFunc, err))
		}
	}
	args := []reflect.Value{clone(in), s.setupLast}[:f.Type().NumIn()]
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

func (s *Slot[S, I, P, O]) spoiled() bool {
	sum, _ := fingerprint(reflect.ValueOf(&s.In).Elem())
	return sum != s.inputSum
}

func (s *Slot[S, I, P, O]) state() reflect.Value { return reflect.ValueOf(&s.State).Elem() }

func (s *Slot[S, I, P, O]) answer() reflect.Value { return reflect.ValueOf(&s.Out).Elem() }
