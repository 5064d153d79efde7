package command

import (
	"github.com/assay/assay/exec/deps"
	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/internal/input"
)

// NeedsShell reports whether the command cannot be started without one.
func (p *Program) NeedsShell(in *input.Input) bool {
	return deps.NeedsShell(p.c.Code.Text, specWith(p.site, p.c.Params, p.c.Code.Text, in).Env)
}

// timedSpec is spec for a timed run. A shell takes as long to start as a small program, so if one rival needs it, all get it.
func (p *Program) timedSpec(t *driver.Track, in *input.Input) (proc.Spec, error) {
	spec, err := p.spec(in)
	if t.Shell {
		spec.Argv, spec.Shortcut = deps.InShell(p.c.Code.Text), nil
	}
	return spec, err
}
