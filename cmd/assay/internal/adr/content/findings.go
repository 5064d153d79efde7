package content

import (
	"cmp"
	"slices"

	"github.com/assay/assay/cmd/assay/internal/pipeline"
	"github.com/assay/assay/cmd/assay/internal/report"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/say"
)

// findings are the outputs that a decision rests on; those a study lacks are empty.
type findings struct {
	say.Record
	timings *result.Timings
}

func readFindings(rec *pipeline.Record) (*findings, error) {
	f := &findings{Record: say.Record{
		Series: rec.Report.Series, Comparison: &result.Comparison{Pairs: rec.Report.Comparisons, MetricPairs: rec.Report.MetricComparisons},
	}}
	var proposal *result.Proposal
	var errs [6]error
	proposal, errs[0] = report.Output[result.Proposal](rec.Results, result.Candidates)
	f.Verification, errs[1] = report.Output[result.Verification](rec.Results, result.Checks)
	f.Decision, errs[2] = report.Output[result.Decision](rec.Results, result.Choice)
	f.Ranking, errs[3] = report.Output[result.Ranking](rec.Results, result.Ranks)
	f.timings, errs[4] = report.Output[result.Timings](rec.Results, result.Times)
	f.Growth, errs[5] = growth(rec.Results)
	if err := cmp.Or(errs[:]...); err != nil {
		return nil, err
	}
	f.Candidates = proposal.Candidates
	if len(f.Candidates) == 0 { // they were imported or ranked
		for _, c := range rec.Report.Candidates {
			f.Candidates = append(f.Candidates, result.Candidate{Name: c.Name})
		}
	}
	return f, nil
}

// growth returns the last fits of the timings that the decision rests on. A decision
// does not read growth, so it is found by the timings that they share.
func growth(results report.Results) ([]result.Fit, error) {
	times := results.Main(result.Times)
	for _, r := range slices.Backward(results) {
		if times == nil || !slices.Contains(r.Step.Gives, result.Growth) || r.Step.Input(result.Times) != times.Step {
			continue
		}
		scaling, err := report.Output[result.Scaling](report.Results{r}, result.Growth)
		if err != nil {
			return nil, err
		}
		return scaling.Fits, nil
	}
	return nil, nil
}
