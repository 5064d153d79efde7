// Package script knows how to run a cell: a whole program in some language, whose
// text is in the study.
package script

import (
	"cmp"
	"embed"
	"fmt"
	"os"
	osexec "os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/deps"
	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/internal/lang/pycode"
)

//go:embed assay_cell.R assay_figures.py
var helpers embed.FS

// stem begins the name of a cell's file. No module has such a name, so the file hides none.
const stem = "assay-cell"

// A language says how its cells are started.
type language struct {
	title, extension string
	program          string // in PATH; "" if the study chooses it
	// start returns the interpreter's arguments, given a spec that lacks only those.
	start func(c Cell, file string, spec *proc.Spec) []string
}

var (
	shell      = language{"a shell", ".sh", "sh", startShell}
	javascript = language{"Node.js", ".js", "node", startNode}
	languages  = map[string]language{
		"sh": shell, "shell": shell, "bash": {"bash", ".bash", "bash", startShell},
		"js": javascript, "javascript": javascript,
		"python": {"Python", ".py", "", func(_ Cell, file string, _ *proc.Spec) []string { return []string{file} }},
		"r":      {"R", ".R", "Rscript", startR},
		"go":     {"Go", ".go", "go", func(_ Cell, file string, _ *proc.Spec) []string { return []string{"run", file} }},
	}
)

// startShell ends the cell at its first failing command, which would otherwise go unnoticed.
func startShell(_ Cell, file string, _ *proc.Spec) []string { return []string{"-e", file} }

func startR(_ Cell, file string, _ *proc.Spec) []string {
	return []string{filepath.Join(filepath.Dir(file), "assay_cell.R"), file}
}

// startNode gives the code on stdin, so that its imports start at the study's folder.
func startNode(c Cell, file string, spec *proc.Spec) []string {
	spec.Stdin = file
	if regexp.MustCompile(`(?m)^(import[\s{*"']|export\s|(\w.*=\s*)?await\s)`).MatchString(c.Code) {
		return []string{"--input-type=module", "-"}
	}
	return []string{"--input-type=commonjs", "-"}
}

// A Cell is a program in a study.
type Cell struct {
	Lang, Code string
	// With, if set, is a command line that gets the program's file as its last argument.
	With string
}

// Check reports what keeps the cell from being run on any machine.
func (c Cell) Check() error {
	if c.With != "" {
		return deps.Check(c.With)
	}
	if _, known := languages[c.Lang]; !known {
		return fmt.Errorf("Assay knows no interpreter for %.60s; write sh, python, r, js or go, or name one: with=COMMAND", c.Lang) //nolint:staticcheck // a name
	}
	return nil
}

// language takes a shell cell for bash if its first line asks for that. Where sh is dash, [[ ]] would only be false.
func (c Cell) language() language {
	first, _, _ := strings.Cut(c.Code, "\n")
	if languages[c.Lang].program == "sh" && strings.HasPrefix(first, "#!") && strings.Contains(first, "bash") {
		return languages["bash"]
	}
	return languages[c.Lang]
}

func (c Cell) isPython() bool { return c.Lang == "python" }

// Program returns the cell as package deps reads it.
func (c Cell) Program() deps.Program {
	return deps.Program{Name: stem + cmp.Or(c.language().extension, "."+c.Lang), Code: c.Code}
}

// Line returns a command line that has the interpreter's dependencies, and tells one cell from another.
func (c Cell) Line(id string) string {
	return cmp.Or(c.With, c.language().program, ":") + " # " + id
}

// Key adds what Line does not show: an interpreter that the study has chosen.
func (c Cell) Key(job *exec.Job, key *exec.Key) error {
	if !c.isPython() || c.With != "" || job.Replaying() {
		return nil
	}
	return pycode.AddInterpreter(job, key)
}

