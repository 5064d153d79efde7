// Package check measures a study afresh and holds the result against the
// decision in its report. It changes neither the report nor the cache.
package check

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/assay/assay/cmd/assay/internal/pipeline"
	"github.com/assay/assay/cmd/assay/internal/report"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/exec/mask"
	"github.com/assay/assay/exec/progress"
	"github.com/assay/assay/stages"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/say"
)

// Options say how to check a study.
type Options struct {
	Report     string   // the recorded one; "" is the JSON beside the study
	Overrides  []string // laid over those of the recorded run
	Tolerance  float64  // by how much a ratio may worsen; 0.05 is 5%
	VerifyOnly bool
	Against    string       // a git revision; "" is the record's own, if that is at hand
	Exec       exec.Options // without a cache
	// Bisect has the words of the command that follows the same decision through the commits, without --good.
	Bisect []string
}

// A checker is one check in progress.
type checker struct {
	Options
	recorded *report.Report
	record   *evidence
	plan     *exec.Plan
	chosen   string
	renames  renames
	choice   *exec.Step // the plan's
	now      *evidence
	out      *Outcome
	// lendsStudy says that today's study stands in at a commit whose own lacks the chosen candidate.
	lendsStudy bool
}

func (c *checker) words() say.Check { return say.Check{Chosen: c.chosen, Tolerance: c.Tolerance} }

// Run checks a study. It changes neither the report nor any cached result.
func Run(ctx context.Context, path string, opts Options) (*Outcome, error) {
	c := &checker{Options: opts}
	if c.Exec.Meter == nil {
		c.Exec.Meter = progress.New(io.Discard, progress.Quiet)
	}
	if err := c.open(ctx, path); err != nil {
		return nil, err
	}
	own, err := cache.Open(c.plan.Study.Folder)
	if err != nil {
		return nil, err
	}
	aside, remove, err := exec.Outside(c.plan.Study.Dir) // it holds the copy of the earlier commit
	if err != nil {
		return nil, err
	}
	defer remove()
	c.Exec.Cache, c.Exec.Unrecorded = own.Aside(aside), true
	if err = c.run(ctx, aside); err == nil {
		c.suggestBisect(ctx, opts.Bisect, aside)
	}
	c.out.mask(exec.Masker(c.plan.Study))
	return c.out, err
}

func (c *checker) open(ctx context.Context, path string) (err error) {
	if _, err := os.Stat(path); err != nil {
		return err
	}
	if c.Report == "" {
		c.Report = pipeline.ReportPath(path, "", pipeline.JSON)
		c.recorded, err = pipeline.Recorded(path, "")
	} else {
		c.recorded, err = report.Load(c.Report)
	}
	if err != nil {
		return err
	}
	if c.recorded.Winner == nil {
		return fmt.Errorf("the report of %s names no winner, so there is no decision to check", path)
	}
	for _, recorded := range c.recorded.Study.Overrides {
		name, _, _ := strings.Cut(recorded, "=")
		again := func(o string) bool { return strings.HasPrefix(o, name+"=") }
		if strings.Contains(recorded, mask.Mark) && !slices.ContainsFunc(c.Overrides, again) {
			return fmt.Errorf("the report has a secret masked in --set %s; give that again", name)
		}
	}
	c.chosen, c.Overrides = *c.recorded.Winner, c.recorded.Study.With(c.Overrides)
	if c.plan, err = pipeline.Open(path, c.Overrides); err != nil {
		return err
	}
	c.out = &Outcome{Title: c.plan.Study.Title, File: c.plan.Study.Path, Chosen: c.chosen, VerifyOnly: c.VerifyOnly}
	if c.record, err = recordOf(ctx, c.recorded); err != nil {
		return fmt.Errorf("the recorded report cannot be used; make it again with `assay run`: %w", err)
	}
	c.followRenames()
	c.keepBaseline(path)
	return nil
}

// keepBaseline has the study refer to the record's baseline, if that is still a
// candidate, so that a relative requirement means what it meant then.
func (c *checker) keepBaseline(path string) {
	choice, baseline := lastChoice(c.plan), c.record.decision.Baseline
	if choice == nil || baseline == "" {
		return
	}
	quoted, _ := json.Marshal(baseline) // a string always can be
	overrides := append(slices.Clip(c.Overrides), choice.ID+".baseline="+string(quoted))
	if baseline == c.chosen { // the stage itself is to say whether a rival replaces it
		overrides = append(overrides, choice.ID+`.choose=""`, choice.ID+`.because=""`)
	}
	if plan, err := pipeline.Open(path, overrides); err == nil {
		c.plan = plan
	}
}

// comparing returns the compare stage that the decision reads, or nil.
func (c *checker) comparing() *exec.Step { return c.choice.Input(result.Comparisons) }

// measures reports that Assay itself times the candidates.
func (c *checker) measures() bool {
	return c.choice.Input(result.Times) != nil && c.choice.Input(result.Candidates) != nil
}

