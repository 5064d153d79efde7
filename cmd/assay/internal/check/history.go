package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/assay/assay/cmd/assay/internal/pipeline"
	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/stages"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/say"
)

// A History follows a study's chosen candidate through the commits. At each it is as the study
// of that commit declares it or, where that has no such candidate, as today's does.
// Nothing of it is built or run in the work tree.
type History struct {
	c        *checker
	session  *exec.Session
	today    *exec.Job // of the work tree's propose stage, which has not run
	versions map[string]*version
}

// A version is the study at one commit. What it has not yet been asked for is empty.
type version struct {
	*earlier
	options exec.Options // under which it runs in its copy
	self    stages.Self
	// verified is what its verify stage has found.
	verified *evidence
}

// OpenHistory reads a study, and runs nothing. Without the name of a candidate, it follows the record's winner.
func OpenHistory(ctx context.Context, path, candidate string, opts Options) (*History, error) {
	c := &checker{Options: opts, chosen: candidate, lendsStudy: true}
	var err error
	if c.plan, err = pipeline.Open(path, c.Overrides); err != nil {
		return nil, err
	}
	if choice := lastChoice(c.plan); choice == nil || choice.Input(result.Candidates) == nil {
		return nil, fmt.Errorf("%s has no select stage that decides among candidates, so there is no code to follow", path)
	}
	var names []string
	for _, e := range stages.Entrants(lastChoice(c.plan)) {
		names = append(names, e.Name)
	}
	_, missing := os.Stat(cmp.Or(c.Report, pipeline.ReportPath(path, "", pipeline.JSON)))
	switch recorded := c.Report != "" || !errors.Is(missing, fs.ErrNotExist); {
	case candidate != "":
	case recorded:
		if err := c.open(ctx, path); err != nil {
			return nil, fmt.Errorf("%w; or name a candidate with --candidate", err)
		}
	case len(names) == 1:
		c.chosen = names[0]
	default:
		return nil, fmt.Errorf("%s has no report to name its winner; make one with `assay run`, or name a candidate with --candidate", path)
	}
	if !slices.Contains(names, c.chosen) {
		return nil, fmt.Errorf("%s has no candidate %q; %s", path, c.chosen, doc.Suggest(c.chosen, names))
	}
	c.choice = lastChoice(c.plan)
	return &History{c: c, versions: map[string]*version{}}, nil
}

// Study returns today's.
func (h *History) Study() *doc.Study { return h.c.plan.Study }

// Chosen returns today's name of the candidate.
func (h *History) Chosen() string { return h.c.chosen }

// Metrics lists those that the decision rests on.
func (h *History) Metrics() []string {
	if h.c.record == nil {
		return []string{metric.Time.Name}
	}
	return metricsOf(h.c.record.decision, h.c.chosen)
}

// Verifies reports that the decision rests on a verify stage.
func (h *History) Verifies() bool { return h.c.choice.Input(result.Checks) != nil }

// Begin readies the history for work in a session, whose options these are.
func (h *History) Begin(ctx context.Context, session *exec.Session, opts exec.Options) error {
	h.c.Exec, h.session = opts, session
	opts.Dry = true
	proposing := h.c.choice.Input(result.Candidates)
	results, err := exec.Run(ctx, &exec.Plan{Study: h.Study(), Steps: []*exec.Step{proposing}}, opts)
	if err != nil {
		return err
	}
	h.today = results[0].Job
	return nil
}

// at returns the study at a commit, checked out.
func (h *History) at(ctx context.Context, commit result.Commit) (*version, error) {
	if v := h.versions[commit.Hash]; v != nil {
		return v, nil
	}
	temp, err := h.session.Outside(h.Study().Dir)
	if err != nil {
		return nil, err
	}
	past, err := h.c.fetch(ctx, commit.Short(), temp)
	if err != nil {
		return nil, err
	}
	declared := stages.Declared(h.today.Step)
	past.lend(declared)
	chosen := first(declared.Candidates, func(c result.Candidate) bool { return c.Name == h.c.chosen })
	v := &version{earlier: past, options: h.c.Exec}
	v.options.Origin, v.options.Env = h.Study().Dir, past.Environment(h.today, chosen.Lines())
	h.versions[commit.Hash] = v
	return v, nil
}

// afresh runs a part of a version's study. No key of it holds the commit, so it shares no result with another.
func (h *History) afresh(ctx context.Context, v *version, last *exec.Step) (*evidence, error) {
	aside, err := h.session.Outside(h.Study().Dir)
	if err != nil {
		return nil, err
	}
	opts := v.options
	opts.Cache = opts.Cache.Aside(aside)
	plan := upTo(v.whole, last)
	results, err := exec.Run(ctx, plan, opts)
	if err != nil {
		return nil, inThePast(v.commit, err)
	}
	return evidenceOf(plan, results, last)
}

