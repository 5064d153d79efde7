// Package answer is the one rule of whether two answers are the same, whatever
// their languages. The verify stage and an exported Go test both go by it.
//
// That test holds these files, so they use only the standard library of Go 1.22.
// The package is Assay's own; its API may change in any release.
package answer

import (
	"bytes"
	"encoding/json"
	"hash/maphash"
	"slices"
	"strings"
	"unicode/utf8"

	. "github.com/assay/assay/templates/protocol" //nolint:staticcheck // see templates.GoWorker
)

// Rules say what counts as the same answer.
type Rules struct {
	// Tolerance is how far two numbers may differ: absolutely up to a size of 1,
	// and relative to the larger beyond.
	Tolerance float64
	// Unordered ignores the order of the outermost list, or of lines of text.
	Unordered bool
	// JSON compares two texts as data if both are JSON.
	JSON bool `json:",omitempty"`
}

// Diff returns nil if got is the wanted answer.
func (r Rules) Diff(want, got Value) *Difference {
	if bytes.Equal(want.Data, got.Data) {
		return nil
	}
	if !r.structured(want, got) {
		return diffText(plain(want, got), plain(got, want))
	}
	wants, wantsList := items(want, false)
	gots, gotsList := items(got, false)
	switch {
	case !wantsList || !gotsList:
		return r.diffTrees(parse(want.Data), parse(got.Data))
	case r.Unordered:
		missing, extra := r.unmatched(wants, gots, r.verbatim(want, got))
		return diffSets(missing, extra)
	}
	return r.diffLists(wants, gots)
}

// Lenience names the setting under which two answers that differ would be the
// same, and says how they differ. Both are "" if there is none.
func (r Rules) Lenience(want, got Value) (how, setting string) {
	const rounding, longest = 1e-9, 1 << 20
	if max(len(want.Data), len(got.Data)) > longest {
		return "", ""
	}
	asJSON, unordered, near := r, r, r
	asJSON.JSON, unordered.Unordered, near.Tolerance = true, true, max(r.Tolerance, rounding)
	switch {
	case asJSON.Diff(want, got) == nil:
		return "how its JSON is written", "json = true"
	case unordered.Diff(want, got) == nil:
		return "order or spacing", "unordered = true"
	case near.Diff(want, got) == nil:
		return "rounding", "tolerance = 1e-9"
	}
	return "", ""
}

// structured reports whether the answers are compared as data, not as bytes.
func (r Rules) structured(want, got Value) bool {
	isData := func(v Value) bool { return v.Kind == JSON && !bytes.HasPrefix(v.Data, []byte(`"`)) }
	if r.JSON && json.Valid(want.Data) && json.Valid(got.Data) {
		return true
	}
	return isData(want) || isData(got) || (r.Unordered || r.Tolerance > 0) && utf8.Valid(want.Data) && utf8.Valid(got.Data)
}

// plain gives the text of v. A command ends its output with a line end, which
// a function's string does not have.
func plain(v, other Value) []byte {
	var text string
	if v.Kind == JSON && json.Unmarshal(v.Data, &text) == nil {
		return []byte(text)
	}
	if v.Kind == Raw && other.Kind != Raw && other.Kind != Binary && !bytes.HasSuffix(other.Data, []byte("\n")) {
		return bytes.TrimSuffix(v.Data, []byte("\n"))
	}
	return v.Data
}

// AsTyped undoes what an editor may have done to an expected answer that is
// text: a BOM, CRLF line ends, a last line end added or left out.
func AsTyped(expected, got Value) Value {
	text := expected.Data
	if !utf8.Valid(text) || bytes.Equal(text, got.Data) {
		return expected
	}
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	if !bytes.Contains(got.Data, []byte("\r")) {
		text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	}
	if newline := []byte("\n"); bytes.Equal(bytes.TrimSuffix(text, newline), bytes.TrimSuffix(got.Data, newline)) {
		text = got.Data
	}
	return Value{Kind: expected.Kind, Data: text}
}

// Recall returns the share of the wanted items that got holds: elements of a
// list, entries of a map or lines of text. It is nil if nothing is wanted, and
// listed is false if the wanted answer has none of those forms.
func (r Rules) Recall(want, got Value) (recall *float64, listed bool) {
	wants, listed := items(want, true)
	if len(wants) == 0 {
		return nil, listed
	}
	gots, _ := items(got, true)
	missing, _ := r.unmatched(wants, gots, r.verbatim(want, got))
	share := 1 - float64(len(missing))/float64(len(wants))
	return &share, true
}

// Overlap is the lower of Recall and precision, which is the share of the items of
// got that are wanted. It is nil if neither answer has any.
func (r Rules) Overlap(want, got Value) (overlap *float64, listed bool) {
	wants, listed := items(want, true)
	gots, _ := items(got, true)
	most := max(len(wants), len(gots))
	if !listed || most == 0 {
		return nil, listed
	}
	found := len(wants)
	missing, _ := r.unmatched(wants, gots, r.verbatim(want, got))
	share := float64(found-len(missing)) / float64(most)
	return &share, true
}

