package stages

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/build"
	"github.com/assay/assay/stages/internal/checkout"
	"github.com/assay/assay/stages/internal/kind"
	"github.com/assay/assay/stages/internal/kinds/benchmark"
	"github.com/assay/assay/stages/internal/kinds/compare"
	"github.com/assay/assay/stages/internal/kinds/propose"
	"github.com/assay/assay/stages/internal/measure/schedule"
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
	plan, proposing, err := unverified(ordinary, benchmark.Focus{Metrics: r.Gate.Metrics}, r.Gate, nil)
	if err == nil {
		amend(proposing, r.enter)
	}
	return plan, err
}

// enter adds the earlier self, and leaves only the two active.
func (r Rematch) enter(job *exec.Job, p *result.Proposal) {
	build.Supply(job, r.Earlier.Variant.Study, r.Proposed)
	p.Candidates = append(p.Candidates, r.Earlier)
	p.Active = r.Name // the others stay, since it may need what their builds make
}

// unverified returns a copy of a plan that ends with a compare stage, and the copy's propose stage.
// Its candidates are timed straight after that, for as many rounds as the client asks.
// If then is set, the plan ends with a further stage of that kind, under the config of the timing.
func unverified(ordinary *exec.Plan, focus benchmark.Focus, client schedule.Client, then *exec.Kind) (plan *exec.Plan, proposing *exec.Step, err error) {
	timing := ordinary.Steps[len(ordinary.Steps)-1].Input(result.Times)
	proposing = timing.Input(result.Candidates)
	study := *ordinary.Study
	study.Stages = nil
	for _, step := range ordinary.Steps {
		stage := *step.Stage
		if step == timing {
			stage.From = proposing.ID
		}
		study.Stages = append(study.Stages, &stage)
	}
	kinds := Kinds()
	if then != nil {
		extra, _ := doc.Parse(study.Path, []byte("```toml stage="+then.Name+" id=afterwards\n```\n"), nil) // which has no fault
		stage := extra.Stages[0]
		stage.From, stage.Config = timing.ID, timing.Config
		study.Stages = append(study.Stages, stage)
		kinds = append(slices.DeleteFunc(slices.Clone(kinds), func(k *exec.Kind) bool { return k.Name == then.Name }), then)
	}
	plan, faults := exec.NewPlan(&study, kinds)
	if err := faults.Err(); err != nil {
		return nil, nil, err
	}
	timing = plan.Step(timing.ID)
	sampleEnough(timing)
	if settings, ok := kind.Ask[benchmark.Focuser](timing); ok {
		settings.FocusOn(focus)
	}
	comparing := kind.Settings[compare.Settings](plan.Steps[len(ordinary.Steps)-1])
	comparing.Gate(focus.Metrics)
	comparing.SampleFor(client)
	return plan, plan.Step(proposing.ID), nil
}

// sampleEnough has a stage sample until decided, unless it fixes enough rounds for a verdict.
func sampleEnough(step *exec.Step) {
	c := &step.Config
	if c.Repetitions != nil && min(*c.Repetitions, c.Rounds) < fewestFixedRounds {
		c.Repetitions = nil
	}
	c.Rounds = max(c.Rounds, fewestFixedRounds) // under load, rounds alone may fix them
}

// amend has a propose stage declare candidates of other revisions, which enter adds to its output.
func amend(step *exec.Step, enter func(*exec.Job, *result.Proposal)) {
	step.Task = amended{step.Task.(proposeTask), enter}
}

// A proposeTask is the task of a propose stage, whose settings later stages read.
type proposeTask interface {
	exec.Task
	Settings() *propose.Settings
}

type amended struct {
	proposeTask
	enter func(*exec.Job, *result.Proposal)
}

func (t amended) Run(job *exec.Job) ([]byte, error) {
	output, err := t.proposeTask.Run(job)
	if err != nil {
		return nil, err
	}
	var p result.Proposal
	if err := json.Unmarshal(output, &p); err != nil {
		return nil, err
	}
	t.enter(job, &p)
	// The script of such a metric would run in the copy, which may not have it.
	p.Metrics = slices.DeleteFunc(p.Metrics, func(m result.DeclaredMetric) bool { return m.PerCandidate })
	return json.Marshal(p)
}
