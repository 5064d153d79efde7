package command

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/internal/driver"
)

// edits is what one run knows of commands that change a file which they read. Its
// stages share that, since a formatter writes only the first time.
type edits struct {
	project []string // the files in the study's folder before any candidate ran
	mu      sync.Mutex
	by      map[string]string // a file, by candidate
}

// mostProjectFiles bounds the files that are looked at before and after a run.
const mostProjectFiles = 20_000

func (p *Program) edits() *edits {
	e, _ := exec.Shared(p.site.Job, "edits in place", func() (*edits, error) {
		e, root := &edits{by: map[string]string{}}, p.site.Job.Study.Dir
		_ = filepath.WalkDir(root+string(filepath.Separator), func(path string, d fs.DirEntry, err error) error {
			if err != nil || filepath.Clean(path) == root {
				return nil //nolint:nilerr // what cannot be read is not watched
			}
			passed := strings.HasPrefix(d.Name(), ".") || strings.Contains(strings.ToLower(d.Name()), "cache")
			switch {
			case len(e.project) == mostProjectFiles:
				return fs.SkipAll
			case passed && d.IsDir():
				return fs.SkipDir
			case !passed && d.Type().IsRegular():
				e.project = append(e.project, path)
			}
			return nil
		})
		return e, nil
	})
	return e
}

func (e *edits) of(candidate string) string {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.by[candidate]
}

// A watchedFile is one that a command may take its work from.
type watchedFile struct {
	path, name string
	given      bool // by the study: a block's file or the input
	before     fs.FileInfo
}

func (p *Program) watchedFiles(stdin string) []watchedFile {
	files := []watchedFile{{path: stdin, name: "its input", given: true}}
	if name, err := filepath.Rel(p.site.Job.Study.Dir, stdin); err == nil && filepath.Base(stdin) != "input" {
		files[0].name = filepath.ToSlash(name)
	}
	for _, source := range p.site.Job.Study.Sources {
		if source.File != "" {
			files = append(files, watchedFile{path: filepath.Join(p.site.Work, filepath.FromSlash(source.File)), name: source.File, given: true})
		}
	}
	for _, path := range p.edits().project {
		name, _ := filepath.Rel(p.site.Job.Study.Dir, path) // it was found there
		files = append(files, watchedFile{path: path, name: filepath.ToSlash(name)})
	}
	for i := range files {
		files[i].before, _ = os.Stat(files[i].path) // nil if it is gone
	}
	return files
}

func (f watchedFile) unchanged() bool {
	if f.before == nil {
		return true
	}
	now, err := os.Stat(f.path)
	return err == nil && os.SameFile(f.before, now) && now.Size() == f.before.Size() && now.ModTime().Equal(f.before.ModTime())
}

// noticingEdits makes an untimed run of a command, and notes a file that it reads and
// then changes. A candidate with a prepare or a teardown is taken to see to that itself.
func (p *Program) noticingEdits(spec proc.Spec, run func() error) error {
	e := p.edits()
	if e.of(p.c.Name) != "" || driver.HasSteps(p.c) {
		return run()
	}
	files := p.watchedFiles(spec.Stdin)
	if err := run(); err != nil {
		return err
	}
	files = slices.DeleteFunc(files, func(f watchedFile) bool { return f.unchanged() || !f.given && p.ignored(f.path) })
	if len(files) == 0 {
		return nil
	}
	// Another run tells what is read from what is only written. If it fails, so will the timed ones.
	spec.Observer = proc.NewObserver()
	_, _ = proc.Run(p.site.Job.Context, spec, p.site.Limits(), io.Discard)
	accesses, unobserved := spec.Observer.Accesses()
	for _, f := range files {
		if f.path == spec.Stdin || f.given && unobserved != "" || readFirst(accesses, f.path) {
			e.mu.Lock()
			e.by[p.c.Name] = f.name
			e.mu.Unlock()
			break
		}
	}
	return p.site.Job.Context.Err()
}

// ignored reports whether git ignores a file, which makes it a product and no source.
func (p *Program) ignored(path string) bool {
	_, err := proc.Run(p.site.Job.Context, p.site.Spec([]string{"git", "check-ignore", "-q", "--", path}), p.site.UntimedLimits(), io.Discard)
	return err == nil
}

// readFirst reports whether a file was read before it was written.
func readFirst(accesses []proc.Access, path string) bool {
	resolved := func(path string) string {
		dir, _ := filepath.EvalSymlinks(filepath.Dir(path))
		return dir
	}
	for _, a := range accesses {
		if (a.Op == proc.Read || a.Op == proc.Write) && filepath.Base(a.Path) == filepath.Base(path) && resolved(a.Path) == resolved(path) {
			return a.Op == proc.Read
		}
	}
	return false
}
