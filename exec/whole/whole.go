// Package whole writes files so that a reader, even after a kill or on a full
// disk, finds either the old content or all of the new.
//
// The package is Assay's own; its API may change in any release.
package whole

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// TempSuffix ends the name of a file that is still being written.
const TempSuffix = ".assay-tmp"

// A Pending file takes the place of its path on Commit.
type Pending struct {
	*os.File
	path string
}

// Create starts a file for path, making its folder if need be. The file follows
// the umask or keeps the mode of the one that it replaces, and a symbolic link stays one.
func Create(path string) (*Pending, error) {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	mode := fs.FileMode(0o666)
	old, missing := os.Stat(path)
	if missing == nil {
		mode = old.Mode().Perm()
	}
	name := "." + filepath.Base(path) + "." + rand.Text()[:10] + TempSuffix
	f, err := os.OpenFile(filepath.Join(filepath.Dir(path), name), os.O_RDWR|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return nil, writeError(path, err)
	}
	if missing == nil {
		_ = f.Chmod(mode) // whatever the umask; some file systems have no modes
	}
	return &Pending{f, path}, nil
}

// Commit puts the file in place.
func (p *Pending) Commit() error {
	if err := p.Close(); err != nil {
		return writeError(p.path, err)
	}
	return os.Rename(p.Name(), p.path)
}

// Discard drops the file. After Commit it does nothing.
func (p *Pending) Discard() {
	_ = p.Close()
	_ = os.Remove(p.Name())
}

// A File is a path with the content that it is to have.
type File struct {
	Path string
	Data []byte
}

// Write replaces the files, none before all are on the disk. A file that
// already has its content is left alone.
func Write(files ...File) error {
	var pending []*Pending
	defer func() {
		for _, p := range pending {
			p.Discard()
		}
	}()
	for _, f := range files {
		if Holds(f) {
			continue
		}
		p, err := Create(f.Path)
		if err != nil {
			return err
		}
		pending = append(pending, p)
		if _, err := p.Write(f.Data); err != nil {
			return writeError(f.Path, err)
		}
	}
	for _, p := range pending {
		if err := p.Commit(); err != nil {
			return err
		}
	}
	return nil
}

// Sweep removes what killed runs left unfinished in a folder. It spares a file
// of the last minute, which another run may be writing.
func Sweep(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), TempSuffix) {
			continue
		}
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() && time.Since(info.ModTime()) > time.Minute {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}

// Holds reports whether the file has its content already.
func Holds(f File) bool {
	if info, err := os.Stat(f.Path); err != nil || info.Size() != int64(len(f.Data)) {
		return false
	}
	old, err := os.ReadFile(f.Path)
	return err == nil && bytes.Equal(old, f.Data)
}

// writeError names the file that the user knows, not the temporary one.
func writeError(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
