package proc

import (
	"path/filepath"
	"strings"
)

// SameFileSystem reports whether two absolute paths are on one drive.
func SameFileSystem(a, b string) bool {
	return strings.EqualFold(filepath.VolumeName(a), filepath.VolumeName(b))
}