// built returns the study at a commit, with its self.
func (h *History) built(ctx context.Context, commit result.Commit) (*version, error) {
	v, err := h.at(ctx, commit)
	if err != nil || v.self.Proposed != nil {
		return v, err
	}
	proposing := lastChoice(v.whole).Input(result.Candidates)
	e, err := h.afresh(ctx, v, proposing)
	if err != nil {
		return nil, err
	}
	was, err := h.c.earlierSelf(v.earlier, e.resultOf(proposing))
	if err != nil {
		return nil, err
	}
	was.Name, was.Variant.Study = h.c.chosen+" at "+commit.Short(), commit.Hash
	v.self = stages.Self{Candidate: was, Proposed: e.resultOf(proposing)}
	return v, nil
}

// Selves returns the candidate as it was at some commits.
func (h *History) Selves(ctx context.Context, commits []result.Commit) (selves []stages.Self, err error) {
	for _, commit := range commits {
		v, err := h.built(ctx, commit)
		if err != nil {
			return nil, err
		}
		selves = append(selves, v.self)
	}
	return selves, nil
}

// Host returns today's study as far as its compare stage, and how to run it among the files of a commit. It makes the selves' inputs.
func (h *History) Host(ctx context.Context, commit result.Commit) (*exec.Plan, exec.Options, error) {
	if !h.c.measures() || h.c.comparing() == nil {
		return nil, exec.Options{}, fmt.Errorf("the decision of %s rests on no benchmark stage, so there is no code to race", h.Study().Path)
	}
	v, err := h.at(ctx, commit)
	if err != nil {
		return nil, exec.Options{}, err
	}
	plan, err := pipeline.OpenText(v.whole.Study.Path, []byte(h.Study().Text), h.c.Overrides)
	if err != nil {
		return nil, exec.Options{}, inThePast(commit.Short(), err)
	}
	return upTo(plan, lastChoice(plan).Input(result.Comparisons)), v.options, nil
}

// Identity returns what stands for the candidate's code and settings at a commit. It leaves out what the code only reads as it runs.
func (h *History) Identity(ctx context.Context, commit result.Commit) (cache.Key, error) {
	v, err := h.built(ctx, commit)
	if err != nil {
		return "", err
	}
	c := working(v.self.Candidate)
	c.Name, c.Variant.Study = "", ""
	return cache.KeyOf(c), nil
}

// A Verified is what verifying the candidate at one commit has found.
type Verified struct {
	Finding
	// Failure is set if it is Broken. A wrong answer has only its cause.
	Failure *result.Failure
	// Unjudged says that the commit has no verify stage, or looks at less than the good one does.
	Unjudged bool
}

// Correct verifies the candidate at a commit, as a check would against a record made at the good one.
func (h *History) Correct(ctx context.Context, commit, good result.Commit, again bool) (Verified, error) {
	record, _, err := h.verified(ctx, good, false)
	if err != nil {
		return Verified{}, err
	}
	now, name, err := h.verified(ctx, commit, again)
	if err != nil {
		return Verified{}, err
	}
	v, own := Verified{Finding: (&checker{chosen: name, record: record}).correct(now)}, now.verified(name)
	if v.Broken {
		v.Failure = cmp.Or(firstFailure(own), &result.Failure{Cause: result.WrongAnswer})
	} else {
		v.Unjudged = v.InDoubt || own == nil
	}
	return v, nil
}

// firstFailure returns the first call in a verification that gave no answer. Either may be nil.
func firstFailure(v *result.Verified) *result.Failure {
	if v == nil {
		return nil
	}
	if v.Wrong != nil {
		return v.Wrong.Failure
	}
	if at := first(v.Cases, func(at result.VerifiedCase) bool { return at.Failure != nil }); at != nil {
		return at.Failure
	}
	return nil
}

// verified returns what the verify stage of a commit finds, and the candidate's name there.
func (h *History) verified(ctx context.Context, commit result.Commit, again bool) (*evidence, string, error) {
	v, err := h.at(ctx, commit)
	if err != nil {
		return nil, "", err
	}
	if v.verified == nil || again {
		choice := lastChoice(v.whole)
		v.verified, err = h.afresh(ctx, v, cmp.Or(choice.Input(result.Checks), choice.Input(result.Candidates)))
	}
	return v.verified, v.chosen, err
}

// suggestBisect gives a check that has failed the command that finds the commit, if there are commits to search.
func (c *checker) suggestBisect(ctx context.Context, command []string, temp string) {
	if c.out.Answer() != result.LimitBroken || c.choice.Input(result.Candidates) == nil {
		return
	}
	good := c.Against
	if good == "" {
		good = c.recorded.Provenance.Commit[:min(shortHash, len(c.recorded.Provenance.Commit))]
		if past := c.fetchRecorded(ctx, temp); past != nil {
			good = past.commit
		}
	}
	if good == "" {
		return
	}
	if _, err := stages.ReadHistory(ctx, c.plan.Study.Dir, good, "HEAD"); err != nil {
		return
	}
	c.out.Bisect = say.CommandLine(append(slices.Clip(command), "--good", good))
}
