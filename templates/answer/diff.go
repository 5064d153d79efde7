package answer

import (
	"bytes"
	"fmt"
	"unicode/utf8"
)

// A Difference holds this many items, or bytes of text, from the first difference on.
const (
	shownItems = 12
	shownBytes = 400
)

// A Difference is the parts of two answers in which they differ.
type Difference struct {
	Where     string // a line that says which parts, or "" for the whole
	Want, Got tree   // or bytes, of what is no text
	Unmatched bool   // Want and Got hold only the items that the other lacks
}

func (r Rules) diffTrees(want, got tree) *Difference {
	if r.compare(want, got) == 0 {
		return nil
	}
	return &Difference{Want: want, Got: got}
}

func trees(list []item) []tree {
	all := make([]tree, min(len(list), shownItems))
	for i := range all {
		all[i] = parse([]byte(list[i]))
	}
	return all
}

func (r Rules) diffLists(wants, gots []item) *Difference {
	i := 0
	for i < min(len(wants), len(gots)) && (wants[i] == gots[i] || r.compare(parse([]byte(wants[i])), parse([]byte(gots[i]))) == 0) {
		i++
	}
	if i == len(wants) && i == len(gots) {
		return nil
	}
	from := max(0, i-3)
	diff := &Difference{Want: trees(wants[from:]), Got: trees(gots[from:])}
	if from > 0 || max(len(wants), len(gots)) > shownItems {
		diff.Where = fmt.Sprintf("wanted %d items, got %d; from index %d on:\n", len(wants), len(gots), from)
	}
	return diff
}

func diffSets(missing, extra []item) *Difference {
	if len(missing)+len(extra) == 0 {
		return nil
	}
	return &Difference{fmt.Sprintf("%d missing, %d extra:\n", len(missing), len(extra)), trees(missing), trees(extra), true}
}

func diffText(want, got []byte) *Difference {
	if bytes.Equal(want, got) {
		return nil
	}
	i := 0
	for i < min(len(want), len(got)) && want[i] == got[i] {
		i++
	}
	from, heading := max(0, i-shownBytes/4), ""
	if from > 0 || max(len(want), len(got)) > shownBytes {
		heading = fmt.Sprintf("wanted %d bytes, got %d; from byte %d on:\n", len(want), len(got), from)
	}
	w, g := want[from:min(len(want), from+shownBytes)], got[from:min(len(got), from+shownBytes)]
	if utf8.Valid(want) && utf8.Valid(got) {
		return &Difference{heading, string(w), string(g), false}
	}
	return &Difference{heading, w, g, false}
}
