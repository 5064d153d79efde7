package adr

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/assay/assay/render"
)

// An entry is a file of an ADR folder, with its name taken apart.
type entry struct {
	name           string
	prefix, digits string // "ADR-" and "007"; digits is "" without a number
	number         int
	day, dayLayout string // of a name with a date in place of a number
	gap, words     string // what follows either: "-" and "use-x"
}

var (
	prefixed = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^((?:\pL[\pL\d]*[-_. ]+)*?\pL*)(\d+(?:[-_. ].*)?)$`) })
	adrWord  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)(^|[-_. ])adr[-_. ]*$`) })
)

const gaps = "-_. "

// parseName takes any word before a number for a prefix.
func parseName(name string) entry {
	e, stem := entry{name: name}, name
	if ext := filepath.Ext(name); !strings.ContainsAny(ext, "0123456789") {
		stem = strings.TrimSuffix(name, ext)
	}
	match := prefixed().FindStringSubmatch(stem)
	if match == nil {
		return e
	}
	// "S3-ADR-0006" has a digit in its prefix.
	if after := prefixed().FindStringSubmatch(strings.TrimLeft(match[2], "0123456789"+gaps)); after != nil && !(entry{prefix: match[1]}).isPlain() && adrWord().MatchString(after[1]) {
		match = []string{stem, strings.TrimSuffix(stem, after[2]), after[2]}
	}
	rest := match[2]
	for _, layout := range []string{"20060102150405", "200601021504", "20060102", "2006-01-02", "2006_01_02", "2006.01.02"} {
		day := rest[:min(len(layout), len(rest))]
		if t, err := time.Parse(layout, day); err == nil && t.Year() >= 1900 && t.Year() < 2100 {
			e.day, e.dayLayout = day, layout
			break
		}
	}
	if e.day == "" {
		e.digits = strings.TrimSuffix(rest, strings.TrimLeft(rest, "0123456789"))
		if len(e.digits) > 7 {
			return entry{name: name}
		}
		e.number, _ = strconv.Atoi(e.digits) // at most seven digits
	}
	rest = rest[len(e.id()):]
	e.prefix, e.words = match[1], strings.TrimLeft(rest, gaps)
	e.gap = strings.TrimSuffix(rest, e.words)
	if words := slug(e.words); strings.Trim(e.digits, "9") == "" && (words == "template" || e.number > 99 && strings.Contains(words, "template")) {
		e.number = 0 // "999-template", like "000-template", takes no number
	}
	return e
}

// newEntry reads a name with no help from its neighbours, so "use-http-2.md" has no number.
func newEntry(name string) entry {
	e := parseName(name)
	capitals := e.prefix == strings.ToUpper(e.prefix) && strings.TrimRight(e.prefix, gaps) != e.prefix
	if e.isPlain() || capitals || strings.HasPrefix(e.digits, "0") {
		return e
	}
	return entry{name: name}
}

// newEntries also believes a prefix that several Markdown files share.
func newEntries(names []string) (entries []entry) {
	shared := map[string]int{}
	for _, name := range names {
		if e := parseName(name); e.id() != "" && e.isMarkdown() {
			shared[e.series()]++
		}
	}
	for _, name := range names {
		e := parseName(name)
		if shared[e.series()] < 2 {
			e = newEntry(name)
		}
		entries = append(entries, e)
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Or(cmp.Compare(b.number, a.number), cmp.Compare(b.day, a.day)) })
	return entries
}

func (e entry) id() string { return e.digits + e.day }

// isPlain reports whether it has no prefix, or one that ends in "ADR".
func (e entry) isPlain() bool { return e.prefix == "" || adrWord().MatchString(e.prefix) }

// series is the same for names that are counted together.
func (e entry) series() string {
	return strings.ToLower(strings.TrimRight(adrWord().ReplaceAllString(e.prefix, ""), gaps)) + "/" + e.dayLayout
}

