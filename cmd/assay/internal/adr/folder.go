package adr

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec/deps"
)

// The forms of a record.
const (
	MADR   = "madr"
	Nygard = "nygard"
)

// evidenceFolder holds, beside the records, a folder of reports and charts for each.
const evidenceFolder = "evidence"

var (
	numbered = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)^(adr[-_]?)?(\d{1,7})(?:[-_. ]|$)`) })
	dated    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(19|20)\d\d-\d\d-\d\d`) })
)

// An entry is a file of an ADR folder.
type entry struct {
	name           string
	prefix, digits string // "ADR-" and "007"; digits is "" without a number
	number         int
}

func newEntry(name string) entry {
	e := entry{name: name}
	if match := numbered().FindStringSubmatch(name); match != nil && !dated().MatchString(name) {
		e.prefix, e.digits = match[1], match[2]
		e.number, _ = strconv.Atoi(e.digits) // at most seven digits
	}
	return e
}

func (e entry) isMarkdown() bool {
	return slices.Contains([]string{".md", ".markdown"}, strings.ToLower(filepath.Ext(e.name)))
}

// A folder is where a team keeps its records. It need not exist yet.
type folder struct {
	path    string
	entries []entry // highest number first
	form    string  // what its place suggests
}

func openFolder(path string) (*folder, error) {
	f := &folder{path: path, form: MADR}
	if strings.HasSuffix(filepath.ToSlash(resolved(path)), "/doc/adr") {
		f.form = Nygard
	}
	list, err := os.ReadDir(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, e := range list {
		f.entries = append(f.entries, newEntry(e.Name()))
	}
	slices.SortStableFunc(f.entries, func(a, b entry) int { return cmp.Compare(b.number, a.number) })
	return f, nil
}

// findFolder returns the folder given, or else the nearest from the study's up
// to the root of its repository.
func findFolder(given, studyDir string) (*folder, error) {
	found, err := searchFolder(studyDir)
	if given == "" || err == nil && resolved(given) == resolved(found.path) {
		return found, err
	}
	return openFolder(given)
}

func searchFolder(studyDir string) (*folder, error) {
	root := studyDir
	for dir := studyDir; ; dir = filepath.Dir(dir) {
		if f, err := folderIn(dir); f != nil || err != nil {
			return f, err
		}
		_, err := os.Stat(filepath.Join(dir, ".git"))
		if err == nil || resolved(dir) == resolved(".") {
			root = dir
		}
		if err == nil || dir == filepath.Dir(dir) {
			return openFolder(shown(filepath.Join(root, "docs", "decisions")))
		}
	}
}

// folderIn returns the folder that dir's .adr-dir names, or else the usual one
// that holds the most records, or nil.
func folderIn(dir string) (best *folder, err error) {
	if p, err := readPage(shown(filepath.Join(dir, ".adr-dir"))); err == nil {
		return namedFolder(dir, p)
	} else if !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, name := range []string{"doc/adr", "docs/decisions", "docs/adr", "doc/decisions", "docs/adrs", "docs/architecture/decisions", "doc/architecture/decisions"} {
		if !deps.IsDir(filepath.Join(dir, name)) {
			continue
		}
		f, err := openFolder(shown(filepath.Join(dir, name)))
		if err != nil {
			return nil, err
		}
		if best == nil || f.next().number > best.next().number {
			best = f
		}
	}
	return best, nil
}

func namedFolder(dir string, p *page) (*folder, error) {
	texts := p.texts(p.trim(p.all()))
	if len(texts) != 1 {
		return nil, doc.Fault{File: p.path, Line: 1, Message: "write the folder of the records on one line, such as doc/adr"}
	}
	path := filepath.FromSlash(strings.ReplaceAll(strings.TrimSpace(texts[0]), `\`, "/"))
	f, err := openFolder(shown(deps.Resolve(dir, path)))
	if err == nil {
		f.form = Nygard
	}
	return f, err
}

// next returns the number of a new record, written as the folder's are. It has no name.
func (f *folder) next() entry {
	next, width := entry{number: 1}, 4
	for _, e := range f.entries {
		if e.digits == "" {
			continue
		}
		if e.number+1 >= next.number {
			next = entry{prefix: e.prefix, number: e.number + 1}
		}
		// Only a leading zero shows the width; without any, the shortest does.
		if width = len(e.digits); e.digits[0] == '0' {
			break
		}
	}
	next.digits = fmt.Sprintf("%0*d", width, next.number)
	return next
}

// usedForm returns the form of the newest record that shows one.
func (f *folder) usedForm() string {
	for _, e := range f.entries {
		if e.digits == "" || !e.isMarkdown() {
			continue
		}
		if p, err := readPage(filepath.Join(f.path, e.name)); err == nil && p.form() != "" {
			return p.form()
		}
	}
	return f.form
}

var nygardTitle = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^# +\d+\. `) })

// form returns "" for a record that is in neither.
func (p *page) form() string {
	has := func(name string) bool { _, ok := p.section(name); return ok }
	switch {
	case has("context-and-problem-statement"), has("decision-outcome"):
		return MADR
	case has("status"), len(p.lines) > 0 && nygardTitle().MatchString(p.lines[0].text):
		return Nygard
	case p.body > 0:
		return MADR
	}
	return ""
}

// slug makes a file name of a title. Latin letters lose their accents, and the
// letters of other scripts stay.
func slug(title string) string {
	const maxSlug = 80 // bytes
	var letters []rune
	for _, r := range norm.NFKD.String(strings.ToLower(title)) {
		accent := unicode.IsMark(r) && (len(letters) == 0 || !unicode.IsLetter(letters[len(letters)-1]) && !unicode.IsMark(letters[len(letters)-1]) ||
			unicode.Is(unicode.Latin, letters[len(letters)-1]))
		if !accent && r != '\'' && r != '’' {
			letters = append(letters, unicode.ToLower(r))
		}
	}
	plain := strings.NewReplacer("ß", "ss", "æ", "ae", "œ", "oe", "ø", "o", "ł", "l", "đ", "d", "ı", "i").Replace(norm.NFC.String(string(letters)))
	s := strings.Join(strings.FieldsFunc(plain, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N, unicode.M) }), "-")
	if len(s) > maxSlug {
		s = strings.ToValidUTF8(s[:maxSlug], "")
		if i := strings.LastIndexByte(s, '-'); i > maxSlug/2 {
			s = s[:i]
		}
	}
	return cmp.Or(s, "decision")
}

// resolved returns a path as an absolute one without symbolic links, as far as it exists.
func resolved(path string) string {
	path, _ = filepath.Abs(path) // it fails only without a working directory, where no study is found
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolved(parent), filepath.Base(path))
	}
	return path
}

// relative returns the way from a folder to a path, with slashes.
func relative(dir, path string) string {
	rel, err := filepath.Rel(resolved(dir), resolved(path))
	if err != nil {
		return filepath.ToSlash(resolved(path))
	}
	return filepath.ToSlash(rel)
}

// follow is the inverse of relative.
func follow(dir, rel string) string {
	if filepath.IsAbs(rel) {
		return rel
	}
	return shown(filepath.Join(resolved(dir), rel))
}

// shown returns a path as the user would write it.
func shown(path string) string { return filepath.FromSlash(relative(".", path)) }

// repositoryRoot returns the top of the repository that holds dir, or else dir.
func repositoryRoot(dir string) string {
	for up := resolved(dir); up != filepath.Dir(up); up = filepath.Dir(up) {
		if _, err := os.Stat(filepath.Join(up, ".git")); err == nil {
			return up
		}
	}
	return dir
}
