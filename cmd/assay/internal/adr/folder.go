package adr

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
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

// A folder is where a team keeps its records. It need not exist yet.
type folder struct {
	path    string
	entries []entry // newest first
	records []entry // those of its main series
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
	var names []string
	for _, e := range list {
		names = append(names, e.Name())
	}
	f.entries = newEntries(names)
	f.records = f.mainSeries()
	return f, nil
}

// read returns an entry's text, if it is Markdown or a folder with a README.md or index.md.
func (f *folder) read(e entry) (*page, error) {
	path := filepath.Join(f.path, e.name)
	if e.isMarkdown() {
		return readPage(path)
	}
	if index := filepath.Join(path, "index.md"); !isMissing(index) {
		return readPage(index)
	}
	return readPage(filepath.Join(path, "README.md"))
}

// findFolder returns the folder given, or else the nearest from the study's up
// to the root of its repository. A study filed in a usual folder stays there.
func findFolder(given string, study *doc.Study) (*folder, error) {
	found, err := searchFolder(study.Dir, false)
	if given == "" && err == nil {
		if own, err := found.recordOf(study); own == nil && err == nil {
			return searchFolder(study.Dir, true)
		}
	}
	if given == "" || err == nil && resolved(given) == resolved(found.path) {
		return found, err
	}
	return openFolder(given)
}

func searchFolder(studyDir string, widely bool) (*folder, error) {
	root := studyDir
	for dir := studyDir; ; dir = filepath.Dir(dir) {
		if f, err := folderIn(dir, widely); f != nil || err != nil {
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

// folderIn returns the folder that dir's .adr-dir names, or else the one that
// holds the most records, or nil. One in an unusual place must hold a record.
func folderIn(dir string, widely bool) (best *folder, err error) {
	if p, err := readPage(shown(filepath.Join(dir, ".adr-dir"))); err == nil {
		return namedFolder(dir, p)
	} else if !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	names := []string{"doc/adr", "docs/decisions", "docs/adr", "doc/decisions", "docs/adrs", "docs/architecture/decisions", "doc/architecture/decisions"}
	usual := len(names)
	if widely {
		names = append(names, likelyFolders(dir, "", 3)...)
	}
	for i, name := range names {
		if !deps.IsDir(filepath.Join(dir, name)) {
			continue
		}
		f, err := openFolder(shown(filepath.Join(dir, name)))
		if i >= usual && (err != nil || !f.holdsRecord()) {
			continue
		} else if err != nil {
			return nil, err
		}
		if best == nil || len(f.records) > len(best.records) {
			best = f
		}
	}
	return best, nil
}

var (
	recordsWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(^|-)(adrs?|decisions|decision-(records?|log))$`) })
	docsWord    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(docs?|documentation|arch|architecture|design)$`) })
)

// likelyFolders lists those named for records, in dir or in its folders of documents.
func likelyFolders(dir, below string, depth int) (names []string) {
	list, _ := os.ReadDir(filepath.Join(dir, below)) // one that cannot be read is no place to file in
	for _, e := range list {
		switch name := filepath.Join(below, e.Name()); {
		case !e.IsDir():
		case recordsWord().MatchString(slug(e.Name())):
			names = append(names, name)
		case depth > 1 && docsWord().MatchString(slug(e.Name())):
			names = append(names, likelyFolders(dir, name, depth-1)...)
		}
	}
	return names
}

// holdsRecord tells a folder of records from one of studies or code with such a name.
func (f *folder) holdsRecord() bool {
	return slices.ContainsFunc(f.records, func(e entry) bool {
		p, err := f.read(e)
		return err == nil && !strings.Contains(string(p.file().Data), " stage=") && (p.head(e) != "" || p.form() != "")
	})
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

var nygardTitle = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^# +\d+\. `) })

// form returns "" for a record that is in neither.
func (p *page) form() string {
	has := func(name string) bool { _, ok := p.section(name); return ok }
	switch {
	case has("context-and-problem-statement"), has("decision-outcome"):
		return MADR
	case has("status"), len(p.lines) > 0 && nygardTitle().MatchString(p.lines[0].text):
		return Nygard
	case has("context") && has("decision"):
		return Nygard
	case p.body > 0:
		return MADR
	}
	return ""
}

// isRecord tells a record from a note, which may have front matter too.
func (p *page) isRecord() bool {
	_, hasStatus := p.fields()["status"]
	return hasStatus || (&page{lines: p.lines[p.body:]}).form() != ""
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
