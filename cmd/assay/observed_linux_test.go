package main

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	osexec "os/exec"
	"path/filepath"
	"regexp"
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
		{name: "another venv", needs: "python3", study: runStage("python -c pass"), env: files{"PATH": "@/one/bin:" + os.Getenv("PATH")},
			setUp:    "python3 -m venv --without-pip ../one; ../one/bin/python -m venv --without-pip ../two",
			variable: "PATH", value: "@/two/bin:" + os.Getenv("PATH"), says: "PATH gives for python"},
		{name: "variable of a program", needs: "gzip", study: runStage("gzip -c a.txt | wc -c"), files: files{"s/a.txt": "1"}, variable: "GZIP", value: "-1", says: "$GZIP changed"},
		{name: "variable of a library", needs: "python3", study: runStage("python3 -m lib"), files: files{"site-packages/lib.py": "import os; print(os.getenv('LIB_THREADS'))"},
			env: files{"PYTHONPATH": "@/site-packages", "LIB_THREADS": "1"}, variable: "LIB_THREADS", value: "2", says: "$LIB_THREADS changed"},
		{name: "variable of a runtime", needs: "python3", study: runStage("python3 -c pass"), variable: "PYTHONOPTIMIZE", value: "1", says: "$PYTHONOPTIMIZE changed"},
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

// timed is a study that verifies and briefly times one command.
func timed(candidate string) string {
	study := strings.Replace(verified("", candidate), "sizes = [1]", "sizes = [1]\nrounds = 2\nbudget = \"20ms\"", 1)
	return study + "\n```toml stage=benchmark\n```\n"
}

