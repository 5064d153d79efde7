package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	osexec "os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// A project is a folder whose study, in the folder s, is run as a user would.
type project struct {
	*testing.T
	root string
	env  map[string]string // "@" in a value is the root
}

func newProject(t *testing.T, files map[string]string) *project {
	p := &project{t, filepath.Join(t.TempDir(), "project"), map[string]string{}}
	for name, text := range files {
		p.write(name, text)
	}
	return p
}

func (p *project) write(name, text string) {
	path := filepath.Join(p.root, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		p.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o777); err != nil {
		p.Fatal(err)
	}
}

func (p *project) sh(line string) string {
	p.Helper()
	cmd := osexec.Command("sh", "-ec", line)
	cmd.Dir = filepath.Join(p.root, "s")
	cmd.Env = cmd.Environ()
	for name, value := range p.env {
		cmd.Env = append(cmd.Env, name+"="+strings.ReplaceAll(value, "@", p.root))
	}
	out, err := cmd.CombinedOutput()
	if err != nil {
		p.Fatalf("%s: %v\n%s", line, err, out)
	}
	return string(out)
}

func (p *project) wantCached(when string) {
	p.Helper()
	if out := p.sh("assay status study.md"); strings.Contains(out, " run ") || strings.Contains(out, "Not observed") {
		p.Fatalf("%s, not all is cached and observed:\n%s", when, out)
	}
}

func (p *project) need(programs string) {
	for name := range strings.FieldsSeq(programs) {
		if _, err := osexec.LookPath(name); err != nil && os.Getenv("ASSAY_TEST_REQUIRE") != "" {
			p.Fatal(err)
		} else if err != nil {
			p.Skip(err)
		}
	}
}

func runStage(line string) string {
	return fmt.Sprintf("# Study\n\n```toml stage=run\ncommand = %q\n```\n", line)
}

func verified(code, candidate string) string {
	return "# Study\n\n```toml config\nsizes = [1]\n```\n\n" + code + "\n```toml stage=propose\n[[candidate]]\nname = \"a\"\n" + candidate +
		"\n[[case]]\nname = \"one\"\ninput = \"x\"\nexpected = \"1\"\n```\n\n```toml stage=verify\n```\n"
}

