// Package bisect finds the commit that made something slower, or a study's winner wrong.
// Package search chooses the commits, and the ordinary stages race them, each in a copy of its
// own. Their rounds are cached as any others are, which is all that it takes to resume.
package bisect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assay/assay/cmd/assay/internal/bisect/search"
	"github.com/assay/assay/cmd/assay/internal/check"
	"github.com/assay/assay/cmd/assay/internal/race"
	"github.com/assay/assay/cmd/assay/internal/upkeep"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/exec/mask"
	"github.com/assay/assay/stages"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/say"
)

// A Request says what to follow, and between which commits.
type Request struct {
	Good, Bad string
	// Metric, if set, takes the place of time, or of all that a study's decision rests on.
	Metric string

	// Study is a study's path. Without one, Racing has one command, or Go benchmarks.
	Study, Report, Candidate string
	Racing                   race.Request // its overrides are the study's too
}

// A subject is what is raced at each commit.
type subject interface {
	// lineup returns the race of some commits: see trial.
	lineup(commits []result.Commit, sparing bool) (lineup, error)
	// untouched reports that a commit runs the same code as one that has been raced.
	untouched(raced, commit int) (bool, error)
	// focus leaves out what it can of all but one case, which may then have another name. It returns nil if it can do nothing.
	focus(result.Case) (undo func())
	// metrics lists those that matter, and plain words an error of its runs for the user.
	metrics() []string
	plain(error) error
}

// A bisection is one search in progress.
type bisection struct {
	Request
	ctx     context.Context
	opts    exec.Options
	commits []result.Commit // from the good end to the bad one
	subject subject
	study   *check.History // nil without one
	masker  *mask.Masker
	latest  *exec.Job // of the latest race
	out     *Outcome

	// The search follows one metric in one case.
	only   *result.Case
	metric []string
}

// Run makes a search. Its options have no cache.
func Run(ctx context.Context, req Request, opts exec.Options) (*Outcome, error) {
	b := &bisection{Request: req, ctx: ctx, opts: opts, out: new(Outcome)}
	if err := b.open(); err != nil {
		return nil, err
	}
	b.opts.Unrecorded = true
	session, err := exec.OpenSession(ctx, &b.opts)
	if err != nil {
		return nil, err
	}
	defer session.Close()
	defer upkeep.Passing(b.opts.Cache)()
	if b.study != nil {
		if err := b.study.Begin(ctx, session, b.opts); err != nil {
			return nil, err
		}
	}
	if err := b.run(); err != nil {
		return nil, cmp.Or(ctx.Err(), errors.New(b.worded(err)))
	}
	b.out.masker = b.masker
	return b.out, nil
}

// open finds the subject, the commits and the cache.
func (b *bisection) open() (err error) {
	dir := "."
	if b.Study != "" {
		b.study, err = check.OpenHistory(b.ctx, b.Study, b.Candidate, check.Options{Report: b.Report, Overrides: b.Racing.Overrides})
		if err != nil {
			return err
		}
		dir = b.study.Study().Dir
	}
	history, err := stages.ReadHistory(b.ctx, dir, b.Good, b.Bad)
	if err != nil {
		return err
	}
	b.commits, b.out.Dirty = history.Commits, history.Dirty
	b.out.Good, b.out.Bad = b.commits[0], b.commits[b.last()]
	if history.Forked {
		b.out.Forked = b.Good
	}
	if b.study != nil {
		b.subject, b.out.Subject, b.masker = winner{b}, b.study.Chosen(), exec.Masker(b.study.Study())
		b.opts.Cache, err = cache.Open(b.study.Study().Folder)
		return err
	}
	typed := slices.Concat(b.Racing.Commands, b.Racing.Build, b.Racing.Prepare, b.Racing.Teardown)
	b.subject, b.masker = &raced{b: b, request: b.Racing}, mask.New(say.CommandLine(typed), os.Environ())
	if b.Racing.Bench == "" {
		b.out.Subject = "'" + b.Racing.Commands[0] + "'"
	}
	// With no study to keep it beside, the cache lies in git's folder, out of the work tree.
	b.opts.Cache, err = cache.Open(filepath.Join(history.GitDir, "assay"))
	return err
}

func (b *bisection) last() int { return len(b.commits) - 1 }

func (b *bisection) run() error {
	if b.study != nil && b.study.Verifies() {
		if done, err := b.findFailure(b.verify); done || err != nil {
			return err
		}
	}
	b.metric = b.subject.metrics()
	if b.Metric != "" {
		b.metric = []string{b.Metric}
	}
	worst, err := b.raceEnds()
	if err != nil || worst == nil {
		return err
	}
	b.only, b.metric = &worst.Held.Case, []string{worst.Held.Metric}
	b.out.Whole = new(b.named(worst.Held))
	b.tell(say.BisectBegins(*b.out.Whole, b.last()))
	found, err := search.Run(b, b.last(), *worst)
	if err != nil {
		return err
	}
	b.conclude(found)
	b.out.Change = new(b.named(found.Change.Held))
	if found.Answer == result.CommitFound || found.Answer == result.CommitHidden {
		b.out.Share = found.Change.Estimate / found.Whole
	}
	if found.Answer == result.CommitFound && len(b.Racing.Commands) == 0 {
		b.explain(found)
	}
	return b.ctx.Err()
}