// label is how other records call it; "" if it has no number.
func (e entry) label() string {
	switch {
	case e.digits == "":
		return ""
	case strings.EqualFold(e.prefix, "adr"):
		return "ADR" + e.digits
	case e.series() == "/":
		return "ADR-" + e.digits
	}
	return e.prefix + e.digits
}

func (e entry) isMarkdown() bool {
	return slices.Contains([]string{".md", ".markdown"}, strings.ToLower(filepath.Ext(e.name)))
}

// mainSeries returns the folder's records, newest first.
func (f *folder) mainSeries() []entry {
	// What speaks for a series, weightiest first. Assay's own may predate the folder's habit.
	const teamsNumbered, records, numbered, files = 0, 1, 2, 3
	scores, best := map[string][4]int{}, ""
	for _, e := range f.entries {
		p, err := f.read(e)
		plain := e.isPlain() && e.digits != ""
		if e.id() == "" || !plain && (err != nil || len(p.texts(p.trim(p.all()))) == 0) {
			continue
		}
		s := scores[e.series()]
		if e.number > 0 || e.day != "" {
			s[files]++
			if plain && (err == nil || e.digits[0] == '0') {
				s[numbered] = 1
			}
			if err == nil && p.isRecord() {
				s[records]++
				if m, _ := p.markers(); plain && m.ledger == nil {
					s[teamsNumbered] = 1
				}
			}
		}
		scores[e.series()] = s
		if most := scores[best]; best == "" || slices.Compare(s[:], most[:]) > 0 {
			best = e.series()
		}
	}
	return slices.DeleteFunc(slices.Clone(f.entries), func(e entry) bool { return e.id() == "" || e.series() != best })
}

// next names a new record as the folder's are named.
func (f *folder) next(title string, now time.Time) entry {
	records := slices.Clone(f.records)
	next, width := entry{gap: "-", words: "a"}, 4
	if len(records) > 0 {
		next = records[0]
	}
	for _, e := range records {
		// Only a leading zero shows the width; without any, the shortest does.
		width = len(e.digits)
		if strings.HasPrefix(e.digits, "0") {
			break
		}
	}
	next.number++
	if next.day != "" {
		next.number, next.day = 0, now.Format(next.dayLayout)
	} else {
		next.digits = fmt.Sprintf("%0*d", width, next.number)
	}
	stem, ext := next.prefix+next.id(), ".md"
	if next.isMarkdown() {
		ext = filepath.Ext(next.name)
	}
	records = slices.DeleteFunc(records, func(e entry) bool { return !e.isMarkdown() })
	if i := slices.IndexFunc(records, func(e entry) bool { return e.words != "" }); len(records) == 0 {
		stem += "-" + slug(title)
	} else if i == 0 {
		stem += cmp.Or(records[0].gap, "-") + strings.Join(nameWords(title, records), wordGap(records))
	}
	next.name = stem + ext
	for n := 2; slices.ContainsFunc(f.entries, func(e entry) bool { return strings.EqualFold(e.name, next.name) }); n++ {
		next.name = fmt.Sprintf("%s-%d%s", stem, n, ext)
	}
	return next
}

// nameWords returns a title's words, with capitals where all the records' names have them.
func nameWords(title string, records []entry) []string {
	words := strings.Split(slug(title), "-")
	capitals := len(words)
	for _, e := range records {
		for i, w := range strings.FieldsFunc(e.words, func(r rune) bool { return strings.ContainsRune(gaps, r) }) {
			if isTemplate := e.number == 0 && e.day == "" && len(records) > 1; !isTemplate && (w != render.Capitalize(w) || i == 0 && w == strings.ToUpper(w)) {
				capitals = min(capitals, i, 1)
			}
		}
	}
	for i := range capitals {
		words[i] = render.Capitalize(words[i])
	}
	return words
}

// wordGap returns what stands between the words of the newest name that has several.
func wordGap(records []entry) string {
	for _, e := range records {
		for _, gap := range []string{" ", "-", "_"} {
			if strings.Contains(e.words, gap) {
				return gap
			}
		}
	}
	if records[0].gap == "_" {
		return "_"
	}
	return "-"
}
