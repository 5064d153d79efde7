package deps

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/assay/assay/exec/cache"
)

// Marks stand in a word for what is known only when the line runs.
const (
	anyText = "\uE000"
	workDir = "\uE001"
)

// Bounds on scripts that run scripts, on their words, on the bytes of a variable
// that is followed, and on the folders that they enter.
const (
	maxWords   = 200_000
	maxValue   = 8 << 10
	maxDepth   = 16
	maxScripts = 1000
	maxDirs    = 16
)

// A word is one argument as the program will see it, but for marks and globs.
type word struct {
	text string
	glob bool
}

// script searches a line, or a shell script that it runs. What the shell
// cannot read either, it will not run.
func (s *search) script(text string) {
	if s.scripts++; s.depth >= maxDepth || s.scripts > maxScripts {
		return
	}
	s.depth++
	defer func() { s.depth-- }()
	if file, _ := parseScript(text); file != nil {
		syntax.Walk(file, s.node)
	}
}

func (s *search) node(node syntax.Node) bool {
	switch n := node.(type) {
	case *syntax.Stmt:
		s.statement(n)
		return false
	case *syntax.DeclClause:
		for _, assign := range n.Args {
			s.assignment(assign)
		}
	case *syntax.WordIter:
		for _, item := range s.words(n.Items...) {
			s.path(item, true)
		}
		s.vars[n.Name.Value] = anyText
	case *syntax.CallExpr:
		for _, assign := range n.Assigns {
			s.assignment(assign)
		}
		s.command(s.words(n.Args...))
	}
	return s.err == nil
}

// statement takes a command before its redirects, so that a file which it both
// reads and writes stays an input.
func (s *search) statement(stmt *syntax.Stmt) {
	if stmt.Cmd != nil {
		syntax.Walk(stmt.Cmd, s.node)
	}
	for _, r := range stmt.Redirs {
		syntax.Walk(r, s.node)
		for _, target := range s.words(r.Word) {
			switch r.Op {
			case syntax.RdrIn, syntax.RdrInOut:
				s.path(target, false)
				s.declared[s.rel(Resolve(s.root, target.text))] = true
			case syntax.RdrOut, syntax.RdrClob, syntax.RdrAll:
				s.writes(target.text, replaced)
			case syntax.AppOut, syntax.AppAll:
				s.writes(target.text, appended)
			default:
			}
		}
	}
}

// writes notes an output, unless a cd has left in doubt where it lies.
func (s *search) writes(name string, how output) {
	if len(s.dirs) == 1 || filepath.IsAbs(name) {
		path := Resolve(s.root, name)
		s.outputs[path] = max(s.outputs[path], how)
	}
}

func (s *search) assignment(a *syntax.Assign) {
	if a.Name == nil || a.Value == nil {
		return
	}
	if value, err := expand.Literal(s.expansion(), a.Value); err == nil {
		s.set(a.Name.Value, value)
	}
}

// set follows NAME=VALUE.
func (s *search) set(name, value string) {
	if len(value) > maxValue {
		value = anyText
	}
	s.vars[name] = value
	switch name {
	case "PATH":
	case "PYTHONPATH":
		for _, dir := range filepath.SplitList(value) {
			s.includes = append(s.includes, s.places(dir)...)
		}
	default:
		s.path(word{text: value}, true)
	}
}

func (s *search) words(words ...*syntax.Word) []word {
	var all []word
	for _, w := range words {
		glob := slices.ContainsFunc(w.Parts, func(part syntax.WordPart) bool {
			lit, isText := part.(*syntax.Lit)
			_, isVariable := part.(*syntax.ParamExp)
			return isVariable || isText && strings.ContainsAny(lit.Value, "*?[")
		})
		fields, err := expand.Fields(s.expansion(), w)
		if err != nil {
			fields = []string{anyText}
		}
		if s.expanded += len(fields); s.expanded > maxWords {
			s.fail(fmt.Errorf("the command and its scripts expand to more than %d words; name a folder or a glob in place of the list", maxWords))
			return nil
		}
		for _, field := range fields {
			all = append(all, word{field, glob && strings.ContainsAny(field, "*?[")})
		}
	}
	return all
}

func (s *search) expansion() *expand.Config {
	return &expand.Config{
		Env: expand.FuncEnviron(s.variable),
		CmdSubst: func(w io.Writer, _ *syntax.CmdSubst) error {
			_, err := io.WriteString(w, anyText)
			return err
		},
		ProcSubst: func(*syntax.ProcSubst) (string, error) { return anyText, nil },
	}
}

// variable gives a variable's value. One from the environment is a dependency,
// unless it is a path: then the file there is.
func (s *search) variable(name string) string {
	if value, ok := s.vars[name]; ok {
		return value
	}
	switch {
	case name == "ASSAY_WORK":
		return workDir
	case name == "PWD":
		return s.dirs[len(s.dirs)-1]
	case name == "IFS":
		return ""
	case strings.HasPrefix(name, "ASSAY_") || setByShell(name) || !syntax.ValidName(name):
		return anyText
	}
	value := os.Getenv(name)
	if value != "" && !filepath.IsAbs(value) {
		s.addLocal("$"+name, cache.Sum([]byte(value)))
	}
	return value
}

// places returns where a name may lie.
func (s *search) places(name string) []string {
	if filepath.IsAbs(name) {
		return []string{filepath.Clean(name)}
	}
	var paths []string
	for _, dir := range s.dirs {
		paths = append(paths, filepath.Join(dir, name))
	}
	return paths
}

// path takes in what a word names.
func (s *search) path(w word, folders bool) {
	if name, ok := strings.CutPrefix(w.text, workDir+"/"); ok {
		s.block(name)
		return
	}
	if strings.Trim(w.text, anyText+"/") == "" {
		return
	}
	for _, path := range s.places(w.text) {
		if s.take(path, filepath.IsAbs(w.text), folders) {
			s.named[s.rel(path)] = true
		}
	}
	if !w.glob && !strings.Contains(w.text, anyText) {
		return
	}
	// To sh, two stars are one and braces are text. Where a word begins with
	// an unknown folder, that is most often the script's own.
	pattern := strings.NewReplacer(anyText, "*", "{", `\{`, "}", `\}`).Replace(w.text)
	for strings.Contains(pattern, "**") {
		pattern = strings.ReplaceAll(pattern, "**", "*")
	}
	if rest, ok := strings.CutPrefix(w.text, anyText+"/"); ok {
		s.path(word{rest, w.glob}, false)
	}
	for _, dir := range s.dirs {
		for _, path := range s.glob(dir, pattern) {
			s.take(path, filepath.IsAbs(w.text), folders && w.glob)
		}
	}
}

// take takes in a file or folder, and reports whether it is one of s.files.
func (s *search) take(path string, absolute, folders bool) bool {
	switch {
	case absolute && !Inside(s.root, path):
		s.foreign(path)
	case !IsDir(path):
		if s.add(path) {
			s.follow(path)
			return true
		}
	case folders && s.Build && Inside(path, s.root):
		s.sources(path)
	case folders:
		s.folder(path)
	}
	return false
}
