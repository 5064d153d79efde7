package check

import (
	"bytes"
	"fmt"
	"os"
	osexec "os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/deps"
	"github.com/assay/assay/stages/result"
)

// trees are the work tree, with links resolved, and its copy at a commit. The
// earlier side of a race must take its code from the copy alone.
type trees struct{ now, then string }

// twin returns what stands in the copy for an absolute path into the work tree, or "".
func (t trees) twin(path string) string {
	if !filepath.IsAbs(path) {
		return ""
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	if rel, err := filepath.Rel(t.then, path); err == nil && filepath.IsLocal(rel) {
		return ""
	}
	if rel, err := filepath.Rel(t.now, path); err == nil && filepath.IsLocal(rel) {
		return filepath.Join(t.then, rel)
	}
	return ""
}

// redirect returns the variables that lead into the work tree, led to the copy.
// Python's folders of modules, among them those of editable installs, go into
// PYTHONPATH, which is searched before any install.
func (t trees) redirect(environ, modules []string) (env []string) {
	const separator = string(filepath.ListSeparator)
	values := map[string][]string{}
	for _, pair := range environ {
		name, value, _ := strings.Cut(pair, "=")
		values[name] = filepath.SplitList(value)
	}
	for _, dir := range modules {
		if t.twin(dir) != "" && !slices.Contains(values["PYTHONPATH"], dir) {
			values["PYTHONPATH"] = append(values["PYTHONPATH"], dir)
		}
	}
	for name, paths := range values {
		if name == "PWD" || name == "HOME" || strings.HasPrefix(name, "ASSAY_") {
			continue
		}
		var led []string
		for _, path := range paths {
			switch twin := t.twin(path); {
			case twin == "":
				led = append(led, path)
			case exists(twin):
				led = append(led, twin)
			case strings.HasSuffix(name, "PATH"): // a build may yet make it; else it holds tools
				led = append(led, twin, path)
			default:
				led = append(led, path)
			}
		}
		if !slices.Equal(led, paths) {
			env = append(env, name+"="+strings.Join(led, separator))
		}
	}
	return env
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// leak words how the earlier candidate would still reach the work tree, if it would.
func (t trees) leak(then *exec.Result, c *result.Candidate, lent []string) string {
	dir := then.Job.Study.Dir
	texts := []string{c.Code.Line(), c.Params}
	for _, code := range []*result.Code{c.Build, c.Setup} {
		if code != nil {
			texts = append(texts, code.Line())
		}
	}
	for _, source := range then.Job.Study.Sources {
		texts = append(texts, source.Code)
	}
	if slices.ContainsFunc(texts, func(text string) bool { return t.namedIn([]byte(text)) }) {
		return "the study names it by an absolute path"
	}
	for _, part := range exec.Within(then.Parts, exec.OnDisk) {
		path := filepath.Join(dir, part.Name)
		if slices.Contains(lent, path) || !exists(path) || installed(path) {
			continue
		}
		if t.twin(path) != "" {
			return filepath.Base(path) + " is taken from there"
		}
		if data, _ := os.ReadFile(path); deps.IsSource(path) && t.namedIn(data) || bytes.HasPrefix(data, []byte("#!")) && t.namedIn(data) {
			return part.Name + " names it by an absolute path"
		}
	}
	for _, name := range deps.Programs(then.Job, c.Code.Line()) {
		if path := lookPath(name, then.Job.Env()); t.twin(path) != "" && !installed(path) {
			return "PATH leads to " + name + " there"
		}
	}
	return ""
}

func (t trees) namedIn(text []byte) bool {
	return bytes.Contains(text, []byte(t.now+string(filepath.Separator))) ||
		slices.ContainsFunc(bytes.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t\r\n\"'`=:;,()", r) }),
			func(word []byte) bool { return bytes.Count(word, []byte("/")) > 1 && t.twin(string(word)) != "" })
}

// installed reports a program of a Python environment, which is a tool, not the code.
func installed(path string) bool { return exists(filepath.Join(path, "..", "..", "pyvenv.cfg")) }

// lookPath finds a program as it is found under some further variables.
func lookPath(name string, env []string) string {
	list := os.Getenv("PATH")
	for _, pair := range env {
		if value, ok := strings.CutPrefix(pair, "PATH="); ok {
			list = value
		}
	}
	for _, dir := range filepath.SplitList(list) {
		if path, err := osexec.LookPath(filepath.Join(dir, name)); err == nil {
			return path
		}
	}
	return ""
}

func (c *checker) leaked(how string) error {
	return fmt.Errorf("--against: %s as it was at %s would run code of the work tree, since %s. Reach the code by a path relative to the study, and give a compiled program a build",
		c.chosen, c.Against, how)
}
