package goworker

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Rules say what counts as the same answer in a Suite, as they do in Assay.
type Rules struct {
	Tolerance float64 // absolute up to a size of 1, relative beyond
	Unordered bool    // of the outermost list, or of lines
	JSON      bool    // two texts that are both JSON are compared as data
}

// A shape is an answer taken apart: the JSON of a list's elements or of a map's
// entries, or the lines of a text.
type shape struct {
	kind  string
	data  []byte
	items []string
	lines bool
	open  byte // '[', also for lines; '{'; or 0 for what has no items
}

func shapeOf(d datum) (s shape, err error) {
	s.kind, s.data, err = d.wire()
	s.items, s.open = itemsOf(s.data)
	if s.kind != "json" && s.open == 0 {
		s.open, s.items = '[', strings.Split(strings.TrimSuffix(strings.ReplaceAll(string(s.data), "\r\n", "\n"), "\n"), "\n")
		s.items, s.lines = s.items[:min(len(s.items), len(s.data))], true
	}
	return s, err
}

func itemsOf(data []byte) (items []string, open byte) {
	var list []json.RawMessage
	var members map[string]json.RawMessage
	switch data = bytes.TrimSpace(data); {
	case bytes.HasPrefix(data, []byte("[")) && json.Unmarshal(data, &list) == nil:
		for _, item := range list {
			items = append(items, string(item))
		}
	case bytes.HasPrefix(data, []byte("{")) && json.Unmarshal(data, &members) == nil:
		for name, member := range members {
			quoted, _ := json.Marshal(name)
			items = append(items, fmt.Sprintf("[%s,%s]", quoted, member))
		}
		slices.Sort(items)
	default:
		return nil, 0
	}
	return items, data[0]
}

func (r Rules) same(want, got datum) error {
	w, errWant := shapeOf(want)
	g, errGot := shapeOf(got)
	if err := errors.Join(errWant, errGot); err != nil || bytes.Equal(w.data, g.data) {
		return err
	}
	r.quoteLines(w, g)
	loose := (r.Unordered || r.Tolerance > 0) && utf8.Valid(w.data) && utf8.Valid(g.data) ||
		r.JSON && json.Valid(w.data) && json.Valid(g.data)
	switch {
	case !loose && w.kind != "json" && g.kind != "json":
	case w.open != g.open || len(w.items) != len(g.items):
	case w.open == 0 && r.equal(string(w.data), string(g.data)):
		return nil
	case w.open == '[' && r.Unordered && r.missing(w.items, g.items) == 0:
		return nil
	case w.open != 0 && slices.EqualFunc(w.items, g.items, r.equal):
		return nil
	}
	at := 0
	for at < min(len(w.data), len(g.data)) && w.data[at] == g.data[at] {
		at++
	}
	at = max(0, at-40)
	return fmt.Errorf("from byte %d,\nwant: %.200s\ngot:  %.200s", at, w.data[at:], g.data[at:])
}

// equal compares two JSON values, or two lines word by word.
func (r Rules) equal(a, b string) bool {
	if a == b {
		return true
	}
	as, aOpen := itemsOf([]byte(a))
	bs, bOpen := itemsOf([]byte(b))
	if aOpen != 0 || bOpen != 0 {
		return aOpen == bOpen && slices.EqualFunc(as, bs, r.equal)
	}
	var aText, bText *string
	if json.Unmarshal([]byte(a), &aText) == nil && json.Unmarshal([]byte(b), &bText) == nil {
		return aText == bText || aText != nil && bText != nil && *aText == *bText
	}
	as, bs = words(a), words(b)
	numbers := slices.ContainsFunc(as, func(word string) bool { return r.near(word, word) })
	return numbers && slices.EqualFunc(as, bs, func(x, y string) bool { return x == y || r.near(x, y) })
}

// words keeps a place for an empty column.
func words(line string) (list []string) {
	for _, column := range strings.Split(strings.TrimRight(strings.ReplaceAll(line, ";", ","), ", \t\r\n"), ",") {
		if strings.TrimSpace(column) == "" {
			list = append(list, "")
		}
		list = append(list, strings.Fields(column)...)
	}
	return list
}

// quoteLines makes lines of text count letter by letter, unless they are read as numbers.
func (r Rules) quoteLines(want, got shape) {
	if r.Tolerance > 0 || r.JSON || !want.lines || !got.lines {
		return
	}
	for _, lines := range [][]string{want.items, got.items} {
		for i, line := range lines {
			if _, open := itemsOf([]byte(line)); open == 0 {
				quoted, _ := json.Marshal(line)
				lines[i] = string(quoted)
			}
		}
	}
}

func (r Rules) near(a, b string) bool {
	x, errA := strconv.ParseFloat(a, 64)
	y, errB := strconv.ParseFloat(b, 64)
	if errA != nil || errB != nil || math.IsNaN(x-y) || math.IsInf(x-y, 0) {
		return false
	}
	if r.Tolerance > 0 {
		return math.Abs(x-y) <= r.Tolerance*max(1, math.Abs(x), math.Abs(y))
	}
	m, aWhole := new(big.Int).SetString(a, 10)
	n, bWhole := new(big.Int).SetString(b, 10)
	return x == y && (!aWhole || !bWhole || m.Cmp(n) == 0)
}

// missing counts the wanted items that have no match of their own.
func (r Rules) missing(wants, gots []string) int {
	var left, extra []string
	wants, gots = slices.Clone(wants), slices.Clone(gots)
	slices.Sort(wants)
	slices.Sort(gots)
	for len(wants) > 0 && len(gots) > 0 {
		switch {
		case r.equal(wants[0], gots[0]):
			wants, gots = wants[1:], gots[1:]
		case wants[0] < gots[0]:
			left, wants = append(left, wants[0]), wants[1:]
		default:
			extra, gots = append(extra, gots[0]), gots[1:]
		}
	}
	left, extra = append(left, wants...), append(extra, gots...)
	if len(left)*len(extra) > 1_000_000 { // too many for near ties, and to try in pairs
		return len(left)
	}
	count := 0
	for _, want := range left {
		if i := slices.IndexFunc(extra, func(got string) bool { return r.equal(want, got) }); i >= 0 {
			extra = slices.Delete(extra, i, i+1)
		} else {
			count++
		}
	}
	return count
}

// recall is the share of the wanted items that got has, or NaN if there are none.
func (r Rules) recall(want, got datum) (float64, error) {
	w, errWant := shapeOf(want)
	g, errGot := shapeOf(got)
	r.quoteLines(w, g)
	return 1 - float64(r.missing(w.items, g.items))/float64(len(w.items)), errors.Join(errWant, errGot)
}

// asTyped undoes what an editor may have done to an expected answer.
func asTyped(expected, got datum) datum {
	if expected.kind == "" || !utf8.Valid(expected.data) {
		return expected
	}
	_, answer, _ := got.wire()
	text := bytes.TrimPrefix(expected.data, []byte("\ufeff"))
	if !bytes.Contains(answer, []byte("\r")) {
		text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	}
	if end := []byte("\n"); bytes.Equal(expected.data, answer) || bytes.Equal(bytes.TrimSuffix(text, end), bytes.TrimSuffix(answer, end)) {
		text = answer
	}
	return datum{kind: expected.kind, data: text}
}
