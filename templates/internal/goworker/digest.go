package goworker

import (
	"encoding/binary"
	"math"
	"math/bits"
	"reflect"
	"unsafe"

	. "github.com/assay/assay/templates/protocol" //nolint:staticcheck // see templates.GoWorker
)

// deepest is where a digest gives up, on what may be a cycle.
const deepest = 200

// digest hashes data alike in every process, far more quickly than it is encoded.
// Values with one digest have one encoding, but not always the other way round.
// It is nil for what is too deep, or no data.
func digest(v reflect.Value) *Digest {
	for v.Kind() == reflect.Interface && !v.IsNil() {
		v = v.Elem()
	}
	var h hasher
	kind := mixText(0, v.Type().String())
	d := Digest{InOrder: kind, AnyOrder: kind}
	if v.Kind() != reflect.Slice || v.Type().Elem().Kind() == reflect.Uint8 {
		d.InOrder = h.value(kind, v, 0)
		d.AnyOrder = d.InOrder
	} else {
		h.elements(v, 0, func(sum uint64) { d.InOrder, d.AnyOrder = mix(d.InOrder, sum), d.AnyOrder+mix(kind, sum) })
	}
	if h.failed {
		return nil
	}
	return &d
}

type hasher struct{ failed bool }

func (h *hasher) value(sum uint64, v reflect.Value, depth int) uint64 {
	switch kind := v.Kind(); {
	case h.failed || depth > deepest || kind == reflect.Func || kind == reflect.Chan || kind == reflect.UnsafePointer:
		h.failed = true
	case kind == reflect.Bool && v.Bool():
		return mix(sum, 1)
	case v.CanInt():
		return mix(sum, uint64(v.Int()))
	case v.CanUint():
		return mix(sum, v.Uint())
	case v.CanFloat():
		return mix(sum, math.Float64bits(v.Float()))
	case v.CanComplex():
		return mix(mix(sum, math.Float64bits(real(v.Complex()))), math.Float64bits(imag(v.Complex())))
	case kind == reflect.String:
		return mixText(sum, v.String())
	case kind == reflect.Struct:
		for i := range v.NumField() {
			sum = h.value(sum, v.Field(i), depth+1)
		}
	case kind == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8:
		return mixBytes(sum, v.Bytes())
	case kind == reflect.Slice || kind == reflect.Array:
		h.elements(v, depth, func(element uint64) { sum = mix(sum, element) })
		return mix(sum, uint64(v.Len()))
	case kind == reflect.Map:
		var entries uint64
		for it := v.MapRange(); it.Next(); {
			entries += h.value(h.value(0, it.Key(), depth+1), it.Value(), depth+1)
		}
		return mix(sum, entries)
	case kind == reflect.Interface && !v.IsNil():
		return h.value(mixText(sum, v.Elem().Type().String()), v.Elem(), depth+1)
	case kind == reflect.Pointer && !v.IsNil():
		return h.value(mix(sum, 1), v.Elem(), depth+1)
	}
	return mix(sum, 0)
}

// elements gives the hash of each element of a list. Numbers are read as they lie in memory.
func (h *hasher) elements(v reflect.Value, depth int, take func(uint64)) {
	t := v.Type().Elem()
	if v.Kind() == reflect.Slice && t.Size() > 0 && numeric(t) {
		size := int(t.Size())
		for data := unsafe.Slice((*byte)(v.UnsafePointer()), v.Len()*size); len(data) > 0; data = data[size:] {
			take(mixBytes(0, data[:size]))
		}
		return
	}
	for i := 0; i < v.Len() && !h.failed; i++ {
		take(h.value(0, v.Index(i), depth+1))
	}
}

// numeric reports that all the bytes of a type are those of numbers.
func numeric(t reflect.Type) bool {
	if t.Kind() == reflect.Array {
		return numeric(t.Elem())
	}
	return reflect.Bool <= t.Kind() && t.Kind() <= reflect.Complex128
}

func mix(sum, x uint64) uint64 {
	high, low := bits.Mul64(sum^0x9e3779b97f4a7c15, 0xd6e8feb86659fd93)
	high, low = bits.Mul64(high^low^x, 0xbf58476d1ce4e5b9)
	return high ^ low
}

func mixText(sum uint64, s string) uint64 {
	return mixBytes(sum, unsafe.Slice(unsafe.StringData(s), len(s)))
}

func mixBytes(sum uint64, data []byte) uint64 {
	for sum = mix(sum, uint64(len(data))); len(data) >= 8; data = data[8:] {
		sum = mix(sum, binary.LittleEndian.Uint64(data))
	}
	var last uint64
	for _, b := range data {
		last = last<<8 | uint64(b)
	}
	return mix(sum, last)
}
