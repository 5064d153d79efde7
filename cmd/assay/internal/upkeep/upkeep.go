package upkeep

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assay/assay/cmd/assay/internal/pipeline"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/exec/progress"
)

// A Target is the cache of a study or of a folder.
type Target struct {
	cache  *cache.Cache
	folder string // absolute
	study  string // absolute; "" if a folder was named
}

// Find returns the cache that a study, a folder of studies or a folder named
// .assay stands for.
func Find(path string) (*Target, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no %s; name a study or its folder", path)
	} else if err != nil {
		return nil, err
	}
	t := new(Target)
	if t.folder, err = filepath.Abs(path); err != nil {
		return nil, err
	}
	switch {
	case !info.IsDir():
		t.study, t.folder = t.folder, filepath.Dir(t.folder)
	case filepath.Base(t.folder) == ".assay":
		t.cache, t.folder = cache.At(t.folder), filepath.Dir(t.folder)
		return t, nil
	}
	t.cache, err = cache.Open(t.folder)
	return t, err
}

func (t *Target) name() string { return progress.Printable(t.cache.Dir) }

// Size says what the cache holds.
func (t *Target) Size(w io.Writer) error {
	files, err := inventory(t.cache)
	if err == nil {
		total, byClass := tally(files)
		fmt.Fprintf(w, "%s: %s\n%s", t.name(), total, byClass)
	}
	return err
}

// Evidence says which of what cannot be made again the user has asked to remove.
type Evidence struct{ Measurements, Reports bool }

// Prune removes what no study needs, and what can be built again.
func (t *Target) Prune(ctx context.Context, w io.Writer, asked Evidence, waiting func()) error {
	return t.remove(ctx, w, asked, waiting, func() func(file) bool {
		n := t.needs(ctx, "")
		return func(f file) bool { // a study that is away finds all as it was, while its measurements stay
			return n.has(f) || !asked.Measurements && f.class == results && n.away[f.key()]
		}
	})
}

// Clear removes everything. If a study was named, it spares what the other
// studies that share the cache need.
func (t *Target) Clear(ctx context.Context, w io.Writer, asked Evidence, waiting func()) error {
	return t.remove(ctx, w, asked, waiting, func() func(file) bool {
		if t.study != "" {
			if others := t.needs(ctx, t.study); len(others.entries) > 0 {
				fmt.Fprintln(w, "other studies share this cache, and what they need stays; name the folder to clear it all")
				return others.has
			}
		}
		return func(file) bool { return false }
	})
}

// spares reports that a file stays because the user has not named its class. Notes
// go with the measurements, since some say whether those still hold.
func (asked Evidence) spares(f file) bool {
	return !asked.Measurements && (f.class == measurements || f.class == notes) || !asked.Reports && f.class == reports
}

// concerns is false for an earlier report of another study than the one that was named.
func (t *Target) concerns(f file) bool {
	own := strings.TrimSuffix(filepath.Base(pipeline.ReportPath(t.study, "", pipeline.JSON)), "json")
	return f.class != reports || t.study == "" || strings.HasPrefix(filepath.Base(f.path), own)
}

// tellSpared says how to remove what stayed only because it was not asked for.
func tellSpared(w io.Writer, spared []file) {
	for _, c := range []struct {
		class class
		flag  string
	}{{measurements, "--measurements"}, {reports, "--reports"}} {
		if own := ofClass(spared, c.class); len(own) > 0 {
			total, _ := tally(own)
			fmt.Fprintf(w, "%s would also remove %s of %s, which cannot be made again\n", c.flag, total, c.class)
		}
	}
}

// remove takes the lock, asks what is to stay, removes the rest and says so.
// The lock's own file stays, since another run may be waiting on it.
func (t *Target) remove(ctx context.Context, w io.Writer, asked Evidence, waiting func(), choose func() (stays func(file) bool)) error {
	before, err := inventory(t.cache)
	if err != nil {
		return err
	}
	if len(before) == 0 { // locking would make a cache where there is none
		fmt.Fprintf(w, "%s: nothing to remove\n", t.name())
		return nil
	}
	waited := false
	unlock, err := t.cache.Lock(ctx, func() { waited = true; waiting() })
	if err != nil {
		return err
	}
	defer unlock()
	files, err := inventory(t.cache)
	if err != nil {
		return err
	}
	stays := choose()
	if err := ctx.Err(); err != nil { // the choice may be incomplete
		return err
	}
	// Taking the lock has removed what a killed run left in scratch space.
	gone := slices.DeleteFunc(before, func(f file) bool { return waited || f.class != temporary || exists(f.path) })
	var kept, spared []file
	var failure error
	for _, f := range files {
		if stays(f) || !t.concerns(f) {
			kept = append(kept, f)
		} else if asked.spares(f) {
			kept, spared = append(kept, f), append(spared, f)
		} else if err := t.unlink(f.path); err != nil {
			kept, failure = append(kept, f), err
		} else {
			gone = append(gone, f)
		}
	}
	total, byClass := tally(gone)
	left, _ := tally(kept)
	fmt.Fprintf(w, "%s: removed %s\n%skept %s\n", t.name(), total, byClass, left)
	tellSpared(w, spared)
	return failure
}

// unlink removes a file, and the folders that this leaves empty.
func (t *Target) unlink(path string) error {
	err := os.Remove(path)
	for dir := filepath.Dir(path); dir != t.cache.Dir; dir = filepath.Dir(dir) {
		if info, err := os.Lstat(dir); err != nil || !info.IsDir() || os.Remove(dir) != nil {
			break
		}
	}
	return err
}

// exists is true in doubt.
func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}
