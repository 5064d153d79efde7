package command

import (
	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/templates/protocol"
)

// Caller returns a way to run the command for its output.
func (p *Program) Caller() driver.Caller { return &caller{Program: p} }

type caller struct {
	*Program
	called bool
	latest *driver.Answer
}

// Call looks for edits in the first run only.
func (c *caller) Call(in *input.Input) (err error) {
	c.latest, err = c.answer(in, !c.called)
	c.called = true
	return err
}

func (c *caller) Again(in *input.Input) error     { return c.Call(in) }
func (c *caller) Answer() (*driver.Answer, error) { return c.latest, nil }
func (c *caller) Close()                          {}

// answer makes one untimed run. It decodes before the teardown, which may remove what a decoder reads.
func (p *Program) answer(in *input.Input, noticeEdits bool) (a *driver.Answer, err error) {
	restore := p.emptyForDecode()
	defer restore()
	err = p.between(in, func() (err error) {
		a, err = p.output(in, noticeEdits)
		if err != nil || p.decode == nil || in.ExpectsError() {
			return err
		}
		exit := a.Exit
		if a, err = p.decode(in, a); err != nil {
			return err
		}
		a.Exit = exit
		return nil
	})
	return a, err
}

func (p *Program) output(in *input.Input, noticeEdits bool) (*driver.Answer, error) {
	spec, err := p.spec(in)
	if err != nil {
		return nil, err
	}
	var v protocol.Value
	var outcome proc.Outcome
	run := func(spec proc.Spec) (err error) {
		v, outcome, err = capture(p.site, spec, p.site.Limits())
		return p.ended(in, outcome, err)
	}
	watched := run
	if noticeEdits {
		watched = func(spec proc.Spec) error { return p.noticingEdits(spec, run) }
	}
	var files []driver.File
	if p.decode == nil {
		files, err = p.collecting(spec, watched)
	} else {
		err = p.notingProducts(spec, watched)
	}
	p.noteRun(in, outcome.Elapsed)
	if in.ExpectsError() {
		return driver.Refusal(), err
	}
	return &driver.Answer{Value: v, Files: files, Exit: driver.Exit{Code: outcome.ExitCode, Allowed: p.c.ExitCodes}}, err
}
