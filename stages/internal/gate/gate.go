// Package gate holds candidates to a limit on worsening: against their earlier selves in the
// same rounds, or against the ratios of a record. It says what is held against what, and asks
// the scheduler for rounds while an answer is open. Package verdict gives the answers.
package gate

import (
	"slices"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/measure/schedule"
	"github.com/assay/assay/stages/internal/measure/verdict"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

// A Gate is a limit on worsening, with what is held to it.
type Gate struct {
	Share   float64  // by which a figure may worsen; 0.05 is 5%
	Metrics []string // one that the timings lack is not held
	Subject Subject
	// Sole says that only the gate's answer is wanted, so that sampling ends as soon as it has one.
	Sole bool
}

// A Subject is what a gate holds: Rematches, Record or NextRecord.
type Subject interface {
	questions(t *result.Timings, m metric.Metric, share float64) []question
}

// A question is one thing that must keep the limit. Any of its tests can break it, and any can keep it.
type question []test

// A test is a figure or a ratio, ready to be judged as one of a family.
type test struct {
	result.Held
	judge func(method verdict.Method, family int) verdict.Ruling
}

// A ruling is a test that has been judged.
type ruling struct {
	held result.Held
	verdict.Ruling
}

// rulings judges all tests as one family, so that their number does not make unchanged code fail.
// It leaves out a test in doubt whose question another has answered. While sampling goes on, it is stricter at a glance.
func (g Gate) rulings(config doc.Config, t *result.Timings, sampling bool) (all []ruling) {
	var questions []question
	for _, name := range g.Metrics {
		if m, err := metric.Named(name, t.Metrics); err == nil {
			questions = append(questions, g.Subject.questions(t, m, g.Share)...)
		}
	}
	method, family := verdict.Method{Rules: verdict.RulesOf(config), Design: t.Design}, len(slices.Concat(questions...))
	glancing := method
	glancing.Alpha *= schedule.GlanceShare()
	inDoubt := func(r ruling) bool { return r.Answer == result.CannotTell }
	for _, q := range questions {
		var own []ruling
		for _, test := range q {
			r := test.judge(method, family)
			if sampling && g.Sole && r.Rounds == schedule.GlanceRounds {
				r.Open = test.judge(glancing, family).Open || r.Open
			}
			own = append(own, ruling{test.Held, r})
		}
		if answered := slices.DeleteFunc(slices.Clone(own), inDoubt); len(answered) > 0 {
			own = answered
		}
		all = append(all, own...)
	}
	return all
}

// keepingLook is the first look at which ranks can show that a limit is kept. Showing that one
// of many is broken takes more rounds, but most are kept, and need not wait for those.
const keepingLook = 12

// Demand asks for rounds wherever an answer is open.
func (g Gate) Demand(own *exec.Step, field schedule.Field) schedule.Demand {
	var opening []schedule.Need
	if g.Sole {
		opening = schedule.Among(field.Names, schedule.Need{Level: own.Config.Alpha, Glance: schedule.GlanceRounds})
	}
	return schedule.Demand{
		Decides: true, Overall: true, Sole: g.Sole, Opening: opening,
		Leaders: func(*result.Timings) []string { return nil },
		Needs: func(t *result.Timings) (needs []schedule.Need) {
			for _, r := range g.rulings(own.Config, t, true) {
				for _, need := range schedule.ForLimit(r.Ruling, r.held.Metric, r.held.Candidate, r.held.Against, r.held.Case) {
					if g.Sole && stats.FewestRounds(need.Level, true) > keepingLook {
						need.Glance = keepingLook
					}
					needs = append(needs, need)
				}
			}
			return needs
		},
	}
}

// Hold judges timings whose sampling is over, at the alpha of a config.
func (g Gate) Hold(config doc.Config, t *result.Timings) *result.Gate {
	out := &result.Gate{Answer: result.LimitKept, Share: g.Share, Fixed: t.Design == result.Paired, Held: []result.Held{}}
	for _, r := range g.rulings(config, t, false) {
		r.held.Judgement = schedule.Judgement(r.Ruling, t, r.held.Case)
		out.Answer = result.Worst(out.Answer, r.Answer)
		out.Held = append(out.Held, r.held)
	}
	return out
}

// A place is where a series belongs.
type place struct {
	candidate string
	result.Case
}

// placed returns the series that have a result.
func placed(t *result.Timings) map[place]*result.Series {
	all := map[place]*result.Series{}
	for i := range t.Series {
		if s := &t.Series[i]; s.Status == result.OK {
			all[place{s.Candidate, s.Case}] = s
		}
	}
	return all
}
