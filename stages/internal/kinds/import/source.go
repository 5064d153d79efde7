package imports

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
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
	"github.com/assay/assay/doc/saved"
	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/exec/deps"
	"github.com/assay/assay/stages/internal/data/sheet"
)

// A source is one text to import: a file, a source block or a stage's output.
type source struct {
	label string
	name  string // for keys and reports, so never absolute
	path  string // "" if content holds it
	size  int64
	// hidden says that name is only the end of an absolute path.
	hidden bool

	content string
	// A flaw on line n is reported on line offset+n of where. A stage's output
	// has no where.
	where  string
	offset int

	beside *source // criterion's names
}

func (s source) open() (io.ReadCloser, error) {
	if s.path == "" {
		return io.NopCloser(strings.NewReader(s.content)), nil
	}
	return os.Open(s.path)
}

func (s source) readJSON() ([]byte, error) {
	file, err := s.open()
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return readJSON(saved.Reader(file))
}

// sum hashes the text, so that its encoding and line ends do not count.
func (s source) sum() (string, error) {
	file, err := s.open()
	if err != nil {
		return "", err
	}
	defer file.Close()
	h := sha256.New()
	_, err = io.Copy(h, saved.Reader(file))
	return hex.EncodeToString(h.Sum(nil)), err
}

// fault places an error in the source.
func (s source) fault(err error) error {
	if s.where == "" {
		return fmt.Errorf("%s: %w", s.name, err)
	}
	fault := doc.Fault{File: s.where, Line: s.offset, Message: err.Error()}
	if flaw, ok := errors.AsType[*sheet.Error](err); ok {
		fault.Line, fault.Message = s.offset+flaw.Line, flaw.Message
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		fault.Message = "cannot read it: " + cause.Err.Error()
	}
	return fault
}

// inWork returns what follows $ASSAY_WORK/ in a pattern.
func inWork(pattern string) (string, bool) {
	if rest, ok := strings.CutPrefix(pattern, "${ASSAY_WORK}/"); ok {
		return rest, true
	}
	return strings.CutPrefix(pattern, "$ASSAY_WORK/")
}

// blocks returns the source blocks whose file matches a pattern.
func blocks(study *doc.Study, pattern string) []source {
	var found []source
	for _, b := range study.Sources {
		if match, _ := doublestar.Match(path.Clean(pattern), b.File); b.File != "" && (match || b.File == pattern) {
			found = append(found, source{name: b.File, content: b.Code, size: int64(len(b.Code)), where: study.Path, offset: b.Line})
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
	src := source{path: file, where: file, name: lastElements(file), hidden: absolute}
	if name, err := filepath.Rel(study.Dir, file); err == nil && !absolute {
		src.name, src.where = filepath.ToSlash(name), filepath.Join(filepath.Dir(study.Path), name)
	}
	info, err := os.Stat(file)
	switch {
	case err != nil:
		return src, src.fault(err)
	case !info.Mode().IsRegular():
		return src, src.fault(errors.New("it is not a plain file; to read a command's output, put a run stage first"))
	case info.Size() > maxFileSize:
		return src, src.fault(fmt.Errorf("it is larger than %s; import less", unit.Bytes(maxFileSize)))
	}
	src.size = info.Size()
	return src, nil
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
