package harness

import (
	"bytes"
	"fmt"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/result"
)

// Supply gives the job's run the code of a commit, as the result of the propose
// stage there. That run must still be going: see exec.Options.After.
func Supply(job *exec.Job, commit string, proposed *exec.Result) {
	_, _ = exec.Shared(job, "commit "+commit, func() (*exec.Result, error) { return proposed, nil })
}

// split leaves k the candidates of the work tree, and gives those of each other
// variant a kit of their own, under the settings of the same stage.
func (k *Kit) split() error {
	own := *k.proposal
	candidates, byVariant := own.Candidates, map[result.Variant]*Kit{{}: k}
	own.Candidates, k.proposal, k.kits, k.kitOf = nil, &own, []*Kit{k}, map[string]*Kit{}
	for _, c := range candidates {
		kit := byVariant[c.Variant]
		if kit == nil {
			var err error
			if kit, err = k.variant(c.Variant); err != nil {
				return err
			}
			byVariant[c.Variant], k.kits = kit, append(k.kits, kit)
		}
		k.kitOf[c.Name], kit.proposal.Candidates = kit, append(kit.proposal.Candidates, c)
	}
	return nil
}

// variant returns a kit, as yet without candidates, that builds and starts code as v says.
func (k *Kit) variant(v result.Variant) (*Kit, error) {
	proposed, err := exec.Shared(k.job, "commit "+v.Commit, func() (*exec.Result, error) {
		return nil, fmt.Errorf("the code at %s is not checked out", v.Commit)
	})
	if err != nil {
		return nil, err
	}
	there, err := exec.Decode[result.Proposal](proposed)
	if err != nil {
		return nil, err
	}
	return newKit(proposed.Job.For(k.job.Step), &result.Proposal{Generator: there.Generator}, nil), nil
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
		agrees = *ours == *in.generator || k.generatesLike(in)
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
