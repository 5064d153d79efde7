package folder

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

	"github.com/assay/assay/cmd/assay/internal/adr/marker"
	"github.com/assay/assay/cmd/assay/internal/adr/page"
	"github.com/assay/assay/cmd/assay/internal/adr/paths"
	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec/deps"
)

// searchDepth is how far below a project's folder its records may lie, as in docs/engineering/platform/adr.
const searchDepth = 4

// Find returns the folder given. Without one it looks for records, from the study's folder up to the root of its
// repository. The folder that has the study's own record wins, and else the nearest, and of those the fullest.
func Find(given string, study *doc.Study) (*Folder, error) {
	dirs, root := projectsAbove(study.Folder)
	var nearest *Folder
	for _, dir := range dirs {
		named, err := namedFolder(dir)
		switch {
		case given != "" && named != nil && paths.Resolved(given) == paths.Resolved(named.Path):
			return named, nil
		case given != "":
			continue
		case err != nil:
			return nil, err
		}
		found := []*Folder{named}
		if named == nil {
			found = foldersOfRecords(dir)
		}
		for _, f := range found {
			if own, err := f.RecordOf(study); own != nil || err != nil {
				return f, err
			}
		}
		if nearest == nil && len(found) > 0 {
			nearest = slices.MaxFunc(found, func(a, b *Folder) int { return cmp.Compare(len(a.records), len(b.records)) })
		}
		if named != nil {
			break
		}
	}
	if nearest != nil {
		return nearest, nil
	}
	return Open(cmp.Or(given, paths.Shown(filepath.Join(root, "docs", "decisions"))))
}

// projectsAbove lists a folder and those above it within its repository. Outside a repository,
// the root is the current folder if that is among them.
func projectsAbove(folder string) (dirs []string, root string) {
	root = folder
	for dir := folder; ; dir = filepath.Dir(dir) {
		dirs = append(dirs, dir)
		if isRepository(dir) {
			return dirs, dir
		}
		if paths.Resolved(dir) == paths.Resolved(".") {
			root = dir
		}
		if dir == filepath.Dir(dir) {
			return dirs, root
		}
	}
}

func isRepository(dir string) bool { return !paths.IsMissing(filepath.Join(dir, ".git")) }

// namedFolder returns the folder that dir's .adr-dir names, or nil if it has none.
func namedFolder(dir string) (*Folder, error) {
	p, err := page.Read(paths.Shown(filepath.Join(dir, ".adr-dir")))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	texts := p.Texts(p.Trim(p.All()))
	if len(texts) != 1 {
		return nil, doc.Fault{File: p.Path, Line: 1, Message: "write the folder of the records on one line, such as doc/adr"}
	}
	path := filepath.FromSlash(strings.ReplaceAll(strings.TrimSpace(texts[0]), `\`, "/"))
	f, err := Open(paths.Shown(deps.Resolve(dir, path)))
	if err != nil {
		return nil, err
	}
	f.form = Nygard
	return f, nil
}

var (
	recordsWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(^|-)(adrs?|decisions|decision-(records?|log))$`) })
	docsWord    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(docs?|documentation|arch|architecture|design)$`) })
	document    = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^\.|\.(md|markdown|mdx|txt|adoc|rst|pdf|png|jpe?g|gif|svg|puml|drawio)$`)
	})
)

// foldersOfRecords finds the records among a project's documents. It does not enter
// folders of code, where the records would be those of another part of the repository.
func foldersOfRecords(project string) (found []*Folder) {
	var visit func(dir string, depth int, amongDocs bool)
	visit = func(dir string, depth int, amongDocs bool) {
		for _, path := range subfolders(dir) {
			name := page.Slug(filepath.Base(path))
			forRecords, forDocs := recordsWord().MatchString(name), docsWord().MatchString(name)
			if depth == 1 && !forRecords && !forDocs && (!isRepository(project) || holdsCode(path, searchDepth)) {
				continue
			}
			f, err := Open(paths.Shown(path))
			if err != nil {
				continue // one that cannot be read is no place to file in
			}
			if forRecords && amongDocs || f.holdsRecord(forRecords) {
				found = append(found, f)
			} else if depth < searchDepth {
				visit(path, depth+1, forDocs)
			}
		}
	}
	visit(project, 1, false)
	return found
}

// subfolders leaves out those that are hidden or hold other people's work.
func subfolders(dir string) (found []string) {
	list, _ := os.ReadDir(dir)
	for _, e := range list {
		path := filepath.Join(dir, e.Name())
		foreign := slices.Contains([]string{"node_modules", "vendor", "testdata"}, e.Name())
		if !foreign && !strings.HasPrefix(e.Name(), ".") && (e.IsDir() || e.Type() == fs.ModeSymlink && deps.IsDir(path)) && !isRepository(path) {
			found = append(found, path)
		}
	}
	return found
}

// holdsCode reports that a folder has a file that is no document, apart from the evidence that Assay files.
func holdsCode(dir string, depth int) bool {
	list, _ := os.ReadDir(dir)
	if slices.ContainsFunc(list, func(e fs.DirEntry) bool { return e.Type().IsRegular() && !document().MatchString(e.Name()) }) {
		return true
	}
	return depth > 1 && slices.ContainsFunc(subfolders(dir), func(path string) bool {
		return filepath.Base(path) != marker.EvidenceFolder && holdsCode(path, depth-1)
	})
}

// holdsRecord tells a folder of records from one of studies, posts or chapters. Unless the folder
// is named for records, a status is not enough: one of them must have a section for its decision.
func (f *Folder) holdsRecord(named bool) bool {
	return slices.ContainsFunc(f.records, func(e Entry) bool {
		p, err := f.read(e)
		if err != nil || strings.Contains(string(p.File().Data), " stage=") {
			return false
		}
		_, decision := p.Section("decision")
		_, outcome := p.Section("decision-outcome")
		return decision || outcome || named && (headOf(p, e) != "" || formOf(p) != "")
	})
}
