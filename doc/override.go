package doc

import (
	"fmt"
	"reflect"
	"strings"
	"unicode/utf8"
)

func setFault(set, message string) Fault {
	return Fault{File: "--set", Message: fmt.Sprintf("%.100s: %s", set, message)}
}

// override lays one KEY=VALUE on the stage that it names, or else on sets.
func (p *reader) override(set string, sets *node) {
	key, raw, assigns := strings.Cut(set, "=")
	path, valid := splitPath(strings.TrimSpace(key))
	if !assigns || !valid || len(path) > MaxNesting || !utf8.ValidString(set) {
		p.faults = append(p.faults, setFault(set, "write KEY=VALUE, such as sizes=10,100 or benchmark.gc=off"))
		return
	}
	table := sets
	if f := configFields().named(path[0]); len(path) > 1 && (f == nil || f.typ.Kind() != reflect.Struct && f.typ.Kind() != reflect.Map) {
		stage := p.byID[path[0]]
		switch {
		case stage != nil:
			table, path = stage.root, path[1:]
		case f != nil:
			p.faults = append(p.faults, setFault(set, fmt.Sprintf("set %s as a whole", f.name)))
			return
		default:
			hint := Suggest(path[0], append([]string{"adr", "slurm", "axes"}, p.ids...))
			p.faults = append(p.faults, setFault(set, fmt.Sprintf("no stage or config table is called %q; %s", path[0], hint)))
			return
		}
	}
	if table != nil && !table.assign(path, typedValue(raw, 0, set)) {
		p.faults = append(p.faults, setFault(set, "the list has no such item; items count from 0"))
	}
}

// assign puts value at path, making tables on the way. It fails where a list
// lacks the item named.
func (n *node) assign(path []string, value *node) bool {
	next := n.step(path[0])
	switch {
	case next == nil && n.kind == kindList:
		return false
	case next == nil:
		next = &node{set: value.set}
		n.put(path[0], next)
	}
	if len(path) == 1 {
		*next = *value
		return true
	}
	if next.kind != kindTable && next.kind != kindList {
		*next = node{set: value.set}
	}
	return next.assign(path[1:], value)
}

// typedValue reads a VALUE, of a fence line or of --set, as TOML or else as a bare string.
func typedValue(raw string, line int, set string) *node {
	raw = strings.TrimSpace(raw)
	n := &node{kind: kindString, text: raw}
	if root, _ := parseTOML("value = "+raw, 0); root != nil && len(root.keys) == 1 {
		n = root.get("value")
	}
	n.place(line, set)
	n.raw = raw
	return n
}

func (n *node) place(line int, set string) {
	n.line, n.set = line, set
	for _, child := range n.fields {
		child.place(line, set)
	}
	for _, item := range n.items {
		item.place(line, set)
	}
}

// split returns the items that a single value stands for: itself, or for a
// string from --set or a fence line, what lies between its commas. Such a string may be
// in brackets, since a shell turns ["a","b"] into [a,b].
func (n *node) split() []*node {
	if n.kind != kindString || n.set == "" && n.raw == "" || n.raw != n.text {
		return []*node{n}
	}
	list := n.raw
	if strings.HasPrefix(list, "[") && strings.HasSuffix(list, "]") {
		list = list[1 : len(list)-1]
	}
	var items []*node
	for part := range strings.SplitSeq(list, ",") {
		if strings.TrimSpace(part) != "" {
			items = append(items, typedValue(part, n.line, n.set))
		}
	}
	return items
}
