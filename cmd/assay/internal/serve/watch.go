package serve

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/assay/assay/cmd/assay/internal/pipeline"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/exec/deps"
	"github.com/assay/assay/exec/whole"
)

const (
	// saveDelay lets an editor finish the steps of one save.
	saveDelay = 20 * time.Millisecond
	// otherDelay gathers changes to files that may well not matter.
	otherDelay = 250 * time.Millisecond
	// mostFolders bounds those that are watched only for the new files they may get.
	mostFolders = 1000
)

// A change says what has been touched. The zero value stands for other files:
// a picture, or a new one that a glob may match.
type change struct {
	study      bool
	code, data bool // files that a stage depends on
}

// A watcher gathers changes to a study and the files around it. It watches
// folders, since an editor that saves by renaming replaces the file.
type watcher struct {
	*fsnotify.Watcher
	due *time.Timer // fires when there is a change to take

	study, cache string
	warn         func(string)
	warned       bool
	known        map[string]change // what an event at a path means
	folders      map[string]bool
	gathered     change
	deadline     time.Time // of due; zero if it is stopped
}

func newWatcher(study, cache string, warn func(string)) (*watcher, error) {
	inner, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("cannot watch for changes: %w", err)
	}
	w := &watcher{Watcher: inner, due: time.NewTimer(time.Hour), study: study, cache: cache, warn: warn, folders: map[string]bool{}}
	w.due.Stop()
	w.follow(nil)
	w.addTree(filepath.Dir(study))
	return w, nil
}

// follow sets the files that the study depends on.
func (w *watcher) follow(files []string) {
	w.known = map[string]change{}
	if dir := deps.Above(filepath.Dir(w.study), "go.mod"); dir != "" {
		w.addFile(filepath.Join(dir, "go.mod"), change{data: true})
	}
	for _, path := range files {
		w.addFile(path, change{code: deps.IsSource(path), data: true})
	}
	// A run in another terminal ends by removing the first and writing the second.
	w.addFile(filepath.Join(w.cache, cache.Scratch), change{})
	w.addFile(pipeline.ReportPath(w.study, "", pipeline.JSON), change{})
	w.addFile(w.study, change{study: true})
}

// addFile watches a file and, if it is a link, its target.
func (w *watcher) addFile(path string, meaning change) {
	w.known[path] = meaning
	w.addFolder(filepath.Dir(path))
	if target, err := filepath.EvalSymlinks(path); err == nil && target != path {
		w.known[target] = meaning
		w.addFolder(filepath.Dir(target))
	}
}

func (w *watcher) addFolder(dir string) {
	if w.folders[dir] {
		return
	}
	err := w.Add(dir)
	if err == nil {
		w.folders[dir] = true
	} else if !w.warned && !errors.Is(err, fs.ErrNotExist) {
		w.warned = true
		w.warn(fmt.Sprintf("cannot watch %s (%v); save the study to have changes there noticed", dir, err))
	}
}

// addTree watches the nearest folders first.
func (w *watcher) addTree(root string) {
	for queue := []string{root}; len(queue) > 0 && len(w.folders) < mostFolders; queue = queue[1:] {
		w.addFolder(queue[0])
		entries, _ := os.ReadDir(queue[0])
		for _, entry := range entries {
			if path := filepath.Join(queue[0], entry.Name()); entry.IsDir() && !w.ignores(path) {
				queue = append(queue, path)
			}
		}
	}
}

// ignores reports whether a path that no stage is known to need is hidden, ours
// or other people's code.
func (w *watcher) ignores(path string) bool {
	name := filepath.Base(path)
	return path == w.cache || filepath.Dir(path) == w.cache && w.cache != filepath.Dir(w.study) || name[0] == '.' || name == "node_modules" || name == "vendor" || name == "__pycache__" ||
		strings.Contains(name, ".report.") || strings.HasSuffix(name, whole.TempSuffix)
}

func (w *watcher) note(event fsnotify.Event) {
	if event.Has(fsnotify.Remove | fsnotify.Rename) {
		delete(w.folders, event.Name)
	}
	if meaning, ok := w.known[event.Name]; ok {
		w.gather(meaning, saveDelay)
		return
	}
	if event.Op == fsnotify.Chmod || w.ignores(event.Name) {
		return
	}
	if event.Has(fsnotify.Create) {
		if info, err := os.Lstat(event.Name); err == nil && info.IsDir() {
			w.addTree(event.Name)
		}
	}
	w.gather(change{}, otherDelay)
}

func (w *watcher) assumeSaved() { w.gather(change{study: true, data: true}, saveDelay) }

// gather never puts the timer back, so a stream of events cannot hold up a page.
func (w *watcher) gather(c change, delay time.Duration) {
	w.gathered = change{w.gathered.study || c.study, w.gathered.code || c.code, w.gathered.data || c.data}
	if at := time.Now().Add(delay); w.deadline.IsZero() || at.Before(w.deadline) {
		w.deadline = at
		w.due.Reset(delay)
	}
}

func (w *watcher) take() (c change) {
	c, w.gathered, w.deadline = w.gathered, change{}, time.Time{}
	return c
}
