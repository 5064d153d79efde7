// Package datafile finds and reads the text that a stage takes its data from: a file, or a source block of the study.
package datafile

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/doc/saved"
	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/data/sheet"
)

// A File is a text, wherever it lies.
type File struct {
	Name string // for keys and reports, so never absolute
	Path string // "" if it is not on the disk
	Size int64

	content string
	// A flaw on line n is reported on line offset+n of where. A stage's output has no where.
	where  string
	offset int
}

// OfText returns a text that lies in no file, such as a stage's output.
func OfText(name, text string) File { return File{Name: name, Size: int64(len(text)), content: text} }

// OfBlock returns one of a study's source blocks.
func OfBlock(study *doc.Study, b *doc.Source) File {
	f := OfText(b.File, b.Code)
	f.where, f.offset = study.Path, b.Line
	return f
}

// InWork returns what follows $ASSAY_WORK/ in a path, which is the name of a source block.
func InWork(path string) (name string, ok bool) {
	if name, ok := strings.CutPrefix(path, "${ASSAY_WORK}/"); ok {
		return name, true
	}
	return strings.CutPrefix(path, "$ASSAY_WORK/")
}

// OnDisk returns the plain file at an absolute path. It is named by its way from
// where the study runs, unless the caller gives it another name.
func OnDisk(study *doc.Study, path, name string, limit int64) (File, error) {
	f := File{Name: name, Path: path, where: path}
	if name == "" {
		f.Name = filepath.Base(path)
		if relative, err := filepath.Rel(study.Dir, path); err == nil {
			f.Name = filepath.ToSlash(relative)
		}
		if relative, err := filepath.Rel(study.Folder, path); err == nil {
			f.where = filepath.Join(filepath.Dir(study.Path), relative)
		}
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return f, f.Fault(err)
	case !info.Mode().IsRegular():
		return f, f.Fault(errors.New("it is not a plain file; to read a command's output, put a run stage first"))
	case info.Size() > limit:
		return f, f.Fault(fmt.Errorf("it is larger than %s; keep the rows and columns that you need", unit.Bytes(limit)))
	}
	f.Size = info.Size()
	return f, nil
}

// Read calls a function with the text from its start, as package saved gives it.
func (f File) Read(use func(text io.Reader) error) error {
	if f.Path == "" {
		return use(saved.Reader(strings.NewReader(f.content)))
	}
	file, err := os.Open(f.Path)
	if err != nil {
		return err
	}
	defer file.Close()
	return use(saved.Reader(file))
}

// Sum hashes the text, so that its encoding and line ends do not count.
func (f File) Sum() (string, error) {
	h := sha256.New()
	err := f.Read(func(text io.Reader) error {
		_, err := io.Copy(h, text)
		return err
	})
	if err != nil {
		return "", f.Fault(err)
	}
	return hex.EncodeToString(h.Sum(nil)), nil
}

// AddTo adds the file to a key, and returns its Sum.
func (f File) AddTo(key *exec.Key) (string, error) {
	sum, err := f.Sum()
	if err != nil {
		return "", err
	}
	scope := exec.OnDisk
	if f.Path == "" {
		scope = exec.Written
	}
	key.Add(scope, f.Name, sum)
	return sum, nil
}

// Fault places an error in the file.
func (f File) Fault(err error) error {
	if f.where == "" {
		return fmt.Errorf("%s: %w", f.Name, err)
	}
	fault := doc.Fault{File: f.where, Line: f.offset, Message: err.Error()}
	if flaw, ok := errors.AsType[*sheet.Error](err); ok {
		fault.Line, fault.Message = f.offset+flaw.Line, flaw.Message
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		fault.Message = "cannot read it: " + cause.Err.Error()
	}
	return fault
}
