package folder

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

	"github.com/assay/assay/cmd/assay/internal/adr/marker"
	"github.com/assay/assay/cmd/assay/internal/adr/page"
	"github.com/assay/assay/render"
)

// An Entry is a file of an ADR folder, with its name taken apart.
type Entry struct {
	Name           string
	prefix, Digits string // "ADR-" and "007"; digits is "" without a number
	Number         int
	Day, dayLayout string // of a name with a date in place of a number
	gap, words     string // what follows either: "-" and "use-x"
}

var (
	prefixed = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^((?:\pL[\pL\d]*[-_. ]+)*?\pL*)(\d+(?:[-_. ].*)?)$`) })
	adrWord  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)(^|[-_. ])adr[-_. ]*$`) })
)

const gaps = "-_. "

// parseName takes any word before a number for a prefix.
func parseName(name string) Entry {
	e, stem := Entry{Name: name}, name
	if ext := filepath.Ext(name); !strings.ContainsAny(ext, "0123456789") {
		stem = strings.TrimSuffix(name, ext)
	}
	match := prefixed().FindStringSubmatch(stem)
	if match == nil {
		return e
	}
	// "S3-ADR-0006" has a digit in its prefix.
	if after := prefixed().FindStringSubmatch(strings.TrimLeft(match[2], "0123456789"+gaps)); after != nil && !(Entry{prefix: match[1]}).isPlain() && adrWord().MatchString(after[1]) {
		match = []string{stem, strings.TrimSuffix(stem, after[2]), after[2]}
	}
	rest := match[2]
	for _, layout := range []string{"20060102150405", "200601021504", "20060102", "2006-01-02", "2006_01_02", "2006.01.02"} {
		day := rest[:min(len(layout), len(rest))]
		if t, err := time.Parse(layout, day); err == nil && t.Year() >= 1900 && t.Year() < 2100 {
			e.Day, e.dayLayout = day, layout
			break
		}
	}
	if e.Day == "" {
		e.Digits = strings.TrimSuffix(rest, strings.TrimLeft(rest, "0123456789"))
		if len(e.Digits) > 7 {
			return Entry{Name: name}
		}
		e.Number, _ = strconv.Atoi(e.Digits) // at most seven digits
	}
	rest = rest[len(e.ID()):]
	e.prefix, e.words = match[1], strings.TrimLeft(rest, gaps)
	e.gap = strings.TrimSuffix(rest, e.words)
	if words := page.Slug(e.words); strings.Trim(e.Digits, "9") == "" && (words == "template" || e.Number > 99 && strings.Contains(words, "template")) {
		e.Number = 0 // "999-template", like "000-template", takes no number
	}
	return e
}

// NewEntry reads a name with no help from its neighbours, so "use-http-2.md" has no number.
func NewEntry(name string) Entry {
	e := parseName(name)
	capitals := e.prefix == strings.ToUpper(e.prefix) && strings.TrimRight(e.prefix, gaps) != e.prefix
	if e.isPlain() || capitals || strings.HasPrefix(e.Digits, "0") {
		return e
	}
	return Entry{Name: name}
}

// newEntries also believes a prefix that several Markdown files share.
func newEntries(names []string) (entries []Entry) {
	shared := map[string]int{}
	for _, name := range names {
		if e := parseName(name); e.ID() != "" && e.isMarkdown() {
			shared[e.series()]++
		}
	}
	for _, name := range names {
		e := parseName(name)
		if shared[e.series()] < 2 {
			e = NewEntry(name)
		}
		entries = append(entries, e)
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return cmp.Or(cmp.Compare(b.Number, a.Number), cmp.Compare(b.Day, a.Day)) })
	return entries
}

// ID returns the number or the date as the name has it, or "".
func (e Entry) ID() string { return e.Digits + e.Day }

// isPlain reports whether it has no prefix, or one that ends in "ADR".
func (e Entry) isPlain() bool { return e.prefix == "" || adrWord().MatchString(e.prefix) }

