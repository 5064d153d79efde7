package optimize

import (
	"fmt"
	"slices"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/deps"
	"github.com/assay/assay/stages/internal/lang/gocode"
	"github.com/assay/assay/stages/internal/measure/harness"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/templates"
)

// code is the study's own function or optimizer, if either field is set.
type code struct {
	Func    string   `toml:"func"`
	Command string   `toml:"command"`
	Inputs  []string `toml:"inputs"`

	Resolved result.Code // set by check
}

func (c code) given() bool { return c.Func != "" || c.Command != "" }

func (c code) id() string { return fmt.Sprintf("%q %q %q", c.Func, c.Command, c.Inputs) }

func (c *code) check(d *draft, path string) {
	d.CheckEach(path+".inputs", c.Inputs, deps.CheckGlob)
	if c.Resolved = d.names.Resolve(path, harness.Ref{Func: c.Func, Command: c.Command}); c.Func != "" {
		d.Report(d.names.SyntaxFaults()...)
	}
}

// codes lists the study's own functions and optimizers.
func (s *Settings) codes() []code {
	var codes []code
	for _, f := range s.Functions {
		codes = append(codes, f.code)
	}
	for _, o := range s.Optimizers {
		codes = append(codes, o.code)
	}
	return slices.DeleteFunc(codes, func(c code) bool { return !c.given() })
}

func (s *Settings) commands() []string {
	var lines []string
	for _, c := range s.codes() {
		if c.Command != "" {
			lines = append(lines, c.Command)
		}
	}
	return lines
}

// digests identifies each piece of code, by its id, and adds it to the key.
func (s *Settings) digests(job *exec.Job, key *exec.Key) (map[string]string, error) {
	digests := map[string]string{}
	for _, c := range s.codes() {
		parts := new(exec.Key)
		identified, err := harness.Identify(job, c.Resolved, deps.Options{Inputs: c.Inputs}, parts)
		if err != nil {
			return nil, err
		}
		key.Add(exec.OnDisk, exec.Code.Name(c.Resolved.Text), identified.Digest)
		key.Merge(parts)
		digests[c.id()] = identified.Digest + string(parts.Sum())
	}
	return digests, nil
}

// goHarness returns what starts the study's Go code, given a role and a name.
func (s *Settings) goHarness(job *exec.Job) ([]string, error) {
	path, err := exec.Shared(job, "trial program of "+job.Step.ID, func() (string, error) {
		pkg, err := gocode.Of(job)
		if err != nil {
			return "", err
		}
		program, err := pkg.Build(job, gocode.Harness{Package: "gotrial", Files: templates.GoTrial(), Bindings: s.bindings()})
		if err != nil {
			return "", err
		}
		return program.Path(0)
	})
	return []string{path}, err
}

func (s *Settings) bindings() []gocode.Binding {
	const search = "func(f func([]float64) float64, lower, upper []float64, r *rand.Rand"
	var bindings []gocode.Binding
	bind := func(c code, register, hint string) {
		name := c.Resolved.Text
		if c.Resolved.Lang != result.Go {
			return
		}
		bindings = append(bindings, gocode.Binding{Func: name, Hint: hint, Code: func(expr string) string {
			return fmt.Sprintf("func init() { assayHarness.%s(%q, %s) }", register, name, expr)
		}})
	}
	for _, f := range s.Functions {
		bind(f.code, "Function", "a function to minimise is a func(x []float64) float64, which may also return an error")
	}
	for _, o := range s.Optimizers {
		if o.Params.IsZero() {
			bind(o.code, "Optimizer", "an optimizer without params is a "+search+"), with math/rand/v2")
		} else {
			bind(o.code, "OptimizerWith", "an optimizer with params is a "+search+", params STRUCT), with math/rand/v2")
		}
	}
	return bindings
}
