package goworker

import (
	"bytes"
	"encoding"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// An encoder writes any Go data as JSON, the same bytes for equal data. Unlike
// encoding/json it keeps unexported fields, keys of any type, NaN and strings
// that are not UTF-8, and it writes a nil slice or map as an empty one.
type encoder struct {
	out   []byte
	path  map[place]int // the references that lead here, with their depth
	names map[reflect.Type][]string
}

func encode(v reflect.Value) ([]byte, error) {
	e := encoder{path: map[place]int{}, names: map[reflect.Type][]string{}}
	err := e.value(v)
	return e.out, err
}

// fieldNames gives each field the name of its json tag, or else its own.
func fieldNames(t reflect.Type) []string {
	names := make([]string, t.NumField())
	for i := range names {
		f := t.Field(i)
		if names[i], _, _ = strings.Cut(f.Tag.Get("json"), ","); names[i] == "" || names[i] == "-" {
			names[i] = f.Name
		}
	}
	return names
}

var (
	textMarshaler = reflect.TypeFor[encoding.TextMarshaler]()
	jsonMarshaler = reflect.TypeFor[json.Marshaler]()
)

// standard reports whether t is a struct of the standard library that says
// itself how it is written, as time.Time and big.Int do. Equal values of these
// can differ inside. A user's own marshaler is not asked: it may leave data out.
func standard(t reflect.Type) bool {
	switch t.PkgPath() {
	case "time", "math/big", "net/netip", "regexp":
		return reflect.PointerTo(t).Implements(jsonMarshaler) || reflect.PointerTo(t).Implements(textMarshaler)
	}
	return false
}

func (e *encoder) value(v reflect.Value) error {
	switch kind := v.Kind(); {
	case kind == reflect.Bool:
		e.out = strconv.AppendBool(e.out, v.Bool())
	case v.CanInt():
		e.out = strconv.AppendInt(e.out, v.Int(), 10)
	case v.CanUint():
		e.out = strconv.AppendUint(e.out, v.Uint(), 10)
	case v.CanFloat():
		e.float(v.Float(), v.Type().Bits())
	case v.CanComplex():
		return e.value(reflect.ValueOf([2]float64{real(v.Complex()), imag(v.Complex())}))
	case kind == reflect.String:
		e.string(v.String())
	case kind == reflect.Struct:
		return e.structure(addressable(v))
	case kind == reflect.Array:
		return e.list(v)
	case kind == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8:
		e.string(base64.StdEncoding.EncodeToString(v.Bytes()))
	case kind == reflect.Slice && (v.Len() == 0 || flat(v.Type().Elem())):
		return e.list(v)
	case kind == reflect.Slice || kind == reflect.Map:
		return e.reference(v)
	case v.IsNil():
		e.out = append(e.out, "null"...)
	case kind == reflect.Interface:
		return e.value(v.Elem())
	case kind == reflect.Pointer:
		return e.reference(v)
	default:
		return fault(fmt.Sprintf("a %s is not data, so it cannot be compared or passed on", v.Type()))
	}
	return nil
}

func (e *encoder) float(x float64, bits int) {
	switch {
	case math.IsNaN(x):
		e.string("NaN")
	case math.IsInf(x, 1):
		e.string("Infinity")
	case math.IsInf(x, -1):
		e.string("-Infinity")
	default:
		e.out = strconv.AppendFloat(e.out, x, 'g', -1, bits)
	}
}

func (e *encoder) string(s string) {
	if !utf8.ValidString(s) {
		e.out = fmt.Appendf(e.out, `{"base64":%q}`, base64.StdEncoding.EncodeToString([]byte(s)))
		return
	}
	e.out = append(e.out, '"')
	for i := range len(s) {
		switch c := s[i]; {
		case c == '"' || c == '\\':
			e.out = append(e.out, '\\', c)
		case c == '\n':
			e.out = append(e.out, `\n`...)
		case c < ' ':
			e.out = fmt.Appendf(e.out, `\u%04x`, c)
		default:
			e.out = append(e.out, c)
		}
	}
	e.out = append(e.out, '"')
}

// reference writes a way back into its own path as how many steps back it goes.
func (e *encoder) reference(v reflect.Value) error {
	at := placeOf(v)
	if depth, ok := e.path[at]; ok {
		e.out = fmt.Appendf(e.out, `{"cycle":%d}`, len(e.path)-depth)
		return nil
	}
	e.path[at] = len(e.path)
	defer delete(e.path, at)
	if len(e.path)%4096 != 0 {
		return e.referent(v)
	}
	done := make(chan error) // one goroutine's stack is too small for a long chain
	go func() { done <- e.referent(v) }()
	return <-done
}

func (e *encoder) referent(v reflect.Value) error {
	switch v.Kind() {
	case reflect.Pointer:
		return e.value(v.Elem())
	case reflect.Slice:
		return e.list(v)
	default:
		return e.mapping(v)
	}
}

func (e *encoder) list(v reflect.Value) error {
	e.out = append(e.out, '[')
	for i := range v.Len() {
		if i > 0 {
			e.out = append(e.out, ',')
		}
		if err := e.value(v.Index(i)); err != nil {
			return err
		}
	}
	e.out = append(e.out, ']')
	return nil
}

func (e *encoder) structure(v reflect.Value) error {
	t := v.Type()
	names, known := e.names[t]
	if !known && standard(t) {
		data, err := json.Marshal(v.Addr().Interface())
		e.out = append(e.out, data...)
		return err
	}
	if !known {
		names = fieldNames(t)
		e.names[t] = names
	}
	e.out = append(e.out, '{')
	for i, name := range names {
		if i > 0 {
			e.out = append(e.out, ',')
		}
		e.string(name)
		e.out = append(e.out, ':')
		if err := e.value(field(v, i)); err != nil {
			return err
		}
	}
	e.out = append(e.out, '}')
	return nil
}

// mapping writes a key that is not a JSON string as a string holding its JSON.
func (e *encoder) mapping(v reflect.Value) error {
	start := len(e.out)
	entries := make([][]byte, 0, v.Len())
	for it := v.MapRange(); it.Next(); {
		if err := e.value(it.Key()); err != nil {
			return err
		}
		if e.out[start] != '"' {
			key := string(e.out[start:])
			e.out = e.out[:start]
			e.string(key)
		}
		e.out = append(e.out, ':')
		if err := e.value(it.Value()); err != nil {
			return err
		}
		entries = append(entries, bytes.Clone(e.out[start:]))
		e.out = e.out[:start]
	}
	slices.SortFunc(entries, bytes.Compare)
	e.out = append(append(append(e.out, '{'), bytes.Join(entries, []byte(","))...), '}')
	return nil
}
