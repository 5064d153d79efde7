// Package folder follows a team's conventions: where its records are, how they are
// named, how their heads are laid out, and how they state a status. It changes
// pages in memory, and writes no file.
package folder

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/assay/assay/cmd/assay/internal/adr/page"
	"github.com/assay/assay/cmd/assay/internal/adr/paths"
	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec/deps"
)

// The forms of a record.
const (
	MADR   = "madr"
	Nygard = "nygard"
)

// A Folder is where a team keeps its records. It need not exist yet.
type Folder struct {
	Path    string
	entries []Entry // newest first
	records []Entry // those of its main series
	form    string  // what its place suggests
}

// Open lists the folder at path, which need not exist.
func Open(path string) (*Folder, error) {
	f := &Folder{Path: path, form: MADR}
	if strings.HasSuffix(filepath.ToSlash(paths.Resolved(path)), "/doc/adr") {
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
func (f *Folder) read(e Entry) (*page.Page, error) {
	path := filepath.Join(f.Path, e.Name)
	if e.isMarkdown() {
		return page.Read(path)
	}
	if index := filepath.Join(path, "index.md"); !paths.IsMissing(index) {
		return page.Read(index)
	}
	return page.Read(filepath.Join(path, "README.md"))
}

// Find returns the folder given, or else the nearest from the study's up
// to the root of its repository. A study filed in a usual folder stays there.
func Find(given string, study *doc.Study) (*Folder, error) {
	found, err := searchFolder(study.Folder, false)
	if given == "" && err == nil {
		if own, err := found.RecordOf(study); own == nil && err == nil {
			return searchFolder(study.Folder, true)
		}
	}
	if given == "" || err == nil && paths.Resolved(given) == paths.Resolved(found.Path) {
		return found, err
	}
	return Open(given)
}

func searchFolder(studyDir string, widely bool) (*Folder, error) {
	root := studyDir
	for dir := studyDir; ; dir = filepath.Dir(dir) {
		if f, err := folderIn(dir, widely); f != nil || err != nil {
			return f, err
		}
		_, err := os.Stat(filepath.Join(dir, ".git"))
		if err == nil || paths.Resolved(dir) == paths.Resolved(".") {
			root = dir
		}
		if err == nil || dir == filepath.Dir(dir) {
			return Open(paths.Shown(filepath.Join(root, "docs", "decisions")))
		}
	}
}

// folderIn returns the folder that dir's .adr-dir names, or else the one that
// holds the most records, or nil. One in an unusual place must hold a record.
func folderIn(dir string, widely bool) (best *Folder, err error) {
	if p, err := page.Read(paths.Shown(filepath.Join(dir, ".adr-dir"))); err == nil {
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
		f, err := Open(paths.Shown(filepath.Join(dir, name)))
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
		case recordsWord().MatchString(page.Slug(e.Name())):
			names = append(names, name)
		case depth > 1 && docsWord().MatchString(page.Slug(e.Name())):
			names = append(names, likelyFolders(dir, name, depth-1)...)
		}
	}
	return names
}

// holdsRecord tells a folder of records from one of studies or code with such a name.
func (f *Folder) holdsRecord() bool {
	return slices.ContainsFunc(f.records, func(e Entry) bool {
		p, err := f.read(e)
		return err == nil && !strings.Contains(string(p.File().Data), " stage=") && (headOf(p, e) != "" || formOf(p) != "")
	})
}

func namedFolder(dir string, p *page.Page) (*Folder, error) {
	texts := p.Texts(p.Trim(p.All()))
	if len(texts) != 1 {
		return nil, doc.Fault{File: p.Path, Line: 1, Message: "write the folder of the records on one line, such as doc/adr"}
	}
	path := filepath.FromSlash(strings.ReplaceAll(strings.TrimSpace(texts[0]), `\`, "/"))
	f, err := Open(paths.Shown(deps.Resolve(dir, path)))
	if err == nil {
		f.form = Nygard
	}
	return f, err
}

var nygardTitle = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^# +\d+\. `) })

// formOf returns "" for a record that is in neither.
func formOf(p *page.Page) string {
	has := func(name string) bool { _, ok := p.Section(name); return ok }
	switch {
	case has("context-and-problem-statement"), has("decision-outcome"):
		return MADR
	case has("status"), len(p.Lines) > 0 && nygardTitle().MatchString(p.Lines[0].Text):
		return Nygard
	case has("context") && has("decision"):
		return Nygard
	case p.Body > 0:
		return MADR
	}
	return ""
}

// isRecord tells a record from a note, which may have front matter too.
func isRecord(p *page.Page) bool {
	_, hasStatus := p.Fields()["status"]
	return hasStatus || formOf((&page.Page{Lines: p.Lines[p.Body:]})) != ""
}
