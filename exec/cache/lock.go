package cache

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// Scratch is the folder that lasts only while the lock is held. Its name is one
// that nobody else would use, since the cache may lie among a user's own files.
const Scratch = "assay-scratch"

// Lock gives this process the right to do costly work in the cache. Runs take
// turns, since two that measure at once would disturb each other. It calls
// waiting if another run holds the lock. Reading needs no lock.
func (c *Cache) Lock(ctx context.Context, waiting func()) (unlock func(), err error) {
	if err := c.create(); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(c.Dir, "lock"), flock.SetPermissions(0o666))
	held, err := lock.TryLock()
	if err == nil && !held {
		waiting()
		_, err = lock.TryLockContext(ctx, 50*time.Millisecond)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot lock the cache: %w", err)
	}
	scratch := filepath.Join(c.Dir, Scratch)
	_ = os.RemoveAll(scratch) // what a killed run left
	return func() {
		_ = os.RemoveAll(scratch)
		_ = lock.Unlock()
	}, nil
}