func (c *checker) run(ctx context.Context, temp string) (err error) {
	c.choice = lastChoice(c.plan)
	if c.choice == nil {
		return fmt.Errorf("%s has no select stage any more, so there is no decision to check", c.out.File)
	}
	verify := c.choice.Input(result.Checks)
	var past *earlier
	switch {
	case c.VerifyOnly && verify == nil:
		return fmt.Errorf("--verify-only: the decision of %s rests on no verify stage", c.out.File)
	case c.Against != "" && !c.measures():
		return fmt.Errorf("--against: the decision of %s rests on no benchmark stage, so there is no code to race", c.out.File)
	case c.Against != "":
		if past, err = c.fetch(ctx, c.Against, temp); err != nil {
			return fmt.Errorf("--against: %w", err)
		}
	}

	// A candidate that is gone or wrong needs no timing.
	if first := cmp.Or(verify, c.choice.Input(result.Candidates)); first != nil {
		e, err := c.gather(ctx, upTo(c.plan, first), first)
		if err != nil {
			return err
		}
		c.out.add(c.correct(e))
		if c.VerifyOnly || c.out.Answer() == result.LimitBroken {
			c.noteChanges(e)
			return nil
		}
	}
	if err := c.measure(ctx); err != nil {
		return err
	}
	if c.wrongWhenTimed() { // so what verification found is no longer the whole truth
		c.out.Findings = slices.DeleteFunc(c.out.Findings, func(f Finding) bool { return f.Name == say.ClaimVerified })
	}
	if past == nil && c.measures() {
		past = c.fetchRecorded(ctx, temp)
	}
	before := len(c.out.Findings)
	raced, err := c.holdTolerance(ctx, past)
	if err != nil {
		return err
	}
	c.out.Findings = slices.Insert(c.out.Findings, before, c.standing(raced)...)
	c.conclude()
	return nil
}

// measure runs the study as far as its decision. Called again, it adds rounds to those that it has.
func (c *checker) measure(ctx context.Context) (err error) {
	c.now, err = c.gather(ctx, upTo(c.plan, c.choice), c.choice)
	// Candidates that do not differ from each other may all differ from the record, or from another commit.
	if err == nil && slices.ContainsFunc(c.now.timings.Untouched, func(at result.Case) bool {
		return c.Against != "" || c.record.seriesAt(c.chosen, at) != nil
	}) {
		stages.TimeUntouched(c.choice.Input(result.Times))
		c.now, err = c.gather(ctx, upTo(c.plan, c.choice), c.choice)
	}
	return err
}

// holdTolerance adds the findings on how far the chosen candidate has worsened. It races the
// earlier study if there is one, and reports that. Otherwise it samples for the recorded ratios.
func (c *checker) holdTolerance(ctx context.Context, past *earlier) (raced bool, err error) {
	if c.comparing() == nil || c.measures() && !c.now.timed(c.chosen) {
		return false, nil
	}
	if past != nil {
		switch err := c.race(ctx, past); {
		case err == nil && c.Against == "":
			c.out.note(say.RacedCommit(c.chosen, past.commit))
			return true, nil
		case err == nil || ctx.Err() != nil:
			return true, err
		case c.Against != "":
			return true, fmt.Errorf("--against: %w", err)
		default:
			c.out.note(say.NotRaced(past.commit, err))
		}
	}
	if c.measures() {
		stages.SampleFor(c.recordGate(c.held()), c.comparing())
		if err := c.measure(ctx); err != nil {
			return false, err
		}
	}
	c.holdRecord(c.held())
	return false, nil
}

// lastChoice returns the stage that makes a plan's decision, or nil.
func lastChoice(plan *exec.Plan) *exec.Step {
	for _, step := range slices.Backward(plan.Steps) {
		if slices.Contains(step.Gives, result.Choice) {
			return step
		}
	}
	return nil
}

// upTo returns the part of a plan that a stage needs. That includes earlier run
// stages, since they may make files that it reads.
func upTo(plan *exec.Plan, last *exec.Step) *exec.Plan {
	needed := map[*exec.Step]bool{last: true}
	part := &exec.Plan{Study: plan.Study}
	filesMatter := false
	for _, step := range slices.Backward(plan.Steps) {
		if !needed[step] && (!filesMatter || step.Kind != "run") {
			continue
		}
		filesMatter = filesMatter || step.Def.Mode != exec.Pure
		part.Steps = append(part.Steps, step)
		needed[step.Source()] = true
		for _, product := range []string{result.Candidates, result.Checks, result.Times, result.Footprints} {
			needed[step.Input(product)] = true
		}
	}
	slices.Reverse(part.Steps)
	return part
}

func (c *checker) gather(ctx context.Context, plan *exec.Plan, last *exec.Step) (*evidence, error) {
	results, err := exec.Run(ctx, plan, c.Exec)
	if err != nil {
		return nil, err
	}
	return evidenceOf(plan, results, last)
}
