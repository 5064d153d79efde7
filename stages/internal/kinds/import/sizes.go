package imports

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/reason"
)

// sizeKeys are the names of a parameter that says how much work there is, and not how it is done.
var sizeKeys = []string{"size", "n", "len", "length", "count", "elements", "items", "rows"}

// endsInNumber splits a name such as BM_sort/100 or test_sort[100].
var endsInNumber = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?P<candidate>.+)[/\[](?P<size>\d+)\]?$`)
})

// warnOfWholeNames is for a stage that does not say how to split names, so that each is a candidate.
func (im *importer) warnOfWholeNames() {
	if keys := variedParameters(im.series); keys != nil {
		im.warn(reason.Unsplit.Quoting(phrase.List(keys)))
	}
	if setting := sizeSetting(im.series); setting != "" {
		im.warn(reason.SizesCompete.Quoting(setting))
	}
}

// variedParameters returns the first few parameters that have several numbers
// as values, as a size has.
func variedParameters(all []*series) (keys []string) {
	first := map[string]string{}
	for _, s := range all {
		for _, p := range s.parts {
			if _, number := parseSize(p.value); p.key == "" || !number || s.spread {
				continue
			}
			first[p.key] = cmp.Or(first[p.key], p.value)
			if first[p.key] != p.value && len(keys) < 4 && !slices.Contains(keys, p.key) {
				keys = append(keys, p.key)
			}
		}
	}
	return keys
}

// sizeSetting returns what to write in the stage if several benchmarks ran at several sizes, and else "".
func sizeSetting(all []*series) string {
	if slices.ContainsFunc(all, func(s *series) bool { return s.settled || s.spread || s.command }) {
		return ""
	}
	for _, p := range all[0].parts {
		if slices.Contains(sizeKeys, strings.ToLower(p.key)) && (splitter{keys: []string{"", p.key}}).givesGrid(all) {
			return "size = " + strconv.Quote(p.key)
		}
	}
	if (splitter{pattern: endsInNumber()}).givesGrid(all) {
		return "pattern = '" + endsInNumber().String() + "'"
	}
	return ""
}

// givesGrid reports that every name has a size, that the sizes differ, and that some candidates meet at one.
func (sp splitter) givesGrid(all []*series) bool {
	first, meet := map[int]string{}, false // the first candidate at each size
	for _, s := range all {
		p, err := sp.place(s)
		if err != nil || p == nil {
			return false
		}
		if other, seen := first[p.at.Size]; seen {
			meet = meet || other != p.candidate
		} else {
			first[p.at.Size] = p.candidate
		}
	}
	return meet && len(first) > 1
}
