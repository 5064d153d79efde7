package proc

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// A Shortcut starts a program as a shell would have, without the shell.
type Shortcut struct {
	Argv      []string
	Env       []string // the variables before the program's name
	Redirects []Redirect
}

// A Redirect points one of the descriptors 0 to 2 at a file or, if Path is "", where another of them points.
type Redirect struct {
	FD   int
	Path string // absolute, or relative to the command's folder
	Flag int    // as for os.OpenFile
	Like int
}

// shortened returns the spec with its shortcut taken, and the redirections that this needs. In whatever a shell
// treats in its own way, the spec stays as it is: so a missing file or program gives the shell's own error.
func (spec Spec) shortened() (Spec, []Redirect) {
	if spec.Shortcut == nil {
		return spec, nil
	}
	short := spec
	short.Argv, short.Env = spec.Shortcut.Argv, slices.Concat(spec.Env, spec.Shortcut.Env)
	redirects := slices.Clone(spec.Shortcut.Redirects)
	for i, r := range redirects {
		if r.Path != "" && !filepath.IsAbs(r.Path) {
			// Not Join, which would drop a ".." after a link.
			redirects[i].Path = absolute(spec.Dir) + string(filepath.Separator) + r.Path
		}
		if runtime.GOOS != "linux" || !redirects[i].isPlain() {
			return spec, nil
		}
	}
	if path, err := locate(short); err != nil || isBareScript(path) {
		return spec, nil
	}
	return short, redirects
}

func absolute(dir string) string {
	abs, _ := filepath.Abs(dir) // without a working folder, the file is not found either
	return abs
}

// isPlain reports that Assay can open the file in the command's place. To open a
// named pipe would block, and /dev/stdout and its like would be Assay's own.
func (r Redirect) isPlain() bool {
	if r.Path == "" || r.Path == os.DevNull {
		return true
	}
	if clean := filepath.Clean(r.Path); strings.HasPrefix(clean, "/proc/") || strings.HasPrefix(clean, "/dev/") && !strings.HasPrefix(clean, "/dev/shm/") {
		return false
	}
	info, err := os.Stat(r.Path)
	if errors.Is(err, fs.ErrNotExist) && r.Flag&os.O_CREATE != 0 {
		folder, name := filepath.Split(r.Path)
		info, err = os.Stat(folder)
		return err == nil && info.IsDir() && name != ""
	}
	return err == nil && info.Mode().IsRegular() && !isOurs(info)
}

// isOurs reports one of Assay's own streams, to which a link may have led.
func isOurs(file fs.FileInfo) bool {
	return slices.ContainsFunc([]*os.File{os.Stdin, os.Stdout, os.Stderr}, func(stream *os.File) bool {
		info, err := stream.Stat()
		return err == nil && os.SameFile(file, info)
	})
}

// isBareScript reports a text without a #! line, which a shell runs itself.
func isBareScript(path string) bool {
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer closeFiles(f)
	head, _ := io.ReadAll(io.LimitReader(f, 128))
	return !bytes.HasPrefix(head, []byte("#!")) && !bytes.Contains(head, []byte{0})
}
