// Package cache stores finished work by the hash of what it was made from.
//
// Writes are atomic and every entry carries its own checksum, so a damaged one
// is a miss. Nothing expires: a timing is evidence and cannot be made again.
//
// The package is Assay's own; its API may change in any release.
package cache

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/assay/assay/exec/whole"
)

// A Key is a SHA-256 in hex.
type Key string

// Sum returns the SHA-256 of data in hex.
func Sum(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// SumFile returns the SHA-256 of a file's content in hex.
func SumFile(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	h := sha256.New()
	if _, err := io.Copy(h, f); err != nil {
		return "", err
	}
	return hex.EncodeToString(h.Sum(nil)), nil
}

// KeyOf hashes the JSON form of v, which must have one.
func KeyOf[T any](v T) Key {
	data, err := json.Marshal(v)
	if err != nil {
		panic(fmt.Sprintf("cache key of %T: %v", v, err))
	}
	return Key(Sum(data))
}

// A Stamp says when, where and from which commit an entry was made.
type Stamp struct {
	Time    time.Time `json:"time"`
	Commit  string    `json:"commit,omitempty"`
	Machine string    `json:"machine"`
	Tool    string    `json:"tool,omitempty"` // the toolchain, by its own word
	// Builds says how the work built each candidate, by name.
	Builds map[string]Build `json:"builds,omitempty"`
}

// A Build is what a reader needs to build and start a candidate again.
type Build struct {
	Ref       string   `json:"ref,omitempty"` // "" is the work tree
	Commit    string   `json:"commit,omitempty"`
	Dirty     bool     `json:"dirty,omitempty"`
	Env       []string `json:"env,omitempty"` // only what the study itself sets
	Flags     []string `json:"build_flags,omitempty"`
	Settings  []string `json:"settings,omitempty"` // of the toolchain and its runtime
	Libraries []string `json:"libraries,omitempty"`
	Programs  []string `json:"programs,omitempty"` // of the machine, that its commands ran, each with its version
}

// An Entry is one piece of finished work.
type Entry struct {
	Stamp Stamp
	Data  []byte
	// Release is the one that did the work. Those before 0.3 left it out.
	Release string
	// Reads names the entry that lists what the work read, if that is known, and
	// Earlier the lists of the results that this one displaced, newest first.
	Reads   Key
	Earlier []Key
}

// A label is the line before an entry's data.
type label struct {
	Stamp
	Release string `json:"assay,omitempty"`
	Reads   Key    `json:"reads,omitempty"`
	Earlier []Key  `json:"earlier,omitempty"`
}

// A Cache is a folder of entries. It is made on the first write.
type Cache struct {
	Dir    string // absolute
	create func() error
	aside  string // holds the entries, if Dir does not
}

// Aside returns a cache that shares the lock, the notes and the built programs
// of c, but keeps its entries in another folder. It neither finds nor replaces
// any finished work of c.
func (c *Cache) Aside(dir string) *Cache { return &Cache{Dir: c.Dir, create: c.create, aside: dir} }

// Open returns the cache for the studies in dir: $ASSAY_CACHE, or dir/.assay.
func Open(dir string) (*Cache, error) {
	path, err := filepath.Abs(cmp.Or(os.Getenv("ASSAY_CACHE"), filepath.Join(dir, ".assay")))
	if err != nil {
		return nil, err
	}
	return At(path), nil
}

// At returns the cache in the folder with the given absolute path.
func At(path string) *Cache {
	return &Cache{Dir: path, create: sync.OnceValue(func() error {
		ignore := filepath.Join(path, ".gitignore")
		if _, err := os.Stat(ignore); err == nil {
			return nil
		}
		if err := whole.Write(whole.File{Path: ignore, Data: []byte("*\n")}); err != nil {
			return fmt.Errorf("%w; set ASSAY_CACHE to a folder that can be written", err)
		}
		return nil
	})}
}

// Folder returns a folder of the cache, made if need be.
func (c *Cache) Folder(elem ...string) (string, error) {
	if err := c.create(); err != nil {
		return "", err
	}
	path := filepath.Join(append([]string{c.Dir}, elem...)...)
	return path, os.MkdirAll(path, 0o777)
}

// Path returns where the entry with a key is kept. Data too large for an entry
// goes beside it, under this path plus a suffix that begins with a dot, and is
// pruned with it.
func (c *Cache) Path(key Key) string {
	return filepath.Join(cmp.Or(c.aside, c.Dir), "entries", string(key[:2]), string(key))
}

// An entry's file is the header, the checksum of all that follows, a line with
// the label, and the data. The header holds the version of this layout.
const header = "assay entry 1 "

// Get returns the entry with a key, unless it is missing or damaged.
func (c *Cache) Get(key Key) (Entry, bool) {
	file, err := os.ReadFile(c.Path(key))
	if err != nil {
		return Entry{}, false
	}
	first, body, _ := bytes.Cut(file, []byte("\n"))
	if string(first) != header+checksum(key, body) {
		return Entry{}, false
	}
	stamp, data, _ := bytes.Cut(body, []byte("\n"))
	var l label
	err = json.Unmarshal(stamp, &l)
	return Entry{l.Stamp, data, l.Release, l.Reads, l.Earlier}, err == nil
}

// HasWorkOf reports whether some entry was stamped at this very time, and so whether
// a result with that stamp came from here. It reads every entry.
func (c *Cache) HasWorkOf(stamped time.Time) bool {
	paths, _ := fs.Glob(os.DirFS(c.Dir), "entries/*/*") // the pattern is sound
	for _, name := range paths {
		if key := Key(filepath.Base(name)); len(key) == 2*sha256.Size {
			if e, ok := c.Get(key); ok && e.Stamp.Time.Equal(stamped) {
				return true
			}
		}
	}
	return false
}

// Put stores an entry, replacing any with that key.
func (c *Cache) Put(key Key, e Entry) error {
	if err := c.create(); err != nil {
		return err
	}
	stamp, err := json.Marshal(label{e.Stamp, e.Release, e.Reads, e.Earlier})
	if err != nil {
		return err
	}
	body := bytes.Join([][]byte{stamp, e.Data}, []byte("\n"))
	file := append([]byte(header+checksum(key, body)+"\n"), body...)
	return whole.Write(whole.File{Path: c.Path(key), Data: file})
}

// checksum covers the key too, so an entry under another's name is damaged.
func checksum(key Key, body []byte) string { return Sum([]byte(string(key) + Sum(body))) }

// Remove drops an entry that has proved useless.
func (c *Cache) Remove(key Key) { _ = os.Remove(c.Path(key)) }
