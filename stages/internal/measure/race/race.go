// Package race times the candidates of one case against each other, in rounds.
// It decides who runs when, how much and for how long, and knows nothing of
// processes, so its tests can run on a simulated machine.
package race

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/internal/measure/verdict"
	"github.com/assay/assay/stages/result"
)

// A Sample is the time of a batch of calls.
type Sample = driver.Batch

// own returns the nanoseconds of a sample without those for which the machine took the
// processor away, but no less than least for each call: code may also spin until some time.
// A wait beside a collection counts as the machine's only in code that is known to have no other.
func own(s Sample, least float64, collects bool) float64 {
	if computed := s.Busy || collects && s.Collections > 0; !computed || s.NS <= 1.03*s.CPU {
		return s.NS
	}
	return min(s.NS, max(s.CPU, least*float64(s.Calls)))
}

// An Entrant is a candidate in a race.
type Entrant struct {
	Driver   driver.Driver
	First    float64 // nanoseconds of the first call in a process, roughly
	Estimate float64 // nanoseconds of a later call, roughly
	Command  bool    // each call is a process, so there are no batches
	Cold     bool    // its first call allocates more than later ones
	// Untimed is the nanoseconds that go with each call and are not its time. If any
	// function has some, all are timed call by call.
	Untimed  float64
	Varied   bool // each call has an input of its own
	Settles  bool // its driver heeds a phase
	RuledOut bool // it cannot be chosen, so its figures need only be good enough to show
	// Fixed is the calls in each sample, if the driver has settled that itself.
	Fixed int
	Rhythm
}

// A Plan holds the study's settings. A nil field is one that the author left unset.
type Plan struct {
	Seed        uint32
	Warmup      *int
	Repetitions *int
	Rounds      int
	Budget      *time.Duration
	Rules       verdict.Rules
	Family      int // how many tests the study makes in all
	// Further holds the rules of other stages that will test the samples, and
	// Objectives the metrics beside time that will decide. A pair must satisfy all.
	Further    []verdict.Rules `json:",omitempty"`
	Objectives []string        `json:",omitempty"`
	// Brief, if set, gives a close pair no more rounds than an obvious one takes. It is
	// the number of tests for which one over all cases is corrected.
	Brief int `json:",omitempty"`
}

// A Field is what a race is run with.
type Field struct {
	Entrants []Entrant
	// Ready builds what the rounds from..to-1 need. Its time is not counted.
	Ready   func(from, to int) error
	Now     func() time.Duration
	Metrics []result.Metric // that the study declares
	// Unpaused, if set, repeats do until no suspension of the run has touched it.
	Unpaused func(do func() error) error
	// UnderLoad gives each entrant one sample a round, which is a whole turn, and
	// lets the Objectives decide without time.
	UnderLoad bool
}

// A Series is what one entrant did. After a failure it has no samples.
type Series struct {
	Samples   []float64 // nanoseconds per call
	Rounds    []int     // of each sample
	Setups    []float64
	Readings  map[string]result.Readings // a value a round
	Batch     int                        // the most calls in one sample
	Uncovered int                        // calls between bursts, if the rounds were too short for that
	Stopped   bool                       // early, as it is RuledOut
	Turns     []result.Turn
	Failure   *result.Failure
}

// An Outcome is a finished race.
type Outcome struct {
	Series  []Series // in the order of the entrants
	Rounds  int
	Spent   time.Duration
	Settled bool // every pair was decided before the budget ran out
	Cut     bool // a pair was left open only because the race was Brief
}

// Effort returns what the race of a case took.
func (o Outcome) Effort(c result.Case) result.Effort {
	return result.Effort{Case: c, Rounds: o.Rounds, Spent: float64(o.Spent), Settled: o.Settled, Brief: o.Cut}
}

type candidate struct {
	Entrant
	Series
	index int
	times []float64     // of each round
	spent time.Duration // in its driver
	last  time.Duration // of that, in its latest round
	price time.Duration // the least that starting a round has taken
}

type race struct {
	Plan
	Field
	candidates []*candidate
	random     *rand.Rand
	rotations  map[string]*rotation
	standings  map[[2]int]standing // by the pair's indexes
}

// Run runs a race.
func Run(plan Plan, field Field) (Outcome, error) {
	r := &race{
		Plan: plan, Field: field, random: rand.New(rand.NewPCG(uint64(plan.Seed), 1)),
		rotations: map[string]*rotation{}, standings: map[[2]int]standing{},
	}
	for i, e := range field.Entrants {
		r.candidates = append(r.candidates, &candidate{Entrant: e, index: i})
	}
	if r.Unpaused == nil {
		r.Unpaused = func(do func() error) error { return do() }
	}
	var out Outcome
	ready := 0
	for running := r.candidates; len(running) > 0; running = r.continuing(alive(running), out.Rounds) {
		if out.Rounds >= ready {
			ready = r.horizon(out.Rounds, out.Spent)
			if err := r.Unpaused(func() error { return r.Ready(out.Rounds, ready) }); err != nil {
				return out, err
			}
		}
		took, err := r.unpausedRound(out.Rounds, running)
		if err != nil {
			return out, err
		}
		out.Spent += took
		out.Rounds++
	}
	out.Settled = r.Repetitions == nil
	for a, b := range pairs(alive(r.candidates)) {
		s := r.standings[pairOf(a, b)]
		out.Settled, out.Cut = out.Settled && (s == settled || a.Stopped || b.Stopped), out.Cut || s == cut
	}
	for _, l := range r.candidates {
		if l.Failure != nil {
			l.Series = Series{Failure: l.Failure}
		}
		out.Series = append(out.Series, l.Series)
	}
	return out, nil
}

func alive(candidates []*candidate) []*candidate {
	return slices.DeleteFunc(slices.Clone(candidates), func(l *candidate) bool { return l.Failure != nil })
}

func pairs(candidates []*candidate) func(yield func(a, b *candidate) bool) {
	return func(yield func(a, b *candidate) bool) {
		for i, a := range candidates {
			for _, b := range candidates[i+1:] {
				if !yield(a, b) {
					return
				}
			}
		}
	}
}

// logRatios returns those of the rounds that both have run.
func logRatios(a, b *candidate) []float64 { return verdict.LogRatios(a.times, b.times) }
