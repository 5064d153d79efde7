package pipeline

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assay/assay/exec/whole"
	"github.com/assay/assay/render"
)

// An index ends with its entries as JSON in a comment, so that one can be replaced
// without the other studies. JSON escapes ">", so nothing in it ends the comment.
const (
	entriesBegin = "\n<!-- assay:index "
	entriesEnd   = " -->\n"
)

func withEntries(page []byte, entries []render.IndexEntry) ([]byte, error) {
	data, err := json.Marshal(entries)
	return slices.Concat(page, []byte(entriesBegin), data, []byte(entriesEnd)), err
}

// entriesOf returns those of an index that Assay wrote, or nil.
func entriesOf(path string) (entries []render.IndexEntry) {
	page, err := os.ReadFile(path)
	_, data, found := bytes.Cut(bytes.ReplaceAll(page, []byte("\r\n"), []byte("\n")), []byte(entriesBegin))
	data, _, _ = bytes.Cut(data, []byte(entriesEnd))
	if err != nil || !found || !render.IsGenerated(page) || json.Unmarshal(data, &entries) != nil {
		return nil
	}
	return entries
}

// UpdateIndexes brings the study's line up to date in each index that has one, in the
// folder of its reports or above. It returns the paths of those that it changed.
func (rec *Record) UpdateIndexes(reports []string) (paths []string, err error) {
	if len(reports) == 0 {
		return nil, nil
	}
	reports = slices.Clone(reports)
	shown := filepath.Dir(reports[0]) // dir, spelt as the user would
	for i := range reports {
		if reports[i], err = filepath.Abs(reports[i]); err != nil {
			return nil, err
		}
	}
	for dir := filepath.Dir(reports[0]); ; dir, shown = filepath.Dir(dir), filepath.Join(shown, "..") {
		for _, name := range []string{"index.html", "index.md", "assay-index.html", "assay-index.md"} {
			changed, err := rec.updateIndex(filepath.Join(dir, name), reports)
			if err != nil {
				return paths, err
			}
			if changed {
				paths = append(paths, filepath.Join(shown, name))
			}
		}
		if dir == filepath.Dir(dir) {
			return paths, nil
		}
	}
}

func (rec *Record) updateIndex(path string, reports []string) (changed bool, err error) {
	entries, dir := entriesOf(path), filepath.Dir(path)
	study, _ := filepath.Rel(dir, filepath.Join(filepath.Dir(reports[0]), filepath.Base(rec.Plan.Study.Path))) // reports are below the index
	study = filepath.ToSlash(study)
	stem := strings.TrimSuffix(study, filepath.Ext(study)) + ".report."
	i := slices.IndexFunc(entries, func(e render.IndexEntry) bool {
		return e.HTMLLink == stem+string(HTML) || e.MarkdownLink == stem+string(Markdown) || e.Error != "" && e.Title == study
	})
	if i < 0 {
		return false, nil
	}
	entry := rec.Entry(dir, reports)
	entry.HTMLLink, entry.MarkdownLink = cmp.Or(entry.HTMLLink, entries[i].HTMLLink), cmp.Or(entry.MarkdownLink, entries[i].MarkdownLink)
	entries[i] = entry
	pages, err := indexPages(entries)
	if err != nil {
		return false, err
	}
	page := pages[Format(strings.TrimPrefix(filepath.Ext(path), "."))]
	if old, err := os.ReadFile(path); err != nil || bytes.Equal(old, page) {
		return false, err
	}
	return true, whole.Write(whole.File{Path: path, Data: page})
}

func indexPages(entries []render.IndexEntry) (map[Format][]byte, error) {
	html, md, err := render.Index(entries)
	if err != nil {
		return nil, err
	}
	pages := map[Format][]byte{HTML: html, Markdown: md}
	for format, page := range pages {
		if pages[format], err = withEntries(page, entries); err != nil {
			return nil, err
		}
	}
	return pages, nil
}
