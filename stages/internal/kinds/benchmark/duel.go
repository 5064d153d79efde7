package benchmark

import (
	"cmp"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/kind"
	"github.com/assay/assay/stages/internal/measure/harness"
	"github.com/assay/assay/stages/result"
)

// A Duel is a race of one candidate against itself in another version of the
// study. Both results' runs must still be going: see exec.Options.After.
type Duel struct {
	Name      string
	Now, Then *exec.Result // of a propose stage each
	// Step is a benchmark stage of Now's study. Both sides get its settings,
	// and Now's inputs.
	Step *exec.Step
}

// duelRounds is the length of a duel whose study sets no repetitions.
const duelRounds = 12

// Race times both sides on one case, in the same rounds. Unless the study sets
// repetitions, a round has the given number of samples. Nothing is stored.
func (d Duel) Race(c result.Case, samples int) (now, then result.Series, err error) {
	o := newOrder(&exec.Job{Step: d.Step}, kind.Settings[settings](d.Step), 1)
	if o.Plan.Repetitions == nil {
		o.Plan.Repetitions, o.Plan.Rounds = new(duelRounds*samples), duelRounds
	}
	o.Plan.Seed = harness.Seed(d.Step.Config.Seed, c, 0)
	m, err := d.with(d.Now, func(ours *harness.Kit) (measurement, error) {
		return d.with(d.Then, func(theirs *harness.Kit) (measurement, error) {
			leader, follower := ours.Track(c, o.GCOff), theirs.Track(c, o.GCOff)
			follower.Follow(leader)
			return timeAll(o.Plan, c, []runner{{leader, d.Name}, {follower, d.Name}})
		})
	})
	// What was interrupted may look like a result.
	if err = cmp.Or(d.Now.Job.Context.Err(), err); err != nil {
		return now, then, err
	}
	return m.Series[0], m.Series[1], nil
}

// with opens one side's kit under the settings of the duel's stage.
func (d Duel) with(side *exec.Result, do func(*harness.Kit) (measurement, error)) (measurement, error) {
	proposal, err := exec.Decode[result.Proposal](side)
	if err != nil {
		return measurement{}, err
	}
	side.Job.Step = d.Step
	defer func() { side.Job.Step = side.Step }()
	return harness.With(side.Job, proposal, nil, do)
}
