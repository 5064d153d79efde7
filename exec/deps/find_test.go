package deps

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/exec"
)

// names lists what the last key holds in one scope.
func (p *probe) names(scope exec.Scope) string {
	var names []string
	for _, part := range exec.Within(p.found.Parts(), scope) {
		names = append(names, strings.TrimPrefix(strings.TrimPrefix(part.Name, "this machine's "), "the block file="))
	}
	return strings.Join(names, " ")
}

func TestFiles(t *testing.T) {
	data := files{
		"a.txt": "", "b.txt": "", "in_10.dat": "", "d/x": "", "d/e/y": "", "../up": "", "[1].csv": "",
		"study.report.json": "", ".git/HEAD": "", "d/__pycache__/z": "",
	}
	python := files{
		"main.py": "import os, one as o  # import unused\r\nfrom pkg.sub import (\n  leaf,\n  name)\n", "one.py": "def f():\n    import main",
		"pkg/__init__.py": "", "pkg/sub/leaf.py": "from .. import two", "pkg/two.py": "", "pkg/unused.py": "", "unused.py": "",
	}
	const imported = "main.py one.py pkg/__init__.py pkg/sub/leaf.py pkg/two.py"
	c := files{
		"p.c": "#include <stdio.h>\n# include \"p.h\"\n#include <q.h>", "p.h": `#include "p.h"`, "inc/q.h": "", "other.c": "",
		"Makefile": "", "prog": elf, "notes.txt": "",
	}
	module := files{
		"../go.mod": "module m", "main.go": "package main\nimport \"m/lib\"\nimport _ \"embed\"\n//go:embed t.txt\nvar t string\n", "main_test.go": "", "t.txt": "", "u.txt": "",
		"../lib/l.go": "package lib", "../unused/u.go": "",
	}
	build := Options{Build: true}
	for _, c := range []struct {
		line    string
		opts    Options
		content files
		want    string
	}{
		{"p a.txt none --in=b.txt ../up study.md", Options{}, data, "../up a.txt b.txt"},
		{"p < a.txt | q -fb.txt", Options{}, data, "a.txt b.txt"},
		{"p *.txt '*.dat'", Options{}, data, "a.txt b.txt"},
		{`p "in_$ASSAY_SIZE.dat" $ASSAY_SEED`, Options{}, data, "in_10.dat"},
		{`timeout 5 bash -ec 'p $(cat a.txt)'`, Options{}, data, "a.txt"},
		{"f=a; for g in b.txt; do p $f.txt $g; done", Options{}, data, "a.txt b.txt"},
		{"cd d && p x", Options{}, data, "d/x"},
		{"p d", Options{}, data, "d/e/y d/x"},
		{"p . >a.txt 2>>b.txt", Options{}, data, "[1].csv d/e/y d/x in_10.dat"},
		{"jq . a.txt; tr / x | grep -c .", Options{}, data, "a.txt"},
		{"p > a.txt; q a.txt", Options{}, data, ""},
		{"p a.txt > b.txt && q b.txt > a.txt", Options{}, data, "a.txt"},
		{"", Options{Inputs: []string{"**/y", "[1].csv", "*.{dat,json}"}}, data, "[1].csv d/e/y in_10.dat"},
		{"./run", Options{}, files{"run": "#!/bin/sh\n. \"$(dirname \"$0\")/lib\"; cat x", "lib": "", "x": "", "y": ""}, "lib run x"},
		{"python3 -u main.py", Options{}, python, imported},
		{"python3 -m main", Options{}, python, imported},
		{"python3 -c 'import sys; import one'", Options{}, python, imported},
		{"python3 s/a.py", Options{}, files{"s/a.py": "sys.path.insert(0, 'lib')\nimport b, c", "s/b.py": "", "lib/c.py": ""}, "lib/c.py s/a.py s/b.py"},
		{"node a.js", Options{}, files{"a.js": "require('./b')", "b.js": "", "c.js": ""}, "a.js b.js"},
		{"cc -I inc -o prog p.c && strip prog", build, c, "inc/q.h p.c p.h"},
		{"make prog", build, c, "Makefile inc/q.h other.c p.c p.h"},
		{"./prog", Options{}, c, "prog"},
		{"./prog", Options{Built: []string{"cc -o prog p.c"}}, c, ""},
		{"go run .", Options{}, module, "../go.mod ../lib/l.go main.go t.txt"},
		{"go build -o u.txt", build, module, "../go.mod ../lib/l.go main.go t.txt"},
	} {
		p := newProbe(t, c.line, c.opts, c.content)
		before := p.run().Key
		if got := p.names(exec.OnDisk); got != c.want {
			t.Errorf("%s: got %q; want %q", c.line, got, c.want)
		}
		moved := filepath.Join(t.TempDir(), "moved")
		if err := os.Rename(filepath.Dir(p.dir), moved); err != nil {
			t.Fatal(err)
		}
		if p.dir = filepath.Join(moved, "study"); p.run().Key != before {
			t.Errorf("%s: moving the folder changed the key", c.line)
		}
	}
}

