package gocode

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
)

// A BindError lists the bindings that did not compile, in code that otherwise does.
type BindError struct {
	doc.Faults
	Bindings []int
}

func (e *BindError) Unwrap() error { return e.Faults }

// explain turns the compiler's messages into faults at the study's lines.
func (p *Package) explain(job *exec.Job, h Harness, output string) error {
	var faults doc.Faults
	bound := new(BindError)
	continued := false // indented lines belong to the last of faults
	for line := range strings.Lines(output) {
		line = strings.TrimRight(line, "\n")
		position, message, _ := strings.Cut(line, ": ")
		message = string(p.study.Locate([]byte(message)))
		_, binding, isBinding := strings.Cut(position, bindPrefix)
		binding, _, _ = strings.Cut(binding, ":")
		i, err := strconv.Atoi(binding)
		at, inSource := p.study.SourceLine(position)
		switch {
		case strings.HasPrefix(line, "#") || line == "":
		case strings.HasPrefix(line, "\t"):
			if continued {
				faults[len(faults)-1].Message += "\n" + string(p.study.Locate([]byte(line)))
			}
		case strings.Contains(message, "main redeclared"):
			fault := job.Step.Fault("", "a go source block declares main; remove or rename it, since Assay supplies its own")
			if inSource {
				fault.Line = at
			}
			faults, continued = append(faults, fault), false
		case inSource:
			faults, continued = append(faults, doc.Fault{File: p.study.Path, Line: at, Message: message}), true
		case isBinding && err == nil && i < len(h.Bindings):
			continued = false
			if b := h.Bindings[i]; !slices.Contains(bound.Bindings, i) {
				bound.Bindings = append(bound.Bindings, i)
				bound.Faults = append(bound.Faults, p.study.FaultNaming(b.Func, job.Step.Stage, bindMessage(b, message)))
			}
		default:
			faults, continued = append(faults, job.Step.Fault("", "%s", line)), true
		}
	}
	if len(faults) > 0 || len(bound.Faults) == 0 {
		return faults
	}
	return bound
}

func bindMessage(b Binding, compiler string) string {
	if strings.Contains(compiler, "does not match") || strings.Contains(compiler, "in call to assay") {
		_, signature, _ := strings.Cut(compiler, "type ")
		signature, _, _ = strings.Cut(signature, " of ")
		return fmt.Sprintf("%s is a %s; %s", b.Func, cmp.Or(signature, "function of another kind"), b.Hint)
	}
	if strings.Contains(compiler, "in argument to assayHarness") || strings.Contains(compiler, "does not satisfy func(") {
		return b.Func + " has another signature; " + b.Hint
	}
	if strings.HasPrefix(compiler, "undefined: assayImport") {
		return b.Func + " is not declared in its package"
	}
	return b.Func + ": " + compiler
}