// raceEnds returns the clearest worsening from the good end to the bad one. If there is none, the outcome is complete.
func (b *bisection) raceEnds() (*search.Change, error) {
	ends := []int{0, b.last()}
	// One round shows what fails, and what the ends use.
	first, err := b.sample(ends, trial{sparing: true})
	if err != nil {
		return nil, err
	}
	b.out.Cases = first.cases() > 1
	if at, failure := first.newFailure(); failure != nil && b.study != nil {
		b.only = &at
		if searched, err := b.findFailure(b.runOnce); searched || err != nil {
			return nil, err
		}
		b.only = nil
	} else if failure != nil {
		b.out.Untimed = at.Label()
	}
	same := len(first.timings.Series) == 0 && len(first.timings.Untouched) > 0
	if !same {
		if len(first.changes) == 0 {
			return nil, first.whyNone(b.metric)
		}
		same, err = b.subject.untouched(0, b.last())
	}
	if same || err != nil {
		b.out.Answer, b.out.Untouched = result.NoChange, true
		return nil, err
	}
	raced, err := b.sample(ends, trial{sparing: true, decisive: true, glance: search.ShortGlance, open: search.OpenEnds})
	if err != nil {
		return nil, err
	} else if len(raced.changes) == 0 {
		return nil, raced.whyNone(b.metric)
	}
	worse := raced.worse()
	if len(worse) == 0 {
		b.concludeLevel(raced.changes)
		return nil, nil
	}
	for _, c := range worse[1:] {
		b.out.Others = append(b.out.Others, b.named(c.Held))
	}
	return b.focus(worse[0])
}

// focus has the subject run no more than a worsening takes, and returns that as it then shows.
// A benchmark may be slower only after others have run, and then they all stay.
func (b *bisection) focus(worst search.Change) (*search.Change, error) {
	if !b.out.Cases {
		return &worst, nil
	}
	undo := b.subject.focus(worst.Held.Case)
	if undo == nil {
		return &worst, nil
	}
	alone, err := b.sample([]int{0, b.last()}, trial{glance: search.ShortGlance, open: search.OpenEnds})
	if err != nil {
		return nil, err
	}
	if worse := alone.worse(); len(worse) > 0 && worse[0].Estimate > worst.Estimate/2 {
		return &worse[0], nil
	}
	undo()
	return &worst, nil
}

// concludeLevel ends a search whose ends were not seen to differ. It quotes the change that is least surely none.
func (b *bisection) concludeLevel(changes []search.Change) {
	b.out.Answer = result.NoChange
	if doubts := slices.DeleteFunc(slices.Clone(changes), search.Change.Level); len(doubts) > 0 {
		b.out.Answer, changes = result.CannotTell, doubts
	}
	widest := slices.MaxFunc(changes, func(a, b search.Change) int { return cmp.Compare(a.High, b.High) })
	b.out.Change = new(b.named(widest.Held))
}

// conclude gives the outcome the range that a search has ended on.
func (b *bisection) conclude(found search.Result) {
	b.out.Answer, b.out.From, b.out.Range = found.Answer, b.commits[found.From], b.commits[found.From+1:found.To+1]
}

// named calls a change by its benchmark, or by the subject and its case.
func (b *bisection) named(h result.Held) say.Named {
	switch {
	case b.out.Subject == "":
		return say.Named{Name: h.Label(), Held: h}
	case b.out.Cases:
		return say.Named{Name: b.out.Subject + " at " + h.Label(), Held: h}
	}
	return say.Named{Name: b.out.Subject, Held: h}
}

// worded returns the text of an error without secrets, and with the hashes of commits as short as elsewhere.
func (b *bisection) worded(err error) string {
	text := err.Error()
	for _, c := range b.commits {
		text = strings.ReplaceAll(text, c.Hash, c.Short())
	}
	return b.masker.Text(strings.TrimSpace(text))
}

// tell reports progress.
func (b *bisection) tell(line string) { b.opts.Meter.Tell(b.masker.Text(line)) }

// note logs what a step has found of a commit.
func (b *bisection) note(step say.BisectStep) {
	b.out.Steps = append(b.out.Steps, step)
	b.tell(step.Line())
}

// skip notes that an error keeps a commit from being judged, and returns what tells the search so.
func (b *bisection) skip(commit int, why error) error {
	if b.ctx.Err() != nil || commit == 0 || commit == b.last() {
		return why
	}
	b.note(say.BisectStep{Commit: b.commits[commit], Skipped: b.worded(why)})
	return fmt.Errorf("%w: %w", search.ErrSkip, why)
}
