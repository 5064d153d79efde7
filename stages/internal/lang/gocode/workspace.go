package gocode

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/module"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/whole"
	"github.com/assay/assay/stages/internal/lang/gotool"
)

// A workspace is where the go command sees the program.
type workspace struct {
	gotool.Go // in the root of the module
	settings  gotool.Settings
	target    string // the program's package, relative to Dir
	flags     []string
	scratch   string
	tests     bool // the program is the target's test binary
}

// place decides the module that the program is part of: the study's, or else
// an empty one in the cache.
func place(job *exec.Job) (w *workspace, importPath string, err error) {
	m, err := modulesOf(job)
	if err != nil {
		return nil, "", err
	}
	w = &workspace{Go: gotool.Go{Job: job, Dir: m.root}}
	if m.root == "" {
		w.Dir, w.Env = job.Study.Dir, []string{"GOWORK=off"}
	}
	if w.settings, err = exec.Shared(job, "go settings", w.Settings); err != nil {
		return nil, "", err
	}
	w.flags = []string{"-buildvcs=false"}
	if m.root != "" {
		w.flags = moduleFlags(w.settings)
		rel, err := filepath.Rel(m.root, job.Study.Dir)
		w.target = "./" + path.Join(importable(filepath.ToSlash(rel)), folderName)
		return w, path.Join(m.path, w.target), err
	}
	if w.Dir, err = job.Cache.Folder("go", "module"); err != nil {
		return nil, "", err
	}
	w.target = "./" + folderName
	return w, "study/" + folderName, whole.Write(whole.File{Path: filepath.Join(w.Dir, "go.mod"), Data: gotool.EmptyModule(w.settings.Language())})
}

// moduleFlags returns those of each go command in the user's module, whose go.mod must not change.
func moduleFlags(s gotool.Settings) []string {
	if slices.Contains(s.Values("mod"), "mod") && s.Values("modfile") == nil {
		return []string{"-buildvcs=false", "-mod=readonly"}
	}
	return []string{"-buildvcs=false"}
}

// importable cuts a path before the first folder that an import path cannot hold.
func importable(rel string) string {
	for rel != "." && module.CheckImportPath(rel) != nil {
		rel = path.Dir(rel)
	}
	return rel
}

// overlayAt writes the files to scratch space and has the go command see them in a folder.
func (w *workspace) overlayAt(dir string, files map[string]string) (err error) {
	if w.scratch, err = w.Job.Scratch(); err != nil {
		return err
	}
	overlay, err := w.Overlay(w.settings)
	if err != nil {
		return err
	}
	for name, text := range files {
		stored := filepath.Join(w.scratch, strings.ReplaceAll(name, "/", "-"))
		if err := os.WriteFile(stored, []byte(text), 0o666); err != nil {
			return err
		}
		overlay[filepath.Join(dir, name)] = stored
	}
	flag, err := overlay.Write(filepath.Join(w.scratch, "overlay.json"))
	w.flags = append(w.flags, flag)
	return err
}

// prepare readies the files to be compiled, and finds what that reads beyond the
// packages that the first level of the key has.
func (w *workspace) prepare(files map[string]string) (gotool.Inputs, error) {
	m, err := modulesOf(w.Job)
	if err == nil {
		err = w.overlayAt(filepath.Join(w.Dir, w.target), files)
	}
	if err != nil {
		return gotool.Inputs{}, err
	}
	inputs, err := w.Inputs(w.settings, append(slices.Clip(w.flags), w.target), func(importPath, dir string) bool {
		return dir == m.Folder(importPath) || strings.HasPrefix(dir, filepath.Join(w.Dir, w.target))
	})
	if err != nil {
		return inputs, err
	}
	env, err := inputs.Foreign.Env(w.Go)
	w.Go = w.With(env...)
	return inputs, err
}
