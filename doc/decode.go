package doc

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// A decoder copies nodes into Go values and collects every fault, in written
// order. A scalar with a fault keeps its default. The decoder never writes
// through a pointer, slice or map that it finds: defaults may be shared.
type decoder struct {
	file   string
	faults Faults
	types  map[reflect.Type]fields
}

// A slot is a place for a value.
type slot struct {
	reflect.Value
	key   string // as faults name it
	oneOf []string
}

func (d *decoder) fail(n *node, format string, args ...any) {
	d.faults = append(d.faults, n.fault(d.file, format, args...))
}

func (d *decoder) mismatch(n *node, to slot, want string) {
	d.fail(n, "%s is %s; write %s", to.key, n.describe(), want)
}

func (d *decoder) fieldsOf(t reflect.Type) fields {
	if d.types == nil {
		d.types = map[reflect.Type]fields{}
	}
	if d.types[t] == nil {
		d.types[t] = fieldsOf(t, "toml")
	}
	return d.types[t]
}

func (d *decoder) decode(n *node, to slot) {
	switch target := to.Addr().Interface().(type) {
	case *Value:
		*target = n.value()
		return
	case Setter:
		if err := target.SetTOML(n.value()); err != nil {
			d.fail(n, "%s: %v", to.key, err)
		}
		return
	}
	switch to.Kind() {
	case reflect.Pointer:
		d.pointer(n, to)
	case reflect.Slice:
		d.list(n, to)
	case reflect.Map:
		d.mapping(n, to)
	case reflect.Struct:
		d.table(n, to)
	default:
		d.scalar(n, to)
	}
}

func (d *decoder) pointer(n *node, to slot) {
	fresh := reflect.New(to.Type().Elem())
	if !to.IsNil() {
		fresh.Elem().Set(to.Elem())
	}
	before := len(d.faults)
	d.decode(n, slot{fresh.Elem(), to.key, to.oneOf})
	if len(d.faults) == before || fresh.Elem().Kind() == reflect.Struct {
		to.Set(fresh)
	}
}

func (d *decoder) list(n *node, to slot) {
	ofTables := pointee(to.Type().Elem()).Kind() == reflect.Struct
	items := n.items
	if n.kind != kindList {
		if n.kind == kindTable && ofTables && !d.standsAlone(to.Type().Elem()) {
			d.mismatch(n, to, fmt.Sprintf("a list of tables, each under [[%s]]", to.key))
			return
		}
		items = n.split()
	}
	before := len(d.faults)
	list := reflect.MakeSlice(to.Type(), len(items), len(items))
	for i, item := range items {
		key := to.key
		if n.kind == kindList {
			key += "[" + strconv.Itoa(i) + "]"
		}
		d.decode(item, slot{list.Index(i), key, to.oneOf})
	}
	if len(d.faults) == before || ofTables {
		to.Set(list)
	}
}

// standsAlone reports whether a struct is written like a scalar, so that one
// may stand for a list of them.
func (d *decoder) standsAlone(t reflect.Type) bool {
	t = pointee(t)
	return t == reflect.TypeFor[Value]() || reflect.PointerTo(t).Implements(reflect.TypeFor[Setter]()) || d.shorthand(t) != nil
}

func (d *decoder) shorthand(t reflect.Type) *field {
	known := d.fieldsOf(t)
	if i := slices.IndexFunc(known, func(f field) bool { return f.short }); i >= 0 {
		return &known[i]
	}
	return nil
}

func (d *decoder) mapping(n *node, to slot) {
	if n.kind != kindTable {
		d.mismatch(n, to, "a table, such as { name = ... }")
		return
	}
	merged := reflect.MakeMap(to.Type())
	for key, value := range to.Seq2() {
		merged.SetMapIndex(key, value)
	}
	for _, key := range n.keys {
		value := reflect.New(to.Type().Elem()).Elem()
		d.decode(n.fields[key], slot{value, to.key + "." + key, to.oneOf})
		merged.SetMapIndex(reflect.ValueOf(key).Convert(to.Type().Key()), value)
	}
	to.Set(merged)
}

func (d *decoder) table(n *node, to slot) {
	known := d.fieldsOf(to.Type())
	if n.kind != kindTable {
		switch short := d.shorthand(to.Type()); {
		case short == nil:
			d.mismatch(n, to, "a table with the keys "+strings.Join(known.names(), ", "))
		case n.kind != kindString:
			d.mismatch(n, to, "text in quotes, or a table with the keys "+strings.Join(known.names(), ", "))
		default:
			d.decode(n, slot{short.in(to.Value), to.key, short.oneOf})
		}
		return
	}
	for _, key := range n.keys {
		if !d.member(n, key, to) {
			d.unknown(n.fields[key], key, to.key, known.names())
		}
	}
}

// member decodes one key of a table, if the struct has a field for it.
func (d *decoder) member(table *node, key string, to slot) bool {
	f := d.fieldsOf(to.Type()).named(key)
	if f == nil {
		return false
	}
	name := key
	if to.key != "" {
		name = to.key + "." + key
	}
	d.decode(table.fields[key], slot{f.in(to.Value), name, f.oneOf})
	return true
}

func (d *decoder) unknown(n *node, key, table string, known []string) {
	hint := Suggest(key, known)
	switch {
	case slices.ContainsFunc(known, func(k string) bool { return strings.EqualFold(k, key) }):
		hint = "keys are case-sensitive: " + hint
	case table != "" && n.set == "" && (key == "from" || key == "caption" || configFields().named(key) != nil):
		hint = "move it above the block's first [table] line, or " + choices(known)
	case table == "" && n.set != "" && !strings.Contains(strings.SplitN(n.set, "=", 2)[0], ".") && hint == choices(known):
		hint += "; for a stage's key, write ID." + key
	}
	if table != "" {
		table = " in " + table
	}
	d.fail(n, "unknown key %.60q%s; %s", key, table, hint)
}

func slotFor[T any](target *T, key string) slot {
	return slot{Value: reflect.ValueOf(target).Elem(), key: key}
}
