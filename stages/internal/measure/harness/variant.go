package harness

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/exec/deps"
	"github.com/assay/assay/stages/internal/checkout"
	"github.com/assay/assay/stages/internal/lang/gotool"
	"github.com/assay/assay/stages/result"
)

// Supply gives the job's run the study as it was at a commit, as the result of the
// propose stage there. That run must still be going: see exec.Options.After.
func Supply(job *exec.Job, commit string, proposed *exec.Result) {
	_, _ = exec.Shared(job, "study at "+commit, func() (*exec.Result, error) { return proposed, nil })
}

// IdentifyIn is Identify for the code of a candidate of some variant. A commit stands
// for all files, so only the study's blocks and this machine's tools count beside it.
func IdentifyIn(job *exec.Job, v result.Variant, code result.Code, opts deps.Options, key *exec.Key) (result.Code, error) {
	job = job.Variant(v.ID(), job.Study.Dir, v.Environ())
	if v.Ref == "" || code.Lang == "" {
		return Identify(job, code, opts, key)
	}
	tools := new(exec.Key)
	opts.Inputs = nil
	_, _ = Identify(job, code, opts, tools) // what is amiss in the work tree may be well at the commit
	key.Merge(tools.Without(exec.OnDisk))
	parts := []string{code.Text, v.Commit}
	for _, source := range job.Study.Sources {
		if source.File != "" || source.Lang == code.Lang {
			parts = append(parts, source.File, source.Code)
		}
	}
	code.Digest = string(cache.KeyOf(parts))[:32]
	return code, nil
}

// split leaves k the candidates of the work tree as it stands, and gives those of each
// other variant a kit of their own, under the settings of the same stage.
func (k *Kit) split() error {
	own := *k.proposal
	all, byVariant, spare := own.Candidates, map[string]*Kit{"": k}, map[string]string{}
	own.Candidates, k.proposal, k.kits, k.kitOf = nil, &own, []*Kit{k}, map[string]*Kit{}
	for _, c := range slices.Backward(all) {
		maps.Copy(spare, c.Variant.Modules)
	}
	for _, c := range all {
		kit := byVariant[c.Variant.ID()]
		if kit == nil {
			kit = newKit(k.job, new(result.Proposal), nil)
			kit.variant, kit.place = c.Variant, len(k.kits)
			byVariant[c.Variant.ID()], k.kits = kit, append(k.kits, kit)
		}
		k.kitOf[c.Name], kit.proposal.Candidates = kit, append(kit.proposal.Candidates, c)
	}
	for _, kit := range k.kits[1:] {
		if err := kit.enter(k, spare); err != nil {
			return k.faultOf(kit, err)
		}
	}
	if err := k.buildWith(spare); err != nil {
		return k.faultOf(k.kitOf[all[slices.IndexFunc(all, func(c result.Candidate) bool { return len(c.Variant.Modules) > 0 })].Name], err)
	}
	return nil
}

// faultOf places an error at the first candidate of a variant.
func (k *Kit) faultOf(kit *Kit, err error) error {
	name := kit.proposal.Candidates[0].Name
	return cmp.Or[error](k.job.Context.Err(), k.fault(name, fmt.Sprintf("candidate %q: %s", name, kit.Scrub(err.Error()))))
}

// inVariant says in an error at which commit it arose.
func (k *Kit) inVariant(err error) error {
	if k.variant.Ref == "" || k.job.Context.Err() != nil {
		return err
	}
	faults, _ := errors.AsType[doc.Faults](err)
	if fault, ok := errors.AsType[doc.Fault](err); ok && faults == nil {
		faults = doc.Faults{fault}
	} else if faults == nil {
		faults = doc.Faults{k.fault(k.proposal.Candidates[0].Name, err.Error())}
	}
	faults = slices.Clone(faults)
	for i := range faults {
		faults[i].Message = "at " + k.variant.Ref + ": " + k.Scrub(faults[i].Message)
	}
	return faults
}

