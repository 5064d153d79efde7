package stages

import (
	"context"
	"slices"
	"time"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/build"
	"github.com/assay/assay/stages/internal/checkout"
	"github.com/assay/assay/stages/internal/gate"
	"github.com/assay/assay/stages/internal/kinds/benchmark"
	"github.com/assay/assay/stages/internal/kinds/explain"
	"github.com/assay/assay/stages/result"
)

// A History is the commits between two revisions.
type History = checkout.History

// ReadHistory lists the commits from one revision to another, along first parents, in the repository around dir.
func ReadHistory(ctx context.Context, dir, from, to string) (History, error) {
	return checkout.ReadHistory(ctx, dir, from, to)
}

// Unaffected reports that two commits differ in nothing that a job's study has used at a ref, which names one of them.
func Unaffected(job *exec.Job, ref, earlier, later string) (bool, error) {
	return checkout.Unaffected(job, ref, earlier, later)
}

// An Inquiry is a gate whose asker says when it has been sampled enough.
type Inquiry = gate.Inquiry

// A Lineup is a race of one candidate as it was at several commits.
type Lineup struct {
	// Selves take the place of the study's candidates. Without any, the study names the commits by ref.
	Selves []Self
	// Only, if set, is the one case that matters.
	Only *result.Case
	// Untimed asks only which Go benchmarks are untouched.
	Untimed bool
	// Rough says that no answer rests on the race, so that rounds after the Glance use its link orders again.
	Rough bool
	// Explain, if set, adds an explain stage at the end.
	Explain *Profiling
	Inquiry
}

// Profiling names two candidates of a lineup, and gives the time of both sides' profiles.
type Profiling struct {
	A, B   string
	Budget time.Duration
}

// explainRounds is no more than a race of two has linked.
const explainRounds = 8

// A Self is a candidate as the study of another revision declares it: see Rematch.
type Self struct {
	Candidate result.Candidate
	Proposed  *exec.Result
}

// Plan returns the lineup's version of a plan that ends with a compare stage, as Rematch.Plan does.
func (l Lineup) Plan(ordinary *exec.Plan) (*exec.Plan, error) {
	var then *exec.Kind
	if l.Explain != nil {
		then = explain.Between(l.Explain.A, l.Explain.B, explainRounds, l.Explain.Budget)
	}
	focus := benchmark.Focus{Only: l.Only, Metrics: l.Metrics, Untimed: l.Untimed}
	if l.Rough {
		focus.LinkOrders = l.Glance
	}
	plan, proposing, err := unverified(ordinary, focus, l.Inquiry, then)
	if err == nil && l.Selves != nil {
		amend(proposing, l.enter)
	}
	return plan, err
}

// enter puts the selves in place of the candidates. Those with a build stay, idle, if a generator may need what they make.
func (l Lineup) enter(job *exec.Job, p *result.Proposal) {
	needsBuilds := p.Generator != nil && p.Generator.Line() != ""
	p.Candidates = slices.DeleteFunc(p.Candidates, func(c result.Candidate) bool { return c.Build == nil || !needsBuilds })
	for _, self := range l.Selves {
		build.Supply(job, self.Candidate.Variant.Study, self.Proposed)
		p.Candidates, p.Active = append(p.Candidates, self.Candidate), self.Candidate.Name
	}
}
