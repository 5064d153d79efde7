package gotool

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/exec/deps"
	"github.com/assay/assay/exec/proc"
)

// Foreign identifies the C compiler, headers and libraries of a build. It is ""
// for one without cgo.
type Foreign string

// Env returns variables that make Go's cache tell this C code from any other.
// There are two, in case the command line sets one of them itself.
func (f Foreign) Env(g Go) (env []string, err error) {
	if f == "" {
		return nil, nil
	}
	names := []string{"CGO_CPPFLAGS", "CGO_CFLAGS"}
	s, err := g.ask(nil, names...)
	for _, name := range names {
		env = append(env, name+"="+strings.TrimSpace(s[name]+" -DASSAY_C_INPUTS="+cache.Sum([]byte(f))[:32]))
	}
	return env, err
}

// foreign has the C compiler and the linker name the files that packages need.
func (g Go) foreign(packages []*Package, args []string) (Foreign, error) {
	if len(packages) == 0 {
		return "", nil
	}
	s, err := g.ask(nil, "CC", "CXX", "PKG_CONFIG", "CGO_CPPFLAGS", "CGO_CFLAGS", "CGO_CXXFLAGS", "CGO_LDFLAGS")
	if err != nil {
		return "", err
	}
	scratch, err := g.Job.Scratch()
	if err != nil {
		return "", err
	}
	c := &survey{Go: g, settings: s, scratch: scratch, overlay: overlayOf(args)}
	version, _ := g.observed(g.Job.Observer(), append(words(s["CC"]), "--version")...)
	for _, p := range packages {
		if err := c.add(p); err != nil {
			return "", err
		}
	}
	slices.Sort(c.files)
	c.files = slices.DeleteFunc(slices.Compact(c.files), func(path string) bool {
		info, err := os.Stat(path)
		return err != nil || !info.Mode().IsRegular() || Within(scratch, path)
	})
	g.declare(proc.Read, c.files...)
	return Foreign(cache.KeyOf([]string{string(version), string(cache.KeyOf(s)), strings.Join(c.configured, " "), sum(c.files)})), g.Job.Context.Err()
}

// A survey collects what the C tools name. They are observed too, for the places
// where they look in vain. If one fails, so will the build, with a better message.
type survey struct {
	Go
	settings Settings
	scratch  string
	overlay  Overlay

	files      []string
	configured []string // flags from pkg-config
}

func (c *survey) add(p *Package) error {
	in := c.Go
	if deps.IsDir(p.Dir) { // else it is only in an overlay
		in.Dir = p.Dir
	}
	tool := func(name string, args ...[]string) string {
		out, _ := in.observed(c.Job.Observer(), append(words(c.settings[name]), slices.Concat(args...)...)...)
		return string(out)
	}
	name := func(paths []string) {
		for _, path := range paths {
			c.files = append(c.files, deps.Resolve(in.Dir, path))
		}
	}
	var cflags, libs []string
	if len(p.CgoPkgConfig) > 0 {
		cflags, libs = words(tool("PKG_CONFIG", []string{"--cflags"}, p.CgoPkgConfig)), words(tool("PKG_CONFIG", []string{"--libs"}, p.CgoPkgConfig))
		c.configured = slices.Concat(c.configured, cflags, libs)
	}
	sources := slices.Concat(p.CFiles, p.MFiles)
	for _, file := range p.CgoFiles {
		path, stub := c.overlay.Path(filepath.Join(p.Dir, file)), filepath.Join(c.scratch, file+".c")
		if err := os.WriteFile(stub, []byte(preamble(path)), 0o666); err != nil {
			return err
		}
		sources = append(sources, stub)
	}
	// -MG passes over _cgo_export.h, which is yet to be made.
	cpp := slices.Concat([]string{"-M", "-MG", "-I", p.Dir}, words(c.settings["CGO_CPPFLAGS"]), p.CgoCPPFLAGS, cflags)
	name(prerequisites(tool("CC", cpp, words(c.settings["CGO_CFLAGS"]), p.CgoCFLAGS, sources)))
	if len(p.CXXFiles) > 0 {
		name(prerequisites(tool("CXX", cpp, words(c.settings["CGO_CXXFLAGS"]), p.CgoCXXFLAGS, p.CXXFiles)))
	}
	if flags := slices.Concat(words(c.settings["CGO_LDFLAGS"]), p.CgoLDFLAGS, libs); slices.ContainsFunc(flags, mayNameLibrary) {
		name(strings.Split(tool("CC", []string{"-shared", "-nostdlib", "-Wl,-t", "-o", filepath.Join(c.scratch, "linked")}, flags), "\n"))
	}
	return nil
}

func mayNameLibrary(flag string) bool { return flag != "-g" && !strings.HasPrefix(flag, "-O") }

// prerequisites returns the words of rules for make, among which are their files.
func prerequisites(rules string) []string {
	paths := strings.Fields(strings.NewReplacer("\\\n", " ", `\ `, "\x00", `\#`, "#", "$$", "$").Replace(rules))
	for i, path := range paths {
		paths[i] = strings.ReplaceAll(path, "\x00", " ")
	}
	return paths
}

// preamble returns the C code of a Go file.
func preamble(path string) string {
	file, _ := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly|parser.ParseComments)
	if file == nil {
		return ""
	}
	var code strings.Builder
	for _, decl := range file.Decls {
		d, ok := decl.(*ast.GenDecl)
		for i := 0; ok && i < len(d.Specs); i++ {
			if spec, is := d.Specs[i].(*ast.ImportSpec); !is || spec.Path.Value != `"C"` {
				continue
			} else if spec.Doc != nil {
				code.WriteString(spec.Doc.Text())
			} else {
				code.WriteString(d.Doc.Text())
			}
		}
	}
	return strings.ReplaceAll(code.String(), "#cgo", "//")
}

// overlayOf returns the one that some flags name.
func overlayOf(args []string) (overlay Overlay) {
	for _, arg := range args {
		if path, ok := strings.CutPrefix(arg, "-overlay="); ok {
			overlay, _ = readOverlay(path) // the go command has read it
		}
	}
	return overlay
}
