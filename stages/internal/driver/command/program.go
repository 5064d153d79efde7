// Package command runs command lines: as candidates, generators, decoders, checks and metrics.
package command

import (
	"io"
	"os"
	"time"

	"github.com/assay/assay/exec/deps"
	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/internal/build"
	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/stages/internal/kind"
	"github.com/assay/assay/stages/result"
)

// A Program is a candidate that is a command line. Each call is a process.
type Program struct {
	c      result.Candidate
	site   *build.Site
	tree   *build.Site    // which knows the declared metrics
	decode driver.Decoder // nil if it has none

	undeclared []string // some names that it has reported, and that are no metric for it to report
}

// New returns the named candidate of a set.
func New(set *build.Set, name string, decode driver.Decoder) *Program {
	return &Program{c: set.Candidate(name), site: set.Site(name), tree: set.Tree, decode: decode}
}

// Note names the metrics that were ignored, and a file that the command was seen to read and change.
func (p *Program) Note(s *result.Series) {
	s.Undeclared, s.Edits = p.undeclared, p.edits().of(p.c.Name)
}

// spec says how to run the candidate on an input. It clears $ASSAY_METRICS of an earlier run's figures.
func (p *Program) spec(in *input.Input) (spec proc.Spec, err error) {
	if err := os.RemoveAll(p.reportPath()); err != nil {
		return spec, err
	}
	spec = specWith(p.site, p.c.Params, p.c.Code.Text, in, "ASSAY_METRICS="+p.reportPath())
	spec.Shortcut = deps.Shortcut(p.c.Code.Text, spec.Env)
	spec.Exits = p.exits(in)
	if driver.HasSteps(p.c) {
		spec.Reset = func() error { return p.reset(in) }
	}
	spec.Stdin, err = in.File()
	return spec, err
}

// between makes a call between the candidate's steps, and returns their nanoseconds.
func (p *Program) between(in *input.Input, call func() error) error {
	return driver.Around(p.c, func(step *result.Code) error { return p.runStep(step, in) }, call)
}

// reset runs the steps that part two runs of a command, where one has to be repeated.
func (p *Program) reset(in *input.Input) error {
	if err := p.runStep(p.c.Teardown, in); err != nil {
		return driver.InStep("teardown", err)
	}
	return driver.InStep("prepare", p.runStep(p.c.Prepare, in))
}

func (p *Program) runStep(step *result.Code, in *input.Input) (err error) {
	if step == nil {
		return nil
	}
	spec := specWith(p.site, p.c.Params, step.Text, in)
	if spec.Stdin, err = in.File(); err != nil {
		return err
	}
	_, err = proc.Run(p.site.Job.Context, spec, p.site.UntimedLimits(), io.Discard)
	return p.site.Failure(err)
}

// listens reports that the stage wants to know what its commands print.
func (p *Program) listens() bool {
	settings, ok := kind.SettingsAs[interface{ Listens() bool }](p.site.Job.Step)
	return ok && settings.Listens()
}

// Profile watches one run.
func (p *Program) Profile(in *input.Input, found *driver.Profile) (err error) {
	err = p.between(in, func() error {
		spec, err := p.spec(in)
		if err != nil {
			return err
		}
		return p.noticingEdits(spec, func(spec proc.Spec) error {
			spec.Listen = p.listens()
			outcome, usage, err := proc.Profile(p.site.Job.Context, spec, p.site.Limits())
			found.Usage, found.First, found.Estimate = usage, float64(outcome.Elapsed), float64(outcome.Elapsed)
			if err == nil {
				found.OutputBytes = &outcome.OutputBytes
			}
			if err == nil && spec.Listen {
				found.Printed = &result.Streams{Sum: outcome.OutputSum, Stderr: p.site.Scrub(outcome.Stderr)}
			}
			return p.ended(in, outcome, err)
		})
	})
	found.Unrepeated = float64(p.noteRun(in, time.Duration(found.First)))
	return err
}