// series is the same for names that are counted together.
func (e Entry) series() string {
	return strings.ToLower(strings.TrimRight(adrWord().ReplaceAllString(e.prefix, ""), gaps)) + "/" + e.dayLayout
}

// label is how other records call it; "" if it has no number.
func (e Entry) label() string {
	switch {
	case e.Digits == "":
		return ""
	case strings.EqualFold(e.prefix, "adr"):
		return "ADR" + e.Digits
	case e.series() == "/":
		return "ADR-" + e.Digits
	}
	return e.prefix + e.Digits
}

func (e Entry) isMarkdown() bool {
	return slices.Contains([]string{".md", ".markdown"}, strings.ToLower(filepath.Ext(e.Name)))
}

// mainSeries returns the folder's records, newest first.
func (f *Folder) mainSeries() []Entry {
	// What speaks for a series, weightiest first. Assay's own may predate the folder's habit.
	const teamsNumbered, records, numbered, files = 0, 1, 2, 3
	scores, best := map[string][4]int{}, ""
	for _, e := range f.entries {
		p, err := f.read(e)
		plain := e.isPlain() && e.Digits != ""
		if e.ID() == "" || !plain && (err != nil || len(p.Texts(p.Trim(p.All()))) == 0) {
			continue
		}
		s := scores[e.series()]
		if e.Number > 0 || e.Day != "" {
			s[files]++
			if plain && (err == nil || e.Digits[0] == '0') {
				s[numbered] = 1
			}
			if err == nil && isRecord(p) {
				s[records]++
				if m, _ := marker.Read(p); plain && m.Ledger == nil {
					s[teamsNumbered] = 1
				}
			}
		}
		scores[e.series()] = s
		if most := scores[best]; best == "" || slices.Compare(s[:], most[:]) > 0 {
			best = e.series()
		}
	}
	return slices.DeleteFunc(slices.Clone(f.entries), func(e Entry) bool { return e.ID() == "" || e.series() != best })
}

// Next names a new record as the folder's are named.
func (f *Folder) Next(title string, now time.Time) Entry {
	records := slices.Clone(f.records)
	next, width := Entry{gap: "-", words: "a"}, 4
	if len(records) > 0 {
		next = records[0]
	}
	for _, e := range records {
		// Only a leading zero shows the width; without any, the shortest does.
		width = len(e.Digits)
		if strings.HasPrefix(e.Digits, "0") {
			break
		}
	}
	next.Number++
	if next.Day != "" {
		next.Number, next.Day = 0, now.Format(next.dayLayout)
	} else {
		next.Digits = fmt.Sprintf("%0*d", width, next.Number)
	}
	stem, ext := next.prefix+next.ID(), ".md"
	if next.isMarkdown() {
		ext = filepath.Ext(next.Name)
	}
	records = slices.DeleteFunc(records, func(e Entry) bool { return !e.isMarkdown() })
	if i := slices.IndexFunc(records, func(e Entry) bool { return e.words != "" }); len(records) == 0 {
		stem += "-" + page.Slug(title)
	} else if i == 0 {
		stem += cmp.Or(records[0].gap, "-") + strings.Join(nameWords(title, records), wordGap(records))
	}
	next.Name = stem + ext
	for n := 2; slices.ContainsFunc(f.entries, func(e Entry) bool { return strings.EqualFold(e.Name, next.Name) }); n++ {
		next.Name = fmt.Sprintf("%s-%d%s", stem, n, ext)
	}
	return next
}

// nameWords returns a title's words, with capitals where all the records' names have them.
func nameWords(title string, records []Entry) []string {
	words := strings.Split(page.Slug(title), "-")
	capitals := len(words)
	for _, e := range records {
		for i, w := range strings.FieldsFunc(e.words, func(r rune) bool { return strings.ContainsRune(gaps, r) }) {
			if isTemplate := e.Number == 0 && e.Day == "" && len(records) > 1; !isTemplate && (w != render.Capitalize(w) || i == 0 && w == strings.ToUpper(w)) {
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
func wordGap(records []Entry) string {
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
