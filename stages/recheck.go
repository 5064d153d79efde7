package stages

import (
	"encoding/json"
	"slices"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/data/timings"
	"github.com/assay/assay/stages/internal/kinds/benchmark"
	"github.com/assay/assay/stages/internal/kinds/load"
	"github.com/assay/assay/stages/internal/kinds/optimize"
	"github.com/assay/assay/stages/result"
)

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
