package gocode

import (
	"fmt"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/lang"
	"github.com/assay/assay/templates"
)

// Trial builds the program that runs the functions and optimizers of an optimize stage.
func (Language) Trial(job *exec.Job, code []lang.TrialCode) (lang.Launch, error) {
	path, err := exec.Shared(job, "trial program of "+job.Step.ID, func() (string, error) {
		p, err := Of(job)
		if err != nil {
			return "", err
		}
		h := Harness{Package: "gotrial", Files: templates.GoTrial()}
		for _, c := range code {
			h.Bindings = append(h.Bindings, trialBinding(c))
		}
		program, err := p.Build(job, h)
		if err != nil {
			return "", err
		}
		return program.Path(0)
	})
	return lang.Launch{Argv: []string{path}}, err
}

func trialBinding(c lang.TrialCode) Binding {
	const search = "func(f func([]float64) float64, lower, upper []float64, r *rand.Rand"
	register, hint := "Function", "a function to minimise is a func(x []float64) float64, which may also return an error"
	switch {
	case c.Optimizer && c.Params:
		register, hint = "OptimizerWith", "an optimizer with params is a "+search+", params STRUCT), with math/rand/v2"
	case c.Optimizer:
		register, hint = "Optimizer", "an optimizer without params is a "+search+"), with math/rand/v2"
	}
	return Binding{Func: c.Name, Hint: hint, Code: func(expr string) string {
		return fmt.Sprintf("func init() { assayHarness.%s(%q, %s) }", register, c.Name, expr)
	}}
}
