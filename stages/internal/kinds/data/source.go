package data

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/doc/saved"
	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/deps"
	"github.com/assay/assay/stages/internal/data/sheet"
)

// A source is a file, or a source block of the study.
type source struct {
	name    string // for keys and reports, so never absolute
	path    string // "" if content holds it
	content string
	size    int64
	// A flaw on line n is reported on line offset+n of where.
	where  string
	offset int
}

// find takes a source block of that name before a file, with $ASSAY_WORK/ or without.
func find(job *exec.Job, file string) (source, error) {
	study := job.Study
	name := strings.TrimPrefix(strings.TrimPrefix(file, "$ASSAY_WORK/"), "${ASSAY_WORK}/")
	for _, b := range study.Sources {
		if b.File == name {
			return source{name: name, content: b.Code, size: int64(len(b.Code)), where: study.Path, offset: b.Line}, nil
		}
	}
	if name != file {
		return source{}, job.Fault("file", fmt.Sprintf("no source block has file=%s; a run stage gives its own rows, with output = \"csv\"", name))
	}
	src := source{name: filepath.Base(file), path: deps.Resolve(study.Dir, file), where: file}
	if !filepath.IsAbs(file) {
		src.name = path.Clean(filepath.ToSlash(file))
		if relative, err := filepath.Rel(study.Folder, src.path); err == nil {
			src.where = filepath.Join(filepath.Dir(study.Path), relative)
		}
	}
	info, err := os.Stat(src.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return src, job.Fault("file", fmt.Sprintf("there is no file %q; paths start at the study's folder", file))
	case err != nil:
		return src, src.fault(err)
	case !info.Mode().IsRegular():
		return src, job.Fault("file", fmt.Sprintf("%q is not a plain file; name one CSV or JSON file", file))
	case info.Size() > sheet.MaxText:
		return src, job.Fault("file", fmt.Sprintf("%q is larger than %s; keep the rows and columns that you need", file, unit.Bytes(sheet.MaxText)))
	}
	src.size = info.Size()
	return src, nil
}

func (s source) read(use func(text io.Reader) error) error {
	if s.path == "" {
		return use(strings.NewReader(s.content))
	}
	file, err := os.Open(s.path)
	if err != nil {
		return err
	}
	defer file.Close()
	return use(saved.Reader(file))
}

// fault places an error in the source.
func (s source) fault(err error) error {
	fault := doc.Fault{File: s.where, Line: s.offset, Message: err.Error()}
	if flaw, ok := errors.AsType[*sheet.Error](err); ok {
		fault.Line, fault.Message = s.offset+flaw.Line, flaw.Message
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		fault.Message = "cannot read it: " + cause.Err.Error()
	}
	return fault
}
