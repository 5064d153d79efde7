package goworker

import (
	"fmt"
	"math/rand/v2"
	"reflect"

	. "github.com/assay/assay/templates/protocol" //nolint:staticcheck // see templates.GoWorker
)

// functions holds what is called outside the timed part, through reflection.
var functions = map[string]reflect.Value{}

// Register makes a function known by the name that the study gives it.
func Register[F any](name string, f F) { functions[name] = reflect.ValueOf(f) }

var errorType, floatType = reflect.TypeFor[error](), reflect.TypeFor[float64]()

// invoke calls f and returns its first result, and its last if that is an error.
func invoke(f reflect.Value, args ...reflect.Value) (reflect.Value, error) {
	out := f.Call(args)
	if last := out[len(out)-1]; last.Type() == errorType && !last.IsNil() {
		return out[0], last.Interface().(error)
	}
	return out[0], nil
}

// step calls a prepare or a teardown, if one is named, with the state if it takes that.
func step(name string, state reflect.Value) error {
	if name == "" {
		return nil
	}
	f := functions[name]
	if f.Type().NumIn() == 1 && state.Kind() == reflect.Interface && !state.Type().AssignableTo(f.Type().In(0)) {
		state = state.Elem() // the candidate takes it as an interface
	}
	if out := f.Call([]reflect.Value{state}[:f.Type().NumIn()]); len(out) > 0 && !out[0].IsNil() {
		return out[0].Interface().(error)
	}
	return nil
}

// apply calls a function on copies of the data, each as the type that it takes.
func apply(name string, data ...datum) (reflect.Value, error) {
	f := functions[name]
	args := make([]reflect.Value, len(data))
	for i, d := range data {
		v, err := d.as(f.Type().In(i))
		if err != nil {
			return v, fault(fmt.Sprintf("argument %d of %s: %v", i+1, name, err))
		}
		args[i] = clone(v)
	}
	return invoke(f, args...)
}

// examine calls a property or a metric. One with three parameters gets the argument of a seed too.
func examine(name string, input datum, argument string, seed uint32, answer datum) (reflect.Value, error) {
	if functions[name].Type().NumIn() == 2 {
		return apply(name, input, answer)
	}
	drawn, err := drawArgument(argument, input, seed)
	if err != nil {
		return reflect.Value{}, err
	}
	return apply(name, input, drawn, answer)
}

// fits checks that a function has the signature of its role.
func fits(req Request) error {
	f := functions[req.Func]
	if f.Kind() != reflect.Func {
		return fault(req.Func + " is not a function")
	}
	t := f.Type()
	gives := t.NumOut() == 1 || t.NumOut() == 2 && t.Out(1) == errorType
	examined, examines := "in In, out Out", t.NumIn() == 2
	if req.Argument != "" {
		examined, examines = "in In, arg Arg, out Out", examines || t.NumIn() == 3
	}
	var ok bool
	var want string
	switch req.Role {
	case Generator:
		want = "func(n int, distribution string, r *rand.Rand) In, with math/rand/v2"
		ok = gives && (t.NumIn() == 3 || t.NumIn() == 4 && len(req.Axes) > 0) && t.In(0) == reflect.TypeFor[int]() &&
			t.In(1) == reflect.TypeFor[string]() && t.In(2) == reflect.TypeFor[*rand.Rand]()
		if t.NumIn() >= 3 && t.In(2).Kind() == reflect.Pointer && t.In(2).Elem().PkgPath() == "math/rand" {
			return fault(req.Func + ` takes the Rand of "math/rand"; import "math/rand/v2" instead, in which Intn is IntN`)
		}
	case Argument:
		want = "func(in In, r *rand.Rand) Arg, with math/rand/v2"
		ok = gives && t.NumIn() == 2 && t.In(1) == reflect.TypeFor[*rand.Rand]()
	case Setup:
		want, ok = "func(In) State", gives && (t.NumIn() == 1 || t.NumIn() == 2)
	case Step:
		want, ok = "func(), which may return an error", t.NumIn() == 0
		if req.Setup != "" {
			state := functions[req.Setup].Type()
			want = "func(State), which may return an error"
			ok = ok || t.NumIn() == 1 && state.NumOut() > 0 && state.Out(0).AssignableTo(t.In(0))
		}
		ok = ok && (t.NumOut() == 0 || t.NumOut() == 1 && t.Out(0) == errorType)
	case Decoder:
		want, ok = "func(Out) Answer", gives && t.NumIn() == 1
	case Property:
		want, ok = "func("+examined+") error", examines && t.NumOut() == 1 && t.Out(0) == errorType
	case Metric:
		want, ok = "func("+examined+") float64", gives && examines && t.Out(0).ConvertibleTo(floatType)
	case Quality:
		want, ok = "func(want, got Out) float64", gives && t.NumIn() == 2 && t.Out(0).Kind() == reflect.Float64
	}
	if !ok || t.IsVariadic() {
		return fault(fmt.Sprintf("%s is a %s; write the %s as %s", req.Func, t, req.Role, want))
	}
	return nil
}
