package benchmark

import (
	"slices"

	"github.com/assay/assay/stages/internal/data/timings"
	"github.com/assay/assay/stages/internal/declared"
	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/stages/internal/measure/calibrate"
	"github.com/assay/assay/stages/internal/measure/sitting"
	"github.com/assay/assay/stages/internal/roster"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

// A gathering puts the cases together. A candidate that reaches a limit is left out at larger sizes.
type gathering struct {
	*stage
	roster roster.Roster // with the limits that were reached so far
	notes  map[result.Case]notes
	out    *result.Timings
}

func (st *stage) begin() *gathering {
	g := &gathering{stage: st, roster: *st.roster, notes: map[result.Case]notes{}}
	g.out = new(st.listed)
	g.out.Design, g.out.Names, g.out.Series = result.Sequential, st.roster.Names, []result.Series{}
	if st.policy.Rounds > 0 {
		g.out.Design = result.Paired
	}
	return g
}

func (g *gathering) spec(c result.Case) caseSpec {
	spec := g.template
	spec.Proposal, spec.Case = input.Only(g.roster.Proposal, g.fixed[c.Name]), c
	if e, ok := g.benches[c]; ok {
		spec.Proposal.Candidates, spec.Benches, spec.Failing = e.proposal.Candidates, e.benches, failingBenches(e.proposal.Candidates, e.found)
		spec.Late = e.lateness(e.benches)
	}
	spec.Proposal.Metrics = declared.Metrics(g.roster.Proposal, false)
	spec.Names = slices.DeleteFunc(slices.Clone(g.out.Names), func(name string) bool { return g.roster.Excuse(name, c) != nil })
	spec.Verified = g.verified[c]
	spec.Answers = spec.Answers.Without(func(oracle string) bool { return g.roster.Excuse(oracle, c) != nil })
	spec.Surveyed = map[string]calibrate.Pace{}
	for _, name := range spec.Names {
		if pace := g.findings[contender{name, c}].pace; pace.Period > 0 {
			spec.Surveyed[name] = pace
		}
	}
	return spec
}

func (g *gathering) Unit(i int) sitting.Unit[caseSpec] {
	spec := g.spec(g.cases[i])
	return sitting.Unit[caseSpec]{Label: spec.Case.Label(), Key: spec.key(), Spec: spec, Names: spec.Names}
}

func (g *gathering) Take(i int, timed []result.Series, n notes) {
	c := g.cases[i]
	g.notes[c] = n
	for _, name := range g.out.Names {
		s := result.Series{Candidate: name, Case: c, Failure: g.roster.Excuse(name, c)}
		if s.Failure == nil {
			s, timed = timed[0], timed[1:]
		}
		if failure := g.findings[contender{name, c}].failure; failure != nil {
			s = result.Series{Candidate: name, Case: c, Failure: failure}
		}
		s.Status, s.Quality = result.OK, result.Lowest(g.roster.Quality(name, c), s.Quality)
		if s.Failure != nil {
			g.roster.Note(name, c, s.Failure)
			s.Status, s.Samples, s.Rounds = g.roster.Status(name, c, s.Failure), []float64{}, []int{}
		}
		if setup := stats.Median(s.Readings[metric.Setup.Name].Values); setup > 0 {
			s.Setup = &setup
		}
		settleReread(&s)
		g.settle(&s)
		s.Conclude()
		timings.Summarize(&s)
		g.out.Series = append(g.out.Series, s)
	}
}

func (g *gathering) Timings() *result.Timings {
	withholdWrong(g.out)
	g.out.Metrics = described(g.roster.Proposal, nameReported(g.out.Series))
	g.withholdClock()
	timings.Figure(g.out)
	timings.MarkFlattered(g.out)
	return g.out
}

// withholdClock takes their times from the Go benchmarks that report none. Their other readings stay.
func (g *gathering) withholdClock() {
	for i, s := range g.out.Series {
		if s.Status == result.OK && g.notes[s.Case].Candidates[s.Candidate].Bench.Timeless {
			g.out.Series[i] = result.Series{Candidate: s.Candidate, Case: s.Case, Status: s.Status, Samples: []float64{}, Rounds: []int{}, Readings: s.Readings}
		}
	}
}

// withholdWrong takes all its times from a candidate that gave a wrong answer in any case.
func withholdWrong(t *result.Timings) {
	wrong := map[string]bool{}
	for _, s := range t.Series {
		wrong[s.Candidate] = wrong[s.Candidate] || s.Wrong()
	}
	for i, s := range t.Series {
		if wrong[s.Candidate] && s.Failure == nil {
			t.Series[i] = result.Series{
				Candidate: s.Candidate, Case: s.Case, Status: result.Failed, Samples: []float64{}, Rounds: []int{},
				Failure: &result.Failure{Cause: result.Skipped, Message: "skipped: a wrong answer in another case"},
			}
		}
	}
}
