package answer

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A tree is an answer of unknown shape, in the form that encoding/json makes
// and go-cmp prints: nil, bool, string, int64, float64, json.Number (an integer
// too large for int64), []tree or map[string]tree.
type tree = any

// parse reads JSON, and anything else as words of which some may be numbers.
func parse(data []byte) tree {
	if !json.Valid(data) {
		return words(string(data))
	}
	d := json.NewDecoder(bytes.NewReader(data))
	d.UseNumber()
	var t tree
	_ = d.Decode(&t) // it is valid
	return normal(t)
}

func words(text string) tree {
	var fields []string
	for _, column := range strings.Split(strings.TrimRight(strings.ReplaceAll(text, ";", ","), ", \t\r\n"), ",") {
		if strings.TrimSpace(column) == "" {
			fields = append(fields, "") // an empty column keeps its place
		}
		fields = append(fields, strings.Fields(column)...)
	}
	if !slices.ContainsFunc(fields, isNumber) {
		return strings.TrimRight(text, "\r\n")
	}
	list := make([]tree, len(fields))
	for i, f := range fields {
		if list[i] = f; isNumber(f) {
			list[i] = normal(json.Number(f))
		}
	}
	return list
}

func isNumber(word string) bool {
	x, err := strconv.ParseFloat(word, 64)
	return err == nil && !math.IsNaN(x) && !math.IsInf(x, 0)
}

// normal gives each number one form, so that 1, 1.0 and 1e0 are equal.
func normal(t tree) tree {
	switch t := t.(type) {
	case json.Number:
		if n, err := t.Int64(); err == nil {
			return n
		}
		x, err := t.Float64()
		switch {
		case err != nil || !strings.ContainsAny(string(t), ".eE"):
			return t
		case x == math.Trunc(x) && math.Abs(x) < 1<<63:
			return int64(x)
		}
		return x
	case []tree:
		for i := range t {
			t[i] = normal(t[i])
		}
	case map[string]tree:
		for key := range t {
			t[key] = normal(t[key])
		}
	}
	return t
}

func number(t tree) (float64, bool) {
	switch t := t.(type) {
	case int64:
		return float64(t), true
	case float64:
		return t, true
	case json.Number:
		x, err := t.Float64()
		return x, err == nil
	}
	return 0, false
}

func sortedKeys(m map[string]tree) (keys []string) {
	for key := range m {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	return keys
}

// Near reports whether two parts of a Difference are numbers that count as equal.
func (r Rules) Near(a, b tree) bool {
	_, isNumber := number(a)
	return isNumber && r.compare(a, b) == 0
}

// compare orders trees; 0 means equal within the tolerance.
func (r Rules) compare(a, b tree) int {
	x, aNumber := number(a)
	y, bNumber := number(b)
	switch {
	case aNumber && bNumber && r.Tolerance > 0 && math.Abs(x-y) <= r.Tolerance*max(1, math.Abs(x), math.Abs(y)):
		return 0
	case aNumber && bNumber && x != y:
		return cmp.Compare(x, y)
	case aNumber && bNumber && a == b:
		return 0
	}
	switch a := a.(type) {
	case []tree:
		if b, ok := b.([]tree); ok {
			return slices.CompareFunc(a, b, r.compare)
		}
	case map[string]tree:
		if b, ok := b.(map[string]tree); ok {
			keys := sortedKeys(a)
			if order := slices.Compare(keys, sortedKeys(b)); order != 0 {
				return order
			}
			return slices.CompareFunc(keys, keys, func(key, _ string) int { return r.compare(a[key], b[key]) })
		}
	case string:
		if b, ok := b.(string); ok {
			return cmp.Compare(a, b)
		}
	}
	if aNumber != bNumber {
		return map[bool]int{true: -1, false: 1}[aNumber]
	}
	return cmp.Compare(fmt.Sprintf("%T %[1]v", a), fmt.Sprintf("%T %[1]v", b))
}
