// Package gotool asks the go command how it builds: its version, its settings and
// its files. What it learns is declared to the cache as read, so it is for costly
// work only.
//
// Go's own cache overlooks a C header or library outside a package. A build that
// has the environment from Foreign.Env does not.
package gotool

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/shell"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/deps"
	"github.com/assay/assay/exec/proc"
)

// A Go is the go command as it runs in one folder.
type Go struct {
	Job *exec.Job
	Dir string
	Env []string // KEY=VALUE, beside Assay's own
	// Task is what the user is told while a command takes long.
	Task string
}

// Run runs the go command or one of its tools, and returns its output.
func (g Go) Run(argv ...string) ([]byte, error) { return g.observed(nil, argv...) }

func (g Go) observed(o *proc.Observer, argv ...string) ([]byte, error) {
	defer g.Job.Meter.During(cmp.Or(g.Task, "building Go code"))()
	var out bytes.Buffer
	spec := proc.Spec{Argv: argv, Dir: g.Dir, Env: slices.Concat(g.Job.Env(), g.Env, []string{"PWD=" + g.Dir}), Observer: o}
	_, err := proc.Run(g.Job.Context, spec, proc.Limits{Timeout: g.Job.Step.Config.BuildLimit()}, &out)
	if f, ok := errors.AsType[*proc.Failure](err); ok {
		if f.Cause == proc.Leftover { // the go command's telemetry
			return out.Bytes(), nil
		}
		if f.Cause == proc.Timeout {
			return nil, errors.New("the build took too long (" + f.Message + `); allow it more with build_timeout = "2h" in the config`)
		}
		return out.Bytes(), errors.New(cmp.Or(strings.TrimSpace(f.Stderr), f.Message))
	}
	return out.Bytes(), err
}

// With returns the command with further variables.
func (g Go) With(env ...string) Go {
	g.Env = slices.Concat(g.Env, env)
	return g
}

// Settings are the go command's variables, by name, wherever they were set.
type Settings map[string]string

// target names the settings that the compiler and the linker must agree on.
var target = strings.Fields("GOOS GOARCH GOAMD64 GOARM64 GOARM GO386 GOMIPS GOMIPS64 GOPPC64 GORISCV64 GOEXPERIMENT GOFIPS140")

// targetEnv returns those settings as variables.
func (s Settings) targetEnv() (env []string) {
	for _, name := range target {
		if s[name] != "" {
			env = append(env, name+"="+s[name])
		}
	}
	return env
}

// Language returns "go1.26" for any build of that release.
func (s Settings) Language() string {
	return cmp.Or(regexp.MustCompile(`go1\.\d+`).FindString(s["GOVERSION"]), "go1.22")
}

// InModule reports whether the command's folder is in a module.
func (s Settings) InModule() bool { return s["GOMOD"] != "" && s["GOMOD"] != os.DevNull }

// Getenv returns a variable as the job's processes have it.
func Getenv(job *exec.Job, name string) string {
	for _, pair := range slices.Backward(job.Env()) {
		if value, ok := strings.CutPrefix(pair, name+"="); ok {
			return value
		}
	}
	return os.Getenv(name)
}

// Identity changes with whatever setting changes a program.
func (s Settings) Identity() string {
	return fmt.Sprintf("%q", append(s.targetEnv(), s["GOVERSION"], s["GOFLAGS"], s["CGO_ENABLED"]))
}

// Settings asks for the settings, and declares the files that they come from.
func (g Go) Settings() (Settings, error) {
	seen := proc.NewObserver()
	s, err := g.ask(seen, slices.Concat(target, strings.Fields("GOVERSION GOROOT GOTOOLDIR GOFLAGS GOENV GOMOD GOWORK GOMODCACHE GOTELEMETRYDIR CGO_ENABLED"))...)
	if err != nil {
		return nil, err
	}
	g.noteSettings(s)
	// This shows what a wrapper reads to choose its toolchain. The module's own
	// files count by their meaning, in the first level of the key.
	accesses, _ := seen.Accesses()
	g.Job.Reads(slices.DeleteFunc(accesses, func(a proc.Access) bool {
		return Within(s["GOTELEMETRYDIR"], a.Path) || filepath.Base(a.Path) == "go.mod" || a.Op == proc.Stat && deps.IsDir(a.Path)
	})...)
	g.declare(proc.Read, s["GOENV"], s["GOWORK"], filepath.Join(s["GOROOT"], "VERSION"), filepath.Join(s["GOROOT"], "go.env"))
	for dir, below := g.Dir, ""; s["GOWORK"] != "off" && dir != below && below != filepath.Dir(s["GOWORK"]); dir, below = filepath.Dir(dir), dir {
		g.declare(proc.Stat, filepath.Join(dir, "go.work"))
	}
	for _, file := range []string{s["GOMOD"], s["GOWORK"]} {
		if strings.HasPrefix(filepath.Base(file), "go.") {
			g.declare(proc.Stat, filepath.Join(filepath.Dir(file), "vendor"))
			g.declare(proc.Read, filepath.Join(filepath.Dir(file), "vendor", "modules.txt"))
		}
	}
	return s, nil
}

func (g Go) ask(o *proc.Observer, names ...string) (s Settings, err error) {
	out, err := g.observed(o, append([]string{"go", "env", "-json"}, names...)...)
	if err == nil {
		err = json.Unmarshal(out, &s)
	}
	if err != nil {
		return nil, fmt.Errorf("go env: %w", err)
	}
	return s, nil
}

// declare passes over what is no path, as "" and "off" are.
func (g Go) declare(op proc.Op, paths ...string) {
	for _, path := range paths {
		if filepath.IsAbs(path) {
			g.Job.Reads(proc.Access{Path: path, Op: op})
		}
	}
}

// Within is deps.Inside for a folder that may be unset, and then holds nothing.
func Within(dir, path string) bool { return dir != "" && deps.Inside(dir, path) }

// words splits a setting that may have quotes.
func words(text string) []string {
	if list, err := shell.Fields(text, func(string) string { return "" }); err == nil {
		return list
	}
	return strings.Fields(text)
}
