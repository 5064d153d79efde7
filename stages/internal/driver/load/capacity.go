package load

import (
	"cmp"
	"errors"
	"math"
	"math/rand/v2"
	"time"

	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/templates/drive"
)

const (
	// ProbeLimits times the SLO's limit is the least that a probe lasts, so that a rate a tenth
	// above capacity builds a queue that breaks it.
	ProbeLimits = 10
	// mostErrors is the share of failed operations from which a probe fails.
	mostErrors = 0.001
	// A search ends when the rates that passed and failed are within this factor.
	resolution = 1.05
	// firstRate is where a search begins if the stage has no rates.
	firstRate = 100
	// fewestProbed operations make a probe. Below that rate, capacity is 0.
	fewestProbed = 5
)

// A finding is the highest rate that passed in one search.
type finding struct {
	rate   float64
	capped bool // the next was beyond the generator, so the candidate may bear more
}

// findings are by round, and then by candidate.
type findings map[int]map[string]finding

// start returns where all searches of a round begin: amid what the round before found.
// A start of each candidate's own would be a lasting difference in treatment.
func (f findings) start(round int, first float64) (rate, step float64) {
	var logs, n float64
	for _, own := range f[round-1] {
		if own.rate > 0 {
			logs, n = logs+math.Log(own.rate), n+1
		}
	}
	if n == 0 {
		return first, 2
	}
	return math.Exp(logs / n), math.Sqrt2
}

// reading holds a candidate to the lowest rate at which the generator gave out in the
// round, since above that one the candidates cannot be told apart.
func (f findings) reading(round int, name string) float64 {
	rate := f[round][name].rate
	for _, other := range f[round] {
		if other.capped {
			rate = min(rate, other.rate)
		}
	}
	return rate
}

func (f findings) capped() bool {
	for _, round := range f {
		for _, own := range round {
			if own.capped {
				return true
			}
		}
	}
	return false
}

// An answer is what one probe says of a rate.
type answer int

const (
	met answer = iota
	missed
	unsent // missed, but the generator was behind
)

// search brackets the highest rate that is met, in growing steps, and then halves the bracket.
func search(rate, step, floor float64, probe func(rate float64) (answer, error)) (f finding, err error) {
	above := math.Inf(1)
	for rate = min(max(rate, floor), MaxRate); above > f.rate*resolution; step = min(step*step, 4) {
		a, err := probe(rate)
		if err != nil {
			return f, err
		}
		if a == met {
			f.rate = rate
		} else {
			above, f.capped = rate, a == unsent
		}
		switch {
		case f.rate >= MaxRate:
			return finding{MaxRate, true}, nil
		case above <= floor:
			return f, nil
		case math.IsInf(above, 1):
			rate = min(rate*step, MaxRate)
		case f.rate == 0:
			rate = max(rate/step, floor)
		default:
			rate = math.Sqrt(f.rate * above)
		}
	}
	return f, nil
}

// MaxRate is the most operations a second that are asked of the generator.
const MaxRate = 1_000_000

// A Search looks for the capacity of each candidate in one case: the highest rate at which it meets an SLO.
type Search struct {
	slo   result.SLO
	probe drive.Plan
	seed  uint32
	found findings
}

// ProbePlan returns the plan of a search's first probe, given that of the stage's lightest turn.
func ProbePlan(turn drive.Plan, slo result.SLO) drive.Plan {
	turn.Rate, turn.Clients = cmp.Or(turn.Rate, firstRate), 0
	turn.Duration = max(turn.Duration, time.Duration(ProbeLimits*slo.Limit))
	return turn
}

// NewSearch returns a search that begins with a ProbePlan.
func NewSearch(slo result.SLO, probe drive.Plan, seed uint32) *Search {
	return &Search{slo: slo, probe: probe, seed: seed, found: findings{}}
}

// Resume has a round begin at a rate, which is what Latest gave for the round before.
func (s *Search) Resume(round int, rate float64) {
	s.found[round-1] = map[string]finding{"": {rate: rate}}
}

// Latest returns the rate at which a round would begin.
func (s *Search) Latest(round int) float64 {
	rate, _ := s.found.start(round, 0)
	return rate
}

// Capped reports that in some round the generator gave out before a candidate did.
func (s *Search) Capped() bool { return s.found.capped() }

// Driver returns the driver that searches for a candidate's capacity once a round.
// A round must be read only after all rivals have been timed in it.
func (s *Search) Driver(name string, t Target) driver.Driver {
	return &seeker{Search: s, name: name, target: t}
}

type seeker struct {
	*Search
	name   string
	target Target
}

// A seeking is one candidate's search in one round.
type seeking struct {
	*seeker
	round   int
	started bool
	hangs   int
}

func (s *seeker) Link(from, to int) error { return link(s.target, from, to) }

func (s *seeker) Open(round int, _ float64) (driver.Round, error) {
	return &seeking{seeker: s, round: round}, nil
}

func (s *seeking) Close() {}

func (s *seeking) stop() {
	s.target.Stop()
	s.started = false
}

func (s *seeking) Time(int, driver.Manner) (driver.Batch, error) {
	defer s.stop()
	if s.found[s.round] == nil {
		s.found[s.round] = map[string]finding{}
	}
	delete(s.found[s.round], s.name)
	rate, step := s.found.start(s.round, s.probe.Rate)
	// Each round probes other rates, so that the rounds together resolve more than one does.
	rate *= math.Pow(resolution, 2*rand.New(rand.NewPCG(uint64(s.seed), uint64(s.round))).Float64()-1)
	f, err := search(rate, step, fewestProbed/s.probe.Duration.Seconds(), func(rate float64) (answer, error) {
		a, err := s.try(rate)
		if a == unsent && err == nil { // once may be the machine's doing
			return s.try(rate)
		}
		return a, err
	})
	if err == nil {
		s.found[s.round][s.name] = f
	}
	return driver.Batch{NS: 1e9 / max(f.rate, 1), Calls: 1}, err
}

func (s *seeking) try(rate float64) (a answer, err error) {
	plan := s.probe
	if !s.started {
		plan.Rate = min(plan.Rate, rate)
		s.started = true
		err = s.target.Start(s.round, plan)
	}
	var o Outcome
	plan.Rate = rate
	if err == nil {
		o, err = s.target.Drive(plan)
	}
	// Too much load may jam a candidate that is well below it. It is started afresh.
	if f, ok := errors.AsType[*result.Failure](err); ok && f.Cause == result.TimedOut && s.hangs < 2 {
		s.hangs++
		s.stop()
		return missed, nil
	}
	if err != nil {
		return missed, err
	}
	if o.Errors > 0 { // what timed out may still be in its queue
		s.stop()
	}
	switch {
	case float64(o.Errors) < mostErrors*float64(o.Operations) && o.latency(s.slo.Metric) <= s.slo.Limit:
		return met, nil
	case o.Behind:
		return unsent, nil
	}
	return missed, nil
}

func (s *seeking) Read() (map[string]float64, error) {
	return map[string]float64{metric.Capacity.Name: thousandths(s.found.reading(s.round, s.name))}, nil
}