// enter makes the kit build and start code as its variant says.
func (k *Kit) enter(root *Kit, spare map[string]string) error {
	v, generator := k.variant, root.proposal.Generator
	if v.Study != "" {
		proposed, err := exec.Shared(k.job, "study at "+v.Study, func() (*exec.Result, error) {
			return nil, fmt.Errorf("the study at %s is not checked out", v.Study)
		})
		if err != nil {
			return err
		}
		there, err := exec.Decode[result.Proposal](proposed)
		if err != nil {
			return err
		}
		k.job, generator, v.Study = proposed.Job.For(k.job.Step), there.Generator, ""
	}
	// Its workers make their own inputs and check their own answers, where they can.
	speaks := func(code result.Code) bool {
		return code.Lang != result.Command && slices.ContainsFunc(k.proposal.Candidates, func(c result.Candidate) bool { return c.Code.Lang == code.Lang })
	}
	if generator != nil && speaks(*generator) {
		k.proposal.Generator = generator
	}
	k.extra = slices.DeleteFunc(slices.Clone(root.extra), func(use Use) bool { return !speaks(use.Code) })

	if k.job = k.job.Variant(v.ID(), k.job.Study.Dir, v.Environ()); v.Commit != "" {
		if err := k.checkOut(); err != nil {
			return err
		}
	}
	return k.buildWith(spare)
}

// checkOut moves the kit into a copy of its commit. Each variant has its own, and so its own products.
func (k *Kit) checkOut() error {
	tree, err := exec.Shared(k.job, "checkout", func() (*checkout.Tree, error) {
		temp, err := k.job.Outside()
		if err != nil {
			return nil, err
		}
		return checkout.Extract(k.job.Context, k.job.Origin(), k.variant.Commit, temp)
	})
	if err != nil {
		return err
	}
	var lines []string
	for _, code := range k.codes() {
		lines = append(lines, code.Line())
	}
	k.job = k.job.Variant(" checked out", tree.Dir, tree.Environment(k.job, lines...))
	for _, c := range k.proposal.Candidates {
		_, err := exec.Shared(k.job, "guard of "+c.Name, func() (bool, error) {
			key := new(exec.Key)
			for _, code := range []*result.Code{&c.Code, c.Build, c.Setup, c.Prepare, c.Teardown, c.ServerCommand()} {
				if code == nil {
					continue
				}
				if _, err := Identify(k.job, *code, deps.Options{Build: code == c.Build}, key); err != nil {
					return false, fmt.Errorf("at %s: %w", c.Variant.Ref, err)
				}
			}
			return true, tree.Guard(k.job, key.Parts(), &c, c.Variant.Ref)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// buildWith gives the kit's go commands the flags and modules of its variant. The study's
// Go blocks are compiled as one, so a kit that has them needs every library that they import.
func (k *Kit) buildWith(spare map[string]string) error {
	b := gotool.Build{Flags: k.variant.BuildFlags, Modules: k.variant.Modules}
	if slices.ContainsFunc(k.codes(), func(code result.Code) bool { return code.Lang == result.Go }) {
		b.Spare = spare
	}
	env, err := exec.Shared(k.job, "go build "+string(cache.KeyOf(b)), func() ([]string, error) { return b.Env(k.job) })
	k.job = k.job.With(env...)
	return err
}

// generatorOf returns the generator with which the kit's workers can make an
// input themselves, or nil. Another variant uses its own only if that gives the
// same data, so that all build the input in memory alike.
func (k *Kit) generatorOf(in *Input) *result.Code {
	ours := k.proposal.Generator
	switch {
	case in.kit == k || in.generator == nil:
		return in.generator
	case ours == nil || ours.Lang == result.Command || in.generator != in.kit.proposal.Generator || in.generator.Lang == result.Command:
		return nil
	}
	agrees, known := k.agrees[in.Label()]
	if !known {
		agrees = k.generatesLike(in)
		k.agrees[in.Label()] = agrees
	}
	if !agrees {
		return nil
	}
	return ours
}

func (k *Kit) generatesLike(in *Input) bool {
	const probedRounds = 3
	for round := range probedRounds {
		want, err := in.kit.Input(in.Case, round).Value()
		if err != nil {
			return true // it is no data, so it cannot be handed over
		}
		if got, err := k.Input(in.Case, round).Value(); err != nil || !bytes.Equal(got.Data, want.Data) {
			return false
		}
	}
	return true
}
