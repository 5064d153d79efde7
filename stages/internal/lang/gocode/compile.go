package gocode

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"go/version"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// compiled says how to link.
type compiled struct {
	*workspace
	linker []string // the linker and its first arguments; nil to link through "go build"
	main   string   // the main package's archive
}

// compile compiles the packages, or returns the compiler's complaints.
func compile(w *workspace) (c *compiled, complaints string, err error) {
	list := []string{"go", "list", "-export", "-deps", "-json=ImportPath,Export,CgoFiles,DefaultGODEBUG"}
	out, err := w.Run(slices.Concat(list, w.flags, []string{w.target})...)
	if err != nil {
		if w.Job.Context.Err() != nil {
			return nil, "", err
		}
		return nil, err.Error(), nil
	}

	// The linker alone takes half the time of "go build", which remains for
	// whatever needs the go command to work out further flags.
	direct := !slices.ContainsFunc([]string{"-race", "-msan", "-asan", "-ldflags", "-buildmode", "-cover", "-pgo", "-linkshared", "-toolexec"},
		func(flag string) bool { return strings.Contains(w.settings["GOFLAGS"], flag) })
	var config bytes.Buffer
	var last struct {
		ImportPath, Export, DefaultGODEBUG string
		CgoFiles                           []string
	}
	for packages := json.NewDecoder(bytes.NewReader(out)); packages.More(); {
		last.Export = ""
		if err := packages.Decode(&last); err != nil {
			return nil, "", err
		}
		if direct = direct && len(last.CgoFiles) == 0; last.Export != "" {
			fmt.Fprintf(&config, "packagefile %s=%s\n", last.ImportPath, last.Export)
			c = &compiled{workspace: w, main: last.Export}
		}
	}
	if c == nil {
		return nil, "", errors.New("the go command compiled nothing")
	}
	if fips := w.settings["GOFIPS140"]; !direct || fips != "" && fips != "off" || runtime.GOOS != "linux" {
		return c, "", nil
	}
	configFile := filepath.Join(w.scratch, "importcfg")
	c.linker = []string{filepath.Join(w.settings["GOTOOLDIR"], "link"), "-importcfg", configFile,
		"-buildmode=exe", "-X=runtime.godebugDefault=" + last.DefaultGODEBUG}
	return c, "", os.WriteFile(configFile, config.Bytes(), 0o666)
}

func (c *compiled) link(layout int, out string) error {
	flags := []string{"-s", "-w"}
	if version.Compare(c.settings.Language(), "go1.23") >= 0 {
		flags = append(flags, fmt.Sprint("-randlayout=", layout+1))
	}
	if version.Compare(c.settings.Language(), "go1.25") >= 0 {
		flags = append(flags, "-funcalign=64")
	}
	var err error
	if c.linker != nil {
		_, err = c.With(c.settings.Target()...).With("GOGC=off").Run(slices.Concat(c.linker, flags, []string{"-o", out, c.main})...)
		return err
	}
	for _, own := range c.settings.Flags() {
		if value, ok := strings.CutPrefix(own, "-ldflags="); ok {
			flags = append(flags, value)
		}
	}
	build := []string{"go", "build", "-o", out, "-ldflags=" + strings.Join(flags, " ")}
	_, err = c.Run(slices.Concat(build, c.flags, []string{c.target})...)
	return err
}
