package gochange

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/assay/assay/exec/deps"
	"github.com/assay/assay/stages/internal/lang/gocode"
	"github.com/assay/assay/stages/internal/lang/gotool"
)

// A Change is how one package's tests differ between two sides, where that is in no more than Go declarations.
type Change struct {
	before, after *binary
	edited        []string // the import paths of the packages whose Go code differs
	*Files

	graph, earlier *graph // of the later side, and of the other; nil if none does
	// data has the names of the types, constants and variables that differ, and code those by which
	// a function that differs is reached.
	data, code map[string]bool
	functions  []*decl // those that differ or are new
}

// Compare returns how the tests of a package differ, or nil if that may touch all its benchmarks.
func Compare(before, after *Side, importPath string) *Change {
	c := &Change{before: before.binary(importPath), after: after.binary(importPath)}
	if c.before == nil || c.after == nil || !c.builtAlike() {
		return nil
	}
	c.Files = newFiles(c.before, c.after)
	for i, now := range c.after.local {
		then := c.before.local[i]
		if !c.sameBesideGo(then, now) {
			return nil
		}
		if !sameGo(then, now) {
			c.edited = append(c.edited, now.ImportPath)
		}
	}
	if !c.sameC(importPath) || !c.sameData() {
		return nil
	}
	if len(c.edited) > 0 && !c.compareDeclarations() {
		return nil
	}
	return c
}

// None reports that the two test binaries have the same code.
func (c *Change) None() bool { return c.graph == nil }

// builtAlike compares the toolchain, its settings, the libraries and the list of packages.
func (c *Change) builtAlike() bool {
	a, b := c.before, c.after
	// These bring in files that "go list" does not name. A profile also goes by line numbers.
	opaque := b.hasFlag("pgo", "overlay", "toolexec") ||
		deps.Exists(filepath.Join(a.main.Dir, "default.pgo")) || deps.Exists(filepath.Join(b.main.Dir, "default.pgo"))
	return !opaque && a.settings.Identity() == b.settings.Identity() && a.main.DefaultGODEBUG == b.main.DefaultGODEBUG &&
		slices.Equal(a.libraries, b.libraries) &&
		slices.EqualFunc(a.local, b.local, func(p, q *gotool.Package) bool {
			return p.ImportPath == q.ImportPath && p.Name == q.Name && p.GoVersion() == q.GoVersion()
		})
}

// sameBesideGo compares a package's assembly, C and embedded files.
func (c *Change) sameBesideGo(then, now *gotool.Package) bool {
	names := now.Verbatim()
	if !slices.Equal(then.Verbatim(), names) {
		return false
	}
	return !slices.ContainsFunc(append(names, included(now)...), func(name string) bool {
		return !c.same(filepath.Join(then.Dir, name), filepath.Join(now.Dir, name))
	})
}

var includeLine = regexp.MustCompile(`(?m)^\s*#\s*include\s+"([^"]+)"`)

// included lists the files that a package's assembly takes in, which may lie anywhere.
func included(p *gotool.Package) []string {
	names := slices.Clone(p.SFiles)
	for i := 0; i < len(names); i++ {
		text, _ := os.ReadFile(filepath.Join(p.Dir, names[i])) // the toolchain has its own, such as textflag.h
		for _, m := range includeLine.FindAllSubmatch(text, -1) {
			if name := string(m[1]); !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names[len(p.SFiles):]
}

func sameGo(then, now *gotool.Package) bool {
	return slices.Equal(then.GoFiles, now.GoFiles) && !slices.ContainsFunc(now.GoFiles, func(name string) bool {
		return !sameTokens(filepath.Join(then.Dir, name), filepath.Join(now.Dir, name))
	})
}

func sameTokens(then, now string) bool {
	a, errA := os.ReadFile(then)
	b, errB := os.ReadFile(now)
	return errA == nil && errB == nil && (bytes.Equal(a, b) || gocode.SumTokens(a) == gocode.SumTokens(b))
}

// sameC compares the headers and libraries that cgo brings in from outside a package.
func (c *Change) sameC(importPath string) bool {
	if !slices.ContainsFunc(c.after.local, func(p *gotool.Package) bool { return len(p.CgoFiles) > 0 }) {
		return true
	}
	foreign := func(b *binary) (gotool.Foreign, error) {
		in, err := b.tool.Inputs(b.settings, slices.Concat(b.flags, []string{"-test", importPath}), func(string, string) bool { return true })
		return in.Foreign, err
	}
	a, errA := foreign(c.before)
	b, errB := foreign(c.after)
	return errA == nil && errB == nil && a == b
}

// compareDeclarations notes those that differ. It reports whether start-up is the same.
func (c *Change) compareDeclarations() bool {
	then, errThen := c.before.parse()
	now, errNow := c.after.parse()
	if errThen != nil || errNow != nil || !slices.Equal(then.frame, now.frame) {
		return false
	}
	c.graph, c.earlier = now, then
	c.data, c.code = map[string]bool{}, map[string]bool{}
	for id, d := range now.byID {
		if was := then.byID[id]; was == nil || was.sum != d.sum {
			c.note(d, was == nil || was.signature != d.signature)
			if d.hasBody() {
				c.functions = append(c.functions, d)
			}
		}
	}
	for id, d := range then.byID {
		if now.byID[id] == nil {
			c.note(d, true)
		}
	}
	return true
}

// note notes a declaration that differs. A method that comes, goes or is reshaped changes its type,
// which may now satisfy other interfaces, whether or not the method is ever called.
func (c *Change) note(d *decl, reshaped bool) {
	set := c.code
	if !d.hasBody() {
		set = c.data
	}
	for _, name := range d.reachedBy {
		set[name] = true
	}
	if d.receiver != "" && reshaped && (d.exported() || c.earlier.inInterface[d.name] || c.graph.inInterface[d.name]) {
		c.data[d.receiver] = true
	}
}
