// Package upkeep measures, prunes and clears a cache.
//
// It knows Assay's files by their exact places and names, and touches no other,
// since $ASSAY_CACHE may name a folder that holds more than the cache.
package upkeep

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/exec/whole"
)

// A class is one sort of file in a cache.
type class string

const (
	measurements class = "measurements"     // all costly work, with what it was seen to read
	results      class = "computed results" // and drawn figures
	programs     class = "built programs"
	reports      class = "earlier reports"
	notes        class = "notes"
	temporary    class = "temporary files"
)

// A place is where the files of a class lie.
type place struct {
	class  class
	folder string
	// levels has a regular expression for each name on the way down. The last
	// is for the file.
	levels []string
}

var places = []place{
	{measurements, "entries", []string{`[0-9a-f]{2}`, `[0-9a-f]{64}(\..+)?`}},
	{programs, "go/programs", []string{`[0-9a-f]{24}`, `layout-.+`}},
	{programs, "go/module", []string{`go\.mod`}},
	{reports, "reports", []string{`[0-9a-f]{12}`, `.*\.report\.(html|md|json)`}},
	{notes, "notes", []string{`[a-z]+`, `[0-9a-f]{32}\.json`}},
}

// A file is one of Assay's in a cache.
type file struct {
	class class
	path  string
	size  int64
}

// key returns the key of an entry, or of the entry that a file lies beside.
func (f file) key() cache.Key {
	key, _, _ := strings.Cut(filepath.Base(f.path), ".")
	return cache.Key(key)
}

// inventory lists the files of a cache. It follows no link within a place.
func inventory(c *cache.Cache) ([]file, error) {
	var all []file
	for _, p := range places {
		found, err := p.list(filepath.Join(c.Dir, filepath.FromSlash(p.folder)), p.levels)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	markComputed(c, all)
	// A run may be changing its scratch space, so what has gone is passed over.
	err := filepath.WalkDir(filepath.Join(c.Dir, cache.Scratch), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			all = appendFile(all, temporary, path, entry)
		}
		return nil
	})
	return all, err
}

// markComputed finds the entries that are no measurements: they have no stamp, and no
// measurement names them as its list of reads. One that cannot be read counts as a measurement.
func markComputed(c *cache.Cache, files []file) {
	unstamped, lists := map[cache.Key]bool{}, map[cache.Key]bool{}
	for _, f := range ofClass(files, measurements) {
		if e, ok := c.Get(f.key()); ok {
			unstamped[f.key()] = e.Stamp.Time.IsZero()
			for _, list := range append(e.Earlier, e.Reads) {
				lists[list] = true
			}
		}
	}
	for i, f := range files {
		if f.class == measurements && unstamped[f.key()] && !lists[f.key()] {
			files[i].class = results
		}
	}
}

func ofClass(files []file, c class) []file {
	return slices.DeleteFunc(slices.Clone(files), func(f file) bool { return f.class != c })
}

func (p place) list(dir string, levels []string) (files []file, err error) {
	if info, err := os.Stat(dir); errors.Is(err, fs.ErrPermission) {
		return nil, err
	} else if err != nil || !info.IsDir() {
		return nil, nil
	}
	entries, err := os.ReadDir(dir)
	name := regexp.MustCompile("^(?:" + levels[0] + ")$")
	for _, entry := range entries {
		full, last := filepath.Join(dir, entry.Name()), len(levels) == 1
		switch {
		case last && entry.Type().IsRegular() && path.Ext(entry.Name()) == whole.TempSuffix:
			files = appendFile(files, temporary, full, entry)
		case !name.MatchString(entry.Name()):
		case last && entry.Type().IsRegular():
			files = appendFile(files, p.class, full, entry)
		case !last && entry.IsDir():
			below, err := p.list(full, levels[1:])
			if err != nil {
				return nil, err
			}
			files = append(files, below...)
		}
	}
	return files, err
}

func appendFile(files []file, c class, path string, entry fs.DirEntry) []file {
	info, err := entry.Info()
	if err != nil {
		return files
	}
	return append(files, file{c, path, info.Size()})
}

// tally words the count and size of some files, in all and then by class.
func tally(files []file) (total, byClass string) {
	amount := func(files []file) (count, size string) {
		var bytes int64
		for _, f := range files {
			bytes += f.size
		}
		if count = fmt.Sprintf("%d files", len(files)); len(files) == 1 {
			count = "1 file"
		}
		return count, unit.Size(float64(bytes))
	}
	for _, c := range []class{measurements, results, programs, reports, notes, temporary} {
		if own := ofClass(files, c); len(own) > 0 {
			count, size := amount(own)
			byClass += fmt.Sprintf("  %-17s%9s  %s\n", c, size, count)
		}
	}
	count, size := amount(files)
	return size + " in " + count, byClass
}
