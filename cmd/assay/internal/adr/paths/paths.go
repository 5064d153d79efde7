// Package paths spells the way between a record and the files that it names. Symbolic
// links are resolved first, so the way is the same however a folder was reached.
package paths

import (
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
)

// IsMissing reports that nothing is at path. What cannot be looked at is not missing.
func IsMissing(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

// Resolved returns a path as an absolute one without symbolic links, as far as it exists.
func Resolved(path string) string {
	path, _ = filepath.Abs(path) // it fails only without a working directory, where no study is found
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(Resolved(parent), filepath.Base(path))
	}
	return path
}

// Relative returns the way from a folder to a path, with slashes.
func Relative(dir, path string) string {
	rel, err := filepath.Rel(Resolved(dir), Resolved(path))
	if err != nil {
		return filepath.ToSlash(Resolved(path))
	}
	return filepath.ToSlash(rel)
}

// Follow is the inverse of relative.
func Follow(dir, rel string) string {
	if filepath.IsAbs(rel) {
		return rel
	}
	return Shown(filepath.Join(Resolved(dir), rel))
}

// Shown returns a path as the user would write it.
func Shown(path string) string { return filepath.FromSlash(Relative(".", path)) }

// RepositoryRoot returns the top of the repository that holds dir, or else dir.
func RepositoryRoot(dir string) string {
	for up := Resolved(dir); up != filepath.Dir(up); up = filepath.Dir(up) {
		if _, err := os.Stat(filepath.Join(up, ".git")); err == nil {
			return up
		}
	}
	return dir
}

// Link returns a relative path as a link's destination, which has no space or ">".
func Link(path string) string { return (&url.URL{Path: filepath.ToSlash(path)}).String() }
