package gocode

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/lang/gotool"
)

// This file has what go test gives a test binary, from the user's settings.

// flag returns the value that GOFLAGS gives a flag of go test, or "".
func (t *Tests) flag(name string) string {
	values := append([]string{""}, t.settings.Values(name)...)
	return values[len(values)-1]
}

// RunFlags returns the flags that change what a benchmark does. Those for how long and how often it runs are Assay's
// to set. Of the numbers in -cpu they have the first.
func (t *Tests) RunFlags() (flags []string) {
	if short := t.flag("short"); short != "" {
		flags = append(flags, "-test.short="+short)
	}
	if cpus := t.CPUs(); cpus != nil {
		flags = append(flags, "-test.cpu="+cpus[0])
	}
	return flags
}

// CPUs returns the numbers in -cpu, each once.
func (t *Tests) CPUs() (numbers []string) {
	for number := range strings.SplitSeq(t.flag("cpu"), ",") {
		if number = strings.TrimSpace(number); number != "" && !slices.Contains(numbers, number) {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

// Skipped returns the pattern in -skip, or "".
func (t *Tests) Skipped() string { return t.flag("skip") }

// RunEnv returns the variables for a test binary, which finds its own toolchain first.
func (t *Tests) RunEnv(job *exec.Job) []string {
	path := filepath.Join(t.settings["GOROOT"], "bin")
	if rest := gotool.Getenv(job, "PATH"); rest != "" {
		path += string(os.PathListSeparator) + rest
	}
	return []string{"PWD=" + t.Dir, "PATH=" + path}
}
