package goworker

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
)

// lastArgument makes the argument of type t that holds a function's params and
// the values of those axes that it has a field for. Either object may be empty.
func lastArgument(name string, t reflect.Type, params, axes []byte) (reflect.Value, error) {
	v := reflect.New(t).Elem()
	members := map[string]json.RawMessage{}
	if len(params) > 0 {
		if err := decode(params, v); err != nil {
			return v, fault(fmt.Sprintf("the params of %s: %v", name, err))
		}
	}
	if len(axes) == 0 || t == reflect.TypeFor[struct{}]() {
		return v, nil
	}
	if err := gather(members, t, params, axes); err != nil {
		return v, err
	}
	if len(members) == 0 && len(params) == 0 {
		return v, fault(fmt.Sprintf("%s takes a %s last, which has no field for any of the axes %s; name a field after one", name, t, axes))
	}
	all, err := json.Marshal(members)
	if err == nil {
		err = decode(all, v)
	}
	if err != nil {
		return v, fault(fmt.Sprintf("the axes of %s: %v", name, err))
	}
	return v, nil
}

// gather adds to members those of some JSON objects that t has a place for.
func gather(members map[string]json.RawMessage, t reflect.Type, objects ...[]byte) error {
	for _, object := range objects {
		if len(object) == 0 {
			continue
		}
		if err := json.Unmarshal(object, &members); err != nil {
			return err
		}
	}
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	for name := range members {
		if t.Kind() == reflect.Struct && fieldIndex(fieldNames(t), name) < 0 {
			delete(members, name)
		}
	}
	return nil
}

// setupArgument is lastArgument for a set-up, which may have a struct of its own
// with only some of its candidate's params.
func setupArgument(name string, params, axes []byte) (reflect.Value, error) {
	t, members := functions[name].Type().In(1), map[string]json.RawMessage{}
	if err := gather(members, t, params); err != nil || len(params) == 0 {
		return lastArgument(name, t, params, axes)
	}
	own, err := json.Marshal(members)
	if err != nil {
		return reflect.Value{}, err
	}
	return lastArgument(name, t, own, axes)
}

// A source makes the value that belongs to a seed: an input, or an argument.
type source func(seed uint32) (reflect.Value, error)

func seeded(seed uint32) reflect.Value {
	return reflect.ValueOf(rand.New(rand.NewPCG(uint64(seed), 0x9e3779b97f4a7c15)))
}

// generator returns the source of a case's inputs. It passes the axes if the function takes them.
func generator(name string, size int, distribution string, axes []byte) source {
	f := functions[name]
	args := []reflect.Value{reflect.ValueOf(size), reflect.ValueOf(distribution), {}}
	var err error
	if f.Type().NumIn() > len(args) {
		var last reflect.Value
		last, err = lastArgument(name, f.Type().In(len(args)), nil, axes)
		args = append(args, last)
	}
	return func(seed uint32) (reflect.Value, error) {
		if err != nil {
			return reflect.Value{}, err
		}
		args[2] = seeded(seed)
		return invoke(f, args...)
	}
}

func generate(name string, size int, distribution string, seed uint32, axes []byte) (reflect.Value, error) {
	return generator(name, size, distribution, axes)(seed)
}

// arguments returns the source of the arguments that a function draws from an input.
func arguments(name string, input datum) (source, error) {
	f := functions[name]
	in, err := input.as(f.Type().In(0))
	if err != nil {
		return nil, fault(fmt.Sprintf("the input of %s: %v", name, err))
	}
	return func(seed uint32) (reflect.Value, error) { return invoke(f, in, seeded(seed)) }, nil
}

func drawArgument(name string, input datum, seed uint32) (argument datum, err error) {
	draw, err := arguments(name, input)
	if err == nil {
		argument.value, err = draw(seed)
	}
	return argument, err
}
