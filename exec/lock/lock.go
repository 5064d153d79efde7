// Package lock lets processes take turns. The system releases a lock when its
// holder ends, so a killed run leaves none behind.
//
// The package is Assay's own; its API may change in any release.
package lock

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/gofrs/flock"
)

// retry is how often a lock that another process holds is tried again.
const retry = 20 * time.Millisecond

// File waits for the lock on a file, which it makes if need be. It calls waiting
// once if another holds the lock. Calling unlock again does nothing.
func File(ctx context.Context, path string, waiting func()) (unlock func(), err error) {
	return take(ctx, flock.New(path, flock.SetPermissions(0o666)), waiting)
}

// Folder is File for a folder that exists, and puts no file in it.
func Folder(ctx context.Context, dir string, waiting func()) (unlock func(), err error) {
	if runtime.GOOS == "windows" { // which locks only files, so all folders share one
		return File(ctx, filepath.Join(os.TempDir(), "assay-adr.lock"), waiting)
	}
	return take(ctx, flock.New(dir, flock.SetFlag(os.O_RDONLY)), waiting)
}

func take(ctx context.Context, lock *flock.Flock, waiting func()) (unlock func(), err error) {
	held, err := lock.TryLock()
	if err == nil && !held {
		waiting()
		_, err = lock.TryLockContext(ctx, retry)
	}
	if err != nil {
		return nil, err
	}
	return func() { _ = lock.Unlock() }, nil
}
