package written

import (
	"os"
	"time"
)

// clockStep is the coarsest time stamp of common file systems.
const clockStep = 2 * time.Second

// A Stamp changes whenever a settled file does. Its JSON is stored in the cache's notes.
type Stamp struct {
	Size     int64  `json:"s"`
	Modified int64  `json:"m"`
	Changed  int64  `json:"c"`
	Inode    uint64 `json:"i"`
}

// Settled reports that the file is too old to change again without its stamp showing it.
func (s Stamp) Settled() bool { return time.Since(time.Unix(0, s.Changed)) > clockStep }

// ChangedSince reports that a path, or what it links to, has changed since a
// moment. A stamp far in the future comes from another machine's clock.
func ChangedSince(path string, moment time.Time) bool {
	for _, stat := range []func(string) (os.FileInfo, error){os.Lstat, os.Stat} {
		if info, err := stat(path); err == nil {
			if at := time.Unix(0, StampOf(info).Changed); at.After(moment) && time.Until(at) < clockStep {
				return true
			}
		}
	}
	return false
}
