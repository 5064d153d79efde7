package gate

import (
	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/measure/schedule"
	"github.com/assay/assay/stages/result"
)

// An Inquiry samples what a gate holds for as long as its asker wants to know more, whatever the gate's own answers.
type Inquiry struct {
	Gate
	// Open returns those of the changes so far that need more rounds. It is pure.
	Open func(*result.Timings, []result.Held) []result.Held
	// Glance is the number of rounds at which it is first asked in earnest. The chance of an error there is the asker's to bound.
	Glance int
}

// Demand asks for rounds wherever the asker does, and more rounds would narrow the interval.
func (q Inquiry) Demand(own *exec.Step, field schedule.Field) schedule.Demand {
	demand := q.Gate.Demand(own, field)
	demand.Sole = true // there is no report, whose pairs would each want a verdict
	demand.Needs = func(t *result.Timings) (needs []schedule.Need) {
		type which struct {
			metric string
			place
		}
		var all []result.Held
		rulings := map[which]ruling{}
		for _, r := range q.rulings(own.Config, t, true) {
			r.held.Judgement = r.Judgement
			all = append(all, r.held)
			rulings[which{r.held.Metric, place{r.held.Candidate, r.held.Case}}] = r
		}
		for _, h := range q.Open(t, all) {
			r := rulings[which{h.Metric, place{h.Candidate, h.Case}}]
			r.Open = r.Rounds > 0
			needs = append(needs, schedule.ForLimit(r.Ruling, h.Metric, h.Candidate, h.Against, h.Case)...)
		}
		for i := range needs {
			needs[i].Glance = q.Glance
		}
		return needs
	}
	return demand
}
