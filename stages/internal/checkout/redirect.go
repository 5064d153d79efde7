package checkout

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
	"github.com/assay/assay/stages/internal/lang"
	"github.com/assay/assay/stages/internal/lang/languages"
	"github.com/assay/assay/stages/result"
)

// A Tree is a copy of the repository at a commit. What runs there must take its
// code from the copy alone.
type Tree struct {
	Dir string // stands for the study's folder

	origin    string   // the study's folder
	now, then string   // the tops of the work tree and of the copy, with links resolved
	lent      []string // links to files of the work tree
}

// Lend links in a file of the study's folder, unless git holds it.
func (t *Tree) Lend(name string) {
	link := filepath.Join(t.Dir, name)
	_ = os.MkdirAll(filepath.Dir(link), 0o777)
	if os.Symlink(filepath.Join(t.origin, name), link) == nil {
		t.lent = append(t.lent, link)
	}
}

// Environment returns the variables under which command lines and interpreted functions
// find their code in the copy. It lends the environments that git does not hold.
func (t *Tree) Environment(now *exec.Job, lines ...string) []string {
	names := deps.Programs(now, strings.Join(lines, "\n"))
	for interpreter := range languages.Interpreters {
		names = append(names, interpreter.Program(now))
	}
	var programs []string
	for _, name := range names {
		if filepath.Base(name) == name {
			programs = append(programs, lookPath(name, nil))
		} else {
			programs = append(programs, deps.Resolve(t.origin, name))
		}
		for _, env := range []string{filepath.Clean(name), filepath.Join(name, "..", "..")} {
			if isEnvironment(filepath.Join(t.origin, env)) && t.twin(filepath.Join(t.origin, env)) != "" {
				t.Lend(env)
			}
		}
	}
	modules := map[string][]string{}
	for interpreter := range languages.Interpreters {
		variable, folders := interpreter.SearchPath(now, programs)
		modules[variable] = folders
	}
	return append(t.redirect(append(os.Environ(), now.Env()...), modules), t.furnish(now)...)
}

// furnish readies the copy for each compiler, once, and returns the variables that they need there.
func (t *Tree) furnish(now *exec.Job) []string {
	env, _ := exec.Shared(now, "furnishing "+t.then, func() (env []string, _ error) {
		c := lang.Copy{WorkTree: t.now, Top: t.then, Origin: t.origin, Dir: t.Dir, Twin: t.twin}
		c.Tracked = func(path string) bool {
			return t.twin(path) != "" && repository{ctx: now.Context, dir: t.now}.tracks(filepath.Join(deps.WithoutLinks(filepath.Dir(path)), filepath.Base(path)))
		}
		for _, tools := range languages.Toolchains {
			env = append(env, tools.Furnish(now, c)...)
		}
		return env, nil
	})
	return env
}

// twin returns what stands in the copy for an absolute path into the work tree, or "".
func (t *Tree) twin(path string) string {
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
// Folders of modules, among them those of editable installs, go into the
// variable that they are listed by, which is searched before any install.
func (t *Tree) redirect(environ []string, modules map[string][]string) (env []string) {
	const separator = string(filepath.ListSeparator)
	values := map[string][]string{}
	for _, pair := range environ {
		name, value, _ := strings.Cut(pair, "=")
		values[name] = filepath.SplitList(value)
	}
	for variable, folders := range modules {
		for _, dir := range folders {
			if t.twin(dir) != "" && !slices.Contains(values[variable], dir) {
				values[variable] = append(values[variable], dir)
			}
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
			case deps.Exists(twin):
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

// Guard returns an error if a candidate would still reach the work tree. The job and
// the parts of the key are those in the copy; at names the commit.
func (t *Tree) Guard(then *exec.Job, parts []exec.Part, c *result.Candidate, at string) error {
	if how := t.leak(then, parts, c); how != "" {
		return fmt.Errorf("%s as it was at %s would run code of the work tree, since %s. Reach the code by a path relative to the study, and give a compiled program a build",
			c.Name, at, how)
	}
	return nil
}

func (t *Tree) leak(then *exec.Job, parts []exec.Part, c *result.Candidate) string {
	dir := then.Study.Dir
	texts := []string{c.Code.Line(), c.Params}
	for _, code := range []*result.Code{c.Build, c.Setup, c.Prepare, c.Teardown, c.ServerCommand()} {
		if code != nil {
			texts = append(texts, code.Line())
		}
	}
	for _, source := range then.Study.Sources {
		texts = append(texts, source.Code)
	}
	if slices.ContainsFunc(texts, func(text string) bool { return t.namedIn([]byte(text)) }) {
		return "the study names it by an absolute path"
	}
	for _, part := range exec.Within(parts, exec.OnDisk) {
		path := filepath.Join(dir, part.Name)
		if slices.Contains(t.lent, path) || !deps.Exists(path) || installed(path) {
			continue
		}
		if t.twin(path) != "" {
			return filepath.Base(path) + " is taken from there"
		}
		if data, _ := os.ReadFile(path); deps.IsSource(path) && t.namedIn(data) || bytes.HasPrefix(data, []byte("#!")) && t.namedIn(data) {
			return part.Name + " names it by an absolute path"
		}
	}
	for _, name := range deps.Programs(then, c.Code.Line()) {
		if path := lookPath(name, then.Env()); t.twin(path) != "" && !installed(path) {
			return "PATH leads to " + name + " there"
		}
	}
	return ""
}

func (t *Tree) namedIn(text []byte) bool {
	return bytes.Contains(text, []byte(t.now+string(filepath.Separator))) ||
		slices.ContainsFunc(bytes.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t\r\n\"'`=:;,()", r) }),
			func(word []byte) bool { return bytes.Count(word, []byte("/")) > 1 && t.twin(string(word)) != "" })
}

// installed reports a program of an interpreter's environment, which is a tool, not the code.
func installed(path string) bool { return isEnvironment(filepath.Join(path, "..", "..")) }

func isEnvironment(dir string) bool {
	for interpreter := range languages.Interpreters {
		if interpreter.IsEnvironment(dir) {
			return true
		}
	}
	return false
}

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
