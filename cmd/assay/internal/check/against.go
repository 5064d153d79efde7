package check

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/assay/assay/cmd/assay/internal/pipeline"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/stages"
	"github.com/assay/assay/stages/result"
)

// shortHash is how much of a commit's hash is shown.
const shortHash = 12

// earlier is the study at another commit, in a folder of its own.
type earlier struct {
	commit string // as it is named to the user
	whole  *exec.Plan
	plan   *exec.Plan // as far as its candidates
	cache  *cache.Cache
	chosen string // the name that the chosen candidate had
	*stages.Tree
}

func (c *checker) fetch(ctx context.Context, commit, temp string) (*earlier, error) {
	temp, err := os.MkdirTemp(temp, "")
	if err != nil {
		return nil, err
	}
	study := c.plan.Study
	tree, err := stages.Extract(ctx, study.Dir, commit, temp)
	if err != nil {
		return nil, err
	}
	name := filepath.Base(study.Path)
	way, err := filepath.Rel(study.Dir, study.Folder)
	if err != nil {
		return nil, err
	}
	path := filepath.Join(tree.Dir, way, name)
	past := &earlier{commit: commit, chosen: c.chosen, cache: cache.At(filepath.Join(temp, "cache")), Tree: tree}
	if _, err = os.Stat(path); err != nil {
		err = fmt.Errorf("there is no %s at %s", name, commit)
	} else if plan, faults := pipeline.Open(path, c.Overrides); faults != nil {
		err = inThePast(commit, faults)
	} else {
		err = c.adopt(past, plan)
	}
	if !c.lendsStudy || err == nil && past.declares() {
		return past, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	plan, err := pipeline.OpenText(path, []byte(study.Text), c.Overrides)
	if err != nil {
		return nil, inThePast(commit, err)
	}
	return past, c.adopt(past, plan)
}

// adopt makes a plan that of the earlier study.
func (c *checker) adopt(past *earlier, plan *exec.Plan) error {
	choice := lastChoice(plan)
	if choice == nil || choice.Input(result.Candidates) == nil {
		return fmt.Errorf("at %s, %s decides among no candidates", past.commit, filepath.Base(plan.Study.Path))
	}
	past.whole, past.plan, past.chosen = plan, upTo(plan, choice.Input(result.Candidates)), c.chosen
	renamed(stages.Entrants(lastChoice(c.plan)), stages.Entrants(choice)).apply(&past.chosen)
	return nil
}

// declares reports that the earlier study has the chosen candidate.
func (past *earlier) declares() bool {
	return slices.ContainsFunc(stages.Entrants(lastChoice(past.whole)), func(e stages.Entrant) bool { return e.Name == past.chosen })
}

// fetchRecorded returns the commit that has what the record measured, or nil if none is at hand. That is
// the one which was checked out then or, since a study is often run first and committed after, the report's own.
func (c *checker) fetchRecorded(ctx context.Context, temp string) *earlier {
	for _, commit := range slices.Compact([]string{c.recorded.Provenance.Commit, stages.LastChange(ctx, c.Report)}) {
		if len(commit) < shortHash {
			continue
		}
		if past, err := c.fetch(ctx, commit[:shortHash], temp); err == nil && c.wasMeasured(ctx, past) {
			return past
		}
	}
	return nil
}

// wasMeasured reports that the study at a commit, and every file that it depends on, is as the record has it.
func (c *checker) wasMeasured(ctx context.Context, past *earlier) bool {
	past.lend(c.record.proposal)
	plan, err := pipeline.Open(past.plan.Study.Path, c.recorded.Study.Overrides)
	if err == nil {
		plan, err = pipeline.AsQuoted(plan, c.recorded)
	}
	if err != nil || lastChoice(plan) == nil {
		return false
	}
	results, err := pipeline.Restore(ctx, upTo(plan, lastChoice(plan)), c.recorded, true)
	return err == nil && !slices.ContainsFunc(results, func(r *exec.Result) bool { return len(r.Why) > 0 })
}

// inThePast keeps only the text of an error, whose lines are not those of the user's file.
func inThePast(commit string, err error) error {
	return fmt.Errorf("the study as it was at %s: %s", commit, err.Error())
}

// race times the chosen candidate against its earlier self. The earlier study is
// built first, and its run lasts until the race is over.
func (c *checker) race(ctx context.Context, past *earlier) error {
	now := c.now.resultOf(c.choice.Input(result.Candidates))
	past.lend(c.now.proposal)
	built := false
	theirs := c.Exec
	theirs.Cache, theirs.Origin = past.cache, c.plan.Study.Dir
	theirs.Env = past.Environment(now.Job, c.now.candidate(c.chosen).Lines())
	theirs.After = func(results []*exec.Result) error {
		built = true
		then := results[len(results)-1]
		was, err := c.earlierSelf(past, then)
		if err != nil {
			return err
		}
		if err := c.rematch(ctx, past.commit, was, then); err != nil {
			return err
		}
		if sameCode(*c.now.candidate(c.chosen), was, now, then) {
			c.out.note(c.words().SameCode(past.commit))
		}
		return nil
	}
	c.Exec.Meter.Print("building the study as it was at " + past.commit)
	_, err := exec.Run(ctx, past.plan, theirs)
	if err != nil && !built {
		return inThePast(past.commit, err)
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
		return result.Candidate{}, fmt.Errorf("there is no candidate %q at %s", c.chosen, past.commit)
	}
	return *was, past.Guard(then.Job, then.Parts, was, past.commit)
}

// sameCode reports that nothing tells a candidate from its earlier self, given the
// results of both propose stages. In doubt, as with a build, it is false.
func sameCode(is, was result.Candidate, now, then *exec.Result) bool {
	plain := is.Build == nil && is.Server == nil && is.Setup == nil && is.Prepare == nil && is.Teardown == nil
	declaredAlike := is.Code == was.Code && is.Params == was.Params && is.Variant.ID() == was.Variant.ID()
	sameTools := len(exec.Changes(now.Parts, then.Parts, exec.Local)) == 0 && len(then.Job.Env()) == 0
	return plain && declaredAlike && sameTools
}
