package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	osexec "os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"assay": main, "serve": stubServer, "fetch": fetch, "allocated": allocated})
}

// skipIfShort marks a test that takes more than about two seconds. A script says "[short] skip".
func skipIfShort(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("slow")
	}
}

// TestScripts runs the command scripts. Beside testscript's own, they have:
//
//	need PROGRAM|shared|cluster   skip without it; CI requires it. $SHARED is the folder
//	need numpy|matplotlib likewise; $PYTHON is an interpreter that has it
//	exits CODE CMD...     run a command that must exit with this code
//	json FILE PATH REGEXP the value at a dotted path matches; * is each element
//	within FILE PATH LOW HIGH   every number at the path lies in the range
//	replace FILE OLD NEW  edit a file; OLD must be in it
func TestScripts(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Setup:               func(env *testscript.Env) error { return setUpScript(t, env) },
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"need": need, "exits": exits, "json": jsonMatches, "within": within, "replace": replace,
		},
	})
}

func setUpScript(t *testing.T, env *testscript.Env) error {
	for _, name := range []string{"GOCACHE", "GOMODCACHE", "GOFLAGS", "GOPROXY"} {
		env.Setenv(name, goEnv(t)[name])
	}
	for _, name := range []string{"ASSAY_TEST_REQUIRE", "SLURM_CONF"} {
		env.Setenv(name, os.Getenv(name))
	}
	env.Values[skipKey{}] = env.T().Skip
	root, err := filepath.Abs("../..")
	env.Setenv("ROOT", root)
	env.Setenv("SHARED", filepath.Join(root, "..", "shared"))
	return err
}

var readGoEnv = sync.OnceValues(func() (env map[string]string, err error) {
	out, err := osexec.Command("go", "env", "-json").Output()
	if err != nil {
		return nil, err
	}
	return env, json.Unmarshal(out, &env)
})

func goEnv(t *testing.T) map[string]string {
	env, err := readGoEnv()
	if err != nil {
		t.Fatal(err)
	}
	return env
}

func need(ts *testscript.TestScript, _ bool, args []string) {
	for _, name := range args {
		_, err := osexec.LookPath(name)
		if name == "shared" {
			_, err = os.Stat(ts.Getenv("SHARED"))
		}
		if name == "numpy" || name == "matplotlib" {
			err = findPython(ts, name)
		}
		if name == "cluster" { // that of .ci/slurm, never a real one
			_, err = os.Stat(filepath.Join(filepath.Dir(ts.Getenv("SLURM_CONF")), "munge.sock"))
		}
		switch {
		case err != nil && os.Getenv("ASSAY_TEST_REQUIRE") != "":
			ts.Fatalf("%s is required: %v", name, err)
		case err != nil:
			ts.Value(skipKey{}).(func(...any))("needs " + name)
		}
	}
}

// findPython sets $PYTHON to an interpreter that has a module.
func findPython(ts *testscript.TestScript, module string) (err error) {
	for _, python := range []string{"python3", "/usr/bin/python3"} {
		if err = ts.Exec(python, "-c", "import "+module); err == nil {
			ts.Setenv("PYTHON", python)
			break
		}
	}
	return err
}

type skipKey struct{}

func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*osexec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

func valuesAt(ts *testscript.TestScript, file, path string) []any {
	var root any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(file)), &root))
	values := []any{root}
	for key := range strings.SplitSeq(path, ".") {
		var next []any
		for _, v := range values {
			list, _ := v.([]any)
			object, _ := v.(map[string]any)
			member, has := object[key]
			switch i, err := strconv.Atoi(key); {
			case key == "*":
				next = append(next, list...)
			case key == "#":
				next = append(next, float64(len(list)))
			case err == nil && i < len(list):
				next = append(next, list[i])
			case has:
				next = append(next, member)
			default:
				ts.Fatalf("%s has no %q in %s", file, key, path)
			}
		}
		values = next
	}
	return values
}

func jsonMatches(ts *testscript.TestScript, negated bool, args []string) {
	var texts []string
	for _, v := range valuesAt(ts, args[0], args[1]) {
		text, isString := v.(string)
		if !isString {
			data, _ := json.Marshal(v)
			text = string(data)
		}
		texts = append(texts, text)
	}
	got := strings.Join(texts, ",")
	if regexp.MustCompile(args[2]).MatchString(got) == negated {
		ts.Fatalf("%s is %s", args[1], got)
	}
}

func within(ts *testscript.TestScript, _ bool, args []string) {
	var low, high float64
	_, err := fmt.Sscan(args[2]+" "+args[3], &low, &high)
	ts.Check(err)
	values := valuesAt(ts, args[0], args[1])
	for _, v := range values {
		if x, ok := v.(float64); !ok || x < low || x > high {
			ts.Fatalf("%s is %v, want %v to %v", args[1], v, low, high)
		}
	}
	if len(values) == 0 {
		ts.Fatalf("no value at %s", args[1])
	}
}

func replace(ts *testscript.TestScript, _ bool, args []string) {
	text, lines := ts.ReadFile(args[0]), strings.NewReplacer(`\n`, "\n")
	old, with := lines.Replace(args[1]), lines.Replace(args[2])
	if !strings.Contains(text, old) {
		ts.Fatalf("%s has no %q", args[0], old)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(text, old, with)), 0o666))
}
