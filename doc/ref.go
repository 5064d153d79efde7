package doc

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/doc/unit"
)

// parseRef reads what stands between {{ and }}.
func parseRef(inner string) (Ref, error) {
	inner = strings.TrimSpace(inner)
	path, exhibit := strings.CutPrefix(inner, "@")
	steps, rest := cutPath(path)
	// In a table, Markdown editors write the bar as \|.
	filter, filtered := strings.CutPrefix(strings.TrimPrefix(strings.TrimSpace(rest), `\`), "|")
	if len(steps) == 0 || !filtered && rest != "" {
		return Ref{}, fmt.Errorf(`cannot read {{ %.60s }}; write {{ STAGE.field }}, or \{{ for the braces themselves`, strings.Join(strings.Fields(inner), " "))
	}
	r := Ref{Stage: steps[0], Path: steps[1:], Filter: strings.Join(strings.Fields(filter), ""), Exhibit: exhibit}
	if exhibit && (filtered || len(r.Path) > 1) {
		return Ref{}, errors.New("a numbered reference takes no filter and at most one name; write {{ @ID }} or {{ @ID.name }}")
	}
	if filtered {
		if _, err := filterNamed(r.Filter); err != nil {
			return Ref{}, r.errorf("%v", err)
		}
	}
	return r, nil
}

func (r Ref) errorf(format string, args ...any) error {
	return fmt.Errorf("{{ %s }}: %s", r.prefix(len(r.Path)), fmt.Sprintf(format, args...))
}

// prefix spells the ref's first n steps.
func (r Ref) prefix(n int) string { return joinPath(r.Stage, r.Path[:n]) }

func (r Ref) noField(step int, known []string) error {
	hint := choices(known)
	if best := closest(r.Path[step], known); best != "" {
		hint = fmt.Sprintf("did you mean %q? Or %s", best, hint)
	}
	return r.errorf("%s has no field %q; %s", r.prefix(step), r.Path[step], hint)
}

func (r Ref) needsIndex(step int) error {
	return r.errorf("%s is a list; pick an item, such as %s[0]", r.prefix(step), r.prefix(step))
}

func (r Ref) pastEnd(step int) error {
	return r.errorf("%s is a single value; end the path there", r.prefix(step))
}

func (r Ref) needsField(known []string) error {
	return r.errorf("this is a table, so add a field; %s", choices(known))
}

func (r Ref) needsNumber() error {
	return r.errorf("the filter %s needs a number; remove it", r.Filter)
}

// Check holds the ref against the Go type of its stage's output, by its json
// tags, so that a wrong path is found before anything runs. Keys of maps,
// lengths of lists and whatever marshals itself are left to [Ref.Resolve].
// An exhibit ref always passes.
func (r Ref) Check(t reflect.Type) error {
	if r.Exhibit || t == nil {
		return nil
	}
	for i, step := range r.Path {
		if t = pointee(t); isOpaque(t) {
			return nil
		}
		switch t.Kind() {
		case reflect.Struct:
			known := fieldsOf(t, "json")
			f := known.named(step)
			if f == nil {
				return r.noField(i, known.names())
			}
			t = f.typ
		case reflect.Slice, reflect.Array:
			if _, err := strconv.Atoi(step); err != nil {
				return r.needsIndex(i)
			}
			t = t.Elem()
		case reflect.Map:
			t = t.Elem()
		default:
			return r.pastEnd(i)
		}
	}
	return r.checkEnd(pointee(t), false)
}

func (r Ref) checkEnd(t reflect.Type, inList bool) error {
	list := t.Kind() == reflect.Slice || t.Kind() == reflect.Array
	switch {
	case isOpaque(t):
	case inList && (list || t.Kind() == reflect.Struct || t.Kind() == reflect.Map):
		return r.needsIndex(len(r.Path))
	case list:
		return r.checkEnd(pointee(t.Elem()), true)
	case t.Kind() == reflect.Struct:
		return r.needsField(fieldsOf(t, "json").names())
	case t.Kind() == reflect.Map:
		return r.errorf(`this is a table, so add a name: %s["NAME"]`, r.prefix(len(r.Path)))
	case r.Filter != "" && (t.Kind() == reflect.String || t.Kind() == reflect.Bool):
		return r.needsNumber()
	}
	return nil
}

// isOpaque reports whether a type says nothing about the shape of its JSON.
func isOpaque(t reflect.Type) bool {
	return t.Kind() == reflect.Interface || reflect.PointerTo(t).Implements(reflect.TypeFor[json.Marshaler]())
}

// Resolve returns the ref's value in a stage's JSON output, as plain text
// that the caller must escape. Null and an empty list give "none"; a list of
// scalars is joined with commas; a negative index counts from the end.
func (r Ref) Resolve(output []byte) (string, error) {
	value := json.RawMessage(output)
	for i := range r.Path {
		var err error
		if value, err = r.descend(value, i); err != nil {
			return "", err
		}
	}
	if firstByte(value) != '[' {
		return r.format(value)
	}
	var items []json.RawMessage
	if err := json.Unmarshal(value, &items); err != nil {
		return "", r.errorf("%v", err)
	}
	if len(items) == 0 {
		return "none", nil
	}
	texts := make([]string, len(items))
	for i, item := range items {
		if b := firstByte(item); b == '[' || b == '{' {
			return "", r.needsIndex(len(r.Path))
		}
		var err error
		if texts[i], err = r.format(item); err != nil {
			return "", err
		}
	}
	return strings.Join(texts, ", "), nil
}

func firstByte(value json.RawMessage) byte {
	for _, b := range value {
		if b > ' ' {
			return b
		}
	}
	return 0
}

// descend takes one step of the path. Everything within null is null.
func (r Ref) descend(value json.RawMessage, step int) (json.RawMessage, error) {
	switch firstByte(value) {
	case 'n':
		return value, nil
	case '{':
		var table map[string]json.RawMessage
		if err := json.Unmarshal(value, &table); err != nil {
			return nil, r.errorf("%v", err)
		}
		if inner, ok := table[r.Path[step]]; ok {
			return inner, nil
		}
		return nil, r.noField(step, slices.Sorted(maps.Keys(table)))
	case '[':
		var items []json.RawMessage
		if err := json.Unmarshal(value, &items); err != nil {
			return nil, r.errorf("%v", err)
		}
		switch i, err := strconv.Atoi(r.Path[step]); {
		case err != nil:
			return nil, r.needsIndex(step)
		case i >= len(items) || i < -len(items):
			return nil, r.errorf("%s has no item %d; its length is %d, and items count from 0", r.prefix(step), i, len(items))
		default:
			return items[(i+len(items))%len(items)], nil
		}
	}
	return nil, r.pastEnd(step)
}

// format spells a value that is not a list.
func (r Ref) format(value json.RawMessage) (string, error) {
	text := strings.TrimSpace(string(value))
	switch firstByte(value) {
	case 'n':
		return "none", nil
	case '{':
		var table map[string]json.RawMessage
		if err := json.Unmarshal(value, &table); err != nil {
			return "", r.errorf("%v", err)
		}
		return "", r.needsField(slices.Sorted(maps.Keys(table)))
	case '"', 0:
		if err := json.Unmarshal(value, &text); err != nil {
			return "", r.errorf("%v", err)
		}
	}
	if r.Filter == "" && firstByte(value) != '"' {
		return unit.Tidy(text), nil
	}
	if r.Filter == "" {
		return text, nil
	}
	filter, err := filterNamed(r.Filter)
	if err != nil {
		return "", r.errorf("%v", err)
	}
	x, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil {
		return "", r.needsNumber()
	}
	return filter(x), nil
}
