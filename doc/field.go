package doc

import (
	"reflect"
	"slices"
	"strings"
)

// A field is a struct field under the name that its tag gives it.
type field struct {
	name  string
	index []int
	typ   reflect.Type
	short bool     // a bare string sets this field of the struct
	oneOf []string // the strings allowed, or nil for any
}

type fields []field

// fieldsOf lists a struct's fields by their "toml" or "json" tags, with those
// of embedded structs. Only JSON reads a field that has no tag.
func fieldsOf(t reflect.Type, tag string) fields {
	var own, promoted fields
	for f := range t.Fields() {
		name, options, _ := strings.Cut(f.Tag.Get(tag), ",")
		if inner := pointee(f.Type); f.Anonymous && name == "" && inner.Kind() == reflect.Struct && inner != t {
			for _, p := range fieldsOf(inner, tag) {
				p.index = slices.Concat(f.Index, p.index)
				promoted = append(promoted, p)
			}
			continue
		}
		if name == "" && tag == "json" {
			name = f.Name
		}
		if name == "" || name == "-" || !f.IsExported() {
			continue
		}
		own = append(own, field{name: name, index: f.Index, typ: f.Type, short: options == "short"})
		if allowed := f.Tag.Get("oneof"); allowed != "" {
			own[len(own)-1].oneOf = strings.Split(allowed, ",")
		}
	}
	for _, p := range promoted {
		if own.named(p.name) == nil {
			own = append(own, p)
		}
	}
	return own
}

func pointee(t reflect.Type) reflect.Type {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t
}

func (fs fields) named(name string) *field {
	for i := range fs {
		if fs[i].name == name {
			return &fs[i]
		}
	}
	return nil
}

func (fs fields) names() []string {
	names := make([]string, len(fs))
	for i, f := range fs {
		names[i] = f.name
	}
	return names
}

// in returns the field within v, making any embedded struct on the way.
func (f *field) in(v reflect.Value) reflect.Value {
	for _, i := range f.index {
		if v.Kind() == reflect.Pointer {
			if v.IsNil() {
				v.Set(reflect.New(v.Type().Elem()))
			}
			v = v.Elem()
		}
		v = v.Field(i)
	}
	return v
}
