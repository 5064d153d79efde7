package answer

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/assay/assay/stages/internal/measure/harness"
)

// A diff shows this many items, or bytes of text, from the first difference on.
const (
	shownItems = 12
	shownBytes = 400
)

// tidy undoes go-cmp's random spaces and drops types that the author never wrote.
var tidy = strings.NewReplacer("\u00a0", " ", "map[string]any{", "{", "[]any{", "{")

func show[T any](want, got T, options ...cmp.Option) string {
	return harness.Shorten(tidy.Replace(cmp.Diff(want, got, options...)), 4000)
}

func (r Rules) diffTrees(want, got tree) string {
	if r.compare(want, got) == 0 {
		return ""
	}
	equal := cmp.FilterValues(func(a, b tree) bool {
		_, isNumber := number(a)
		return isNumber && r.compare(a, b) == 0
	}, cmp.Ignore())
	return "-want +got\n" + show(want, got, equal)
}

func trees(list []item) []tree {
	all := make([]tree, min(len(list), shownItems))
	for i := range all {
		all[i] = parse([]byte(list[i]))
	}
	return all
}

func (r Rules) diffLists(wants, gots []item) string {
	i := 0
	for i < min(len(wants), len(gots)) && (wants[i] == gots[i] || r.compare(parse([]byte(wants[i])), parse([]byte(gots[i]))) == 0) {
		i++
	}
	if i == len(wants) && i == len(gots) {
		return ""
	}
	from := max(0, i-3)
	diff := r.diffTrees(trees(wants[from:]), trees(gots[from:]))
	if from > 0 || max(len(wants), len(gots)) > shownItems {
		return fmt.Sprintf("wanted %d items, got %d; from index %d on:\n%s", len(wants), len(gots), from, diff)
	}
	return diff
}

func (r Rules) diffSets(missing, extra []item) string {
	if len(missing)+len(extra) == 0 {
		return ""
	}
	return fmt.Sprintf("%d missing, %d extra:\n%s", len(missing), len(extra), r.diffTrees(trees(missing), trees(extra)))
}

func diffText(want, got []byte) string {
	if bytes.Equal(want, got) {
		return ""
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
		return heading + "-want +got\n" + show(string(w), string(g))
	}
	return heading + "-want +got\n" + show(w, g)
}
