package cache

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/assay/assay/exec/lock"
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
	release, err := lock.File(ctx, filepath.Join(c.Dir, "lock"), waiting)
	if err != nil {
		return nil, fmt.Errorf("cannot lock the cache: %w", err)
	}
	scratch := filepath.Join(c.Dir, Scratch)
	_ = os.RemoveAll(scratch) // what a killed run left
	return func() {
		_ = os.RemoveAll(scratch)
		release()
	}, nil
}
