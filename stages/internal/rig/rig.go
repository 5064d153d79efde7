// Package rig puts a proposal's builds, inputs and programs together for one unit of work.
// The study's code never runs in Assay's process, and all candidates get the same inputs.
package rig

import (
	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/build"
	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/internal/driver/command"
	"github.com/assay/assay/stages/internal/driver/worker"
	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/templates/protocol"
)

// A Rig is the code of one proposal, ready to run within the job's timeout and memory budget.
// It is for one goroutine. An error from its parts that is a *result.Failure is a result of
// the candidate; any other error must not be stored.
type Rig struct {
	Builds *build.Set
	// Inputs are the work tree's, and go to the candidates of every variant.
	Inputs *input.Source
	// Programs are by candidate. One that is only a server, or Go benchmarks, has none.
	Programs map[string]driver.Program

	pools map[*build.Site]*worker.Pool
}

// With builds the proposal's code, and any more that the stage uses, and calls do with it.
// No process is left when it returns. Call it only within costly work. If the run is
// suspended meanwhile, it starts again with a new rig.
func With[T any](job *exec.Job, p *result.Proposal, extra []build.Use, do func(*Rig) (T, error)) (out T, err error) {
	err = build.With(job, p, extra, func(set *build.Set) (err error) {
		r := assemble(set)
		defer r.close()
		out, err = do(r)
		return err
	})
	return out, err
}

func assemble(set *build.Set) *Rig {
	r := &Rig{Builds: set, Programs: map[string]driver.Program{}, pools: map[*build.Site]*worker.Pool{}}
	for _, site := range set.Sites() {
		inputs := r.inputsOf(site)
		if site.IsTree() {
			r.Inputs = inputs
		}
		r.pools[site] = worker.NewPool(site, inputs)
		for _, c := range site.Proposal.Candidates {
			switch {
			case c.Code.Lang == result.Command:
				r.Programs[c.Name] = command.New(set, c.Name, r.decoder(site, c.Decode))
			case c.Code.Lang != "" && c.Code.Packages() == "":
				r.Programs[c.Name] = r.pools[site].Program(c, r.decoder(site, c.Decode))
			}
		}
	}
	return r
}

func (r *Rig) close() {
	for _, pool := range r.pools {
		pool.Close()
	}
}

func (r *Rig) inputsOf(site *build.Site) *input.Source {
	return &input.Source{
		Proposal: site.Proposal, Seed: site.Job.Step.Config.Seed, Dir: site.Job.Study.Dir, Scratch: site.Scratch, Fault: site.Fault,
		Generate: func(in *input.Input) (protocol.Value, error) {
			if in.Generator.Lang == result.Command {
				return command.Generate(site, in)
			}
			return r.pools[site].Generate(in)
		},
		Draw: func(in *input.Input) (protocol.Value, error) { return r.pools[site].Draw(in) },
	}
}

func (r *Rig) decoder(site *build.Site, code *result.Code) driver.Decoder {
	if code == nil {
		return nil
	}
	return func(in *input.Input, output *driver.Answer) (*driver.Answer, error) {
		if code.Lang == result.Command {
			return command.Decode(site, code.Text, in, output)
		}
		return r.pools[site].Decode(*code, output)
	}
}

// Workers returns those of a site.
func (r *Rig) Workers(site *build.Site) *worker.Pool { return r.pools[site] }

// CheckSignatures returns a fault for each function that does not fit its role.
func (r *Rig) CheckSignatures() error {
	for _, site := range r.Builds.Sites() {
		if err := r.pools[site].CheckSignatures(); err != nil {
			return site.InVariant(err)
		}
	}
	return nil
}

// CheckRepeatable returns a fault if the generator gives two inputs for one seed in a case.
func (r *Rig) CheckRepeatable(c result.Case) error {
	return r.pools[r.Builds.Tree].CheckRepeatable(c)
}

// CheckArguments returns a fault if rivals would get different arguments from an input.
func (r *Rig) CheckArguments(in *input.Input) error {
	if !in.HasArgument() {
		return nil
	}
	for _, site := range r.Builds.Sites() {
		if err := r.pools[site].CheckArguments(in); err != nil {
			return err
		}
	}
	return nil
}

// Track returns the track on which the candidates are timed in a case.
func (r *Rig) Track(c result.Case, gcOff bool, repeats result.Repeat) *driver.Track {
	t := &driver.Track{Inputs: r.Inputs, Case: c, GCOff: gcOff, Repeats: repeats}
	renews := t.Varied() && r.Builds.Tree.Proposal.Argument == nil // each call needs a state of its own
	in := r.Inputs.Input(c, 0)
	for name, program := range r.Programs {
		if line, ok := program.(*command.Program); ok && line.NeedsShell(in) {
			t.Shell = true
		}
		c := r.Builds.Candidate(name)
		if c.Code.Lang != result.Command && (driver.HasSteps(c) || c.Setup != nil && renews) {
			t.Singly = true
		}
	}
	return t
}

// Repeats says why the calls of a round must share one input in a case, or gives "" if each can have its own.
func (r *Rig) Repeats(c result.Case) (result.Repeat, error) {
	config, in := r.Builds.Tree.Job.Step.Config, r.Inputs.Input(c, 0)
	switch {
	case config.Vary == doc.VaryByRound:
		return result.RepeatAsked, nil
	case in.HasArgument():
		if err := r.CheckArguments(in); err != nil || in.ArgumentVaries() {
			return "", err
		}
		return result.RepeatConstant, nil
	case in.Fixed():
		return result.RepeatFixed, nil
	case in.Generator == nil:
		return result.RepeatNoGenerator, nil
	}
	for name := range r.Programs {
		// To make a state for each call is dear, so it takes writing the setting out.
		if r.Builds.Candidate(name).Setup != nil && config.Vary != doc.VaryByCall {
			return result.RepeatSetup, nil
		}
	}
	varies, err := in.Varies()
	if err != nil || varies {
		return "", err
	}
	return result.RepeatConstant, nil
}
