package goworker

import (
	"hash/maphash"
	"reflect"
	"unsafe"
)

var hashSeed = maphash.MakeSeed()

// fingerprint hashes all the memory that v reaches, to notice a change within
// this process, and says how many bytes that is.
func fingerprint(v reflect.Value) (sum uint64, bytes int) {
	w := walker{seen: map[place]bool{}}
	w.walk(addressable(v))
	return w.sum, w.bytes
}

// A walker adds up the hashes of blocks of memory. Addition makes the order of
// a map's entries irrelevant; each block's hash includes the addresses in it.
type walker struct {
	seen  map[place]bool
	sum   uint64
	bytes int
}

func (w *walker) block(at unsafe.Pointer, size int, salt uint64) uint64 {
	w.bytes += size
	h := (maphash.Bytes(hashSeed, unsafe.Slice((*byte)(at), size)) ^ salt) * (salt<<1 | 1)
	w.sum += h
	return h
}

// walk hashes an addressable value that has a place of its own.
func (w *walker) walk(v reflect.Value) {
	w.block(unsafe.Pointer(v.UnsafeAddr()), int(v.Type().Size()), uint64(v.UnsafeAddr()))
	w.follow(v)
}

// follow hashes what v refers to.
func (w *walker) follow(v reflect.Value) {
	t := v.Type()
	switch kind := t.Kind(); {
	case flat(t):
	case kind == reflect.Struct:
		v = addressable(v)
		for i := range t.NumField() {
			w.follow(field(v, i))
		}
	case kind == reflect.Array:
		w.elements(v)
	case v.IsNil():
	case kind == reflect.Interface:
		w.follow(v.Elem())
	case kind == reflect.Slice && flat(t.Elem()):
		w.block(v.UnsafePointer(), v.Len()*int(t.Elem().Size()), uint64(v.Pointer()))
	case !w.seen[placeOf(v)]:
		w.seen[placeOf(v)] = true
		w.reference(v)
	}
}

func (w *walker) elements(v reflect.Value) {
	for i := range v.Len() {
		w.follow(v.Index(i))
	}
}

func (w *walker) reference(v reflect.Value) {
	t := v.Type()
	switch t.Kind() {
	case reflect.Pointer:
		w.walk(v.Elem())
	case reflect.Slice:
		w.block(v.UnsafePointer(), v.Len()*int(t.Elem().Size()), uint64(v.Pointer()))
		w.elements(v)
	default:
		key, value := reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem()
		for it := v.MapRange(); it.Next(); {
			key.SetIterKey(it)
			value.SetIterValue(it)
			salt := w.block(unsafe.Pointer(key.UnsafeAddr()), int(t.Key().Size()), uint64(v.Pointer()))
			w.block(unsafe.Pointer(value.UnsafeAddr()), int(t.Elem().Size()), salt)
			w.follow(key)
			w.follow(value)
		}
	}
}
