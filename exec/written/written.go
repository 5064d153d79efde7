// Package written is the one way to tell which files some processes wrote.
//
// It has two witnesses. An observer names every path that was opened for writing, and the
// file's time stamps say whether it then changed. Where processes are not observed, because
// they are timed or the system refuses, the caller names suspects, which are looked at before and after.
//
// The package is Assay's own; its API may change in any release.
package written

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/exec/proc"
)

// A File is one that was created, changed or removed.
type File struct {
	Path string
	Gone bool // it does not exist afterwards
	Dir  bool
	// Created says that a suspect was not there before. It is false for other files, of which that is not known.
	Created bool
	// ReadFirst says that an observed process read it before any wrote it, so it can carry state from run to run.
	ReadFirst bool
	// ReadBack says that one read it only after it was written, as befits an intermediate file.
	ReadBack bool
}

// Observed returns the files that accesses have written since a moment, in order. To open a file for
// writing is not yet to change it, as with a database that is only queried: such paths are unchanged.
func Observed(accesses []proc.Access, began time.Time) (files []File, unchanged []string) {
	read, places := map[string]bool{}, map[string]int{}
	for _, a := range accesses {
		switch a.Op {
		case proc.Read:
			read[a.Path] = true
			if i, written := places[a.Path]; written {
				files[i].ReadBack = true
			}
		case proc.Write:
			info, err := os.Lstat(a.Path)
			if err == nil && !ChangedSince(a.Path, began) {
				unchanged = append(unchanged, a.Path)
				continue
			}
			places[a.Path] = len(files)
			files = append(files, File{Path: a.Path, Gone: err != nil, Dir: err == nil && info.IsDir(), ReadFirst: read[a.Path]})
		}
	}
	return files, unchanged
}

// A Watch notices what is written from its start on.
type Watch struct {
	began    time.Time
	observer *proc.Observer
	before   map[string]look // of the suspects that were regular files
}

// Start begins to watch the suspects, and all that the processes of an observer write. The
// observer may be nil, and should have seen nothing yet. All paths are absolute.
func Start(observer *proc.Observer, suspects []string) *Watch {
	w := &Watch{began: time.Now(), observer: observer, before: map[string]look{}}
	for _, path := range suspects {
		if l, ok := lookAt(path); ok {
			w.before[path] = l
			if modified := time.Unix(0, l.stamp.Modified); modified.Before(w.began) {
				Pass(modified) // so that a write from now on bears another time
			}
		}
	}
	if observer != nil {
		Pass(w.began)
	}
	return w
}

// Files returns what has been written, sorted by path, given the suspects as they would be listed
// now: one that was not a suspect at the start counts as created. A suspect keeps the caller's
// spelling, and other files have their folders' links resolved. Unless whole, only suspects can be relied on.
func (w *Watch) Files(suspects []string) (files []File, whole bool) {
	accesses, unobserved := w.observer.Accesses()
	places := folders{}
	accesses = slices.DeleteFunc(accesses, func(a proc.Access) bool { return a.Op != proc.Read && a.Op != proc.Write })
	for i := range accesses {
		accesses[i].Path = places.resolve(accesses[i].Path)
	}
	observed, _ := Observed(accesses, w.began)
	others := map[string]File{}
	for _, f := range slices.Backward(observed) { // the first write says whether a read came before
		others[f.Path] = f
	}

	all := slices.AppendSeq(slices.Clone(suspects), maps.Keys(w.before))
	slices.Sort(all)
	for _, path := range slices.Compact(all) {
		f, changed := w.suspect(path)
		if len(others) > 0 {
			resolved := places.resolve(path)
			f.ReadFirst, f.ReadBack = others[resolved].ReadFirst, others[resolved].ReadBack
			delete(others, resolved)
		}
		if changed {
			files = append(files, f)
		}
	}
	files = slices.AppendSeq(files, maps.Values(others))
	slices.SortFunc(files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	return files, w.observer != nil && unobserved == ""
}

func (w *Watch) suspect(path string) (f File, changed bool) {
	before, was := w.before[path]
	info, err := os.Stat(path)
	is := err == nil && info.Mode().IsRegular()
	return File{Path: path, Gone: !is, Created: !was}, was != is || is && !before.matches(path, info)
}

// A look is enough of a file to tell later whether its content may have changed.
type look struct {
	stamp  Stamp
	digest string // if it could change again and keep its stamp
}

func lookAt(path string) (look, bool) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return look{}, false
	}
	l := look{stamp: StampOf(info)}
	if coarse := !passes || info.ModTime().Nanosecond() == 0; coarse && !l.stamp.Settled() {
		l.digest, _ = cache.SumFile(path) // a file that cannot be read has only its stamp
	}
	return l, true
}

// matches ignores the time of the inode's change, which a new link or mode moves too.
func (l look) matches(path string, info fs.FileInfo) bool {
	now := StampOf(info)
	now.Changed = l.stamp.Changed
	if now != l.stamp || l.digest == "" {
		return now == l.stamp
	}
	digest, _ := cache.SumFile(path)
	return digest == l.digest
}

// folders remembers where the links in folders' paths lead.
type folders map[string]string

func (f folders) resolve(path string) string {
	dir, name := filepath.Split(path) // which leaves a ".." for the links to decide
	resolved, known := f[dir]
	if !known {
		var err error
		if resolved, err = filepath.EvalSymlinks(dir); err != nil {
			resolved = dir
		}
		f[dir] = resolved
	}
	return filepath.Join(resolved, name)
}
