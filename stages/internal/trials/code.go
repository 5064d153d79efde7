package trials

import (
	"fmt"
	"slices"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/deps"
	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/internal/gocode"
	"github.com/assay/assay/templates"
)

// code is the study's own function or optimizer, if either field is set.
type code struct {
	Func    string   `toml:"func"`
	Command string   `toml:"command"`
	Inputs  []string `toml:"inputs"`
}

func (c code) given() bool { return c.Func != "" || c.Command != "" }

func (c code) id() string { return fmt.Sprintf("%q %q %q", c.Func, c.Command, c.Inputs) }

func (c code) check(d *exec.Draft, path string) {
	for i, pattern := range c.Inputs {
		if err := deps.CheckGlob(pattern); err != nil {
			d.Fault(fmt.Sprintf("%s.inputs[%d]", path, i), err.Error())
		}
	}
	switch {
	case c.Func != "" && c.Command != "":
		d.Fault(path+".command", "func and command are both set; keep one")
	case c.Command != "":
		if err := deps.Check(c.Command); err != nil {
			d.Fault(path+".command", err.Error())
		}
	default:
		pkg, faults := gocode.Parse(d.Study)
		d.Report(faults...)
		if faults == nil && !pkg.Declares(c.Func) && !pkg.CouldImport(c.Func) {
			d.Fault(path+".func", fmt.Sprintf("no source block declares %.60q; %s", c.Func, doc.Suggest(c.Func, pkg.Functions())))
		}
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
		if c.Command != "" || c.Inputs != nil {
			found, err := deps.Find(job, c.Command, deps.Options{Inputs: c.Inputs})
			if err != nil {
				return nil, err
			}
			found.AddTo(parts)
		}
		if c.Func != "" {
			if err := s.addFunc(job, c.Func, parts); err != nil {
				return nil, err
			}
		}
		key.Merge(parts)
		digests[c.id()] = c.id() + string(parts.Sum())
	}
	return digests, nil
}

// addFunc adds a function's code to a key, and its toolchain if time counts.
func (s *Settings) addFunc(job *exec.Job, name string, key *exec.Key) error {
	pkg, err := gocode.Of(job)
	if err != nil {
		return err
	}
	digest, err := pkg.Digest(job, name, key)
	if err != nil {
		return err
	}
	key.Add(exec.OnDisk, "the code of "+name, digest)
	if s.BudgetCU > 0 {
		return gocode.AddToolchain(job, key)
	}
	return nil
}

// harness makes spec start a function of the study in a role.
func (s *Settings) harness(job *exec.Job, spec *proc.Spec, role, name string) error {
	path, err := exec.Shared(job, "trial program of "+job.Step.ID, func() (string, error) {
		pkg, err := gocode.Of(job)
		if err != nil {
			return "", err
		}
		program, err := pkg.Build(job, gocode.Harness{
			Package: "gotrial", Files: templates.GoTrial(), Main: "assayHarness.Serve()", Bindings: s.bindings(),
		})
		if err != nil {
			return "", err
		}
		return program.Path(0)
	})
	spec.Argv = []string{path, role, name}
	return err
}

func (s *Settings) bindings() []gocode.Binding {
	const search = "func(f func([]float64) float64, lower, upper []float64, r *rand.Rand"
	var bindings []gocode.Binding
	bind := func(name, register, hint string) {
		if name == "" {
			return
		}
		bindings = append(bindings, gocode.Binding{Func: name, Hint: hint, Code: func(expr string) string {
			return fmt.Sprintf("func init() { assayHarness.%s(%q, %s) }", register, name, expr)
		}})
	}
	for _, f := range s.Functions {
		bind(f.Func, "Function", "a function to minimise is a func(x []float64) float64, which may also return an error")
	}
	for _, o := range s.Optimizers {
		if o.Params.IsZero() {
			bind(o.Func, "Optimizer", "an optimizer without params is a "+search+"), with math/rand/v2")
		} else {
			bind(o.Func, "OptimizerWith", "an optimizer with params is a "+search+", params STRUCT), with math/rand/v2")
		}
	}
	return bindings
}