// Start writes the cell into an empty folder, and completes a spec that has its folder and
// variables. The study's file= blocks are in work.
func (c Cell) Start(job *exec.Job, dir, work string, spec *proc.Spec) error {
	file, code := filepath.Join(dir, c.Program().Name), c.Code
	if c.Lang == "go" && !regexp.MustCompile(`(?m)^\s*package\s`).MatchString(code) {
		code = "package main; " + code
	}
	if err := cmp.Or(os.CopyFS(dir, helpers), os.WriteFile(file, []byte(code), 0o666)); err != nil {
		return err
	}
	if c.isPython() {
		spec.Env = append(spec.Env, c.pythonEnv(job, dir, work)...)
	}
	if c.With != "" {
		spec.Env = append(spec.Env, "ASSAY_CELL="+file)
		spec.Argv = deps.Argv(c.With+` "$ASSAY_CELL"`, spec.Env)
		return nil
	}
	program, err := c.interpreter(job)
	if err != nil {
		return err
	}
	spec.Argv = append([]string{program}, c.language().start(c, file, spec)...)
	return nil
}

func (c Cell) interpreter(job *exec.Job) (string, error) {
	if c.isPython() {
		return pycode.Interpreter(job)
	}
	l := c.language()
	if _, err := osexec.LookPath(l.program); err != nil {
		return "", fmt.Errorf("this cell needs %s, which is not in PATH; install %s, or name an interpreter: with=COMMAND", l.program, l.title)
	}
	return l.program, nil
}

// pythonEnv lets a cell import the file= blocks and the modules beside the study. Python
// lists each folder on its path, so that any new file there would run the cell again:
// the study's is added only if the cell needs it.
func (c Cell) pythonEnv(job *exec.Job, dir, work string) []string {
	path, code := []string{dir}, c.Code
	for _, source := range job.Study.Sources {
		if filepath.Ext(source.File) == ".py" {
			path, code = []string{dir, work}, code+"\n"+source.Code
		}
	}
	if local, _ := deps.PythonImports(code, []string{job.Study.Dir}); len(local) > 0 {
		path = append(path, job.Study.Dir)
	}
	path = append(path, filepath.SplitList(os.Getenv("PYTHONPATH"))...)
	return []string{
		"PYTHONPATH=" + strings.Join(path, string(filepath.ListSeparator)),
		"MPLBACKEND=module://assay_figures", "PYTHONIOENCODING=utf-8", "PYTHONDONTWRITEBYTECODE=1",
	}
}

// Locate rewrites each position in what a cell that was started in dir has printed, as one in the
// study: "study.md:12". The cell's fence is on the given line. It also returns the line at
// which the cell failed, or 0.
func (c Cell) Locate(text, dir, study string, fence int) (located string, line int) {
	position := regexp.MustCompile(`"?(?:` + regexp.QuoteMeta(filepath.Join(dir, c.Program().Name)) +
		`|[^\s"'(]*` + regexp.QuoteMeta(c.Program().Name) + `|\[stdin\]|file://\S*/\[eval\d*\])` +
		`(?:", line |:? line |: ?|#)(\d+)`)
	last := strings.Count(strings.TrimSuffix(c.Code, "\n"), "\n") + 1
	located = position.ReplaceAllStringFunc(text, func(found string) string {
		n, _ := strconv.Atoi(position.FindStringSubmatch(found)[1]) // too many digits are past the end
		n = fence + min(n, last)
		if line == 0 || c.isPython() { // whose tracebacks end with the innermost call
			line = n
		}
		return fmt.Sprintf("%s:%d", study, n)
	})
	return located, line
}

// LacksName reports that a cell's stderr complains of an unknown variable, as when its author expects another cell's.
func (Cell) LacksName(stderr string) bool {
	return regexp.MustCompile(`NameError: name |ReferenceError: \S+ is not defined|object '.+' not found`).MatchString(stderr)
}

// Draws reports that the cell seems meant to make a figure. One that opens an R device, or chooses
// a matplotlib backend, must itself put that where Assay looks.
func (c Cell) Draws() bool {
	return regexp.MustCompile(`(?m)^[^#\n]*\b(savefig|plt\.show|ggsave|png|svg|jpeg|pdf)\(`).MatchString(c.Code)
}
