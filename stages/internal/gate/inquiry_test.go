package gate

import (
	"testing"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/measure/schedule"
	"github.com/assay/assay/stages/result"
)

func TestAnInquiryGetsNoRoundsThatItsAskerDoesNotWant(t *testing.T) {
	step := &exec.Step{Stage: &doc.Stage{Config: doc.DefaultConfig()}}
	field := schedule.Field{Step: step, Names: []string{"then", "now"}, Cases: 1, Metrics: []string{"time"}}
	content := Inquiry{
		Gate: Gate{Share: 0.05, Metrics: field.Metrics, Subject: Rematches{"now": "then"}},
		Open: func(*result.Timings, []result.Held) []result.Held { return nil },
	}
	timings := &result.Timings{Design: result.Sequential}
	for _, name := range field.Names {
		timings.Series = append(timings.Series, result.Series{Candidate: name, Status: result.OK, Samples: []float64{1000}, Rounds: []int{0}})
	}
	demand := schedule.Join(content.Demand(step, field), schedule.Pairs(step.Config, field))
	if needs := demand.Needs(timings); demand.Opening != nil || needs != nil {
		t.Errorf("it opens with %v, and then needs %v", demand.Opening, needs)
	}
}
