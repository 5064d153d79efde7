// Package profile is the memory pass: it watches untimed calls of a candidate in a process of its own.
package profile

import (
	"fmt"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/internal/driver/server"
	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/stages/internal/lang/languages"
	"github.com/assay/assay/stages/internal/rig"
)

// Of watches one call of a candidate on an input. This is where the memory budget
// applies exactly; the profile holds the peak even if it is blown.
func Of(r *rig.Rig, name string, in *input.Input) (driver.Profile, error) {
	return measure(r, name, in, func(p *driver.Profile) error { return r.Programs[name].Profile(in, p) })
}

// Steady is Of for a process that has been making calls on a track for a while.
// Where it depends on nothing but the worker, it is made once in a run, for all the stages that ask.
func Steady(r *rig.Rig, name string, t *driver.Track) (driver.Profile, error) {
	in := t.Input(0)
	long := func() (driver.Profile, error) { return Again(r, name, t) }
	if _, ok := r.Programs[name].(driver.LongRunner); !ok {
		return long()
	}
	c, tree := r.Builds.Candidate(name), r.Builds.Tree
	foreign := in.Generator != nil && in.Generator.Lang != c.Code.Lang // it runs in a process that is not the profile's own
	if !languages.Can(c.Code.Lang).Compiled || c.Server != nil || r.Builds.Site(name) != tree || foreign {
		return long()
	}
	code := *tree.Proposal
	code.Metrics = nil
	config := tree.Job.Step.Config.Values([]string{"vary", "timeout", "memory_budget"})
	id := fmt.Sprintf("profile %q %s %s %d %v %d", name, cache.KeyOf(code), cache.KeyOf(in.Case), in.Seed, config, proc.Pauses())
	return exec.SharedCalls(tree.Job, id, long)
}

// Again is Steady in a new process, for one more reading.
func Again(r *rig.Rig, name string, t *driver.Track) (driver.Profile, error) {
	runner, ok := r.Programs[name].(driver.LongRunner)
	if !ok {
		return Of(r, name, t.Input(0))
	}
	return measure(r, name, t.Input(0), func(p *driver.Profile) error { return runner.ProfileLong(t, p) })
}

func measure(r *rig.Rig, name string, in *input.Input, watch func(*driver.Profile) error) (p driver.Profile, err error) {
	s, err := server.StartUntimed(r.Builds, name, in.Case)
	if err != nil {
		return p, driver.Numbered(err, 1)
	}
	defer s.Close()
	err = s.During(func() error { return watch(&p) })
	tree := r.Builds.Tree
	if _, peak := s.Usage(); p.Peak > 0 {
		p.Peak += peak
		for i := range p.Samples {
			p.Samples[i].RSS += peak
		}
	}
	if in.ExpectsError() {
		p.OutputBytes = nil
	}
	if p.Unavailable != "" {
		tree.Job.Meter.Detail(fmt.Sprintf("no RSS for %s, %s: %s", name, in.Label(), p.Unavailable))
	}
	if p.Untraced {
		tree.Job.Meter.Detail(fmt.Sprintf("%s, %s could not be traced: its peak RSS is that of its largest process, or the highest sample", name, in.Label()))
	}
	if err == nil && p.Peak > tree.Limits().Memory {
		err = tree.OverBudget()
	}
	return p, driver.Numbered(err, 1)
}
