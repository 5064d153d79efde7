package audit

import (
	"slices"

	"github.com/assay/assay/cmd/assay/internal/pipeline"
	"github.com/assay/assay/cmd/assay/internal/report"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages"
	"github.com/assay/assay/stages/result"
)

// gate returns what the samples say of the limit of a race, if the report has one.
// The recorded answer may be graver, since a failure breaks a limit too.
func (a *auditor) gate(rec *pipeline.Record) (*result.Gate, error) {
	recorded := a.Report.Gate
	comparing := slices.IndexFunc(rec.Plan.Steps, func(s *exec.Step) bool { return slices.Contains(s.Gives, result.Comparisons) })
	if recorded == nil || comparing < 0 {
		return nil, nil
	}
	if !a.sameRelease { // its rules are not kept
		return recorded, nil
	}
	timings, err := report.Output[result.Timings](rec.Results, result.Times)
	if err != nil {
		return nil, err
	}
	earlier := stages.Rematches{}
	gate := stages.Gate{Share: recorded.Share, Subject: earlier}
	for _, h := range recorded.Held {
		earlier[h.Candidate] = h.Against
		if !slices.Contains(gate.Metrics, h.Metric) {
			gate.Metrics = append(gate.Metrics, h.Metric)
		}
	}
	found := gate.Hold(rec.Plan.Steps[comparing].Config, timings)
	found.Answer = result.Worst(found.Answer, recorded.Answer)
	return found, nil
}
