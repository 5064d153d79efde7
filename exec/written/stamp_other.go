//go:build !linux

package written

import (
	"io/fs"
	"time"
)

const passes = false

// StampOf returns the stamp of a file.
func StampOf(info fs.FileInfo) Stamp {
	return Stamp{Size: info.Size(), Modified: info.ModTime().UnixNano(), Changed: info.ModTime().UnixNano()}
}

// Pass does nothing where no process is observed.
func Pass(time.Time) {}

// BornSince reports false where the time of birth is not asked for.
func BornSince(string, time.Time) bool { return false }
