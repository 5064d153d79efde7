package deps

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/assay/assay/doc/saved"
	"github.com/assay/assay/exec"
)

// maxEntries is the most files and folders that one line may cover.
const maxEntries = 100_000

// maxCode is the largest file, in bytes, that is read for what it refers to.
const maxCode = 4 << 20

// A search collects the dependencies of one line. Its methods take absolute
// paths; what it has found goes by the path relative to the study.
type search struct {
	query
	job   *exec.Job
	state *state
	root  string
	cache string

	files     map[string]content
	named     map[string]bool // files that a word names outright
	followed  map[string]bool // files that code imports or includes
	declared  map[string]bool // files given on stdin, or by name in Inputs
	local     exec.Key        // what belongs to this machine
	unmatched []string        // of Inputs
	programs  []string        // as the line names them
	installed []string        // the paths of those that belong to the machine
	goCalls   []GoCall

	outputs  map[string]output // by absolute path
	visited  map[string]bool
	dirs     []string // where the line may stand, after each cd
	includes []string // folders given to -I or in PYTHONPATH
	vars     map[string]string
	depth    int // of scripts within scripts
	expanded int // words
	scripts  int
	entries  int
	sourced  bool // the line names code
	err      error
}

// An output says how a line writes a file.
type output int

const (
	appended output = iota + 1 // an input only if a word names it
	replaced                   // no input from here on
)

func (q query) search(job *exec.Job) (*search, error) {
	s := q.newSearch(job)
	for _, line := range q.Built {
		build := query{line, Options{Build: true}}.newSearch(job)
		build.script(line)
		maps.Copy(s.outputs, build.outputs)
	}
	s.script(q.line)
	if q.Program.Name != "" {
		s.inline(q.Program)
	}
	if q.Build && !s.sourced && q.line != "" {
		s.sources(s.root)
	}
	if strings.TrimSpace(q.line) != "" && Argv(q.line, nil)[0] == "sh" {
		s.program("sh")
	}
	for _, pattern := range q.Inputs {
		s.input(pattern)
	}
	for path := range s.outputs {
		if rel := s.rel(path); !s.named[rel] {
			delete(s.files, rel)
		}
	}
	return s, s.err
}

func (q query) newSearch(job *exec.Job) *search {
	s := &search{
		query: q, job: job, state: stateOf(job), root: job.Study.Dir, dirs: []string{job.Study.Dir},
		files: map[string]content{}, named: map[string]bool{}, followed: map[string]bool{},
		outputs: map[string]output{}, visited: map[string]bool{}, vars: map[string]string{}, declared: map[string]bool{},
	}
	if c, err := cacheOf(job); err == nil {
		s.cache = c.Dir
	}
	return s
}

func (s *search) fail(err error) { s.err = cmp.Or(s.err, err) }

func (s *search) addLocal(name, digest string) {
	s.local.Add(exec.Local, "this machine's "+name, digest)
}

// first reports whether this is the first time that a thing is done to a path.
func (s *search) first(action, path string) bool {
	key := action + " " + path
	done := s.visited[key]
	s.visited[key] = true
	return !done
}

func (s *search) rel(path string) string { return Relative(s.root, path) }

// Relative names a file as a key does: with slashes, from the study's folder.
func Relative(dir, path string) string {
	if rel, err := filepath.Rel(dir, path); err == nil {
		return filepath.ToSlash(rel)
	}
	return filepath.Base(path)
}

// ignored reports what is never an input: Assay's own files, and those that
// tools keep for themselves.
func (s *search) ignored(path string) bool {
	if path == filepath.Join(s.root, filepath.Base(s.job.Study.Path)) || Inside(s.cache, path) && !Inside(s.cache, s.root) {
		return true
	}
	for name := range strings.SplitSeq(s.rel(path), "/") {
		if name == ".git" || name == ".assay" || name == "__pycache__" || strings.Contains(name, ".report.") {
			return true
		}
	}
	return false
}

// add takes in a regular file, and reports whether there is one.
func (s *search) add(path string) bool {
	if s.outputs[path] == replaced || s.ignored(path) {
		return false
	}
	if _, ok := s.files[s.rel(path)]; ok {
		return true
	}
	c, ok := s.read(path)
	if ok {
		s.files[s.rel(path)] = c
	}
	return ok
}

// unreadable is the digest of a file that the command cannot read either.
const unreadable = "unreadable"

func (s *search) read(path string) (content, bool) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return content{}, false
	}
	c, err := s.state.content(path, info)
	switch {
	case errors.Is(err, fs.ErrPermission):
		return content{Digest: unreadable}, true
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		s.fail(err)
	}
	return c, err == nil
}

// readCode returns a file's text, or "" if it is missing or too large.
func readCode(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxCode {
		return ""
	}
	data, _ := os.ReadFile(path)
	return string(saved.UTF8(data))
}

// count holds the search to maxEntries, and reports whether it may go on.
func (s *search) count(dir string) bool {
	if s.entries++; s.entries > maxEntries {
		s.fail(fmt.Errorf("the command depends on more than %d files, among them those in %q; name a smaller folder", maxEntries, s.rel(dir)))
	}
	return s.err == nil
}
