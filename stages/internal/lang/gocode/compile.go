package gocode

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"go/version"
	"maps"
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
	// archives names those of all packages. The go command names each by its content.
	archives string
}

// compile compiles the packages, or returns the compiler's complaints.
func compile(w *workspace) (c *compiled, complaints string, err error) {
	list := []string{"go", "list", "-export", "-deps", "-json=ImportPath,Export,Standard,Imports,CgoFiles,DefaultGODEBUG"}
	if w.tests {
		list = append(list, "-test")
	}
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
	archives := map[string]string{}
	var last struct {
		ImportPath, Export, DefaultGODEBUG string
		Standard                           bool
		CgoFiles, Imports                  []string
	}
	for packages := json.NewDecoder(bytes.NewReader(out)); packages.More(); {
		last.Export, last.Standard, last.CgoFiles, last.Imports = "", false, nil, nil
		if err := packages.Decode(&last); err != nil {
			return nil, "", err
		}
		// The linker needs no help with the C in net or os/user.
		direct = direct && (last.Standard || len(last.CgoFiles) == 0 && !readsBuildInfo(last.Imports, last.Export))
		if last.Export != "" {
			// A package as it is compiled for the test takes the place of the plain one.
			if path, _, forTest := strings.Cut(last.ImportPath, " ["); forTest || archives[path] == "" {
				archives[path] = last.Export
			}
			c = &compiled{workspace: w, main: last.Export}
		}
	}
	if c == nil {
		return nil, "", errors.New("the go command compiled nothing")
	}
	var config bytes.Buffer
	for _, path := range slices.Sorted(maps.Keys(archives)) {
		fmt.Fprintf(&config, "packagefile %s=%s\n", path, archives[path])
	}
	c.archives = config.String() + last.DefaultGODEBUG
	if fips := w.settings["GOFIPS140"]; !direct || fips != "" && fips != "off" || runtime.GOOS != "linux" {
		return c, "", nil
	}
	configFile := filepath.Join(w.scratch, "importcfg")
	c.linker = []string{filepath.Join(w.settings["GOTOOLDIR"], "link"), "-importcfg", configFile,
		"-buildmode=exe", "-X=runtime.godebugDefault=" + last.DefaultGODEBUG}
	if w.tests {
		c.linker = append(c.linker, "-X=testing.testBinary=1")
	}
	return c, "", os.WriteFile(configFile, config.Bytes(), 0o666)
}

// readsBuildInfo reports that a package asks for what only the go command can tell the linker.
func readsBuildInfo(imports []string, archive string) bool {
	if !slices.Contains(imports, "runtime/debug") {
		return false
	}
	data, _ := os.ReadFile(archive) // the linker will miss it too
	return bytes.Contains(data, []byte("runtime/debug.ReadBuildInfo"))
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
		_, err = c.With(c.settings.LinkEnv()...).With("GOGC=off").Run(slices.Concat(c.linker, flags, []string{"-o", out, c.main})...)
		return err
	}
	build := append([]string{"go", "build", "-o", out}, c.settings.LinkFlags(flags...)...)
	if c.tests {
		build = slices.Concat([]string{"go", "test", "-c", "-vet=off"}, build[2:])
	}
	_, err = c.Run(slices.Concat(build, c.flags, []string{c.target})...)
	return err
}