func TestOnlyAnEditThatMattersRunsWorkAgain(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	type files = map[string]string
	const (
		commit   = "git add -A ..; git -c user.name=a -c user.email=a@example.com commit -qm edit; "
		appends  = "read f <name; cat $f >/dev/null; echo x >>$f; echo 1"
		decision = "\n```toml stage=compare\n```\n\n```toml stage=select\n```\n"
	)
	second := func(line string) string {
		return fmt.Sprintf("\n```toml stage=run id=second\ncommand = %q\n```\n", line)
	}
	for _, row := range []struct {
		name, needs, study string
		files, env         files
		setUp              string
		idle               string // after these lines, in their shell, a run does no work
		edit, says         string // and after these it does, for this reason
	}{
		{name: "database", study: timed(`command = "sh a.sh"`), files: files{"s/a.sh": appends, "s/name": "db\n", "s/db": "x"}, edit: "echo more >>db", says: "db changed"},
		{name: "database of an earlier stage", study: runStage("sh fill.sh") + second("sh a.sh"), files: files{"s/fill.sh": appends, "s/a.sh": appends, "s/name": "db\n", "s/db": "x"},
			edit: "sed -i s/x/y/ fill.sh", says: "second ran because db changed"},
		{name: "deleted picture", study: runStage("sh a.sh"), files: files{"s/a.sh": "p=plot; echo '<svg/>' >$p.svg"}, edit: "rm plot.svg", says: "plot.svg is gone"},
		{name: "product that a later stage removes", study: runStage("sh a.sh") + second("sh b.sh"), files: files{"s/a.sh": "read f <name; echo 1 >$f", "s/b.sh": "read f <name; rm $f", "s/name": "made\n"}},
		{name: "shared memory", study: runStage("sh a.sh"), files: files{"s/a.sh": "cat /dev/shm/assay-test-$(cat id)"},
			setUp: "echo $$ >id; echo 1 >/dev/shm/assay-test-$$", edit: `f=/dev/shm/assay-test-$(cat id); trap "rm $f" EXIT; echo 2 >$f`, says: "/dev/shm/assay-test-"},
		{name: "fingerprint of a stage", study: strings.Replace(runStage("true"), "command", "fingerprint = 'echo >>../asked; cat ../state'\ncommand", 1), files: files{"state": "1"},
			idle: "rm ../asked; assay status study.md | grep -q 'No fingerprint was run'; test ! -e ../asked", edit: "echo 2 >../state", says: "the fingerprint of the stage changed"},
		{name: "fingerprint of a candidate", study: timed("command = 'echo 1'\nfingerprint = 'cat ../state'"), files: files{"state": "1"},
			edit: "echo 2 >../state", says: `benchmark ran because the fingerprint of candidate "a" changed`},
		{name: "fingerprint under adr", study: timed("command = 'echo 1'\nfingerprint = 'cat ../state'\n[[candidate]]\nname = 'b'\ncommand = 'echo 1'") + decision,
			files: files{"state": "1"}, edit: "echo 2 >../state; assay adr study.md 2>&1 | sed s/^/adr:/", says: "adr:benchmark: done"},
		{name: "version stamp", needs: "git", study: verified("", "command = '$ASSAY_WORK/m'\nbuild = 'go build -o $ASSAY_WORK/m ./m'"), env: files{"GOFLAGS": "-buildvcs=auto"},
			files: files{"s/go.mod": "module m\n", "s/m/m.go": "package main\n\nimport \"os\"\n\nfunc main() { os.Stdout.WriteString(\"1\") }\n", "README": "1"},
			setUp: "git init -q ..; " + commit, idle: "echo Prose. >>study.md; echo 2 >../README; export PYTHONSTARTUP=x PYTHONPATH=y LC_TERMINAL=z; " + commit},
		{name: "commit on a ref", needs: "git", study: timed("command = 'sh a.sh'\nref = 'HEAD'"), files: files{"s/a.sh": "read f <name; cat $f", "s/name": "../n\n", "n": "1", "README": "1"},
			setUp: "git init -q ..; " + commit, edit: "echo 1 >../n; " + commit, says: "benchmark ran because",
			idle: "echo 2 >../README; " + commit + "assay run study.md 2>&1 | grep -v ^propose >../log; if grep 'done in' ../log; then false; fi; assay audit study.report.json | grep 'as they were'"},
		{name: "Go file on a ref", needs: "git", study: verified("```go source\nimport \"m/lib\"\n\nfunc a(string) string { return lib.N }\n```\n", "func = 'a'\nref = 'HEAD'"),
			files: files{"go.mod": "module m\n\ngo 1.24\n", "lib/a.go": "package lib\n\nvar N = \"1\"\n", "doc/README": "1"}, setUp: "git init -q ..; " + commit,
			idle: "echo 2 >../doc/more; git add ../doc; git -c user.name=a -c user.email=a@example.com commit -qm doc; if assay run study.md 2>&1 | grep 'verify: done'; then false; fi",
			edit: "echo 'package lib' >../lib/b.go; " + commit, says: "verify ran because"},
		{name: "moved ref", needs: "git", study: timed("command = 'cat n'\nref = 'HEAD'\n[[candidate]]\nname = 'b'\ncommand = 'echo 1'") + decision, files: files{"s/n": "1"},
			setUp: "git init -q ..; " + commit, says: "adr:benchmark: done",
			edit: "echo 1 >n; " + commit + "assay audit study.report.json | grep 'commit of HEAD'; assay adr study.md 2>&1 | sed s/^/adr:/"},
		{name: "npm", needs: "npm", study: runStage("npm run -s go"), env: files{"npm_config_cache": "@/../.npm", "npm_config_update_notifier": "false", "npm_config_offline": "true"},
			files: files{"s/package.json": `{"scripts": {"go": "echo 1"}}`}, idle: "npm run -s go"},
		{name: "times in names", study: timed(`command = "sh a.sh"`), files: files{"s/a.sh": "o=ou; ls ${o}t >/dev/null; echo >${o}t/run-$(date +%s%N).log; echo 1", "s/out/keep": ""},
			edit: "touch out/run-1.log", says: "out/run-1.log is new"},
		{name: "comment", study: runStage("sh a.sh") + "\n```sh source file=b.sh\n# Nor is SHADE.\n```\n", files: files{"s/a.sh": "# COLOUR isn't read.\necho \"a # $TONE\" # nor $HUE\n"},
			idle: "export COLOUR=1 HUE=1 SHADE=1", edit: "export TONE=1", says: "$TONE is new"},
		{name: "beside a Python script", needs: "python3", study: timed("command = 'python3 -S a.py'\n[[candidate]]\nname = 'b'\ncommand = 'echo 1'") + decision, files: files{"s/a.py": "import colorsys; print(1)"},
			idle: "assay adr study.md --frozen; assay run . -o site; mkdir .vscode; touch .vscode/settings.json a.py.bak a.py~ '#a.py#'",
			edit: "touch site/__init__.py", says: "site is new"},
	} {
		t.Run(row.name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, row.files)
			p.need(row.needs)
			p.write("s/study.md", row.study)
			maps.Copy(p.env, row.env)
			const run = "\nassay run -v study.md"
			if out := p.sh(row.setUp + run); strings.Contains(out, "warning") {
				t.Errorf("the first run warns:\n%s", out)
			}
			if out := p.sh(row.idle + run); strings.Contains(out, "ran because") || strings.Contains(out, "not observed") {
				t.Errorf("work was done again, or not observed:\n%s", out)
			}
			if row.edit == "" {
				return
			}
			if out := p.sh(row.edit + run + "; echo AGAIN" + run); !regexp.MustCompile(`(?s)` + regexp.QuoteMeta(row.says) + `.*AGAIN`).MatchString(out) {
				t.Errorf("after the edit, the run should say %q:\n%s", row.says, out)
			} else if _, again, _ := strings.Cut(out, "AGAIN"); strings.Contains(again, "ran because") {
				t.Errorf("after the edit, work was done twice:\n%s", out)
			}
		})
	}
}

func TestAnIndexFollowsOneStudy(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"s/a/one.md": runStage("false"), "s/two.md": strings.Replace(runStage("true"), "Study", "Second", 1)})
	p.sh("assay run . || true; sed -i 's/false/true/; s/Study/Mended/' a/one.md; assay run a/one.md; grep Mended index.md")
	p.sh("sed -i s/Mended/Renamed/ a/one.md; cd a; assay run one.md")
	updated := p.sh("cat index.md index.html")
	if want := p.sh("assay run . >/dev/null 2>&1; cat index.md index.html"); updated != want || !strings.Contains(updated, "Renamed") {
		t.Errorf("the index is\n%s\nwant\n%s", updated, want)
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
