package proc

import (
	"crypto/rand"
	"os"
	"path/filepath"
)

// TempPath returns a new path in the system's temporary folder, for MakeTemp.
func TempPath() string { return filepath.Join(os.TempDir(), "assay-"+rand.Text()) }

// MakeTemp makes a private folder at a path from TempPath. The caller removes it. On
// Linux the guardian does if Assay ends first, however it ends.
func MakeTemp(path string) error {
	if err := bequeath(path); err != nil {
		return err
	}
	return os.Mkdir(path, 0o700)
}

// TempDir makes such a folder at a new path.
func TempDir() (string, error) {
	path := TempPath()
	return path, MakeTemp(path)
}
