package doc

import (
	"fmt"
	"strconv"
	"strings"
)

// An outliner finds the line of every key and item in TOML text, which the
// library does not tell. It judges nothing but the limits, and so can run
// first: on text that is not TOML it still ends, in linear time.
type outliner struct {
	rest  string
	line  int
	fault Fault
}

// outline returns nodes with lines but no values, or nil past a limit.
func outline(body string, fence int) (*node, Fault) {
	o := outliner{rest: body, line: fence + 1}
	root := &node{line: fence}
	table, depth := root, 0
	for o.skipBlank(); o.rest != ""; o.skipBlank() {
		if o.take("[") {
			table, depth = o.header(root)
		} else {
			o.pair(table, depth)
		}
	}
	if o.fault.Message != "" {
		return nil, o.fault
	}
	return root, Fault{}
}

func (o *outliner) refuse(format string, limit int) {
	if o.fault.Message == "" {
		o.fault = Fault{Line: o.line, Message: fmt.Sprintf(format, limit)}
	}
	o.rest = ""
}

func (o *outliner) checkDepth(depth int) {
	if depth > MaxNesting {
		o.refuse("TOML is nested more than %d deep; keep such data in a file", MaxNesting)
	}
}

func (o *outliner) advance(n int) string {
	taken := o.rest[:min(n, len(o.rest))]
	o.rest = o.rest[len(taken):]
	o.line += strings.Count(taken, "\n")
	return taken
}

func (o *outliner) take(prefix string) (found bool) {
	o.rest, found = strings.CutPrefix(o.rest, prefix)
	return found
}

// until takes the text before any of the stop bytes, and at least one byte.
func (o *outliner) until(stops string) string {
	n := strings.IndexAny(o.rest, stops)
	if n < 0 {
		n = len(o.rest)
	}
	return o.advance(max(n, 1))
}

func (o *outliner) skipBlank() {
	for o.rest != "" {
		switch o.rest[0] {
		case ' ', '\t', '\n', '\r':
			o.advance(1)
		case '#':
			o.until("\n")
		default:
			return
		}
	}
}

// header reads the rest of a [table] or [[array]] line.
func (o *outliner) header(root *node) (table *node, depth int) {
	array := o.take("[")
	table, depth = o.key(root, 0)
	if array {
		item := &node{line: o.line}
		table.items = append(table.items, item)
		table = item
		o.take("]")
	}
	o.take("]")
	return table, depth
}

// key reads a dotted key below table, and returns its node and depth.
func (o *outliner) key(table *node, depth int) (*node, int) {
	for {
		o.skipBlank()
		table = table.field(o.name(), o.line)
		depth++
		o.checkDepth(depth)
		o.rest = strings.TrimLeft(o.rest, " \t")
		if !o.take(".") {
			return table, depth
		}
		if len(table.items) > 0 {
			table = table.items[len(table.items)-1]
		}
	}
}

func (o *outliner) name() string {
	var name string
	switch {
	case strings.HasPrefix(o.rest, "'"):
		name = strings.Trim(o.quoted(), "'")
	case strings.HasPrefix(o.rest, `"`):
		name, _ = strconv.Unquote(o.quoted()) // fill mends a name that only TOML can read
	default:
		name = o.until(" \t\n.=]}#")
	}
	if len(name) > MaxKeyBytes {
		o.refuse("a key is longer than %d bytes; write key = value, with a shorter key", MaxKeyBytes)
	}
	return name
}

func (o *outliner) pair(table *node, depth int) {
	n, depth := o.key(table, depth)
	if o.take("=") {
		o.skipBlank()
		o.value(n, depth)
	}
}

func (o *outliner) value(n *node, depth int) {
	o.checkDepth(depth)
	switch {
	case o.take("["):
		for o.more("]") {
			item := &node{line: o.line}
			n.items = append(n.items, item)
			o.value(item, depth+1)
		}
	case o.take("{"):
		for o.more("}") {
			o.pair(n, depth)
		}
	case strings.HasPrefix(o.rest, `"`), strings.HasPrefix(o.rest, "'"):
		o.quoted()
	default:
		o.until(",]}#\n")
	}
}

// more moves to the next element of a list or inline table, or past its end.
func (o *outliner) more(end string) bool {
	o.skipBlank()
	o.take(",")
	o.skipBlank()
	return o.rest != "" && !o.take(end)
}

// quoted takes a string of any of TOML's four forms, with its quotes.
func (o *outliner) quoted() string {
	s, quote := o.rest, o.rest[:1]
	if len(s) >= 3 && s[1] == s[0] && s[2] == s[0] {
		quote = s[:3]
	}
	for i := len(quote); i < len(s); i++ {
		switch {
		case s[i] == '\\' && s[0] == '"':
			i++
		case s[i] == '\n' && len(quote) == 1:
			return o.advance(i)
		case strings.HasPrefix(s[i:], quote):
			i += len(quote)
			for len(quote) == 3 && i < len(s) && s[i] == s[0] {
				i++
			}
			return o.advance(i)
		}
	}
	return o.advance(len(s))
}
