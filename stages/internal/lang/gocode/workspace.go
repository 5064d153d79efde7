package gocode

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"go/version"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/module"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/exec/whole"
)

// A workspace is where the go command sees the program.
type workspace struct {
	job     *exec.Job
	tools   *toolchain
	dir     string // the root of the module
	target  string // the program's package, relative to dir
	env     []string
	flags   []string
	scratch string
}

// place decides the module that the program is part of: the study's, or else
// an empty one in the cache.
func place(job *exec.Job, tools *toolchain) (w *workspace, importPath string, err error) {
	m, err := modulesOf(job)
	if err != nil {
		return nil, "", err
	}
	w = &workspace{job: job, tools: tools, dir: job.Study.Dir, flags: []string{"-buildvcs=false"}}
	if m.root != "" {
		if strings.Contains(tools.env["GOFLAGS"], "-mod=mod") {
			w.flags = append(w.flags, "-mod=readonly")
		}
		rel, err := filepath.Rel(m.root, job.Study.Dir)
		w.dir = m.root
		w.target = "./" + path.Join(importable(filepath.ToSlash(rel)), folderName)
		return w, path.Join(m.path, w.target), err
	}
	if w.dir, err = job.Cache.Folder("go", "module"); err != nil {
		return nil, "", err
	}
	language := strings.TrimPrefix(version.Lang(tools.version), "go")
	mod := fmt.Sprintf("module study\n\ngo %s\n", cmp.Or(language, "1.22"))
	w.env, w.target = []string{"GOWORK=off"}, "./"+folderName
	return w, "study/" + folderName, whole.Write(whole.File{Path: filepath.Join(w.dir, "go.mod"), Data: []byte(mod)})
}

// importable cuts a path before the first folder that an import path cannot hold.
func importable(rel string) string {
	for rel != "." && module.CheckImportPath(rel) != nil {
		rel = path.Dir(rel)
	}
	return rel
}

// overlay writes the files to scratch space and has the go command see them.
func (w *workspace) overlay(files map[string]string) (err error) {
	if w.scratch, err = w.job.Scratch(); err != nil {
		return err
	}
	replace := map[string]string{}
	for name, text := range files {
		stored := filepath.Join(w.scratch, strings.ReplaceAll(name, "/", "-"))
		if err := os.WriteFile(stored, []byte(text), 0o666); err != nil {
			return err
		}
		replace[filepath.Join(w.dir, w.target, name)] = stored
	}
	data, err := json.Marshal(struct{ Replace map[string]string }{replace})
	if err != nil {
		return err
	}
	file := filepath.Join(w.scratch, "overlay.json")
	w.flags = append(w.flags, "-overlay="+file)
	return os.WriteFile(file, data, 0o666)
}

// run runs a tool in the workspace and returns its output.
func (w *workspace) run(env []string, argv ...string) ([]byte, error) {
	var out bytes.Buffer
	spec := proc.Spec{Argv: argv, Dir: w.dir, Env: slices.Concat(w.env, env, []string{"PWD=" + w.dir})}
	_, err := proc.Run(w.job.Context, spec, proc.Limits{Timeout: w.job.Step.Config.BuildLimit()}, &out)
	if f, ok := errors.AsType[*proc.Failure](err); ok {
		if f.Cause == proc.Leftover { // the go command's telemetry
			return out.Bytes(), nil
		}
		if f.Cause == proc.Timeout {
			return nil, errors.New("the build took too long (" + f.Message + `); allow it more with build_timeout = "2h" in the config`)
		}
		return nil, errors.New(cmp.Or(strings.TrimSpace(f.Stderr), f.Message))
	}
	return out.Bytes(), err
}