// An item is the JSON of a list's element, or a line of text.
type item string

// items splits an answer, if it is a JSON list, a text or, with maps, a JSON object.
func items(v Value, maps bool) (list []item, ok bool) {
	data := bytes.TrimSpace(v.Data)
	if len(data) > 0 && (v.Kind == JSON || json.Valid(data)) {
		switch {
		case string(data) == "null":
			return nil, maps
		case data[0] == '[' || data[0] == '{' && maps:
			return split(data), true
		case v.Kind == JSON || data[0] == '{':
			return nil, false
		}
	}
	for rest := string(v.Data); rest != ""; {
		var line string
		line, rest, _ = strings.Cut(rest, "\n")
		list = append(list, item(strings.TrimRight(line, "\r")))
	}
	return list, true
}

// split cuts a valid JSON list or object at its own commas. Answers can have
// millions of elements, of which nearly all are compared as they stand.
func split(data []byte) []item {
	var list []item
	text, start, depth, quoted := string(data), 1, 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quoted && c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '[' || c == '{':
			depth++
		case depth > 1 && (c == ']' || c == '}'):
			depth--
		case depth == 1 && (c == ',' || c == ']' || c == '}'):
			if piece := strings.TrimSpace(text[start:i]); piece != "" && text[0] == '{' {
				list = append(list, item("{"+piece+"}"))
			} else if piece != "" {
				list = append(list, item(piece))
			}
			start = i + 1
		}
	}
	return list
}

// verbatim reports whether both answers are lines that count letter by letter,
// so that "007" is not "7". Only a tolerance or JSON makes numbers of their words.
func (r Rules) verbatim(want, got Value) bool {
	isLines := func(v Value) bool { return v.Kind != JSON && !isCollection(v.Data) }
	return r.Tolerance == 0 && !r.JSON && isLines(want) && isLines(got)
}

func isCollection(data []byte) bool {
	data = bytes.TrimSpace(data)
	return len(data) > 0 && (data[0] == '[' || data[0] == '{') && json.Valid(data)
}

// quote turns lines into JSON strings, apart from those that are JSON lists or objects.
func quote(lines []item) {
	for i, line := range lines {
		if !isCollection([]byte(line)) {
			quoted, _ := json.Marshal(line) // any string has a JSON form
			lines[i] = item(quoted)
		}
	}
}

// unmatched returns the items of each side that the other has no match for.
func (r Rules) unmatched(wants, gots []item, verbatim bool) (missing, extra []item) {
	if len(wants) == len(gots) && sameItems(wants, gots) {
		return nil, nil
	}
	counts := make(map[item]int, len(gots))
	for _, g := range gots {
		counts[g]++
	}
	take := func(list []item, left *[]item, has bool) {
		for _, it := range list {
			found := counts[it] > 0
			if found {
				counts[it]--
			}
			if found == has {
				*left = append(*left, it)
			}
		}
	}
	take(wants, &missing, false)
	take(gots, &extra, true)
	if verbatim {
		quote(missing)
		quote(extra)
	}
	if len(missing) == 0 || len(extra) == 0 {
		return missing, extra
	}
	return r.unmatchedByValue(missing, extra)
}

// sameItems tells whether two lists differ only in order, by sums of hashes. That
// is many times quicker than counting millions of items, and with two random
// seeds as good as certain.
func sameItems(a, b []item) bool {
	for _, seed := range []maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()} {
		var sum uint64
		for i := range a {
			sum += maphash.String(seed, string(a[i])) - maphash.String(seed, string(b[i]))
		}
		if sum != 0 {
			return false
		}
	}
	return true
}

type parsed struct {
	item
	value tree
}

// unmatchedByValue pairs off items that are equal though spelt differently.
func (r Rules) unmatchedByValue(wants, gots []item) (missing, extra []item) {
	sorted := func(list []item) []parsed {
		all := make([]parsed, len(list))
		for i, it := range list {
			all[i] = parsed{it, parse([]byte(it))}
		}
		slices.SortFunc(all, func(a, b parsed) int { return Rules{}.compare(a.value, b.value) })
		return all
	}
	var ws, gs []parsed
	w, g := sorted(wants), sorted(gots)
	for len(w) > 0 && len(g) > 0 {
		switch order := r.compare(w[0].value, g[0].value); {
		case order < 0:
			ws, w = append(ws, w[0]), w[1:]
		case order > 0:
			gs, g = append(gs, g[0]), g[1:]
		default:
			w, g = w[1:], g[1:]
		}
	}
	ws, gs = append(ws, w...), append(gs, g...)

	// Within a tolerance, near ties can sort either way; try all pairs of what is left.
	search := r.Tolerance > 0 && len(ws)*len(gs) <= 25_000_000
	for _, want := range ws {
		i := -1
		if search {
			i = slices.IndexFunc(gs, func(got parsed) bool { return r.compare(want.value, got.value) == 0 })
		}
		if i < 0 {
			missing = append(missing, want.item)
		} else {
			gs = slices.Delete(gs, i, i+1)
		}
	}
	for _, got := range gs {
		extra = append(extra, got.item)
	}
	return missing, extra
}
