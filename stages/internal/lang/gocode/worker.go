package gocode

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/stages/internal/lang"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/templates"
)

// Open builds the worker. Whether an imported candidate also returns an error,
// or takes the axes, is known only to the compiler, so a binding that it refuses
// is tried again in the other forms.
func (Language) Open(f lang.Functions) (*lang.Runtime, error) {
	p, err := Of(f.Job)
	if err != nil {
		return nil, err
	}
	var calls []candidateCall
	for _, c := range f.Candidates {
		results, known := p.Results(c.Code.Text)
		call := candidateCall{Candidate: c, index: len(calls), fails: results == 2, guessed: !known, takes: c.Params != ""}
		call.argued = f.Arguments
		call.mayTake = !call.takes && len(f.Job.Step.Config.Axes) > 0
		if params := p.Parameters(c.Code.Text); call.mayTake {
			call.takes = params > 2 || params == 2 && !call.hasState()
		}
		calls = append(calls, call)
	}
	program, err := buildWorker(f, p, calls)
	for {
		refused, ok := errors.AsType[*BindError](err)
		if !ok {
			break
		}
		for _, i := range slices.Compact(slices.Sorted(slices.Values(refused.Bindings))) {
			if i >= len(calls) || !calls[i].guessAgain() {
				return nil, err
			}
		}
		program, err = buildWorker(f, p, calls)
	}
	launch := func(layout int) (lang.Launch, error) {
		path, err := program.Path(layout)
		return lang.Launch{Argv: []string{path}}, err
	}
	return &lang.Runtime{Launch: launch, Link: program.Link}, err
}

func buildWorker(f lang.Functions, p *Package, calls []candidateCall) (*Program, error) {
	h := Harness{Package: "goworker", Files: templates.GoWorker()}
	if f.Profiled {
		h.Files = templates.GoProfiler()
	}
	for _, c := range calls {
		h.Bindings = append(h.Bindings, Binding{Func: c.Code.Text, Code: c.code, Hint: c.hint()})
	}
	// With all the study's functions in it, one program serves every stage.
	names := p.Functions()
	for _, name := range f.Others {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	for _, name := range names {
		h.Bindings = append(h.Bindings, Binding{Func: name, Code: func(expr string) string {
			return fmt.Sprintf("func init() { assayHarness.Register(%q, %s) }", name, expr)
		}})
	}
	program, err := p.Build(f.Job, h)
	if err != nil {
		return nil, err
	}
	_, err = program.Path(f.Layout)
	return program, err
}

// A candidateCall is how generated code calls one candidate.
type candidateCall struct {
	result.Candidate
	index   int
	fails   bool // it returns an error too
	takes   bool // a last argument, for params and axes
	mayTake bool // one for the axes alone
	guessed bool
	argued  bool // it gets an argument in place of the input
}

func (c candidateCall) hasState() bool { return c.Setup != nil || c.argued }

// guessAgain moves on to the next form that the function may have, if there is one.
func (c *candidateCall) guessAgain() bool {
	switch {
	case c.guessed && !c.fails:
		c.fails = true
	case c.guessed && c.mayTake && !c.takes:
		c.fails, c.takes = false, true
	default:
		return false
	}
	return true
}

// choose lists the items for the arguments that the candidate takes.
func (c candidateCall) choose(state, in, params string) string {
	var items []string
	if c.hasState() {
		items = append(items, state)
	}
	items = append(items, in)
	if c.takes {
		items = append(items, params)
	}
	return strings.Join(items, ", ")
}

func (c candidateCall) hint() string {
	args := c.choose("State", "In", "Params")
	switch {
	case c.argued && c.Setup != nil:
		args = c.choose("State", "Arg", "Params")
	case c.argued:
		args = c.choose("In", "Arg", "Params")
	}
	return fmt.Sprintf("write the candidate %q as func(%s) Out or func(%[2]s) (Out, error)", c.Name, args)
}

// code lets the compiler infer the slot's types from the function, and gives
// the slot two loops and an operation that call the function directly.
func (c candidateCall) code(expr string) string {
	state, params, results := "struct{}", "struct{}", "O"
	if c.hasState() {
		state = "S"
	}
	if c.takes {
		params = "P"
	}
	call := func(in string) string {
		call := fmt.Sprintf("%s(%s)", expr, c.choose("assaySlot.State", in, "assaySlot.Params"))
		if c.fails {
			return fmt.Sprintf("if assaySlot.Out, assaySlot.Err = %s; assaySlot.Err != nil { return }", call)
		}
		return "assaySlot.Out = " + call
	}
	outs := "assaySlot.Outs[assayClient].Out"
	if c.fails {
		results, outs = "(O, error)", outs+", assayErr"
	}
	operation := fmt.Sprintf("%s = %s(%s)", outs, expr, c.choose("assaySlot.State", "assaySlot.Pool[assayN&assaySlot.Mask]", "assaySlot.Params"))
	slot := fmt.Sprintf("assayHarness.Slot[%s, I, %s, O]", state, params)
	types := c.choose("S", "I", "P")
	return fmt.Sprintf(`func assayNew%[1]d[%[2]s, O any](func(%[2]s) %[3]s) *%[4]s { return &%[4]s{} }
func init() {
	assaySlot := assayNew%[1]d(%[5]s)
	assaySlot.Bind(%[6]q, func() {
		for range assaySlot.Calls { %[7]s }
	}, func() {
		for _, assayIn := range assaySlot.Copies { %[8]s }
	}, func(assayClient int, assayN int64) (assayErr error) {
		%[9]s
		return
	})
}`, c.index, types, results, slot, expr, c.Name, call("assaySlot.In"), call("assayIn"), operation)
}
