package goworker

import (
	"cmp"
	"reflect"
	"slices"
	"sort"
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

// clone returns a deep copy of v. What shares memory in v does so in the copy,
// such as a pointer to an element and its slice, unless they overlap only in part.
func clone(v reflect.Value) reflect.Value {
	c := reflect.New(v.Type()).Elem()
	new(copier).into(c, v)
	return c
}

// references visits what an addressable value itself holds that is not flat or nil.
func references(v reflect.Value, visit func(reflect.Value)) {
	switch t := v.Type(); {
	case flat(t):
	case t.Kind() == reflect.Struct:
		for i := range t.NumField() {
			references(field(v, i), visit)
		}
	case t.Kind() == reflect.Array:
		elementReferences(v, visit)
	case !v.IsNil():
		visit(v)
	}
}

func elementReferences(list reflect.Value, visit func(reflect.Value)) {
	if !flat(list.Type().Elem()) {
		for i := range list.Len() {
			references(list.Index(i), visit)
		}
	}
}

// contentReferences visits the references in what a pointer or a slice refers to.
func contentReferences(v reflect.Value, visit func(reflect.Value)) {
	if v.Kind() == reflect.Pointer {
		references(v.Elem(), visit)
	} else {
		elementReferences(v, visit)
	}
}

// An extent is the memory that a pointer or a slice refers to.
type extent struct {
	start, end uintptr
	of, copied reflect.Value
}

func extentOf(v reflect.Value) extent {
	size := v.Type().Elem().Size()
	if v.Kind() == reflect.Slice {
		size *= uintptr(v.Len())
	}
	return extent{start: v.Pointer(), end: v.Pointer() + size, of: v}
}

// A copier copies each extent that lies in no other, and then turns the copies'
// references to the copies. It follows none by recursion, so a chain may be long.
type copier struct {
	extents  []extent // by their start; after the survey, none within another
	maps     map[place]reflect.Value
	unfilled []reflect.Value // maps whose copies are still empty
}

func (c *copier) into(dst, src reflect.Value) {
	if t := src.Type(); t.Kind() == reflect.Slice && flat(t.Elem()) && !src.IsNil() {
		dst.Set(shallow(src))
		return
	}
	dst.Set(src)
	c.survey(addressable(src))
	for i := range c.extents {
		c.extents[i].copied = shallow(c.extents[i].of)
	}
	references(dst, c.turn)
	for _, e := range c.extents {
		contentReferences(e.copied, c.turn)
	}
	for ; len(c.unfilled) > 0; c.unfilled = c.unfilled[1:] { // filling one may add more
		made := c.maps[placeOf(c.unfilled[0])]
		for it := c.unfilled[0].MapRange(); it.Next(); {
			made.SetMapIndex(c.turned(it.Key()), c.turned(it.Value()))
		}
	}
}

// shallow copies what a pointer or a slice refers to. It keeps a slice's room to
// append, but not the rest of a large array that it is a part of.
func shallow(v reflect.Value) reflect.Value {
	if v.Kind() == reflect.Pointer {
		made := reflect.New(v.Type().Elem())
		made.Elem().Set(v.Elem())
		return made
	}
	made := reflect.MakeSlice(v.Type(), v.Len(), min(v.Cap(), 2*v.Len()+8))
	reflect.Copy(made, v)
	return made
}

func (c *copier) survey(root reflect.Value) {
	var todo []reflect.Value
	push := func(v reflect.Value) { todo = append(todo, v) }
	pushHeld := func(v reflect.Value) {
		if !flat(v.Type()) {
			references(addressable(v), push)
		}
	}
	seen := map[place]bool{}
	for references(root, push); len(todo) > 0; {
		v := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		switch {
		case v.Kind() == reflect.Interface:
			pushHeld(v.Elem())
		case v.Kind() != reflect.Map && flat(v.Type().Elem()):
			c.extents = append(c.extents, extentOf(v))
		case seen[placeOf(v)]:
		case v.Kind() == reflect.Map:
			seen[placeOf(v)] = true
			for it := v.MapRange(); it.Next(); {
				pushHeld(it.Key())
				pushHeld(it.Value())
			}
		default:
			seen[placeOf(v)] = true
			c.extents = append(c.extents, extentOf(v))
			contentReferences(v, push)
		}
	}
	c.extents = outermost(c.extents)
}

func outermost(all []extent) []extent {
	slices.SortFunc(all, func(a, b extent) int { return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(b.end, a.end)) })
	outer := all[:0]
	for _, e := range all {
		if e.start < e.end && (len(outer) == 0 || e.end > outer[len(outer)-1].end) {
			outer = append(outer, e)
		}
	}
	return outer
}

// turned returns a value that has no address, with its references turned.
func (c *copier) turned(v reflect.Value) reflect.Value {
	if !flat(v.Type()) {
		v = addressable(v)
		references(v, c.turn)
	}
	return v
}

// turn makes an addressable reference refer to the copy.
func (c *copier) turn(v reflect.Value) {
	switch v.Kind() {
	case reflect.Interface:
		v.Set(c.turned(v.Elem()))
	case reflect.Map:
		at := placeOf(v)
		if c.maps == nil {
			c.maps = map[place]reflect.Value{}
		}
		if _, ok := c.maps[at]; !ok {
			c.maps[at] = reflect.MakeMapWithSize(v.Type(), v.Len())
			c.unfilled = append(c.unfilled, reflect.ValueOf(v.Interface()))
		}
		v.Set(c.maps[at])
	default:
		c.turnExtent(v)
	}
}

type sliceHeader struct {
	data     unsafe.Pointer
	len, cap int
}

func (c *copier) turnExtent(v reflect.Value) {
	own := extentOf(v)
	if own.start == own.end {
		v.Set(shallow(v))
		return
	}
	outer := c.extents[sort.Search(len(c.extents), func(i int) bool { return c.extents[i].start > own.start })-1]
	at := unsafe.Add(outer.copied.UnsafePointer(), own.start-outer.start)
	if v.Kind() == reflect.Pointer {
		*(*unsafe.Pointer)(v.Addr().UnsafePointer()) = at
		return
	}
	room := outer.end - own.start
	if outer.copied.Kind() == reflect.Slice {
		room += uintptr(outer.copied.Cap()-outer.copied.Len()) * outer.copied.Type().Elem().Size()
	}
	*(*sliceHeader)(v.Addr().UnsafePointer()) = sliceHeader{at, v.Len(), min(v.Cap(), int(room/v.Type().Elem().Size()))}
}
