package exec

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/assay/assay/exec/cache"
)

func stamp(dir string) cache.Stamp {
	return cache.Stamp{Time: time.Now().UTC(), Commit: commit(dir), Machine: Machine()}
}

// commit returns the commit checked out around dir, or "". It reads git's
// files, since a study needs no git.
func commit(dir string) string {
	read := func(elem ...string) string {
		data, _ := os.ReadFile(filepath.Join(elem...))
		return strings.TrimSpace(string(data))
	}
	from := func(base, path string) string {
		if filepath.IsAbs(path) {
			return path
		}
		return filepath.Join(base, path)
	}
	git := filepath.Join(dir, ".git")
	if link, ok := strings.CutPrefix(read(git), "gitdir: "); ok {
		git = from(dir, link)
	}
	head := read(git, "HEAD")
	if parent := filepath.Dir(dir); head == "" && parent != dir {
		return commit(parent)
	}
	ref, symbolic := strings.CutPrefix(head, "ref: ")
	if !symbolic {
		return head
	}
	common := from(git, read(git, "commondir"))
	if id := read(common, ref); id != "" {
		return id
	}
	for line := range strings.SplitSeq(read(common, "packed-refs"), "\n") {
		if id, name, _ := strings.Cut(line, " "); name == ref {
			return id
		}
	}
	return ""
}
