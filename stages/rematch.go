package stages

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/build"
	"github.com/assay/assay/stages/internal/checkout"
	"github.com/assay/assay/stages/internal/kind"
	"github.com/assay/assay/stages/internal/kinds/compare"
	"github.com/assay/assay/stages/internal/kinds/propose"
	"github.com/assay/assay/stages/result"
)

// A Tree is a copy of the repository at a commit, as a candidate with a ref has.
type Tree = checkout.Tree

// Extract writes the files of a revision below temp, for a study in dir.
func Extract(ctx context.Context, dir, revision, temp string) (*Tree, error) {
	return checkout.Extract(ctx, dir, revision, temp)
}

// LastChange returns the latest commit that changed a file, or "" if there is none.
func LastChange(ctx context.Context, path string) string { return checkout.LastChange(ctx, path) }

// A Rematch is a race of one candidate against its earlier self, which is one
// more candidate in the study's own stages.
type Rematch struct {
	Name string // of the candidate today
	// Earlier has a name that the study does not use, and its revision in Variant.Study.
	Earlier result.Candidate
	// Proposed is the propose stage at that revision. Its run must still be
	// going when the rematch runs: see exec.Options.After.
	Proposed *exec.Result

	Gate Gate // whose Subject is the two
}

// fewestFixedRounds is the least fixed number of rounds that a rematch accepts. Of
// 20 rounds two may be disturbed, and a clear difference still passes at 1%.
const fewestFixedRounds = 20

// Plan returns the rematch's version of a plan that ends with a compare stage, and
// leaves that plan as it is. The two sides are timed unverified, since the right
// answer may have changed, and no select stage has a say in their sampling.
func (r Rematch) Plan(ordinary *exec.Plan) (*exec.Plan, error) {
	timing := ordinary.Steps[len(ordinary.Steps)-1].Input(result.Times)
	proposing := timing.Input(result.Candidates)
	study := *ordinary.Study
	study.Stages = nil
	for _, step := range ordinary.Steps {
		stage := *step.Stage
		if step == timing {
			stage.From = proposing.ID
		}
		study.Stages = append(study.Stages, &stage)
	}
	plan, faults := exec.NewPlan(&study, Kinds())
	if err := faults.Err(); err != nil {
		return nil, err
	}
	r.enter(plan.Step(proposing.ID))
	r.sampleEnough(plan.Step(timing.ID))
	r.judge(plan.Steps[len(plan.Steps)-1])
	return plan, nil
}

// enter makes a propose stage declare the earlier self too.
func (r Rematch) enter(step *exec.Step) {
	step.Task = proposingBoth{step.Task.(proposeTask), r}
}

// sampleEnough has a stage sample until decided, unless it fixes enough rounds for a verdict.
func (r Rematch) sampleEnough(step *exec.Step) {
	c := &step.Config
	if c.Repetitions != nil && min(*c.Repetitions, c.Rounds) < fewestFixedRounds {
		c.Repetitions = nil
	}
	c.Rounds = max(c.Rounds, fewestFixedRounds) // under load, rounds alone may fix them
}

// judge has a compare stage ask for the rounds that the gate needs.
func (r Rematch) judge(step *exec.Step) {
	kind.Settings[compare.Settings](step).Gate(r.Gate.Metrics)
	SampleFor(r.Gate, step)
}

// A proposeTask is the task of a propose stage, whose settings later stages read.
type proposeTask interface {
	exec.Task
	Settings() *propose.Settings
}

// proposingBoth is a propose stage in which only the two sides of a rematch are active.
type proposingBoth struct {
	proposeTask
	rematch Rematch
}

func (t proposingBoth) Run(job *exec.Job) ([]byte, error) {
	output, err := t.proposeTask.Run(job)
	if err != nil {
		return nil, err
	}
	var p result.Proposal
	if err := json.Unmarshal(output, &p); err != nil {
		return nil, err
	}
	earlier := t.rematch.Earlier
	build.Supply(job, earlier.Variant.Study, t.rematch.Proposed)
	p.Candidates = append(p.Candidates, earlier)
	p.Active = t.rematch.Name // the others stay, since it may need what their builds make
	// The script of such a metric would run in the copy, which may not have it.
	p.Metrics = slices.DeleteFunc(p.Metrics, func(m result.DeclaredMetric) bool { return m.PerCandidate })
	return json.Marshal(p)
}
