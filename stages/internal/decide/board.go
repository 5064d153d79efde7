package decide

import (
	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

// A Board is a decision on timings beside the evidence for it: all that its first
// screen may show. Reading it changes no verdict of the decision.
type Board struct {
	*result.Decision
	Timings       *result.Timings
	Verified      bool    // the study has a verify stage
	Alpha         float64 // each interval's confidence is 1 - Alpha
	MinDifference float64 // within which two figures are the same
	Choose        string  // the team's choice, or ""

	Cases    []result.Case   // in which any candidate was run
	Deciding []metric.Metric // the objective, or time if the cases won and lost decide
	Measured []metric.Metric // time, and those beside it that any candidate has
	Entries  []*Entry        // in the order of the study
	Limits   []Limit         // in the order of each standing's Requirements

	contest *contest
}

// An Entry is one candidate on a board.
type Entry struct {
	result.Standing
	Facts map[string]string // as the study states them
	Wrong bool              // it gave a wrong answer
}

// A Limit is one requirement on a board.
type Limit struct {
	Text     string        // as the author wrote it
	Metric   metric.Metric // unless it is on a fact
	Operator string        // <, <=, >, >=, == or !=
	Stated   string        // the limit on a metric, as the author wrote it
	Value    float64       // the same in the metric's unit, or as a multiple of the baseline's figure
	Fact     string        // that it is on, or ""
	Relative bool          // to the baseline
	Nearest  string        // of the candidates that miss it with a figure, the one that does so by least
}

// Review returns the board of a decision that a stage has made, or nil if it is not on timings.
func Review(job *exec.Job, d *result.Decision) (*Board, error) {
	if job.Step.Input(result.Ranks) != nil || len(d.Standings) == 0 {
		return nil, nil
	}
	e, err := readEvidence(job, func(string, string) {}) // the stage has run, so there is no fault
	if err != nil {
		return nil, err
	}
	if e.timings.AllUntouched() {
		return nil, nil
	}
	b := &Board{
		Decision: d, Timings: e.timings, Verified: e.verification != nil, Alpha: e.comparison.Alpha, Choose: e.Choose,
		MinDifference: e.comparison.MinDifference,
		Cases:         e.cases, Deciding: e.decisive(), Measured: e.measured(),
		contest: e.restore(d),
	}
	for _, c := range e.entrants {
		entry := &Entry{Standing: c.Standing, Facts: map[string]string{}, Wrong: c.wrong()}
		for name, stated := range c.facts() {
			entry.Facts[name] = factValue(stated).Text
		}
		b.Entries = append(b.Entries, entry)
	}
	for i, r := range e.requirements {
		b.Limits = append(b.Limits, Limit{
			Text: r.text, Metric: r.Metric, Operator: r.operator, Stated: r.stated, Value: r.limit,
			Fact: r.fact, Relative: r.relative, Nearest: r.nearest(d.Standings, i),
		})
	}
	return b, nil
}

// restore returns the contest that led to a decision, without testing anything again.
func (e *evidence) restore(d *result.Decision) *contest {
	c := &contest{evidence: e}
	for _, s := range d.Standings {
		own := e.byName[s.Name]
		own.Standing = s
		if s.Eligible {
			c.eligible = append(c.eligible, own)
		} else {
			c.excluded = append(c.excluded, own)
		}
	}
	if d.Winner != nil {
		c.winner = e.byName[*d.Winner]
	}
	for _, m := range e.decisive() {
		e.scale(m).tests = map[[2]string]result.Overall{}
	}
	for _, o := range d.Overall {
		e.scales[o.Metric].tests[[2]string{o.A, o.B}] = o
	}
	return c
}

// nearest names the candidate that misses the requirement, which is the i-th, by least.
func (r requirement) nearest(standings []result.Standing, i int) (name string) {
	var least float64
	for _, s := range standings {
		f := s.Requirements[i]
		if !f.Missed() || f.Worst == nil || f.Limit == nil {
			continue
		}
		if excess := r.excess(*f.Worst, *f.Limit); name == "" || excess < least {
			name, least = s.Name, excess
		}
	}
	return name
}

// Gap sets a test's B against its A.
func (b *Board) Gap(o result.Overall) *result.Gap { return b.contest.gap(o) }

// Lead sets a rival against the winner in the case of the margin, where the cases won and lost decide.
func (b *Board) Lead() *result.Gap { return b.contest.lead(b.Margin) }

// Shortfall sets the winner against the rival in its worst case. It is nil if there is none.
func (b *Board) Shortfall() *result.Gap { return b.contest.shortfall(b.WorstCase) }

// Suspect sets the winner against the eligible rival that looks furthest ahead of it in one of several cases,
// where no test could tell. It is nil unless that lead is wide.
func (b *Board) Suspect() *result.Gap { return b.contest.shortfall(b.contest.suspect()) }

// Costs returns the price of the winner, which is B in each test.
func (b *Board) Costs() []result.Overall { return b.contest.costs(b.Price) }

// DoubtfulCost returns a price that no test could confirm, with the winner as B, or nil.
func (b *Board) DoubtfulCost() *result.Overall { return b.contest.doubtfulCost() }

// Differs reports that a metric sets the options that matter well apart, and so is worth a reader's look.
func (b *Board) Differs(m metric.Metric) bool { return b.contest.differs(m) }

// SelfReported reports that the candidates are scripts which write the objective's figure themselves.
func (b *Board) SelfReported() bool { return b.contest.selfReported() }

// Footing returns how the winner stands to an eligible rival.
func (b *Board) Footing(rival string) Footing { return b.contest.footing(b.contest.byName[rival]) }

// A Scale is one metric of a board. Its methods take the names of candidates.
type Scale struct {
	metric.Metric
	Cases     []result.Case // that count
	Geometric bool          // a figure over several cases is their geometric mean
	scale     *scale
}

// Scale returns that of a metric.
func (b *Board) Scale(m metric.Metric) Scale {
	s := b.contest.scale(m)
	return Scale{s.Metric, s.cases, s.geometric, s}
}

// ScaleOf returns the scale on which a test of the board was made.
func (b *Board) ScaleOf(o result.Overall) Scale { return b.Scale(b.contest.scales[o.Metric].Metric) }

// Shared returns the cases that count in which all the candidates have a figure.
func (s Scale) Shared(names ...string) []result.Case {
	var entrants []*entrant
	for _, name := range names {
		entrants = append(entrants, s.scale.byName[name])
	}
	return s.scale.shared(entrants...)
}

// Over returns a candidate's figure over some cases in which it has one.
func (s Scale) Over(name string, cases ...result.Case) float64 {
	return s.scale.over(s.scale.byName[name], cases)
}

// Between returns the test of two candidates with the first as A.
func (s Scale) Between(a, b string) result.Overall {
	return s.scale.between(s.scale.byName[a], s.scale.byName[b])
}

// ByCase returns the tests of a candidate, as A, against each other in each case.
func (s Scale) ByCase(name string) []result.Pair { return s.scale.byCase(s.scale.byName[name]) }
