package imports

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/exec/deps"
	"github.com/assay/assay/stages/internal/data/datafile"
)

// A source is one text to import: a file, a source block or a stage's output.
type source struct {
	label string
	datafile.File
	// hidden says that Name is only the end of an absolute path.
	hidden bool
	beside *source // criterion's names
}

func (s source) readJSON() (data []byte, err error) {
	err = s.Read(func(text io.Reader) error {
		data, err = readJSON(text)
		return err
	})
	return data, err
}

// blocks returns the source blocks whose file matches a pattern.
func blocks(study *doc.Study, pattern string) []source {
	var found []source
	for _, b := range study.Sources {
		if match, _ := doublestar.Match(path.Clean(pattern), b.File); b.File != "" && (match || b.File == pattern) {
			found = append(found, source{File: datafile.OfBlock(study, b)})
		}
	}
	return found
}

// onDisk returns the files that a path or a glob names, sorted. A folder stands
// for the latest results that criterion left below it.
func onDisk(study *doc.Study, pattern string) ([]source, error) {
	paths, err := expand(study.Dir, pattern)
	if err != nil {
		return nil, err
	}
	var found []source
	for _, p := range paths {
		isSample := filepath.Base(p) == "sample.json"
		if _, sampled := slices.BinarySearch(paths, filepath.Join(filepath.Dir(p), "sample.json")); sampled && !isSample {
			continue // criterion's other files
		}
		src, err := fileSource(study, p, filepath.IsAbs(pattern))
		if err != nil {
			return nil, err
		}
		if isSample {
			if names, err := fileSource(study, filepath.Join(filepath.Dir(p), criterionNames), filepath.IsAbs(pattern)); err == nil {
				src.beside = &names
			}
		}
		found = append(found, src)
	}
	return found, nil
}

func expand(dir, pattern string) ([]string, error) {
	base, glob := doublestar.SplitPattern(filepath.ToSlash(pattern))
	missing := fmt.Errorf("no file matches %q; paths start at the study's folder", pattern)
	if info, err := os.Stat(deps.Resolve(dir, pattern)); err == nil && !info.IsDir() {
		return []string{deps.Resolve(dir, pattern)}, nil
	} else if err == nil {
		base, glob = pattern, "**/new/sample.json"
		if _, err := os.Stat(filepath.Join(deps.Resolve(dir, pattern), "sample.json")); err == nil {
			glob = "sample.json"
		}
		missing = fmt.Errorf("%q is a folder with no results of criterion; name files, such as %q", pattern, path.Join(pattern, "*.json"))
	}
	var paths []string
	err := doublestar.GlobWalk(os.DirFS(deps.Resolve(dir, base)), glob, func(p string, _ fs.DirEntry) error {
		if len(paths) == maxFiles {
			return fmt.Errorf("it matches more than %s files", unit.Count(maxFiles))
		}
		if !ours(p) {
			paths = append(paths, filepath.Join(deps.Resolve(dir, base), p))
		}
		return nil
	}, doublestar.WithFilesOnly(), doublestar.WithNoFollow())
	switch {
	case err != nil:
		return nil, fmt.Errorf("%q: %w", pattern, err)
	case len(paths) == 0:
		return nil, missing
	}
	slices.Sort(paths)
	return paths, nil
}

// ours reports a match that Assay wrote, which would change the next run.
func ours(match string) bool {
	return strings.Contains(path.Base(match), ".report.") || strings.Contains("/"+match, "/.assay/")
}

func fileSource(study *doc.Study, file string, absolute bool) (source, error) {
	var name string
	if absolute {
		name = lastElements(file)
	}
	found, err := datafile.OnDisk(study, file, name, maxFileSize)
	return source{File: found, hidden: absolute}, err
}

// lastElements keeps of an absolute path only what the import depends on.
func lastElements(file string) string {
	elements := strings.Split(filepath.ToSlash(file), "/")
	keep := 1
	if slices.Contains([]string{"sample.json", criterionNames}, filepath.Base(file)) {
		keep = 3
	}
	return path.Join(elements[max(0, len(elements)-keep):]...)
}
