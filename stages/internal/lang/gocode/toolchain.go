package gocode

import (
	"errors"
	"os"
	osexec "os/exec"
	"path/filepath"
	"strings"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
)

// settings are the variables that change what the compiler makes or how it runs.
var settings = []string{
	"GOFLAGS", "GOAMD64", "GOARM64", "GOARM", "GO386", "GOPPC64", "GORISCV64", "GOEXPERIMENT", "GOFIPS140", "GOTOOLCHAIN",
	"GOGC", "GOMAXPROCS", "GOMEMLIMIT", "GODEBUG",
	"CGO_ENABLED", "CC", "CXX", "CGO_CFLAGS", "CGO_CPPFLAGS", "CGO_CXXFLAGS", "CGO_LDFLAGS",
}

// A toolchain is the go command as the first level of a key knows it, from its
// files alone. No build goes by it: gotool asks the command itself.
type toolchain struct {
	version  string // a guess, for results that were stored without the real one
	identity string
	env      map[string]string
}

var errNoGo = errors.New("this study has Go code, but there is no go command in PATH; install Go")

func toolchainOf(job *exec.Job) (*toolchain, error) {
	return exec.Shared(job, "go toolchain", func() (*toolchain, error) {
		command, err := osexec.LookPath("go")
		if err != nil {
			return nil, errNoGo
		}
		t := &toolchain{env: environment()}
		if command, err = filepath.EvalSymlinks(command); err != nil {
			return nil, err
		}
		if data, err := os.ReadFile(filepath.Join(command, "..", "..", "VERSION")); err == nil {
			t.identity = string(data)
			t.version, _, _ = strings.Cut(t.identity, "\n")
			return t, nil
		}
		t.identity, err = cache.SumFile(command)
		return t, err
	})
}

// environment reads the settings from the file of "go env -w" and the process.
func environment() map[string]string {
	env := map[string]string{}
	path := os.Getenv("GOENV")
	if dir, err := os.UserConfigDir(); path == "" && err == nil {
		path = filepath.Join(dir, "go", "env")
	}
	written, _ := os.ReadFile(path)
	for line := range strings.Lines(string(written)) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		env[name] = value
	}
	for _, name := range settings {
		if value := os.Getenv(name); value != "" {
			env[name] = value
		}
	}
	return env
}

// AddToolchain adds the toolchain and its settings to the key.
func AddToolchain(job *exec.Job, key *exec.Key) error {
	if job.Replaying() {
		return nil
	}
	t, err := toolchainOf(job)
	if err != nil {
		return err
	}
	key.Add(exec.Local, "the Go toolchain", t.identity)
	key.Guess(t.version)
	for _, name := range settings {
		if value := t.env[name]; value != "" {
			key.Add(exec.Local, name, value)
		}
	}
	return nil
}