func TestWhatWasReadIsAnInput(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	type files = map[string]string
	const (
		script = "#!/bin/sh\necho 1\n"
		cMain  = "#include <stdio.h>\nint n(void);\nint main(void) { printf(\"%d\", n()); }\n"
		cLib   = "int n(void) { return 1; }\n"
	)
	python := func(body string) string {
		return verified("```python source\ndef a(x):\n    "+body+"\n```\n", `func = "a"`)
	}
	path := files{"PATH": "@/first:@/bin:" + os.Getenv("PATH")}
	for _, row := range []struct {
		name, needs, study string
		files, env         files
		setUp              string
		file               string // in which 1 becomes 2, and then 1 again
		edit, undo         string // or else lines that make the change
		variable, value    string // or else a setting
		says               string
	}{
		{name: "helper by PATH", study: verified("", `command = "sh a.sh"`), files: files{"s/a.sh": "$(echo helpe)r", "bin/helper": script}, env: path, file: "../bin/helper"},
		{name: "helper shadowed", study: runStage("sh a.sh"), files: files{"s/a.sh": "$(echo helpe)r", "bin/helper": script, "other/helper": script + "echo 2"}, env: path,
			variable: "PATH", value: "@/other:" + path["PATH"], says: "PATH gives for helper"},
		{name: "link", study: runStage("sh a.sh"), files: files{"s/a.sh": "l=li; cat ${l}nk", "x": "1", "y": "2"}, setUp: "ln -s ../x link",
			edit: "ln -sf ../y link", undo: "ln -sf ../x link", says: "link changed"},
		{name: "make", needs: "make cc", study: verified("", "command = \"./prog\"\nbuild = \"make -s\""), file: "../include/n.h",
			files: files{"s/Makefile": "prog: m.c ../include/n.h\n\tcc -I../include -o prog m.c\n", "s/m.c": "#include <n.h>\n" + cMain, "include/n.h": cLib}},
		{name: "params", study: verified("", "command = 'cat \"$ASSAY_PARAM_TABLE\"'\nparams = { table = \"../t\" }"), files: files{"t": "1"}, file: "../t"},
		{name: "path in Python", needs: "python3", study: python(`return open("../" + chr(116)).read()`), files: files{"t": "1"}, file: "../t"},
		{name: "path in Go", files: files{"t": "1"}, file: "../t", study: verified("```go source\nimport \"os\"\n\nfunc a(x string) (string, error) {\n"+
			"\tdata, err := os.ReadFile(\"../\" + string(rune(115+len(x))))\n\treturn string(data), err\n}\n```\n", `func = "a"`)},
		{name: "named like a report", study: runStage("sh a.sh"), files: files{"s/a.sh": "s=sal; cat ${s}es.rep*", "s/sales.report.json": "1"}, file: "sales.report.json"},
		{name: "PYTHONPATH", needs: "python3", study: python(`return __import__("li" + "b").n`), files: files{"py/lib.py": "n = '1'"}, env: files{"PYTHONPATH": "@/py"},
			setUp: "python3 -m compileall -q --invalidation-mode checked-hash ../py", file: "../py/lib.py"},
		{name: "venv", needs: "python3", study: runStage("venv/bin/python -c '__import__(\"li\" + \"b\")'"), says: "lib.py changed",
			setUp: "python3 -m venv --without-pip venv; cd venv/lib/*/site-packages; echo 'print(1)' >lib.py", file: "venv/lib/*/site-packages/lib.py"},
		{name: "node_modules", needs: "node", study: runStage("node a.js"), files: files{"s/a.js": "require('lib')", "node_modules/lib/index.js": "console.log(1)"}, file: "../node_modules/lib/index.js"},
		{name: "Perl", needs: "perl", study: runStage("perl -MN -e0"), files: files{"pm/N.pm": "print 1;"}, env: files{"PERL5LIB": "@/pm"}, file: "../pm/N.pm"},
		{name: "static library", needs: "cc ar", study: verified("", "command = '$ASSAY_WORK/m'\nbuild = 'cc -o $ASSAY_WORK/m m.c -ln'"), files: files{"s/m.c": cMain, "lib/n.c": cLib},
			env: files{"LIBRARY_PATH": "@/lib"}, setUp: "cd ../lib; cc -c n.c; ar rc libn.a n.o; cp libn.a old",
			edit: "cd ../lib; sed -i s/1/2/ n.c; cc -c n.c; ar rc libn.a n.o", undo: "cp ../lib/old ../lib/libn.a", says: "libn.a changed"},
		{name: "shared library", needs: "cc", study: runStage("./m"), files: files{"s/m.c": cMain, "lib/n.c": cLib}, env: files{"LD_LIBRARY_PATH": "@/lib"},
			setUp: "cd ../lib; cc -shared -o libn.so n.c; cp libn.so old; cc -o ../s/m ../s/m.c -L. -ln",
			edit:  "cd ../lib; sed -i s/1/2/ n.c; cc -shared -o libn.so n.c", undo: "cp ../lib/old ../lib/libn.so", says: "libn.so changed"},
		{name: "new match", study: runStage("sh a.sh"), files: files{"s/a.sh": "d=dat; cat ../${d}a/*", "data/a": "1"}, edit: "echo 2 >../data/b", undo: "rm ../data/b", says: "../data/b is new"},
		{name: "sought", study: runStage("sh a.sh"), files: files{"s/a.sh": "c=con; cat ../${c}f || echo 1"}, edit: "echo 2 >../conf", undo: "rm ../conf", says: "../conf is new"},
		{name: "run bit", study: runStage("sh a.sh"), files: files{"s/a.sh": "h=help; ../${h}er || echo 2", "helper": script},
			edit: "chmod -x ../helper", undo: "chmod +x ../helper", says: "../helper lost its run bit"},
		{name: "variable", needs: "perl", study: runStage("perl a.pl"), files: files{"s/a.pl": "print $ENV{mode}"}, variable: "mode", value: "secret", says: "$mode changed"},
		{name: "CFLAGS", needs: "make cc", study: verified("", "command = './m'\nbuild = 'make -sB m'"), files: files{"s/m.c": cMain + cLib}, variable: "CFLAGS", value: "-O1", says: "$CFLAGS changed"},
	} {
		t.Run(row.name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, row.files)
			p.need(row.needs)
			p.write("s/study.md", row.study)
			for name, value := range row.env {
				p.env[name] = value
			}
			if row.file != "" {
				row.edit, row.undo = "sed -i s/1/2/ "+row.file, "sed -i s/2/1/ "+row.file
				if row.says == "" {
					row.says = row.file + " changed"
				}
			}
			p.sh(row.setUp)
			const run = "assay run study.md >/dev/null 2>&1 || true; cat study.report.json"
			first := p.sh(run)
			p.wantCached("after a run")

			if p.sh(row.edit); row.variable != "" {
				p.env[row.variable] = row.value
			}
			if out := p.sh("assay status study.md"); !strings.Contains(out, "would run") || !strings.Contains(out, row.says) {
				t.Fatalf("after the edit, status should say %q:\n%s", row.says, out)
			}
			if second := p.sh(run); second == first || strings.Contains(second, p.root) {
				t.Errorf("after the edit, the report is the old one or has an absolute path:\n%s", second)
			}
			p.wantCached("after the second run")

			p.sh(row.undo)
			if delete(p.env, row.variable); row.env[row.variable] != "" {
				p.env[row.variable] = row.env[row.variable]
			}
			p.wantCached("after the undoing")
			if again := p.sh(run); again != first {
				t.Errorf("after the undoing, the report is\n%s\nwant\n%s", again, first)
			}
			if err := os.Rename(p.root, p.root+"-moved"); err != nil {
				t.Fatal(err)
			}
			p.root += "-moved"
			p.sh("assay cache prune; find .. -type f -exec touch {} +; echo 'More prose.' >>study.md")
			p.wantCached("after a move, a pruning, a touch and new prose")
		})
	}
}

