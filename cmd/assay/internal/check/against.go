package check

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/assay/assay/cmd/assay/internal/pipeline"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/stages"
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

// race times the chosen candidate against its earlier self. The earlier study is
// built first, and its run lasts until the race is over.
func (c *checker) race(ctx context.Context, past *earlier, choice *exec.Step) error {
	sitting := c.sittings[0]
	now := sitting.resultOf(choice.Input(result.Candidates))
	past.lend(sitting.proposal)
	built := false
	theirs := c.Exec
	theirs.Cache, theirs.Origin = past.cache, c.plan.Study.Dir
	theirs.Env = past.Environment(now.Job, sitting.candidate(c.chosen).Lines())
	theirs.After = func(results []*exec.Result) error {
		built = true
		then := results[len(results)-1]
		was, err := c.earlierSelf(past, then)
		if err != nil {
			return err
		}
		if err := c.rematch(ctx, choice.Input(result.Comparisons), was, then); err != nil {
			return err
		}
		if sameCode(*sitting.candidate(c.chosen), was, now, then) {
			c.out.note(fmt.Sprintf("The code of %s is the same as at %s.", c.chosen, c.Against))
		}
		return nil
	}
	c.Exec.Meter.Print("building the study as it was at " + c.Against)
	_, err := exec.Run(ctx, past.plan, theirs)
	if err != nil && !built {
		return c.inThePast(err)
	}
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

// earlierSelf returns the chosen candidate as the earlier propose stage declares
// it. It is an error if that would reach code of the work tree.
func (c *checker) earlierSelf(past *earlier, then *exec.Result) (result.Candidate, error) {
	proposal, err := exec.Decode[result.Proposal](then)
	if err != nil {
		return result.Candidate{}, err
	}
	was := first(proposal.Candidates, func(was result.Candidate) bool { return was.Name == past.chosen })
	if was == nil {
		return result.Candidate{}, fmt.Errorf("--against: there is no candidate %q at %s", c.chosen, c.Against)
	}
	if err := past.Guard(then.Job, then.Parts, was, c.Against); err != nil {
		return result.Candidate{}, fmt.Errorf("--against: %w", err)
	}
	return *was, nil
}

// sameCode reports that nothing tells a candidate from its earlier self, given the
// results of both propose stages. In doubt, as with a build, it is false.
func sameCode(is, was result.Candidate, now, then *exec.Result) bool {
	plain := is.Build == nil && is.Server == nil && is.Setup == nil && is.Prepare == nil && is.Teardown == nil
	declaredAlike := is.Code == was.Code && is.Params == was.Params && is.Variant.ID() == was.Variant.ID()
	sameTools := len(exec.Changes(now.Parts, then.Parts, exec.Local)) == 0 && len(then.Job.Env()) == 0
	return plain && declaredAlike && sameTools
}
