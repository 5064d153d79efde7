//go:build unix

package proc

import "golang.org/x/sys/unix"

// SameFileSystem reports whether two paths exist on one file system.
func SameFileSystem(a, b string) bool {
	var first, second unix.Stat_t
	return unix.Stat(a, &first) == nil && unix.Stat(b, &second) == nil && first.Dev == second.Dev
}
