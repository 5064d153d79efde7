package check

import (
	"context"
	"errors"
	"slices"

	"github.com/assay/assay/cmd/assay/internal/pipeline"
	"github.com/assay/assay/cmd/assay/internal/report"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

// evidence is what one run of a study found. What it lacks is empty.
type evidence struct {
	results      report.Results
	entrants     []stages.Entrant
	proposal     *result.Proposal
	verification *result.Verification
	timings      *result.Timings
	comparison   *result.Comparison
	ranking      *result.Ranking
	decision     *result.Decision
	// outdated says why the timings would not be measured so today, or is "".
	outdated string
}

// recordOf reads the evidence of a report.
func recordOf(ctx context.Context, r *report.Report) (*evidence, error) {
	plan, err := pipeline.OpenText(r.Study.File, []byte(r.Study.Text), r.Study.Overrides)
	if err != nil {
		return nil, err
	}
	choice := lastChoice(plan)
	if choice == nil {
		return nil, errors.New("its study has no select stage")
	}
	results, err := exec.Replay(ctx, upTo(plan, choice), r.Records(), false)
	if err != nil {
		return nil, err
	}
	e, err := evidenceOf(plan, results, choice)
	if timed := choice.Input(result.Times); timed != nil {
		e.outdated = r.Outdated(timed.ID)
	}
	return e, err
}

// evidenceOf reads what a stage gave and what it rests on.
func evidenceOf(plan *exec.Plan, results report.Results, last *exec.Step) (*evidence, error) {
	for _, r := range results {
		r.Rewrite(plan.Study.Locate)
	}
	e := &evidence{results: results, entrants: stages.Entrants(last)}
	return e, errors.Join(
		read(e, last, result.Candidates, &e.proposal), read(e, last, result.Checks, &e.verification),
		read(e, last, result.Times, &e.timings), read(e, last, result.Comparisons, &e.comparison),
		read(e, last, result.Ranks, &e.ranking), read(e, last, result.Choice, &e.decision),
	)
}

func read[T any](e *evidence, last *exec.Step, product string, into **T) (err error) {
	giver := last.Input(product)
	if slices.Contains(last.Gives, product) {
		giver = last
	}
	*into = new(T)
	if r := first(e.results, func(r *exec.Result) bool { return r.Step == giver }); r != nil {
		*into, err = exec.Decode[T](*r)
	}
	return err
}

// first returns the first item that matches, or nil.
func first[T any](list []T, match func(T) bool) *T {
	if i := slices.IndexFunc(list, match); i >= 0 {
		return &list[i]
	}
	return nil
}

// resultOf returns the result of a stage that was run.
func (e *evidence) resultOf(step *exec.Step) *exec.Result {
	return *first(e.results, func(r *exec.Result) bool { return r.Step == step })
}

func (e *evidence) candidate(name string) *result.Candidate {
	return first(e.proposal.Candidates, func(c result.Candidate) bool { return c.Name == name })
}

func (e *evidence) verified(name string) *result.Verified {
	return first(e.verification.Candidates, func(v result.Verified) bool { return v.Name == name })
}

func (e *evidence) standing(name string) *result.Standing {
	return first(e.decision.Standings, func(s result.Standing) bool { return s.Name == name })
}

func (e *evidence) eligible(name string) bool {
	s := e.standing(name)
	return s != nil && s.Eligible
}

// series returns a candidate's series that have samples, in the order of their cases.
func (e *evidence) series(name string) (all []*result.Series) {
	for i := range e.timings.Series {
		if s := &e.timings.Series[i]; s.Candidate == name && len(s.Samples) > 0 {
			all = append(all, s)
		}
	}
	return all
}

// overall returns the test over all cases that decides between a candidate, as A,
// and a rival: the first that separates them, or else the first. It may be nil.
func (e *evidence) overall(name, rival string) (found *result.Overall) {
	for _, o := range e.decision.Overall {
		switch o = o.From(name); {
		case o.A != name || o.B != rival:
		case o.Verdict == result.AFaster || o.Verdict == result.BFaster:
			return &o
		case found == nil:
			found = &o
		}
	}
	return found
}

// higher reports that more of a metric is better.
func (e *evidence) higher(name string) bool {
	m, _ := metric.Named(name, e.timings.Metrics) // the run itself gave the name
	return m.Higher
}

func (e *evidence) timed(name string) bool { return e.series(name) != nil }

// verdicts returns the cases that a candidate won and lost against a rival. A
// ranking of optimizers counts as one case.
func (e *evidence) verdicts(name, rival string) (won, lost []result.Pair) {
	pairs := slices.Clip(e.comparison.Pairs)
	for _, p := range e.ranking.Pairs {
		if f := e.ranking.Friedman; f == nil || f.FP < e.ranking.Alpha { // two optimizers have no Friedman test
			pairs = append(pairs, result.Pair{A: p.A, B: p.B, Verdict: p.Verdict})
		}
	}
	for _, p := range pairs {
		switch p = p.From(name); {
		case p.A != name || p.B != rival:
		case p.Verdict == result.AFaster:
			won = append(won, p)
		case p.Verdict == result.BFaster:
			lost = append(lost, p)
		}
	}
	return won, lost
}

// seriesAt returns a candidate's series in a case, be it a failure, or nil.
func (e *evidence) seriesAt(name string, at result.Case) *result.Series {
	return first(e.timings.Series, func(s result.Series) bool { return s.Candidate == name && s.Case == at })
}
