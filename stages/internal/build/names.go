package build

import (
	"fmt"
	"strings"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/deps"
	"github.com/assay/assay/stages/internal/lang"
	"github.com/assay/assay/stages/internal/lang/languages"
	"github.com/assay/assay/stages/result"
)

// A Ref is a function or a command as a stage's settings give it.
type Ref struct {
	Func    string `toml:"func,short"`
	Command string `toml:"command"`
	Worker  string `toml:"worker"` // the line of a program that has the function
}

// Names finds out, while a stage is planned, what its settings refer to.
type Names struct {
	draft  *exec.Draft
	scopes []lang.Scope // one for each builtin language
	faults doc.Faults
}

// NewNames reads the study's source blocks.
func NewNames(d *exec.Draft) *Names {
	n := &Names{draft: d}
	for _, l := range languages.Builtin() {
		s, faults := l.Read(d.Study)
		n.scopes, n.faults = append(n.scopes, s), append(n.faults, faults...)
	}
	return n
}

// SyntaxFaults returns what is wrong with the blocks themselves.
func (n *Names) SyntaxFaults() doc.Faults { return n.faults }

// Resolve returns the code that the table at path gives by func or command.
func (n *Names) Resolve(path string, ref Ref) result.Code {
	switch {
	case ref.Func != "" && ref.Command != "":
		n.draft.Fault(path+".command", "both func and command are set; keep one")
	case ref.Worker != "" && ref.Func == "":
		n.draft.Fault(path+".worker", `a worker runs functions; name one with func = "..."`)
	case ref.Worker != "":
		return result.Code{Lang: result.Worker + n.Command(path+".worker", ref.Worker).Text, Text: ref.Func}
	case ref.Func != "":
		return n.Func(path+".func", ref.Func)
	case ref.Command == "":
		n.draft.Fault(path, `nothing to run; write func = "Name" or command = "..."`)
	}
	return n.Command(path+".command", ref.Command)
}

// Command returns a command line as code.
func (n *Names) Command(path, line string) result.Code {
	if err := deps.Check(line); err != nil && line != "" {
		n.draft.Fault(path, err.Error())
	}
	return result.Code{Lang: result.Command, Text: line}
}

// Func returns the function with a name, which "go:" or the like may precede.
func (n *Names) Func(path, name string) result.Code {
	found := n.find(name, lang.Scope.Declares)
	if len(found) == 0 {
		found = n.find(name, lang.Scope.CouldImport)
		found = found[:min(1, len(found))]
	}
	switch {
	case len(found) == 1:
		return found[0]
	case len(found) > 1:
		n.draft.Fault(path, fmt.Sprintf("%s is declared in two languages; write %q or %q", name, found[0].Lang+":"+name, found[1].Lang+":"+name))
	case len(n.faults) == 0: // else the declaration may be what could not be read
		var known []string
		for _, s := range n.scopes {
			known = append(known, s.Functions()...)
		}
		advice := "declare it in a source block"
		if len(known) > 0 {
			advice = doc.Suggest(name, known)
		}
		if block := n.foreignBlock(name); block != nil {
			advice = fmt.Sprintf("the block on line %d is in %s, but %s", block.Line, block.Lang, doc.FunctionsAdvice)
		}
		n.draft.Fault(path, fmt.Sprintf("no function %q; %s", name, advice))
	}
	return result.Code{Lang: languages.Builtin()[0].Name(), Text: name}
}

// foreignBlock returns a source block that has a name in it, in a language without functions, or nil.
func (n *Names) foreignBlock(name string) *doc.Source {
	for _, source := range n.draft.Study.Sources {
		if _, builtin := languages.Named(source.Lang); !builtin && strings.Contains(source.Code, name) {
			return source
		}
	}
	return nil
}

// Knows reports whether a block declares a function or could import it.
func (n *Names) Knows(name string) bool {
	return len(n.find(name, lang.Scope.Declares))+len(n.find(name, lang.Scope.CouldImport)) > 0
}

// Ignores reports that a function of the study's blocks never uses its parameter at a position, from 0.
func (n *Names) Ignores(code result.Code, parameter int) bool {
	for i, l := range languages.Builtin() {
		if l.Name() == code.Lang {
			return len(n.faults) == 0 && n.scopes[i].Ignores(code.Text, parameter)
		}
	}
	return false
}

// Either returns text as a function if a block declares it, else as a command.
func (n *Names) Either(path, text string) result.Code {
	if len(n.find(text, lang.Scope.Declares)) > 0 && !strings.HasPrefix(text, ".") {
		return n.Func(path, text)
	}
	return n.Command(path, text)
}

func (n *Names) find(name string, has func(lang.Scope, string) bool) []result.Code {
	var found []result.Code
	for i, l := range languages.Builtin() {
		if bare := strings.TrimPrefix(name, l.Name()+":"); has(n.scopes[i], bare) {
			found = append(found, result.Code{Lang: l.Name(), Text: bare})
		}
	}
	return found
}
