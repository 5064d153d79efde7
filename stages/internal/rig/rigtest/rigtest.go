// Package rigtest gives tests a rig whose candidates are fakes.
package rigtest

import (
	"errors"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/stages/internal/driver/fake"
	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/stages/internal/kind"
	"github.com/assay/assay/stages/internal/rig"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/templates/protocol"
)

// Command and Function stand for a fake candidate's or generator's code in a proposal.
// Neither is run, but only a proposal of commands can have its signatures checked.
var (
	Command  = result.Code{Lang: result.Command, Text: "true"}
	Function = result.Code{Lang: result.Worker + "true", Text: "f"}
)

// With gives a test the rig of a proposal, within a real run, with the programs in the place of its
// candidates. A generated input is the text of its size and its seed, such as "12 345".
func With(t *testing.T, p *result.Proposal, programs map[string]*fake.Program, test func(*rig.Rig)) {
	t.Helper()
	use := func(r *rig.Rig) (*struct{}, error) {
		r.Inputs.Generate = func(in *input.Input) (protocol.Value, error) {
			return protocol.Value{Kind: protocol.Raw, Data: fmt.Append(nil, in.Size, in.Seed)}, nil
		}
		for name, program := range programs {
			r.Programs[name] = program
		}
		test(r)
		return new(struct{}), nil
	}
	stage := kind.New(kind.Spec[struct{}, struct{}]{
		Kind:  exec.Kind{Name: "fake", Mode: exec.Units, Config: []string{"seed", "timeout", "memory_budget"}},
		Check: func(*exec.Draft) *struct{} { return new(struct{}) },
		Run:   func(job *exec.Job, _ *struct{}) (*struct{}, error) { return rig.With(job, p, nil, use) },
	})
	study, faults := doc.Parse(filepath.Join(t.TempDir(), "study.md"), []byte("```toml stage=fake\n```\n"), nil)
	plan, more := exec.NewPlan(study, []*exec.Kind{stage})
	store, err := cache.Open(study.Dir)
	if err := errors.Join(err, append(faults, more...).Err()); err != nil {
		t.Fatal(err)
	}
	if _, err := exec.Run(t.Context(), plan, exec.Options{Cache: store}); err != nil {
		t.Fatal(err)
	}
}
