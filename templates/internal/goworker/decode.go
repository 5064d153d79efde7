package goworker

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	. "github.com/assay/assay/templates/protocol" //nolint:staticcheck // see templates.GoWorker
)

// A datum is an input or an answer: a Go value, or data from outside.
type datum struct {
	value reflect.Value
	kind  string
	data  []byte
}

func isBytes(t reflect.Type) bool {
	return t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8
}

// wire gives text and bytes as they are, and anything else as JSON.
func (d datum) wire() (Value, error) {
	switch v := d.value; {
	case !v.IsValid():
		return Value{Kind: d.kind, Data: d.data}, nil
	case v.Kind() == reflect.String:
		return Value{Kind: Text, Data: []byte(v.String())}, nil
	case isBytes(v.Type()):
		return Value{Kind: Binary, Data: v.Bytes()}, nil
	}
	data, err := encode(d.value)
	return Value{Kind: JSON, Data: data}, err
}

// as gives the datum as a value of type t. A Go value of another type passes
// through its wire form.
func (d datum) as(t reflect.Type) (reflect.Value, error) {
	v := reflect.New(t).Elem()
	if d.value.IsValid() && d.value.Type().AssignableTo(t) {
		v.Set(d.value)
		return v, nil
	}
	wired, err := d.wire()
	switch data := wired.Data; {
	case err != nil:
	case t.Kind() == reflect.String:
		v.SetString(string(data))
	case isBytes(t):
		v.SetBytes(bytes.Clone(data))
	default:
		err = decode(data, v)
	}
	return v, err
}

// decode reverses encode into the addressable v. Field names may differ in
// letter case and underscores; one that v lacks is an error.
func decode(data []byte, v reflect.Value) error {
	data = bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\ufeff")))
	t := v.Type()
	switch kind := t.Kind(); {
	case string(data) == "null":
		return nil
	case v.CanFloat():
		x, err := strconv.ParseFloat(strings.Trim(string(data), `"`), t.Bits())
		v.SetFloat(x)
		return mismatch(err, data, t)
	case v.CanComplex():
		var parts [2]float64
		err := decode(data, reflect.ValueOf(&parts).Elem())
		v.SetComplex(complex(parts[0], parts[1]))
		return err
	case kind == reflect.String && bytes.HasPrefix(data, []byte(`{"base64":`)):
		var raw struct{ Base64 []byte }
		err := json.Unmarshal(data, &raw)
		v.SetString(string(raw.Base64))
		return mismatch(err, data, t)
	case kind == reflect.Pointer:
		v.Set(reflect.New(t.Elem()))
		return decode(data, v.Elem())
	case kind == reflect.Array || kind == reflect.Slice && !isBytes(t):
		return decodeList(data, v)
	case kind == reflect.Map || kind == reflect.Struct && !standard(t):
		return decodeObject(data, v)
	}
	return mismatch(json.Unmarshal(data, v.Addr().Interface()), data, t)
}

func mismatch(err error, data []byte, t reflect.Type) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%.60q cannot be read as a %s", data, t)
}

func decodeList(data []byte, v reflect.Value) error {
	var items []json.RawMessage
	if err := json.Unmarshal(data, &items); err != nil {
		return mismatch(err, data, v.Type())
	}
	if v.Kind() == reflect.Slice {
		v.Set(reflect.MakeSlice(v.Type(), len(items), len(items)))
	} else if len(items) != v.Len() {
		return fmt.Errorf("%d values cannot be read as a %s", len(items), v.Type())
	}
	for i, item := range items {
		if err := decode(item, v.Index(i)); err != nil {
			return err
		}
	}
	return nil
}

func decodeObject(data []byte, v reflect.Value) error {
	var members map[string]json.RawMessage
	t := v.Type()
	if err := json.Unmarshal(data, &members); err != nil {
		return mismatch(err, data, t)
	}
	if t.Kind() == reflect.Map {
		return decodeMap(members, v)
	}
	names := fieldNames(t)
	for name, member := range members {
		i := fieldIndex(names, name)
		if i < 0 {
			return fmt.Errorf("%s has no field %q; write one of %s", t, name, strings.Join(names, ", "))
		}
		if err := decode(member, field(v, i)); err != nil {
			return err
		}
	}
	return nil
}

func fieldIndex(names []string, name string) int {
	if i := slices.Index(names, name); i >= 0 {
		return i
	}
	return slices.IndexFunc(names, func(n string) bool {
		return strings.EqualFold(strings.ReplaceAll(n, "_", ""), strings.ReplaceAll(name, "_", ""))
	})
}

func decodeMap(members map[string]json.RawMessage, v reflect.Value) error {
	t := v.Type()
	v.Set(reflect.MakeMapWithSize(t, len(members)))
	for name, member := range members {
		key, value := reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem()
		if key.Kind() == reflect.String {
			key.SetString(name)
		} else if decode([]byte(name), key) != nil {
			if err := decode([]byte(strconv.Quote(name)), key); err != nil {
				return err
			}
		}
		if err := decode(member, value); err != nil {
			return err
		}
		v.SetMapIndex(key, value)
	}
	return nil
}
