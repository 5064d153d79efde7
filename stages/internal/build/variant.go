package build

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/deps"
	"github.com/assay/assay/stages/internal/checkout"
	"github.com/assay/assay/stages/internal/lang/languages"
	"github.com/assay/assay/stages/result"
)

// Supply gives the job's run the study as it was at a commit, as the result of the
// propose stage there. That run must still be going: see exec.Options.After.
func Supply(job *exec.Job, commit string, proposed *exec.Result) {
	_, _ = exec.Shared(job, "study at "+commit, func() (*exec.Result, error) { return proposed, nil })
}

// split leaves the work tree the candidates that are built there as it stands, and gives
// those of each other variant a site of their own, under the settings of the same stage.
func (set *Set) split() error {
	tree, own := set.Tree, *set.Tree.Proposal
	all := own.Candidates
	own.Candidates, tree.Proposal = nil, &own
	set.sites, set.siteOf = []*Site{tree}, map[string]*Site{}

	byVariant := map[string]*Site{"": tree}
	for _, c := range all {
		site := byVariant[c.Variant.ID()]
		if site == nil {
			site = &Site{Job: tree.Job, Proposal: new(result.Proposal), variant: c.Variant, place: len(set.sites)}
			byVariant[c.Variant.ID()] = site
			set.sites = append(set.sites, site)
		}
		set.siteOf[c.Name] = site
		site.Proposal.Candidates = append(site.Proposal.Candidates, c)
	}

	spare := map[string]string{}
	for _, c := range slices.Backward(all) {
		maps.Copy(spare, c.Variant.Modules)
	}
	for _, site := range set.sites[1:] {
		if err := site.enter(tree, spare); err != nil {
			return tree.faultOf(site, err)
		}
	}
	if err := tree.buildWith(spare); err != nil {
		first := slices.IndexFunc(all, func(c result.Candidate) bool { return len(c.Variant.Modules) > 0 })
		return tree.faultOf(set.siteOf[all[first].Name], err)
	}
	return nil
}

// faultOf places an error at the first candidate of a variant.
func (s *Site) faultOf(site *Site, err error) error {
	name := site.Proposal.Candidates[0].Name
	return cmp.Or[error](s.Job.Context.Err(), s.Fault(name, fmt.Sprintf("candidate %q: %s", name, site.Scrub(err.Error()))))
}

// InVariant says in an error at which commit it arose.
func (s *Site) InVariant(err error) error {
	if s.variant.Ref == "" || s.Job.Context.Err() != nil {
		return err
	}
	faults, _ := errors.AsType[doc.Faults](err)
	if fault, ok := errors.AsType[doc.Fault](err); ok && faults == nil {
		faults = doc.Faults{fault}
	} else if faults == nil {
		faults = doc.Faults{s.Fault(s.Proposal.Candidates[0].Name, err.Error())}
	}
	faults = slices.Clone(faults)
	for i := range faults {
		faults[i].Message = "at " + s.variant.Ref + ": " + s.Scrub(faults[i].Message)
	}
	return faults
}

// enter makes the site build and start code as its variant says.
func (s *Site) enter(root *Site, spare map[string]string) error {
	v, generator := s.variant, root.Proposal.Generator
	s.Proposal.Argument = root.Proposal.Argument
	if v.Study != "" {
		proposed, err := exec.Shared(s.Job, "study at "+v.Study, func() (*exec.Result, error) {
			return nil, fmt.Errorf("the study at %s is not checked out", v.Study)
		})
		if err != nil {
			return err
		}
		there, err := exec.Decode[result.Proposal](proposed)
		if err != nil {
			return err
		}
		if (there.Argument == nil) != (root.Proposal.Argument == nil) {
			return fmt.Errorf("only one of the study at %s and today's has an argument, so their calls do different work", v.Study)
		}
		s.Proposal.Argument = there.Argument
		s.Job, generator, v.Study = proposed.Job.For(s.Job.Step), there.Generator, ""
	}
	// Its workers make their own inputs and check their own answers, where they can.
	speaks := func(code result.Code) bool {
		return code.Lang != result.Command && slices.ContainsFunc(s.Proposal.Candidates, func(c result.Candidate) bool { return c.Code.Lang == code.Lang })
	}
	if generator != nil && speaks(*generator) {
		s.Proposal.Generator = generator
	}
	s.extra = slices.DeleteFunc(slices.Clone(root.extra), func(use Use) bool { return !speaks(use.Code) })

	s.Job = s.Job.Variant(v.ID(), s.Job.Study.Dir, v.Environ())
	if v.Commit != "" {
		if err := s.checkOut(); err != nil {
			return err
		}
	}
	return s.buildWith(spare)
}

// checkOut moves the site into a copy of its commit. Each variant has its own, and so its own products.
func (s *Site) checkOut() error {
	tree, err := exec.Shared(s.Job, "checkout", func() (*checkout.Tree, error) {
		defer s.Job.Meter.During("checking out " + s.variant.Ref)()
		temp, err := s.Job.Outside()
		if err != nil {
			return nil, err
		}
		tree, err := checkout.Extract(s.Job.Context, s.Job.Origin(), s.variant.Commit, temp)
		if err == nil && s.variant.Tests != "" {
			err = tree.TakeTests(s.variant.Tests)
		}
		return tree, err
	})
	if err != nil {
		return err
	}
	s.copied = tree
	s.Job = s.Job.Variant(" checked out", tree.Dir, tree.Environment(s.Job, s.lines()...))
	for _, c := range s.Proposal.Candidates {
		_, err := exec.Shared(s.Job, "guard of "+c.Name, func() (bool, error) {
			key := new(exec.Key)
			for _, code := range []*result.Code{&c.Code, c.Build, c.Setup, c.Prepare, c.Teardown, c.ServerCommand()} {
				if code == nil {
					continue
				}
				if _, err := Identify(s.Job, *code, deps.Options{Build: code == c.Build}, key); err != nil {
					return false, fmt.Errorf("at %s: %w", c.Variant.Ref, err)
				}
			}
			return true, tree.Guard(s.Job, key.Parts(), &c, c.Variant.Ref)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// noteFootprint notes what the site's code depends on in the copy of its commit, if it has one.
func (s *Site) noteFootprint() error {
	if s.copied == nil {
		return nil
	}
	key, whole := new(exec.Key), true
	identify := func(code result.Code, opts deps.Options) {
		_, err := Identify(s.Job, code, opts, key)
		whole = whole && err == nil
	}
	for _, code := range s.codes() {
		identify(code, deps.Options{})
	}
	for _, c := range s.Proposal.Candidates {
		if c.Build != nil {
			identify(*c.Build, deps.Options{Build: true})
		}
	}
	return s.copied.Note(s.Job, s.variant, key.Parts(), whole)
}

// buildWith gives the site's compilers the flags and modules of its variant. The study's blocks of
// one language are compiled as one, so a site that has them needs every library that they import.
func (s *Site) buildWith(spare map[string]string) error {
	for name, tools := range languages.Toolchains {
		var needed map[string]string
		if slices.ContainsFunc(s.codes(), func(code result.Code) bool { return code.Lang == name }) {
			needed = spare
		}
		env, err := tools.VariantEnv(s.Job, s.variant, needed)
		if err != nil {
			return err
		}
		s.Job = s.Job.With(env...)
	}
	return nil
}
