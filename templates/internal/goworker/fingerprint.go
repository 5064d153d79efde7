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
	for w.walk(addressable(v)); len(w.todo) > 0; {
		next := w.todo[len(w.todo)-1]
		w.todo = w.todo[:len(w.todo)-1]
		w.reference(next)
	}
	return w.sum, w.bytes
}

// A walker adds up the hashes of blocks of memory. Addition makes the order of
// a map's entries irrelevant; each block's hash includes the addresses in it.
type walker struct {
	seen  map[place]bool
	todo  []reflect.Value // in place of recursion, so that a chain may be long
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
	references(v, w.follow)
}

// follow sees to it that what v refers to is hashed.
func (w *walker) follow(v reflect.Value) {
	switch {
	case v.Kind() == reflect.Interface:
		if !flat(v.Elem().Type()) {
			references(addressable(v.Elem()), w.follow)
		}
	case v.Kind() == reflect.Slice && flat(v.Type().Elem()):
		w.reference(v)
	case !w.seen[placeOf(v)]:
		w.seen[placeOf(v)] = true
		w.todo = append(w.todo, reflect.ValueOf(v.Interface())) // v may be a map's entry, which the next replaces
	}
}

func (w *walker) reference(v reflect.Value) {
	t := v.Type()
	switch t.Kind() {
	case reflect.Pointer:
		w.walk(v.Elem())
	case reflect.Slice:
		w.block(v.UnsafePointer(), v.Len()*int(t.Elem().Size()), uint64(v.Pointer()))
		elementReferences(v, w.follow)
	default:
		key, value := reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem()
		for it := v.MapRange(); it.Next(); {
			key.SetIterKey(it)
			value.SetIterValue(it)
			salt := w.block(unsafe.Pointer(key.UnsafeAddr()), int(t.Key().Size()), uint64(v.Pointer()))
			w.block(unsafe.Pointer(value.UnsafeAddr()), int(t.Elem().Size()), salt)
			references(key, w.follow)
			references(value, w.follow)
		}
	}
}
