package bisect

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/cmd/assay/internal/bisect/search"
	"github.com/assay/assay/cmd/assay/internal/report"
	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/say"
)

// A lineup is the race of some commits, ready to run.
type lineup struct {
	plan   *exec.Plan // which ends with a compare stage
	opts   exec.Options
	names  []string // of the candidates, one for each commit
	selves []stages.Self
}

// A heat is what one race of some commits has found.
type heat struct {
	names   []string // in the order of the commits
	timings *result.Timings
	results []*exec.Result
	changes []search.Change // from each commit to the next, in each case and metric
}

// A trial says how a race is sampled. Its zero value gets one round.
type trial struct {
	// open returns those of the changes so far that need more rounds.
	open            func([]search.Change) []search.Change
	attempt, glance int
	decisive        bool // see search.Race
	force           bool // no stored round is served
	// sparing times no Go benchmark that is untouched, and untimed none at all.
	sparing, untimed bool
	// explain, if set, is the time for profiles of the two commits afterwards.
	explain time.Duration
}

// A step has so many commits: the two ends, and one between them. Every other race has fewer.
const stepCommits = 3

// sample races some commits, oldest first.
func (b *bisection) sample(commits []int, how trial) (*heat, error) {
	l, names, err := b.lineup(commits, how.sparing)
	if err != nil {
		return nil, err
	}
	earlier := stages.Rematches{}
	for i, name := range names[1:] {
		earlier[name] = names[i]
	}
	inquiry := stages.Inquiry{Gate: stages.Gate{Share: search.Tolerance, Metrics: b.metric, Subject: earlier}, Glance: how.glance}
	inquiry.Open = func(t *result.Timings, all []result.Held) (held []result.Held) {
		if how.open == nil {
			return nil
		}
		for _, c := range how.open(b.changes(t, all, names)) {
			held = append(held, c.Held)
		}
		return held
	}
	race := stages.Lineup{Selves: l.selves, Only: b.only, Untimed: how.untimed, Rough: len(commits) == stepCommits, Inquiry: inquiry}
	if how.explain > 0 {
		timing := l.plan.Steps[len(l.plan.Steps)-1].Input(result.Times)
		most := time.Duration(*larger(timing.Config.Budget)) // no more than it took to find the commit
		race.Explain = &stages.Profiling{A: names[0], B: names[1], Budget: min(how.explain, most)}
	}
	plan, err := race.Plan(l.plan)
	if err != nil {
		return nil, b.subject.plain(err)
	}
	for _, step := range plan.Steps {
		step.Config.Seed += int64(how.attempt) // other inputs, other link orders, and so other keys
		if how.decisive {
			step.Config.Budget = larger(step.Config.Budget)
		}
	}
	if how.explain > 0 { // each look has its share of the chance to name a wrong function
		plan.Steps[len(plan.Steps)-1].Config.Alpha /= float64(len(profileBudgets))
	}
	l.opts.Force = l.opts.Force || how.force
	results, err := exec.Run(b.ctx, plan, l.opts)
	if err != nil {
		return nil, b.subject.plain(err)
	}
	comparing := results[len(l.plan.Steps)-1]
	b.latest = comparing.Job
	timings, err := report.Output[result.Timings](results, result.Times)
	if err != nil {
		return nil, err
	}
	return &heat{names, timings, results, b.changes(timings, inquiry.Hold(comparing.Step.Config, timings).Held, names)}, nil
}

// larger returns the budget of a race on which an answer rests. Few of them need it, and the search is lost if one cannot tell.
func larger(budget *unit.Duration) *unit.Duration {
	const factor, usual = 3, 5 * time.Second
	return new(factor * *cmp.Or(budget, new(unit.Duration(usual))))
}

// lineup returns the race of some commits, and their candidates' names. A candidate's link orders
// depend on its place, so the two ends come first wherever they run, and their links serve every step.
func (b *bisection) lineup(commits []int, sparing bool) (l lineup, names []string, err error) {
	entered := slices.Clone(commits)
	if len(commits) == stepCommits {
		entered[1], entered[2] = entered[2], entered[1]
	}
	var list []result.Commit
	for _, i := range entered {
		list = append(list, b.commits[i])
	}
	if l, err = b.subject.lineup(list, sparing); err != nil {
		return l, nil, err
	}
	for _, i := range commits {
		names = append(names, l.names[slices.Index(entered, i)])
	}
	return l, names, nil
}

