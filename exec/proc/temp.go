package proc

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

// TempDir makes a private folder at a new path in the system's temporary folder. The caller
// removes it. On Linux the guardian does if Assay ends first, however it ends.
func TempDir() (string, error) {
	path := filepath.Join(os.TempDir(), "assay-"+rand.Text())
	if err := bequeath(path); err != nil {
		return "", err
	}
	return path, os.Mkdir(path, 0o700)
}

// ReserveTemp makes a private folder whose path is a stem and the lowest number that nobody holds, so
// that one run after another gets the same path. If the caller never calls remove, the guardian does.
func ReserveTemp(stem string) (path string, remove func(), err error) {
	err = fs.ErrExist
	for n := 0; errors.Is(err, fs.ErrExist); n++ {
		path = fmt.Sprint(stem, n)
		err = os.Mkdir(path, 0o700)
	}
	if err != nil {
		return "", nil, err
	}
	remove = sync.OnceFunc(func() {
		entries, _ := os.ReadDir(path)
		for _, entry := range entries {
			_ = os.RemoveAll(filepath.Join(path, entry.Name()))
		}
		// Once the folder is gone the path may be another run's, which the guardian must spare.
		revoke(path)
		_ = os.Remove(path)
	})
	if err := bequeath(path); err != nil {
		remove()
		return "", nil, err
	}
	return path, remove, nil
}
