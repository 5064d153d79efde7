package harness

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
	"github.com/assay/assay/stages/result"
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

func (k *Kit) edits() *edits {
	e, _ := exec.Shared(k.job, "edits in place", func() (*edits, error) {
		e, root := &edits{by: map[string]string{}}, k.job.Study.Dir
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

// Edits names a file that a candidate was seen to read and change, or returns "".
func (k *Kit) Edits(candidate string) string {
	if k.Candidate(candidate).Code.Lang != result.Command {
		return ""
	}
	return k.kitOf[candidate].edits().of(candidate)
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

func (k *Kit) watchedFiles(stdin string) []watchedFile {
	files := []watchedFile{{path: stdin, name: "its input", given: true}}
	if name, err := filepath.Rel(k.job.Study.Dir, stdin); err == nil && filepath.Base(stdin) != "input" {
		files[0].name = filepath.ToSlash(name)
	}
	for _, source := range k.job.Study.Sources {
		if source.File != "" {
			files = append(files, watchedFile{path: filepath.Join(k.work, filepath.FromSlash(source.File)), name: source.File, given: true})
		}
	}
	for _, path := range k.edits().project {
		name, _ := filepath.Rel(k.job.Study.Dir, path) // it was found there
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
func (k *Kit) noticingEdits(c result.Candidate, spec proc.Spec, run func() error) error {
	e := k.edits()
	if e.of(c.Name) != "" || hasSteps(c) {
		return run()
	}
	files := k.watchedFiles(spec.Stdin)
	if err := run(); err != nil {
		return err
	}
	files = slices.DeleteFunc(files, func(f watchedFile) bool { return f.unchanged() || !f.given && k.ignored(f.path) })
	if len(files) == 0 {
		return nil
	}
	// Another run tells what is read from what is only written. If it fails, so will the timed ones.
	spec.Observer = proc.NewObserver()
	_, _ = proc.Run(k.job.Context, spec, k.limits(), io.Discard)
	accesses, unobserved := spec.Observer.Accesses()
	for _, f := range files {
		if f.path == spec.Stdin || f.given && unobserved != "" || readFirst(accesses, f.path) {
			e.mu.Lock()
			e.by[c.Name] = f.name
			e.mu.Unlock()
			break
		}
	}
	return k.job.Context.Err()
}

// ignored reports whether git ignores a file, which makes it a product and no source.
func (k *Kit) ignored(path string) bool {
	_, err := proc.Run(k.job.Context, k.spec([]string{"git", "check-ignore", "-q", "--", path}), k.untimedLimits(), io.Discard)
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
