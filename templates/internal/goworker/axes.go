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

// generate calls a generator, with the axes if it takes them.
func generate(name string, size int, distribution string, seed uint32, axes []byte) (reflect.Value, error) {
	f, r := functions[name], rand.New(rand.NewPCG(uint64(seed), 0x9e3779b97f4a7c15))
	args := []reflect.Value{reflect.ValueOf(size), reflect.ValueOf(distribution), reflect.ValueOf(r)}
	if f.Type().NumIn() > len(args) {
		last, err := lastArgument(name, f.Type().In(len(args)), nil, axes)
		if err != nil {
			return reflect.Value{}, err
		}
		args = append(args, last)
	}
	return invoke(f, args...)
}
