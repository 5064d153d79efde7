package pycode

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
)

func module(code string) *Module {
	return Parse(&doc.Study{Dir: "no such folder", Sources: []*doc.Source{{Lang: "python", Code: code}}})
}

func reached(code string) (texts []string) {
	for _, s := range module(code).reach("f") {
		for _, l := range s.lines {
			texts = append(texts, l.Text)
		}
	}
	return texts
}

func TestWhichEditsReachAFunction(t *testing.T) {
	for _, c := range []struct {
		code, from, to string
		counts         bool
	}{
		{"def f(x):\n  return x", "x):", "x):  # it's so\n\n# more", false},
		{"def f(x):\n  return [x,\n  1]", "x,", "x,  # one\n\n   # two", false},
		{"def f(x): return x\ndef g(): return 1", "1", "2", false},
		{"def f(x): return f'{x:\">9}'  # 1", "1", "2", false},
		{"def f(x): return '\\'# 1'", "1", "2", true},
		{"def f(x): return '''a\n\n# 1\n'''", "\n\n", "\n", true},
		{`def f(x): return f"{x["#"]} 1"`, "1", "2", true},
		{`def f(x): return rf"\{x["#"]} 1"`, "1", "2", true},
		{"def f(x):\n  if x:\n    x()\n  x()", "\n  x()", "\n    x()", true},
		{"def f(x): return f'{g()}'\ndef g(): return 1", "1", "2", true},
		{"def f(x): return globals()[x]\ndef g(): return 1", "1", "2", true},
		{"def f(x): return x\n@register\ndef g(): return 1", "1", "2", true},
		{"def f(x): return x\ndef g(a=poke(1)): pass", "1", "2", true},
		{"def f(x): return T\ndef fill(): T.append(1)\nfill()", "1", "2", true},
		{"def f(x): return 0\ndef f(x): return 1", "1", "2", true},
	} {
		if same := slices.Equal(reached(c.code), reached(strings.Replace(c.code, c.from, c.to, 1))); same == c.counts {
			t.Errorf("in %q, writing %q for %q: counts = %t", c.code, c.to, c.from, !same)
		}
	}
}

func TestDeclares(t *testing.T) {
	m := module("import numpy as np, os.path\nfrom a import (b as c,\n d)\ne: T = partial(c, k=1)\n" +
		"try:\n  def g():\n    inner = 1\nexcept E:\n  h = None\nclass K:\n  def m(self): pass\n'''\ndef quoted(): pass\n'''\n")
	for name := range strings.FieldsSeq("np.sort os.path.join c d e g h K K.m") {
		if !m.Declares(name) {
			t.Errorf("%s is not declared", name)
		}
	}
	for name := range strings.FieldsSeq("numpy a b k inner m quoted g() np. ./g") {
		if m.Declares(name) {
			t.Errorf("%s is declared", name)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, code := range []string{"def f(x):\n  return f'{x!r:{w}}'", `f"{"`, "'''", "\\", "x = (#\n"} {
		f.Add(code)
	}
	f.Fuzz(func(t *testing.T, code string) {
		if kept := strings.Join(reached(code), "\n"); len(kept) > len(code) {
			t.Errorf("%q grew to %q", code, kept)
		}
	})
}

func write(t *testing.T, dir string, files map[string]string) {
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o777); err != nil {
			t.Fatal(err)
		}
	}
}

func TestAnEnvironmentIsKnownFromItsFiles(t *testing.T) {
	dir, site := t.TempDir(), "env/lib/python3.12/site-packages/"
	write(t, dir, map[string]string{
		"env/bin/python": "binary", "env/pyvenv.cfg": "version = 3.12.4\n",
		site + "yaml/__init__.py": "", site + "PyYAML-6.0.dist-info/RECORD": "yaml/__init__.py,,\n",
		site + "PyYAML-6.0.dist-info/METADATA": "Requires-Dist: base-lib>=1\n",
		site + "base_lib-1.0.dist-info/RECORD": "", site + "other-1.0.dist-info/RECORD": "",
		site + "mine.pth": filepath.Join(dir, "src") + "\n", "src/mine.py": "",
	})
	t.Setenv("VIRTUAL_ENV", filepath.Join(dir, "env"))
	parts := func() []exec.Part {
		command, err := choose("", dir)
		if err != nil {
			t.Fatal(err)
		}
		in, err := describe(command, dir)
		if err != nil || in.version != "3.12.4" {
			t.Fatalf("%+v, %v", in, err)
		}
		key := new(exec.Key)
		in.addTo(key)
		in.addImports("import yaml, mine, json", dir, nil, key)
		return key.Parts()
	}
	for _, edit := range [][2]string{
		{site + "other-1.0.dist-info/RECORD", ""},
		{site + "base_lib-1.0.dist-info/RECORD", "the Python package base_lib changed"},
		{"src/mine.py", "this machine's mine.py changed"},
		{"env/bin/python", "the Python interpreter changed"},
	} {
		before := parts()
		write(t, dir, map[string]string{edit[0]: "new"})
		if got := strings.Join(exec.Worded(exec.Changes(before, parts())), ", "); got != edit[1] {
			t.Errorf("after an edit to %s: %q, want %q", edit[0], got, edit[1])
		}
	}
}

func TestAShimFollowsTheFolder(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, map[string]string{
		"pyenv/version": "3.9.1\n", "pyenv/versions/3.9.1/bin/python3": "", "pyenv/versions/3.13.0/bin/python3": "",
		"project/.python-version": "3.13.0\n",
	})
	t.Setenv("PYENV_VERSION", "")
	for folder, version := range map[string]string{"project/studies": "3.13.0", "elsewhere": "3.9.1"} {
		got := throughPyenv(filepath.Join(dir, "pyenv/shims/python3"), filepath.Join(dir, folder))
		if want := filepath.Join(dir, "pyenv/versions", version, "bin/python3"); got != want {
			t.Errorf("in %s: %s, want %s", folder, got, want)
		}
	}
}
