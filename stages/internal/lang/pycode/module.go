// Package pycode treats a study's "python source" blocks as one module: it finds
// what they depend on without starting the interpreter, and says how to run a
// harness beside them.
//
// A function's digest is the same on any machine, and ignores comments and blank
// lines.
package pycode

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/deps"
)

// A Module is the Python code of a study. A block with file= is no part of it,
// but can be imported.
type Module struct {
	study      *doc.Study
	sources    []*doc.Source
	statements []*statement    // at the top level, in order
	bound      map[string]bool // the names that they bind; true for a def
}

// A statement is one at the top level, with its decorators and its body.
type statement struct {
	lines []deps.PythonLine
	// inert is the function that it defines, if it can have no other effect.
	inert string
}

// Of returns the study's module, read once for the run.
func Of(job *exec.Job) *Module {
	m, _ := exec.Shared(job, "python module", func() (*Module, error) { return Parse(job.Study), nil })
	return m
}

// Parse reads the study's Python blocks. Errors of syntax show when they are loaded.
func Parse(study *doc.Study) *Module {
	m := &Module{study: study, bound: map[string]bool{}}
	for _, source := range study.Sources {
		if source.Lang == "python" && source.File == "" {
			m.sources = append(m.sources, source)
			m.add(deps.PythonLines(source.Code))
		}
	}
	return m
}

func (m *Module) add(lines []deps.PythonLine) {
	var s *statement
	decorated := false
	local := -1 // the indentation of the def or class that the line is in
	for _, l := range lines {
		text := strings.TrimLeft(l.Text, " \t")
		indent := len(l.Text) - len(text)
		name, keyword := defined(text)
		if s == nil || indent == 0 && !decorated {
			s = new(statement)
			m.statements = append(m.statements, s)
			if keyword == "def" && strings.Count(text, "(") == 1 { // else a default may call something
				s.inert = name
			}
		}
		s.lines, decorated = append(s.lines, l), strings.HasPrefix(text, "@")
		switch {
		case local >= 0 && indent > local:
		case name != "":
			local, m.bound[name] = indent, keyword == "def"
		default:
			local = -1
			for _, name := range bindings(text) {
				m.bound[name] = false
			}
		}
	}
}

// defined returns the name that a line gives by "def" or "class".
func defined(text string) (name, keyword string) {
	text = strings.TrimPrefix(text, "async ")
	if w := deps.PythonWords(text); len(w) > 1 && (w[0] == "def" || w[0] == "class") && strings.HasPrefix(text, w[0]) {
		return w[1], w[0]
	}
	return "", ""
}

// bindings returns the names that an import or an assignment binds.
func bindings(text string) []string {
	var names []string
	if _, items, ok := strings.Cut(text, "import "); ok && (strings.HasPrefix(text, "import ") || strings.HasPrefix(text, "from ")) {
		for item := range strings.SplitSeq(items, ",") {
			if w := deps.PythonWords(item); len(w) > 2 && w[len(w)-2] == "as" {
				names = append(names, w[len(w)-1])
			} else if len(w) > 0 {
				names = append(names, w[0])
			} else if strings.Contains(item, "*") {
				names = append(names, "*")
			}
		}
		return names
	}
	if targets, _, ok := strings.Cut(text, "="); ok {
		targets, _, _ = strings.Cut(targets, ":")
		for target := range strings.SplitSeq(targets, ",") {
			if target = strings.TrimSpace(target); deps.IsPythonName(target) {
				names = append(names, target)
			}
		}
	}
	return names
}

func isDotted(text string) bool {
	return !slices.ContainsFunc(strings.Split(text, "."), func(part string) bool { return !deps.IsPythonName(part) })
}

// Declares reports whether a block binds the name or its first part, or whether
// that part is a module beside the study or in a file= block.
func (m *Module) Declares(name string) bool {
	head, _, dotted := strings.Cut(name, ".")
	exists := func(path string) bool {
		_, err := os.Stat(filepath.Join(m.study.Dir, path))
		return err == nil || slices.ContainsFunc(m.study.Sources, func(s *doc.Source) bool { return s.File == path })
	}
	if !isDotted(name) || dotted && exists(name) {
		return false
	}
	_, bound := m.bound[head]
	return bound || dotted && (exists(head+".py") || exists(head+"/__init__.py"))
}

// builtins are those that can serve as a candidate.
const builtins = "abs all any bytearray bytes dict float frozenset int len list max min repr set sorted str sum tuple"

// CouldImport reports whether the name reads as a function of some module, which
// only the interpreter can confirm.
func (m *Module) CouldImport(name string) bool {
	_, star := m.bound["*"]
	// In a study of Go alone, "sum" is more likely a slip for Sum.
	onlyGo := len(m.sources) == 0 && slices.ContainsFunc(m.study.Sources, func(s *doc.Source) bool { return s.Lang == "go" })
	return isDotted(name) && (star || strings.Contains(name, ".") || !onlyGo && slices.Contains(strings.Fields(builtins), name))
}

// Functions lists the functions that the blocks define.
func (m *Module) Functions() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(m.bound)), func(name string) bool { return !m.bound[name] })
}

// Ignores reports that a plain function of the study never uses its parameter at a position.
// Any further mention of its name counts as a use, also in a string.
func (m *Module) Ignores(name string, parameter int) bool {
	for _, s := range slices.Backward(m.statements) {
		if s.inert != name || !m.bound[name] {
			continue
		}
		_, list, _ := strings.Cut(s.lines[0].Text, "(")
		list, _, _ = strings.Cut(list, ")")
		parameters := strings.Split(list, ",")
		if parameter >= len(parameters) || strings.ContainsAny(strings.Join(parameters[:parameter], ""), "[{*") {
			return false
		}
		words := deps.PythonWords(parameters[parameter])
		if len(words) == 0 {
			return false
		}
		mentions := 0
		for _, l := range s.lines {
			for _, word := range deps.PythonWords(l.Text) {
				if word == words[0] {
					mentions++
				}
			}
		}
		return mentions == 1
	}
	return false
}
