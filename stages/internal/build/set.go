// Package build identifies a study's code, and builds it: each variant in a site of its
// own, which for a commit is a checkout. It says how to start the code, and calls none of it.
package build

import (
	"cmp"
	"fmt"
	"os"
	"slices"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/templates/protocol"
)

// A Use is code in a role.
type Use struct {
	Role protocol.Role
	Code result.Code
}

// A Set is the built code of one proposal. It is for one goroutine.
type Set struct {
	// Tree is the work tree as it stands. It makes the inputs, and runs the checks and metrics.
	Tree *Site

	sites   []*Site // Tree, and then one for each other variant
	siteOf  map[string]*Site
	excused int // the pauses whose work Unpaused has repeated
}

// With builds the proposal's code, and any more that the stage uses, and calls
// do with it. No process is left when it returns. Call it only within costly work.
// If the run is suspended meanwhile, it starts again with a new set.
func With(job *exec.Job, proposal *result.Proposal, extra []Use, do func(*Set) error) error {
	return proc.Unpaused(func() (int, error) {
		set := &Set{Tree: &Site{Job: job, Proposal: proposal, extra: extra}}
		err := set.run(do)
		return set.excused, err
	})
}

func (set *Set) run(do func(*Set) error) error {
	workTree := set.Tree.workTree()
	if err := set.split(); err != nil {
		return err
	}
	defer set.close()
	work := func() error { return do(set) }
	for _, site := range set.sites {
		if err := site.build(); err != nil {
			return site.InVariant(err)
		}
		work = site.watched(work)
	}
	if err := set.checkProducts(); err != nil {
		return err
	}
	err := work()
	set.describe(workTree)
	for _, site := range set.sites {
		err = cmp.Or(err, site.noteFootprint())
	}
	return err
}

func (set *Set) close() {
	if n := proc.Sweep(); n > 0 {
		set.Tree.Job.Meter.Detail(fmt.Sprintf("ended %d processes that were left running", n))
	}
	for _, site := range set.sites {
		_ = os.RemoveAll(site.Scratch) // the run's end removes what is left
	}
}

// Unpaused repeats do until no suspension of the run has touched it, which
// spares With from repeating everything.
func (set *Set) Unpaused(do func() error) error {
	before := proc.Pauses()
	latest := before
	err := proc.Unpaused(func() (int, error) {
		latest = proc.Pauses()
		return 0, do()
	})
	set.excused += latest - before
	return err
}

// Sites returns one for each variant, the work tree first.
func (set *Set) Sites() []*Site { return set.sites }

// Site returns where a candidate of the proposal is built and started.
func (set *Set) Site(name string) *Site { return set.siteOf[name] }

// Candidate returns the candidate with a name, which the proposal must have.
func (set *Set) Candidate(name string) result.Candidate {
	all := set.siteOf[name].Proposal.Candidates
	return all[slices.IndexFunc(all, func(c result.Candidate) bool { return c.Name == name })]
}
