package adr

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/assay/assay/exec/whole"
)

// lockFolder waits for the right to write among the records in dir. The lock
// is on the folder itself, so there is no file to leave behind.
func lockFolder(ctx context.Context, dir string, waiting func()) (*flock.Flock, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	lock := flock.New(dir, flock.SetFlag(os.O_RDONLY))
	if runtime.GOOS == "windows" { // which locks only files
		lock = flock.New(filepath.Join(os.TempDir(), "assay-adr.lock"))
	}
	held, err := lock.TryLock()
	if err == nil && !held {
		waiting()
		_, err = lock.TryLockContext(ctx, 20*time.Millisecond)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot lock %s: %w", dir, err)
	}
	removeUnfinished(dir)
	return lock, nil
}

// removeUnfinished removes what a filing was writing when it was killed.
func removeUnfinished(dir string) {
	for _, folder := range []string{"", evidenceFolder + "/adr-*/", evidenceFolder + "/adr-*/" + figureFolder + "/"} {
		names, _ := fs.Glob(os.DirFS(dir), folder+".*"+whole.TempSuffix) // the pattern is sound
		for _, name := range names {
			// "assay run" takes no lock, and may be writing beside the records.
			if folder != "" || !strings.Contains(name, ".report.") && !strings.HasPrefix(strings.Replace(name, ".assay-", ".", 1), ".index.") {
				_ = os.Remove(filepath.Join(dir, name))
			}
		}
	}
}
