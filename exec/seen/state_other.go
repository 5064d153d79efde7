//go:build !linux

package seen

import (
	"io/fs"
	"time"
)

func signatureOf(info fs.FileInfo) signature {
	return signature{Size: info.Size(), Modified: info.ModTime().UnixNano(), Changed: info.ModTime().UnixNano()}
}

// Pass does nothing where no process is observed.
func Pass(time.Time) {}

func bornSince(string, time.Time) bool { return false }
