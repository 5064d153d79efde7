package check

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/assay/assay/cmd/assay/internal/pipeline"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/stages"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

// earlier is the study at another commit, in a folder of its own.
type earlier struct {
	plan   *exec.Plan // as far as its candidates
	cache  *cache.Cache
	chosen string // the name that the chosen candidate had
	*stages.Tree
}

func (c *checker) fetch(ctx context.Context, temp string) (*earlier, error) {
	tree, err := stages.Extract(ctx, c.plan.Study.Dir, c.Against, temp)
	if err != nil {
		return nil, fmt.Errorf("--against: %w", err)
	}
	dir, name := tree.Dir, filepath.Base(c.plan.Study.Path)
	if _, err := os.Stat(filepath.Join(dir, name)); err != nil {
		return nil, fmt.Errorf("--against: there is no %s at %s", name, c.Against)
	}
	plan, err := pipeline.Open(filepath.Join(dir, name), c.Overrides)
	if err != nil {
		return nil, c.inThePast(err)
	}
	choice := lastChoice(plan)
	if choice == nil || choice.Input(result.Candidates) == nil {
		return nil, fmt.Errorf("--against: at %s, %s decides among no candidates", c.Against, name)
	}
	chosen := c.chosen
	renamed(stages.Entrants(lastChoice(c.plan)), stages.Entrants(choice)).apply(&chosen)
	return &earlier{chosen: chosen, plan: upTo(plan, choice.Input(result.Candidates)), cache: cache.At(filepath.Join(temp, "cache")), Tree: tree}, nil
}

// inThePast keeps only the text of an error, whose lines are not those of the user's file.
func (c *checker) inThePast(err error) error {
	return fmt.Errorf("--against: the study as it was at %s: %s", c.Against, err.Error())
}

// race times the chosen candidate against its earlier self.
func (c *checker) race(ctx context.Context, past *earlier, bench *exec.Step) error {
	past.lend(c.sittings[0].proposal)
	ours, theirs := c.Exec, c.Exec
	theirs.Cache, theirs.Origin = past.cache, c.plan.Study.Dir
	ours.After = func(now []*exec.Result) error {
		built := false
		theirs.Env = past.Environment(now[len(now)-1].Job, c.sittings[0].candidate(c.chosen).Lines())
		theirs.After = func(then []*exec.Result) error {
			built = true
			return c.raceVariants(past, now[len(now)-1], then[len(then)-1], *bench)
		}
		c.Exec.Meter.Print("building the study as it was at " + c.Against)
		_, err := exec.Run(ctx, past.plan, theirs)
		if err != nil && !built {
			return c.inThePast(err)
		}
		return err
	}
	_, err := exec.Run(ctx, upTo(c.plan, bench.Input(result.Candidates)), ours)
	return err
}

// lend links in the files of fixed cases that git does not hold, so that the
// earlier study can be read. The race takes its inputs from the present one.
func (past *earlier) lend(p *result.Proposal) {
	for _, f := range p.Fixed {
		for _, d := range []*result.Datum{&f.Input, f.Expected} {
			if d != nil && filepath.IsLocal(d.File) {
				past.Lend(d.File)
			}
		}
	}
}

// A rematch is the race of the chosen candidate against its variant at the commit.
type rematch struct {
	job      *exec.Job // of the benchmark stage
	proposal result.Proposal
	names    []string // now and then
}

// raceVariants gets the results of both propose stages. Both variants run under
// the settings of bench, on the present inputs.
func (c *checker) raceVariants(past *earlier, now, then *exec.Result, bench exec.Step) error {
	proposal, err := exec.Decode[result.Proposal](then)
	if err != nil {
		return err
	}
	found := (&evidence{proposal: proposal}).candidate(past.chosen)
	if found == nil {
		return fmt.Errorf("--against: there is no candidate %q at %s", c.chosen, c.Against)
	}
	if err := past.Guard(then.Job, then.Parts, found, c.Against); err != nil {
		return fmt.Errorf("--against: %w", err)
	}
	was := *found
	was.Name, was.Variant.Study = c.chosen, c.Against
	for c.sittings[0].candidate(was.Name) != nil {
		was.Name += " at " + c.Against
	}
	d := rematch{now.Job.For(&bench), *c.sittings[0].proposal, []string{c.chosen, was.Name}}
	d.proposal.Candidates = append(slices.Clip(d.proposal.Candidates), was)
	stages.Supply(d.job, c.Against, then)
	var raced [][]result.Series
	for _, s := range c.sittings[0].series(c.chosen) {
		pair, err := c.raceCase(d, s)
		if err != nil {
			return err
		}
		if pair != nil {
			raced = append(raced, pair)
		}
	}
	all := c.holdRaced(raced)
	if len(raced) == 0 && c.out.Holds() {
		return fmt.Errorf("--against: %s as it was at %s could be timed in no case. %s", c.chosen, c.Against, c.out.Notes[len(c.out.Notes)-1])
	}
	if err := c.settle(d, all); err != nil {
		return err
	}
	c.addShifts(all)
	c.noteNoise(all, "Race longer, with --set repetitions=400 --set rounds=40.")
	if is := c.sittings[0].candidate(c.chosen); is.Code == was.Code && is.Build == nil && is.Server == nil && is.Setup == nil && is.Prepare == nil && is.Teardown == nil && is.Params == was.Params && is.Variant.ID() == found.Variant.ID() &&
		len(exec.Changes(now.Parts, then.Parts, exec.Local)) == 0 && len(then.Job.Env()) == 0 {
		c.out.note(fmt.Sprintf("The code of %s is the same as at %s.", c.chosen, c.Against))
	}
	return nil
}

