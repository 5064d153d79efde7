package goworker

import (
	"reflect"
	"sync"
	"unsafe"
)

// flatTypes remembers which types hold nothing that a plain copy would share.
var flatTypes sync.Map

// flat reports whether assigning a value of type t copies all that can change.
func flat(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Slice, reflect.Map, reflect.Interface:
		return false
	case reflect.Pointer:
		return knownByAddress(t.Elem())
	case reflect.Array:
		return flat(t.Elem())
	case reflect.Struct:
		if known, ok := flatTypes.Load(t); ok {
			return known.(bool)
		}
		all := true
		if t.PkgPath() != "unique" && t.PkgPath() != "net/netip" { // these hold interned pointers
			for i := range t.NumField() {
				all = all && flat(t.Field(i).Type)
			}
		}
		flatTypes.Store(t, all)
		return all
	default:
		return true
	}
}

// knownByAddress reports whether t is one of the standard library's types that
// are compared by address, so that a copy would mean something else: time.UTC,
// io.EOF, a reflect.Type, elliptic.P256(), os.Stdout.
func knownByAddress(t reflect.Type) bool {
	switch t.PkgPath() {
	case "errors", "fmt", "internal/abi", "crypto/elliptic":
		return true
	case "time":
		return t.Name() == "Location"
	case "reflect":
		return t.Name() == "rtype"
	case "os":
		return t.Name() == "File"
	}
	return false
}

// field returns a field of an addressable struct, open even if unexported.
func field(v reflect.Value, i int) reflect.Value {
	f := v.Field(i)
	if f.CanSet() {
		return f
	}
	return reflect.NewAt(f.Type(), unsafe.Pointer(f.UnsafeAddr())).Elem()
}

func addressable(v reflect.Value) reflect.Value {
	if v.CanAddr() {
		return v
	}
	a := reflect.New(v.Type()).Elem()
	a.Set(v)
	return a
}

// A place identifies what a pointer, map or slice refers to.
type place struct {
	address unsafe.Pointer
	length  int
	t       reflect.Type
}

func placeOf(v reflect.Value) place {
	p := place{address: v.UnsafePointer(), t: v.Type()}
	if v.Kind() == reflect.Slice {
		p.length = v.Len()
	}
	return p
}

// clone returns a deep copy of v. What v reaches twice, the copy does too.
func clone(v reflect.Value) reflect.Value {
	c := reflect.New(v.Type()).Elem()
	new(copier).into(c, v)
	return c
}

type copier struct{ seen map[place]reflect.Value }

func (c *copier) into(dst, src reflect.Value) {
	t := src.Type()
	switch kind := t.Kind(); {
	case flat(t):
		dst.Set(src)
	case kind == reflect.Struct:
		src = addressable(src)
		for i := range t.NumField() {
			c.into(field(dst, i), field(src, i))
		}
	case kind == reflect.Array:
		c.elements(dst, src)
	case src.IsNil():
	case kind == reflect.Interface:
		inner := reflect.New(src.Elem().Type()).Elem()
		c.into(inner, src.Elem())
		dst.Set(inner)
	case kind == reflect.Slice && flat(t.Elem()):
		dst.Set(reflect.MakeSlice(t, src.Len(), spare(src)))
		reflect.Copy(dst, src)
	default:
		c.reference(dst, src)
	}
}

// spare keeps a slice's room to append, but not the rest of a large array that
// it is a part of.
func spare(v reflect.Value) int { return min(v.Cap(), 2*v.Len()+8) }

func (c *copier) elements(dst, src reflect.Value) {
	for i := range src.Len() {
		c.into(dst.Index(i), src.Index(i))
	}
}

func (c *copier) reference(dst, src reflect.Value) {
	at, t := placeOf(src), src.Type()
	if made, ok := c.seen[at]; ok {
		dst.Set(made)
		return
	}
	if c.seen == nil {
		c.seen = map[place]reflect.Value{}
	}
	var made reflect.Value
	switch t.Kind() {
	case reflect.Pointer:
		made = reflect.New(t.Elem())
		c.seen[at] = made
		c.into(made.Elem(), src.Elem())
	case reflect.Slice:
		made = reflect.MakeSlice(t, src.Len(), spare(src))
		c.seen[at] = made
		c.elements(made, src)
	default:
		made = reflect.MakeMapWithSize(t, src.Len())
		c.seen[at] = made
		key, value := reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem()
		for it := src.MapRange(); it.Next(); {
			key.SetZero()
			value.SetZero()
			c.into(key, it.Key())
			c.into(value, it.Value())
			made.SetMapIndex(key, value)
		}
	}
	dst.Set(made)
}
