package propose

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/lang"
	"github.com/assay/assay/stages/internal/lang/languages"
	"github.com/assay/assay/stages/result"
	"golang.org/x/mod/module"
)

var (
	variableName = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	expansion    = regexp.MustCompile(`\$[A-Za-z_{]`)
	goCommand    = regexp.MustCompile(`\bgo\s+(run|build|test|tool)\b`)
)

// ownFlags are those by which Assay itself steers a build.
var ownFlags = []string{"o", "C", "n", "overlay", "mod", "modfile"}

// variant checks the keys that say how the candidate c is built and started.
func (w writtenCandidate) variant(d *exec.Draft, path string, c result.Candidate) result.Variant {
	var v result.Variant
	if w.Ref != nil {
		switch v.Ref = *w.Ref; {
		case v.Ref == "":
			d.Fault(path+".ref", "ref is empty; name a commit, a branch or a tag, or leave it out for the work tree")
		case strings.ContainsAny(v.Ref, ": \t\n\x00") || strings.Contains(v.Ref, "@{") || strings.Contains(v.Ref, "..") || v.Ref[0] == '-' || v.Ref[0] == '^':
			d.Fault(path+".ref", fmt.Sprintf(`%q is no name of one commit; write a commit, a branch or a tag, such as "main" or "v1.2.0~1"`, v.Ref))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(w.Env)) {
		v.Env = w.Env
		switch at := path + ".env." + name; {
		case !variableName.MatchString(name):
			d.Fault(at, fmt.Sprintf("%q is no name of a variable; use letters, digits and _", name))
		case strings.HasPrefix(name, "ASSAY_"):
			d.Fault(at, "Assay sets the variables that begin with ASSAY_; use params, or another name")
		case expansion.MatchString(w.Env[name]):
			d.Fault(at, fmt.Sprintf("no shell reads env, so the $ in %s would not be expanded; write the value out", name))
		case strings.Contains(w.Env[name], "\x00"):
			d.Fault(at, "a variable cannot hold a zero byte")
		}
	}
	for _, flag := range w.BuildFlags {
		v.BuildFlags = w.BuildFlags
		switch name, _, _ := strings.Cut(strings.TrimLeft(flag, "-"), "="); {
		case !strings.HasPrefix(flag, "-") || name == "" || strings.ContainsAny(name, " \t\n"):
			d.Fault(path+".build_flags", fmt.Sprintf(`%q is no flag; write each with its value, as "-tags=purego"`, flag))
		case slices.Contains(ownFlags, name):
			d.Fault(path+".build_flags", fmt.Sprintf("Assay sets -%s itself; leave it out", name))
		case strings.Contains(flag, "'") && strings.Contains(flag, `"`):
			d.Fault(path+".build_flags", fmt.Sprintf("-%s has both kinds of quote; use one", name))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(w.Modules)) {
		v.Modules = w.Modules
		if version := w.Modules[name]; version == "" || module.CanonicalVersion(version) != version {
			d.Fault(path+".modules", fmt.Sprintf(`%q is no exact version of %s; write one such as "v1.4.0", so that the study can be repeated`, version, name))
		} else if err := module.Check(name, version); err != nil {
			d.Fault(path+".modules", err.Error())
		}
	}
	if !mayCompile(c) {
		if v.BuildFlags != nil {
			d.Fault(path+".build_flags", "build_flags is for Go code, and this candidate builds none; use env, or put the flags in a build")
		}
		if v.Modules != nil {
			d.Fault(path+".modules", "modules is for Go code, and this candidate builds none")
		}
	}
	return v
}

// mayCompile reports whether a compiler that heeds build_flags and modules may build the candidate.
func mayCompile(c result.Candidate) bool {
	language, builtin := languages.Named(c.Code.Lang)
	if _, compiles := language.(lang.Toolchain); compiles {
		return true
	}
	line := c.Lines()
	if line == "" {
		return !builtin
	}
	return c.Build != nil || goCommand.MatchString(line)
}

// variantOf words how a candidate's variant differs from the work tree as it stands.
func variantOf(c result.Candidate) string {
	v := c.Variant
	words := slices.Concat(v.Environ(), v.BuildFlags)
	if v.Ref != "" {
		words = slices.Insert(words, 0, "at "+v.Ref)
	}
	for _, path := range slices.Sorted(maps.Keys(v.Modules)) {
		words = append(words, path+"@"+v.Modules[path])
	}
	return strings.Join(words, ", ")
}