// changes reads what a gate has held of the search's case, in the order of the candidates.
func (b *bisection) changes(t *result.Timings, held []result.Held, names []string) (changes []search.Change) {
	for _, name := range names {
		for _, h := range held {
			m, _ := metric.Named(h.Metric, t.Metrics) // the gate has found it
			if h.Candidate == name && (b.only == nil || h.Case == *b.only) && !t.Undirected(h.Metric) {
				changes = append(changes, search.ChangeOf(h, m.Higher))
			}
		}
	}
	return changes
}

// Race implements search.Lab. Of three commits the middle one is new, so it is skipped if the race cannot be run.
func (b *bisection) Race(race search.Race) ([]search.Change, error) {
	commits := race.Commits
	open := func(changes []search.Change) []search.Change {
		if len(changes) != len(commits)-1 || race.Enough(changes) {
			return nil
		}
		return changes
	}
	h, err := b.sample(commits, trial{open: open, attempt: race.Attempt, glance: race.Glance, decisive: race.Decisive})
	switch isStep := len(commits) == stepCommits; {
	case err == nil && len(h.changes) == len(commits)-1:
		return h.changes, nil
	case err == nil && isStep && h.failureOf(0) == nil && h.failureOf(2) == nil:
		return nil, b.skip(commits[1], h.whyNone(b.metric))
	case err == nil:
		return nil, h.whyNone(b.metric)
	case isStep:
		return nil, b.skip(commits[1], err)
	}
	return nil, err
}

// Untouched implements search.Lab.
func (b *bisection) Untouched(raced, commit int) (bool, error) {
	same, err := b.subject.untouched(raced, commit)
	if err != nil {
		return false, b.skip(commit, err)
	}
	return same, nil
}

// Placed implements search.Lab.
func (b *bisection) Placed(commit, like int, p search.Position) {
	step := say.BisectStep{Commit: b.commits[commit], Bad: p.Bad(), Between: p.Between()}
	if like == commit {
		step.Rise = &p.Rise.Held
	} else {
		step.Like = b.commits[like].Hash
	}
	b.note(step)
}

// worse returns the changes that are worth a search, the surest first.
func (h *heat) worse() []search.Change {
	worse := slices.DeleteFunc(slices.Clone(h.changes), func(c search.Change) bool { return !c.Worse() })
	slices.SortStableFunc(worse, func(a, b search.Change) int { return cmp.Compare(b.Low, a.Low) })
	return worse
}

// failureOf returns the first series in which one of the commits has failed, or nil.
func (h *heat) failureOf(commit int) *result.Series {
	for i, s := range h.timings.Series {
		if s.Candidate == h.names[commit] && s.Failure != nil && s.Failure.Cause != result.Skipped {
			return &h.timings.Series[i]
		}
	}
	return nil
}

// newFailure returns a case in which the later of two commits fails and the earlier does not, if there is one.
func (h *heat) newFailure() (result.Case, *result.Failure) {
	for _, s := range h.timings.Series {
		ran := func(was result.Series) bool {
			return was.Candidate == h.names[0] && was.Case == s.Case && was.Failure == nil
		}
		if s.Candidate == h.names[1] && s.Failure != nil && s.Failure.Cause != result.Skipped && slices.ContainsFunc(h.timings.Series, ran) {
			return s.Case, s.Failure
		}
	}
	return result.Case{}, nil
}

func (h *heat) cases() int { return len(h.timings.Series)/len(h.names) + len(h.timings.Untouched) }

// whyNone says why a race has not given its changes.
func (h *heat) whyNone(metrics []string) error {
	for commit := range h.names {
		if s := h.failureOf(commit); s != nil {
			return errors.New(say.BisectFailed(s) + "\n" + s.Failure.Stderr)
		}
	}
	for _, name := range metrics {
		if _, err := metric.Named(name, h.timings.Metrics); err != nil {
			return fmt.Errorf("--metric: %w", err)
		}
	}
	return fmt.Errorf("there is no figure of %s at all of the commits", strings.Join(metrics, " or "))
}
