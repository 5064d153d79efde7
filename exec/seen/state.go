package seen

import (
	"bytes"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/exec/written"
)

// A State is what a path leads to: a word, or a file's digest with marks. For
// a link, an arrow and its target follow.
type State string

const (
	absent  State = "absent"
	folder  State = "folder"
	special State = "special" // a pipe, socket or device, or a file that cannot be read

	runnable = "+x"
	compiled = "+c"
	arrow    = " -> "

	digestLength = 32
)

func (s State) digest() string {
	if head, _, _ := strings.Cut(string(s), arrow); len(head) >= digestLength {
		return head[:digestLength]
	}
	return ""
}

func (s State) has(mark string) bool {
	head, _, _ := strings.Cut(string(s), arrow)
	return strings.Contains(head, mark)
}

// became words a change, to stand after the file's name.
func (s State) became(now State) string {
	switch same := s.digest() == now.digest(); {
	case s == absent:
		return " is new"
	case now == absent:
		return " is gone"
	case same && s.has(runnable) && !now.has(runnable):
		return " lost its run bit"
	case same && !s.has(runnable) && now.has(runnable):
		return " gained a run bit"
	}
	return " changed"
}

func (v *View) state(path string) State {
	info, err := os.Lstat(path)
	link := ""
	if err == nil && info.Mode()&fs.ModeSymlink != 0 {
		target, _ := os.Readlink(path)
		if filepath.IsAbs(target) {
			target = v.name(target)
		}
		link = arrow + strings.ToValidUTF8(target, "?")
		info, err = os.Stat(path)
	}
	switch {
	case err != nil:
		return absent + State(link)
	case info.IsDir():
		return folder + State(link)
	case !info.Mode().IsRegular():
		return special + State(link)
	}
	sum := v.digests.of(path, info)
	if info.Mode()&0o111 != 0 {
		sum += runnable
	}
	return State(sum + link)
}

// digestTopic files the cache's notes of files' digests.
const digestTopic = "digests"

type digest struct {
	written.Stamp
	Sum string `json:"d"`
}

// digests spares reading a file whose stamp is as it was.
type digests struct {
	mu          sync.Mutex
	known, used map[string]digest // by absolute path
}

func (d *digests) of(path string, info fs.FileInfo) string {
	stamp := written.StampOf(info)
	d.mu.Lock()
	found, ok := d.used[path]
	if !ok {
		found, ok = d.known[path]
	}
	d.mu.Unlock()
	if !ok || found.Stamp != stamp {
		settled := stamp.Settled()
		sum, err := cache.SumFile(path)
		if err != nil {
			return string(special)
		}
		found = digest{stamp, sum[:digestLength]}
		if start := head(path, 8); bytes.HasPrefix(start, []byte("\x7fELF")) || string(start) == "!<arch>\n" {
			found.Sum += compiled
		}
		if !settled {
			return found.Sum
		}
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.used[path] = found
	return found.Sum
}

// head returns at most the first n bytes of a regular file.
func head(path string, n int64) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	f, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer f.Close()
	data, _ := io.ReadAll(io.LimitReader(f, n))
	return data
}

// SaveDigests keeps the digests that this run used for the next, if any is new.
func (v *View) SaveDigests() error {
	d := v.digests
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(d.used) == 0 || maps.Equal(d.used, d.known) {
		return nil
	}
	return cache.WriteNote(v.cache, digestTopic, v.study.Name, d.used)
}
