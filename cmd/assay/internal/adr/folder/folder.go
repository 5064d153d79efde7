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
	"strings"
	"sync"

	"github.com/assay/assay/cmd/assay/internal/adr/page"
	"github.com/assay/assay/cmd/assay/internal/adr/paths"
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
