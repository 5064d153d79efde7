package pipeline

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assay/assay/cmd/assay/internal/report"
	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec/whole"
	"github.com/assay/assay/render"
)

// Studies lists the studies below a folder. It passes over reports, ordinary
// Markdown, hidden folders and those of other people's code.
func Studies(dir string) ([]string, error) {
	var studies []string
	err := filepath.WalkDir(dir+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		name, root := strings.ToLower(entry.Name()), filepath.Clean(path) == filepath.Clean(dir)
		switch {
		case entry.IsDir() && !root && (name[0] == '.' || name == "node_modules" || name == "vendor"):
			return filepath.SkipDir
		case entry.IsDir() || strings.HasSuffix(name, ".report.md") || !slices.Contains([]string{".md", ".markdown"}, filepath.Ext(name)):
			return nil
		}
		// One that cannot be read is listed, so that its error is.
		if data, err := os.ReadFile(path); err != nil || doc.IsStudy(data) && !render.IsGenerated(data) {
			studies = append(studies, filepath.Clean(path))
		}
		return nil
	})
	return studies, err
}

// Entry returns a study's line in the index of a folder, given its reports.
func (rec *Record) Entry(indexDir string, reports []string) render.IndexEntry {
	r := rec.Report
	e := render.IndexEntry{Title: r.Problem, Status: r.Status, Date: r.Date, Caveats: r.Caveats}
	if r.Winner != nil {
		e.Winner, e.Label = *r.Winner, rec.Results.Label()
	} else if r.Decision != "" {
		e.Winner, e.Label = r.Decision, report.StatedLabel
	}
	for _, path := range reports {
		link, _ := filepath.Rel(indexDir, path) // reports are below the index
		switch Format(strings.TrimPrefix(filepath.Ext(path), ".")) {
		case HTML:
			e.HTMLLink = filepath.ToSlash(link)
		case Markdown:
			e.MarkdownLink = filepath.ToSlash(link)
		case JSON:
		}
	}
	return e
}

// WriteIndex writes a folder's index and returns its paths. It never replaces
// an index that a person wrote, and takes another name instead.
func WriteIndex(dir string, entries []render.IndexEntry, formats []Format) (paths []string, err error) {
	pages, err := indexPages(entries)
	if err != nil {
		return nil, err
	}
	var files []whole.File
	for _, f := range formats {
		data := pages[f]
		path := filepath.Join(dir, "index."+string(f))
		if old, err := os.ReadFile(path); err == nil && !render.IsGenerated(old) {
			path = filepath.Join(dir, "assay-index."+string(f))
		}
		if data != nil {
			files, paths = append(files, whole.File{Path: path, Data: data}), append(paths, path)
		}
	}
	if err := SpareFiles(files); err != nil {
		return nil, err
	}
	return paths, whole.Write(files...)
}