func TestAPythonStudyDependsOnlyOnTheModulesThatItSeeks(t *testing.T) {
	t.Parallel()
	const code = "```python source\nimport colorsys, module, package, portion.inner\n\ndef a(x):\n    return module.n + package.n + portion.inner.n\n```\n"
	p := newProject(t, map[string]string{
		"s/study.md": verified(code, `func = "a"`), "s/module.py": "n = '1'", "s/portion/inner.py": "n = ''",
		"s/package/__init__.py": "from .part import n", "s/package/part.py": "n = ''", "s/package.py": "n = 'hidden'",
	})
	p.need("python3")
	if out := p.sh("assay run study.md >/dev/null; cat study.report.md"); !strings.Contains(out, "passed") {
		t.Fatalf("the candidate did not pass:\n%s", out)
	}
	p.sh("touch notes.txt other.py; cp study.md other.md")
	p.wantCached("after unrelated files appeared")
	if out := p.sh("touch colorsys.py; assay status study.md"); !strings.Contains(out, "colorsys.py") {
		t.Errorf("a module that hides the library's went unnoticed:\n%s", out)
	}
}

func TestRandomEditsGiveWhatAFreshRunGives(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	p := newProject(t, map[string]string{
		"s/study.md": runStage("sh a.sh"), "data/keep": "", "x": "x", "y": "y", "tool": "#!/bin/sh\necho tool\n",
		"s/a.sh": `u=$(dirname "$(pwd)"); cat $u/data/* $u/link $u/conf 2>&1; $u/tool 2>/dev/null; echo "$MODE"`,
	})
	// Each knob has three positions.
	knobs := [][3]string{
		{"rm -f ../data/a", "echo 1 >../data/a", "echo 2 >../data/a"},
		{"rm -f ../conf", "echo 3 >../conf", "echo 4 >../conf"},
		{"ln -sf x ../link", "ln -sf y ../link", "rm -f ../link"},
		{"echo 5 >../x", "echo 6 >../x", "echo 7 >../x"},
		{"chmod 755 ../tool", "chmod 644 ../tool", "chmod 700 ../tool"},
		{"unset MODE", "export MODE=8", "export MODE=9"},
	}
	random := rand.New(rand.NewPCG(1, 2))
	trail, met := [][6]int{{}}, map[[6]int]bool{}
	for range 30 {
		state := trail[len(trail)-1]
		if len(trail) > 1 && random.IntN(3) == 0 {
			trail = trail[:len(trail)-1]
			state = trail[len(trail)-1]
		} else {
			state[random.IntN(len(knobs))] = random.IntN(3)
			trail = append(trail, state)
		}
		edits := ""
		for i, position := range state {
			edits += knobs[i][position] + "\n"
		}
		log := p.sh(edits + "assay run study.md\nASSAY_CACHE=$(mktemp -d -p ../..) assay run study.md -o ../fresh >/dev/null 2>&1")
		if met[state] && !strings.Contains(log, "run: cached") {
			t.Fatalf("%v ran before, and ran again:\n%s", state, log)
		}
		met[state] = true
		if got, want := p.sh(`grep -o '"text": *"[^#][^"]*"' study.report.json`), p.sh(`grep -o '"text": *"[^#][^"]*"' ../fresh/study.report.json`); got != want {
			t.Fatalf("after %v the cache gives %s, and a fresh run %s", trail, got, want)
		}
	}
}
