package schedule_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages"
	"github.com/assay/assay/stages/internal/data/timings"
	"github.com/assay/assay/stages/internal/measure/schedule"
	"github.com/assay/assay/stages/internal/measure/verdict"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

// A study is the demand and the policy that some settings give.
type study struct {
	demand schedule.Demand
	policy schedule.Policy
}

// plan returns those of a study of candidates a, b and so on, of which the last is not stable.
func plan(t *testing.T, candidates, cases int, config, selection string) study {
	t.Helper()
	return planFor(t, schedule.Field{Cases: cases}, candidates, config, selection)
}

// planFor is plan for a field, which it completes.
func planFor(t *testing.T, field schedule.Field, candidates int, config, selection string) study {
	t.Helper()
	var text strings.Builder
	fmt.Fprintf(&text, "```toml config\n%s\n```\n```toml stage=propose\n", config)
	p := &result.Proposal{}
	names := namesOf(candidates)
	for i, name := range names {
		stable := fmt.Sprint(i < candidates-1)
		fmt.Fprintf(&text, "[[candidate]]\nname = %q\ncommand = \"true\"\nfacts = { stable = %s }\n", name, stable)
		p.Candidates = append(p.Candidates, result.Candidate{Name: name, Facts: result.Facts{"stable": []byte(stable)}})
	}
	fmt.Fprintf(&text, "```\n```toml stage=benchmark\n```\n```toml stage=compare\n```\n```toml stage=select\n%s\n```\n", selection)
	parsed, faults := doc.Parse("study.md", []byte(text.String()), nil)
	planned, more := exec.NewPlan(parsed, stages.Kinds())
	if err := append(faults, more...).Err(); err != nil {
		t.Fatal(err)
	}
	step := planned.Steps[1]
	if field.Proposal != nil {
		p = field.Proposal
	}
	field.Step, field.Proposal, field.Names, field.Metrics = step, p, names, []string{"time"}
	return study{
		schedule.DemandOn(field),
		schedule.NewPolicy((*time.Duration)(step.Config.Budget), 64),
	}
}

func namesOf(candidates int) []string { return strings.Split("abcdef"[:candidates], "") }

// A world has the rounds that were stored, and a machine that can add more.
type world struct {
	random *rand.Rand
	calls  []time.Duration // by candidate
	noise  float64         // of a round's time, as a share
	bursts float64         // the share of the rounds in which other work slows the machine
	wall   time.Duration   // of a round, with all that is free of the budget
	cases  []*stored
}

type stored struct {
	at       result.Case
	series   []result.Series
	progress schedule.Progress
	sampled  bool
	tilt     float64 // the log of the factor by which the first candidate is slower here
}

func newWorld(seed int, noise float64, cases int, calls ...time.Duration) *world {
	w := &world{random: rand.New(rand.NewPCG(uint64(seed), 11)), calls: calls, noise: noise}
	for i := range cases {
		c := &stored{at: result.Case{Size: i + 1, Distribution: "random"}}
		for _, name := range namesOf(len(calls)) {
			c.series = append(c.series, result.Series{Candidate: name, Case: c.at, Status: result.OK})
		}
		w.cases = append(w.cases, c)
	}
	return w
}

// burst returns what gives each candidate's slowdown in one round. A burst of other work
// takes up to half of the processor, and each candidate gets a part of it by chance.
func (w *world) burst() func() float64 {
	if w.bursts == 0 || w.random.Float64() >= w.bursts {
		return func() float64 { return 1 }
	}
	return func() float64 { return 1 + w.random.Float64() }
}

func (w *world) carryOut(c *stored, o *schedule.Order) {
	names := namesOf(len(w.calls))
	for due := o.Due(names); len(due) > 0; due = o.Due(names) {
		burst := w.burst()
		for _, name := range due {
			i := slices.Index(names, name)
			s, call := &c.series[i], float64(w.calls[i])
			if i == 0 {
				call *= math.Exp(c.tilt)
			}
			s.Samples = append(s.Samples, call*math.Exp(w.noise*w.random.NormFloat64())*burst())
			s.Rounds = append(s.Rounds, o.Progress.Rounds)
			o.Progress.Record(name, max(w.calls[i], 15*time.Millisecond), call)
		}
		o.Progress.Rounds++
		o.Progress.Wall += w.wall
	}
	c.progress, c.sampled = o.Done(), true
}

func (w *world) timings() *result.Timings {
	t := &result.Timings{Design: result.Sequential, Names: namesOf(len(w.calls))}
	for _, c := range w.cases {
		for _, s := range c.series {
			timings.Summarize(&s)
			t.Series = append(t.Series, s)
		}
	}
	return t
}

// run is one run of a study. It returns how many rounds it added.
func (w *world) run(s study) (added int) {
	for _, c := range w.cases {
		added -= c.progress.Rounds
		c.sampled = false
		if c.progress.Rounds == 0 {
			w.carryOut(c, s.policy.First(namesOf(len(w.calls)), s.demand.Opening))
		}
	}
	standing := func(at result.Case) schedule.Standing {
		return schedule.Standing{Progress: w.cases[at.Size-1].progress, Sampled: w.cases[at.Size-1].sampled}
	}
	for {
		orders := s.policy.Next(s.demand.Needs(w.timings()), standing)
		if len(orders) == 0 {
			break
		}
		for _, c := range w.cases {
			if o := orders[c.at]; o != nil {
				w.carryOut(c, o)
			}
		}
	}
	for _, c := range w.cases {
		added += c.progress.Rounds
	}
	return added
}

// overall returns the verdict on two candidates over all cases, as if they were the only ones.
func (w *world) overall(a, b int) string {
	method := verdict.Method{Rules: verdict.RulesOf(doc.DefaultConfig()), Design: result.Sequential, Correction: "holm"}
	var terms []verdict.Term
	for _, c := range w.cases {
		terms = append(terms, verdict.Term{A: verdict.NewSide(metric.Time, &c.series[a]), B: verdict.NewSide(metric.Time, &c.series[b]), Share: 1})
	}
	tests := []verdict.Test{method.Overall(terms, true)}
	method.Judge(tests)
	return tests[0].Verdict
}

func (w *world) hasWinner(a, b int) bool {
	v := w.overall(a, b)
	return v == result.AFaster || v == result.BFaster
}

func (w *world) rounds(candidate int) int { return len(w.cases[0].series[candidate].Rounds) }
