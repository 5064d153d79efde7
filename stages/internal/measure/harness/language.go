// Package harness runs a study's candidates, generators and properties, be they
// functions or commands, within the study's limits and never in Assay's process.
// Candidates of every language and variant get the same inputs. Functions run in
// workers, so all that is particular to a language is one implementation of language.
package harness

import (
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/exec/deps"
	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/result"
)

// A language is one in which a study can write functions.
type language interface {
	// digest identifies a function's code, and adds its files and tools to key.
	digest(job *exec.Job, name string, key *exec.Key) (string, error)
	// open readies the kit's functions to be run.
	open(k *Kit) (*runtime, error)
}

// A builtin is a language whose source blocks Assay reads itself.
type builtin interface {
	language
	// read parses the study's blocks, without running anything.
	read(study *doc.Study) (scope, doc.Faults)
}

// A scope knows the names in a study's blocks of one language.
type scope interface {
	Declares(name string) bool
	CouldImport(name string) bool
	Functions() []string
}

// A runtime starts workers.
type runtime struct {
	kit *Kit
	// spec starts a worker with its code placed in one of many layouts.
	spec func(layout int) (proc.Spec, error)
	// ready, if set, does ahead of time whatever is slow about those layouts.
	ready func(layouts []int) error
}

var languages = []struct {
	name string
	builtin
}{
	{result.Go, golang{}},
	{result.Python, python{}},
}

func languageOf(name string) language {
	for _, l := range languages {
		if l.name == name {
			return l.builtin
		}
	}
	if packages := (result.Code{Lang: name}).Packages(); packages != "" {
		return gobench{packages}
	}
	return custom{line: result.Code{Lang: name}.Line()}
}

// A Ref is a function or a command as a stage's settings give it.
type Ref struct {
	Func    string `toml:"func,short"`
	Command string `toml:"command"`
	Worker  string `toml:"worker"` // the line of a program that has the function
}

// Names finds out, while a stage is planned, what its settings refer to.
type Names struct {
	draft  *exec.Draft
	scopes []scope // one for each of languages
	faults doc.Faults
}

// NewNames reads the study's source blocks.
func NewNames(d *exec.Draft) *Names {
	n := &Names{draft: d}
	for _, l := range languages {
		s, faults := l.read(d.Study)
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
	found := n.find(name, scope.Declares)
	if len(found) == 0 {
		found = n.find(name, scope.CouldImport)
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
		n.draft.Fault(path, fmt.Sprintf("no function %q; %s", name, advice))
	}
	return result.Code{Lang: result.Go, Text: name}
}

// Either returns text as a function if a block declares it, else as a command.
func (n *Names) Either(path, text string) result.Code {
	if len(n.find(text, scope.Declares)) > 0 && !strings.HasPrefix(text, ".") {
		return n.Func(path, text)
	}
	return n.Command(path, text)
}

func (n *Names) find(name string, has func(scope, string) bool) []result.Code {
	var found []result.Code
	for i, l := range languages {
		if bare := strings.TrimPrefix(name, l.name+":"); has(n.scopes[i], bare) {
			found = append(found, result.Code{Lang: l.name, Text: bare})
		}
	}
	return found
}

// Identify returns code with its digest, which is the same on any machine, and
// adds all that the code depends on to the key.
func Identify(job *exec.Job, code result.Code, opts deps.Options, key *exec.Key) (result.Code, error) {
	if code.Lang == "" { // of a candidate that is only a server
		return code, nil
	}
	own, line, text := new(exec.Key), code.Line(), code.Text
	if code.Lang != result.Command {
		var err error
		if text, err = languageOf(code.Lang).digest(job, code.Text, own); err != nil {
			return code, err
		}
	}
	if err := deps.Find(job, line, opts, own); err != nil {
		return code, err
	}
	key.Merge(own)
	code.Digest = string(cache.KeyOf([]string{text, string(own.Sum(exec.Written, exec.OnDisk))}))[:32]
	return code, nil
}

// Inherit adds to a key the tools that the candidates of the job depend on.
func Inherit(job *exec.Job, key *exec.Key) {
	for _, part := range job.Result(job.Step.Input(result.Candidates)).Parts {
		if part.Scope == exec.Local && !strings.HasPrefix(part.Name, ofMetric) {
			key.Put(part)
		}
	}
}

// MeasuredKey is the Key of a stage that measures: the candidates' tools and the machine.
func MeasuredKey[S any](job *exec.Job, _ *S, key *exec.Key) error {
	Inherit(job, key)
	key.Add(exec.Local, "the kind of machine", job.Where())
	return nil
}

func (k *Kit) spec(argv []string, env ...string) proc.Spec {
	if k.port != 0 {
		env = append([]string{fmt.Sprint("ASSAY_PORT=", k.port)}, env...)
	}
	return proc.Spec{Argv: argv, Dir: k.job.Study.Dir, Env: slices.Concat(k.job.Env(), k.env, env, []string{"ASSAY_WORK=" + k.work}), Observer: k.job.Observer()}
}
