package stages

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/checkout"
	"github.com/assay/assay/stages/internal/data/timings"
	"github.com/assay/assay/stages/internal/kinds/benchmark"
	"github.com/assay/assay/stages/internal/kinds/load"
	"github.com/assay/assay/stages/internal/kinds/optimize"
	"github.com/assay/assay/stages/internal/measure/harness"
	"github.com/assay/assay/stages/internal/measure/verdict"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

// A Tree is a copy of the repository at a commit, as a candidate with a ref has.
type Tree = checkout.Tree

// Extract writes the files of a revision below temp, for a study in dir.
func Extract(ctx context.Context, dir, revision, temp string) (*Tree, error) {
	return checkout.Extract(ctx, dir, revision, temp)
}

// Supply gives the job's run the study as it was at a commit, for the candidates that it declares.
func Supply(job *exec.Job, commit string, proposed *exec.Result) {
	harness.Supply(job, commit, proposed)
}

// Race times candidates on one case as the job's benchmark or load stage would. Nothing is stored.
func Race(job *exec.Job, p *result.Proposal, names []string, c result.Case) ([]result.Series, error) {
	if job.Step.Kind == "load" {
		return load.Race(job, p, names, c)
	}
	return benchmark.Race(job, p, names, c)
}

// LogRatios returns the log of a's figure over b's in each round that both ran.
func LogRatios(m metric.Metric, a, b *result.Series) []float64 {
	as, bs := metric.Matched(m.Rounds(a), m.Rounds(b))
	return verdict.LogRatios(bs, as)
}

// Restate returns the output of a costly stage, with all that follows from its
// samples or trials computed again.
func Restate(r *exec.Result) ([]byte, error) {
	switch {
	case r.Step.Kind == optimize.Name:
		return optimize.Restate(r.Output)
	case slices.Contains(r.Step.Gives, result.Times):
		return restateTimes(r)
	}
	return r.Output, nil
}

// restateTimes computes each series' quantiles and, if Assay measured them, the warnings.
func restateTimes(r *exec.Result) ([]byte, error) {
	var t result.Timings
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(r.Output, &t); err != nil {
		return nil, err
	}
	if err := json.Unmarshal(r.Output, &fields); err != nil {
		return nil, err
	}
	if err := timings.Intact(&t); err != nil {
		return nil, err
	}
	for i := range t.Series {
		timings.Summarize(&t.Series[i])
	}
	timings.Figure(&t)
	proposal, err := exec.Read[result.Proposal](r.Job, result.Candidates)
	if err != nil {
		return nil, err
	}
	if t.Load != nil {
		delete(fields, "caveats")
		delete(fields, "findings")
		t.Remarks = load.Caveats(&t)
	} else if proposal != nil {
		delete(fields, "caveats")
		delete(fields, "findings")
		t.Remarks = benchmark.Caveats(proposal, &t)
	}
	// Laid over the recorded fields, it keeps those that only one kind has.
	restated, err := json.Marshal(t)
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(restated, &fields); err != nil {
		return nil, err
	}
	return json.Marshal(fields)
}