func TestInputMustMatch(t *testing.T) {
	p := newProbe(t, "p", Options{Inputs: []string{"*.csv"}}, nil)
	if _, err := p.try(); err == nil || !strings.Contains(err.Error(), `"*.csv" matches no file`) {
		t.Errorf("got %v", err)
	}
}

func TestLinksInACircle(t *testing.T) {
	p := newProbe(t, "p d", Options{Inputs: []string{"**/x"}}, files{"d/x": "", "../data/y": ""})
	for name, target := range map[string]string{"d/self": ".", "d/data": "../../data"} {
		if err := os.Symlink(target, filepath.Join(p.dir, name)); err != nil {
			t.Skip(err)
		}
	}
	if p.run(); p.names(exec.OnDisk) != "d/data/y d/x" {
		t.Errorf("got %q", p.names(exec.OnDisk))
	}
}

func TestPrograms(t *testing.T) {
	p := newProbe(t, "env A=1 timeout -s KILL 5 tool $FLAGS /dev/zero", Options{}, files{"../bin/tool": "#!/usr/bin/env lang", "../bin/lang": "#!"})
	t.Setenv("PATH", filepath.Join(p.dir, "../bin"))
	t.Setenv("FLAGS", "-a")
	first := p.run()
	for want := range strings.FieldsSeq("$FLAGS env lang timeout tool") {
		if got := p.names(exec.Local); !slices.Contains(strings.Fields(got), want) || p.names(exec.OnDisk) != "" {
			t.Errorf("programs %q, files %v; want %s", got, p.names(exec.OnDisk), want)
		}
	}
	p.want(true, "unchanged")
	p.write(files{"../bin/lang": "#! "})
	p.want(false, "a new interpreter")
	t.Setenv("FLAGS", "-b")
	p.want(false, "a new value")
	if why := p.replay(first); why != nil || p.names(exec.Local) != "" {
		t.Errorf("a replay saw this machine: %v, %v", why, p.names(exec.Local))
	}
}

func TestBlocks(t *testing.T) {
	p := newProbe(t, "$ASSAY_WORK/bin/run", Options{}, files{"x": ""})
	p.text = "```sh source file=bin/run\n#!/bin/sh\ncat x\n```\n"
	p.work = func(job *exec.Job) error {
		dir, err := Work(job)
		if info, err := os.Stat(filepath.Join(dir, "bin/run")); err != nil || info.Mode()&0o100 == 0 {
			t.Errorf("the block is no program: %v", err)
		}
		return err
	}
	if p.run(); p.names(exec.Written) != "bin/run" || p.names(exec.OnDisk) != "x" {
		t.Errorf("got %+v", p.found)
	}
	p.text = strings.Replace(p.text, "cat", "tac", 1)
	p.want(false, "an edited block")
}

func TestPythonImports(t *testing.T) {
	p := newProbe(t, "", Options{}, files{"a.py": "import numpy.linalg as la\nfrom os import path"})
	local, others := PythonImports("\uFEFFimport a\ntry: import yaml\nexcept ImportError: pass", []string{p.dir})
	if !slices.Equal(local, []string{filepath.Join(p.dir, "a.py")}) || !slices.Equal(others, []string{"numpy", "os", "yaml"}) {
		t.Errorf("got %q and %q", local, others)
	}
}
