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
func compile(w *workspace, files map[string]string) (c *compiled, complaints string, err error) {
	if err := w.overlay(files); err != nil {
		return nil, "", err
	}
	list := []string{w.tools.command, "list", "-export", "-deps", "-json=ImportPath,Export,CgoFiles,DefaultGODEBUG"}
	out, err := w.run(nil, slices.Concat(list, w.flags, []string{w.target})...)
	if err != nil {
		if w.job.Context.Err() != nil {
			return nil, "", err
		}
		return nil, err.Error(), nil
	}

	// The linker alone takes half the time of "go build", which remains for
	// whatever needs the go command to work out further flags.
	direct := !slices.ContainsFunc([]string{"-race", "-msan", "-asan", "-ldflags", "-buildmode", "-cover", "-pgo", "-linkshared", "-toolexec"},
		func(flag string) bool { return strings.Contains(w.tools.env["GOFLAGS"], flag) })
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
	if !direct || runtime.GOOS != "linux" {
		return c, "", nil
	}
	toolDir, err := w.run(nil, w.tools.command, "env", "GOTOOLDIR")
	if err != nil {
		return nil, "", err
	}
	configFile := filepath.Join(w.scratch, "importcfg")
	c.linker = []string{filepath.Join(strings.TrimSpace(string(toolDir)), "link"), "-importcfg", configFile,
		"-buildmode=exe", "-X=runtime.godebugDefault=" + last.DefaultGODEBUG}
	return c, "", os.WriteFile(configFile, config.Bytes(), 0o666)
}

func (c *compiled) link(layout int, out string) error {
	flags := []string{"-s", "-w"}
	if v := c.tools.version; v == "" || version.Compare(v, "go1.23") >= 0 {
		flags = append(flags, fmt.Sprint("-randlayout=", layout+1))
	}
	if v := c.tools.version; v == "" || version.Compare(v, "go1.25") >= 0 {
		flags = append(flags, "-funcalign=64")
	}
	var err error
	if c.linker != nil {
		_, err = c.run([]string{"GOGC=off"}, slices.Concat(c.linker, flags, []string{"-o", out, c.main})...)
		return err
	}
	for own := range strings.FieldsSeq(c.tools.env["GOFLAGS"]) {
		if value, ok := strings.CutPrefix(own, "-ldflags="); ok {
			flags = append(flags, value)
		}
	}
	build := []string{c.tools.command, "build", "-o", out, "-ldflags=" + strings.Join(flags, " ")}
	_, err = c.run(nil, slices.Concat(build, c.flags, []string{c.target})...)
	return err
}
