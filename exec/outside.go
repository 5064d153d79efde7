package exec

import (
	"os"
	"path/filepath"
	"sync"

	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/exec/seen"
)

// Outside makes an empty folder for a copy of the project around dir, which the caller removes.
//
// It is on the project's file system, since code that uses files must take as long in the copy.
// It is out of the project if it can be, so that a tool that looks upwards from there finds nothing
// of the work tree. The next run gets the same path, which is part of the key in Go's build cache.
func Outside(dir string) (path string, remove func(), err error) {
	name := "assay-" + cache.Sum([]byte(dir))[:8] + "-"
	userCache, _ := os.UserCacheDir() // without one, the next place is tried
	top, _ := WorkTreeTop(dir)
	for _, parent := range []string{os.TempDir(), userCache, filepath.Join(top, ".git"), top} {
		if !filepath.IsAbs(parent) || !proc.SameFileSystem(parent, dir) {
			continue
		}
		stem := filepath.Join(parent, name)
		if parent == top { // a linked work tree, whose .git is a file
			stem = filepath.Join(top, "."+name)
		}
		if path, remove, err = proc.ReserveTemp(stem); err != nil {
			continue
		}
		if parent == top {
			_ = os.WriteFile(filepath.Join(path, ".gitignore"), []byte("*\n"), 0o666) // the copy will meet any error again
		}
		return path, remove, nil
	}
	// Nothing can be written there, by the work tree's code either.
	return proc.ReserveTemp(filepath.Join(os.TempDir(), name))
}

// WorkTreeTop returns the top of the work tree around a folder or, if none is found, the folder.
func WorkTreeTop(dir string) (top string, found bool) {
	for at, below := dir, ""; at != below; at, below = filepath.Dir(at), at {
		if _, err := os.Lstat(filepath.Join(at, ".git")); err == nil {
			return at, true
		}
	}
	return dir, false
}

// Outside makes such a folder for the study's project. It holds no input of any work, and is removed when the run ends.
func (j *Job) Outside() (string, error) {
	keeper := &j.run.outside
	if j.run.session != nil {
		keeper = &j.run.session.outside
	}
	path, err := keeper.reserve(j.Origin())
	if err == nil {
		j.run.view().Skip(path)
	}
	return path, err
}

// removals are what a run, or a session, must clear away at its end.
type removals struct {
	mu    sync.Mutex
	all   []func()
	paths []string
}

// reserve makes a folder as Outside does, and notes it.
func (r *removals) reserve(dir string) (string, error) {
	path, remove, err := Outside(dir)
	if err != nil {
		return "", err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.all, r.paths = append(r.all, remove), append(r.paths, path)
	return path, nil
}

// hide leaves the folders so far out of a view.
func (r *removals) hide(view *seen.View) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, path := range r.paths {
		view.Skip(path)
	}
}

func (r *removals) do() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, remove := range r.all {
		remove()
	}
}