// holdRaced adds a finding for each figure that stands alone, and returns the
// shifts of those that are sampled. Each pair is the series now and then.
func (c *checker) holdRaced(raced [][]result.Series) (all shifts) {
	for _, m := range c.held() {
		f, alone, read := Finding{Name: keeps(m)}, false, false
		for _, pair := range raced {
			now, then := &pair[0], &pair[1]
			read = read || m.Of(now) != nil && m.Of(then) != nil
			if standsAlone(m, then, now) {
				alone, f.Reason = true, cmp.Or(c.worsened(m, then, now, "at "+c.Against), f.Reason)
			}
			if rounds := losses(m, now, then); rounds != nil {
				all = append(all, shift{matchup: matchup{"itself at " + c.Against, m.Name, now.Case}, higher: m.Higher, ratios: ratios{sittings: [][]float64{rounds}}})
			}
		}
		if f.Broken = f.Reason != ""; alone {
			c.out.add(f)
		} else if !read { // such as quality, which a race does not give
			c.out.add(c.figures([]metric.Metric{m}, true)...)
		}
	}
	return all
}

// settle races the cases again that are still in doubt.
func (c *checker) settle(d rematch, all shifts) error {
	all.judge(c.Tolerance)
	for n := 1; n < mostSittings && all.open() && !all.worse(); n++ {
		d.job.Step.Config.Seed++
		for _, s := range c.sittings[0].series(c.chosen) {
			if !slices.ContainsFunc(all, func(x shift) bool { return x.open && x.Case == s.Case }) {
				continue
			}
			pair, err := c.raceCase(d, s)
			if err != nil {
				return err
			}
			for _, m := range c.held() {
				known := first(all, func(x shift) bool { return x.metric == m.Name && x.Case == s.Case })
				if pair == nil || known == nil {
					continue
				}
				if rounds := losses(m, &pair[0], &pair[1]); rounds != nil {
					known.sittings = append(known.sittings, rounds)
				}
			}
		}
		all.judge(c.Tolerance)
	}
	return nil
}

// Unless the study sets repetitions, a case has rematchRounds rounds. Each gives
// a variant about roundTime nanoseconds, in at most mostSamples samples.
const (
	rematchRounds = 12
	roundTime     = 20e6
	mostSamples   = 15
)

// raceCase races one case, given the candidate's series there. It returns the
// series now and then, or nil if a side failed.
func (c *checker) raceCase(d rematch, s *result.Series) ([]result.Series, error) {
	c.Exec.Meter.Print(fmt.Sprintf("racing against %s: %s", c.Against, s.Label()))
	step := *d.job.Step
	if step.Config.Repetitions == nil {
		samples := int(min(mostSamples, 1+roundTime/max(*s.Median, 1)))
		step.Config.Repetitions, step.Config.Rounds = new(rematchRounds*samples), rematchRounds
	}
	series, err := stages.Race(d.job.For(&step), &d.proposal, d.names, s.Case)
	if err != nil {
		return nil, err
	}
	switch now, then := series[0], series[1]; {
	case now.Failure != nil:
		c.out.add(Finding{
			Name: "finishes the race at " + s.Label(), Broken: true, Detail: now.Failure.Stderr,
			Reason: fmt.Sprintf("%s now fails at %s: %s", c.chosen, s.Label(), now.Failure.Message),
		})
	case then.Failure != nil:
		c.out.note(fmt.Sprintf("At %s it failed at %s, so there is nothing to race there: %s", c.Against, s.Label(), then.Failure.Error()))
	default:
		return series, nil
	}
	return nil, nil
}
