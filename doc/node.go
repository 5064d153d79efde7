package doc

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/BurntSushi/toml"
)

// A kind is the type of a TOML value.
type kind int

const (
	kindTable kind = iota
	kindList
	kindString
	kindInt
	kindFloat
	kindBool
	kindDate
)

// A node is a TOML value and the place where it was written.
type node struct {
	kind   kind
	text   string // a string itself; any other scalar, spelt canonically
	keys   []string
	fields map[string]*node
	items  []*node

	line int    // in the study; 0 for a value from --set
	set  string // the KEY=VALUE that gave the value, or ""
	raw  string // the VALUE of --set or of a fence line as typed, if the node is the whole of it
}

// get returns a table's value for key, or nil. The receiver may be nil.
func (n *node) get(key string) *node {
	if n == nil {
		return nil
	}
	return n.fields[key]
}

// put sets a key, which keeps its place if the table has it already.
func (n *node) put(key string, value *node) {
	if n.fields == nil {
		n.fields = map[string]*node{}
	}
	if n.fields[key] == nil {
		n.keys = append(n.keys, key)
	}
	n.fields[key] = value
}

// field returns the value for key, adding one on the given line if need be.
func (n *node) field(key string, line int) *node {
	if n.get(key) == nil {
		n.put(key, &node{line: line, set: n.set})
	}
	return n.fields[key]
}

// step returns the field or item that one step of a path names, or nil.
func (n *node) step(name string) *node {
	if n.kind != kindList {
		return n.get(name)
	}
	if i, err := strconv.Atoi(name); err == nil && i >= 0 && i < len(n.items) {
		return n.items[i]
	}
	return nil
}

// find follows a path such as "candidate[2].func" as far as it leads.
func (n *node) find(path string) (last *node, found bool) {
	if n == nil || path == "" {
		return n, n != nil
	}
	steps, found := splitPath(path)
	for _, name := range steps {
		next := n.step(name)
		if next == nil {
			return n, false
		}
		n = next
	}
	return n, found
}

func (n *node) fault(file, format string, args ...any) Fault {
	message := fmt.Sprintf(format, args...)
	if n.set != "" {
		return setFault(n.set, message)
	}
	return Fault{file, n.line, message}
}

// describe names a value for a fault.
func (n *node) describe() string {
	switch n.kind {
	case kindTable:
		return "a table"
	case kindList:
		return "a list"
	case kindString:
		return fmt.Sprintf("the text %.60q", n.text)
	}
	return n.text
}

// parseTOML reads a block whose opening fence is on the given line. It
// returns nil and one fault, with no File, if the body is not valid.
func parseTOML(body string, fence int) (*node, Fault) {
	root, fault := outline(body, fence)
	if root == nil {
		return nil, fault
	}
	var values map[string]any
	if _, err := toml.Decode(body, &values); err != nil {
		return nil, syntaxFault(body, fence, err)
	}
	root.fill(values)
	return root, Fault{}
}

func syntaxFault(body string, fence int, err error) Fault {
	var syntax toml.ParseError
	if !errors.As(err, &syntax) {
		return Fault{Line: fence, Message: "not valid TOML: " + err.Error()}
	}
	// The library's own line is one too far when the culprit is a line end.
	at := max(0, min(syntax.Position.Start, len(body)-1))
	start := strings.LastIndexByte(body[:at], '\n') + 1
	line, _, _ := strings.Cut(body[start:], "\n")
	return Fault{
		Line:    fence + 1 + strings.Count(body[:at], "\n"),
		Message: fmt.Sprintf("not valid TOML: %.200s%s", syntax.Message, syntaxHint(line)),
	}
}

// syntaxHint recognises the commonest slips in a line that TOML refuses.
func syntaxHint(line string) string {
	key, value, assigns := strings.Cut(line, "=")
	value, _, _ = strings.Cut(value, " #")
	key, value = strings.TrimSpace(key), strings.TrimSpace(value)
	switch {
	case strings.ContainsAny(line, "“”‘’"):
		return `; write straight quotes (")`
	case !assigns && strings.Contains(key, ":"):
		return "; write key = value"
	case strings.EqualFold(value, "true") || strings.EqualFold(value, "false"):
		if lower := strings.ToLower(value); lower != value {
			return "; write " + lower
		}
	case value != "" && len(line) < 100 && !strings.ContainsAny(value, `"'[{`):
		if strings.Trim(value, "0123456789_.") == "" {
			break
		}
		if strings.Trim(value, "0123456789_, ") == "" {
			return "; write a list in brackets, and thousands as 10_000"
		}
		return fmt.Sprintf("; text goes in quotes: %s = %q", key, value)
	}
	return ""
}

// fill lays the library's values on an outline. The values rule: where the
// outline has no place for one, it takes the line of what holds it.
func (n *node) fill(value any) {
	switch v := value.(type) {
	case map[string]any:
		n.fillTable(v)
		return
	case []map[string]any:
		fillList(n, v)
	case []any:
		fillList(n, v)
	case string:
		n.kind, n.text = kindString, v
	case int64:
		n.kind, n.text = kindInt, strconv.FormatInt(v, 10)
	case float64:
		n.kind, n.text = kindFloat, strconv.FormatFloat(v, 'g', -1, 64)
	case bool:
		n.kind, n.text = kindBool, strconv.FormatBool(v)
	case time.Time:
		n.kind, n.text = kindDate, formatTime(v)
	}
	n.keys, n.fields = nil, nil
}

func (n *node) fillTable(values map[string]any) {
	n.kind = kindTable
	n.keys = slices.DeleteFunc(n.keys, func(key string) bool {
		if values[key] == nil {
			delete(n.fields, key)
		}
		return values[key] == nil
	})
	if len(n.keys) < len(values) {
		for _, key := range slices.Sorted(maps.Keys(values)) {
			n.field(key, n.line)
		}
	}
	for _, key := range n.keys {
		n.fields[key].fill(values[key])
	}
}

func fillList[T any](n *node, values []T) {
	for len(n.items) < len(values) {
		n.items = append(n.items, &node{line: n.line})
	}
	n.kind, n.items = kindList, n.items[:len(values)]
	for i, v := range values {
		n.items[i].fill(v)
	}
}

// formatTime keeps the machine's zone out of a value that was written
// without one; the library marks those by the name of their location.
func formatTime(t time.Time) string {
	switch t.Location().String() {
	case "date-local":
		return t.Format(time.DateOnly)
	case "time-local":
		return t.Format("15:04:05.999999999")
	case "datetime-local":
		return t.Format("2006-01-02T15:04:05.999999999")
	}
	return t.Format(time.RFC3339Nano)
}
