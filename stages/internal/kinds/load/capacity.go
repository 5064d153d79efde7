package load

import (
	"cmp"
	"errors"
	"math"
	"math/rand/v2"
	"time"

	"github.com/assay/assay/stages/internal/measure/race"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

const (
	// A probe lasts at least probeLimits times the SLO's limit, so that a rate a tenth
	// above capacity builds a queue that breaks it.
	probeLimits = 10
	// mostErrors is the share of failed operations from which a probe fails.
	mostErrors = 0.001
	// A search ends when the rates that passed and failed are within this factor.
	resolution = 1.05
	// firstRate is where a search begins if the stage has no rates.
	firstRate = 100
	// fewestProbed operations make a probe. Below that rate, capacity is 0.
	fewestProbed = 5
)

// seeking turns the unit of the least load into the search for capacity.
func (spec raceSpec) seeking(slo *result.SLO) raceSpec {
	spec.SLO, spec.Case, spec.Plan.Objectives = slo, spec.Base, []string{metric.Capacity.Name}
	spec.Turn.Rate, spec.Turn.Clients = cmp.Or(spec.Turn.Rate, firstRate), 0
	spec.Turn.Duration = max(spec.Turn.Duration, time.Duration(probeLimits*slo.Limit))
	return spec
}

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
	for rate = min(max(rate, floor), maxRate); above > f.rate*resolution; step = min(step*step, 4) {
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
		case f.rate >= maxRate:
			return finding{maxRate, true}, nil
		case above <= floor:
			return f, nil
		case math.IsInf(above, 1):
			rate = min(rate*step, maxRate)
		case f.rate == 0:
			rate = max(rate/step, floor)
		default:
			rate = math.Sqrt(f.rate * above)
		}
	}
	return f, nil
}

// A seeker searches for a candidate's capacity once a round.
type seeker struct {
	*target
	found findings
	hangs int // in this search
}

func (s *seeker) Sample(int, int) (race.Sample, error) {
	defer s.close()
	if s.found[s.round] == nil {
		s.found[s.round] = map[string]finding{}
	}
	delete(s.found[s.round], s.name)
	s.hangs = 0
	rate, step := s.found.start(s.round, s.spec.Turn.Rate)
	// Each round probes other rates, so that the rounds together resolve more than one does.
	rate *= math.Pow(resolution, 2*rand.New(rand.NewPCG(uint64(s.spec.Plan.Seed), uint64(s.round))).Float64()-1)
	f, err := search(rate, step, fewestProbed/s.spec.Turn.Duration.Seconds(), func(rate float64) (answer, error) {
		a, err := s.probe(rate)
		if a == unsent && err == nil { // once may be the machine's doing
			return s.probe(rate)
		}
		return a, err
	})
	if err == nil {
		s.found[s.round][s.name] = f
	}
	return race.Sample{NS: 1e9 / max(f.rate, 1), Calls: 1}, err
}

func (s *seeker) probe(rate float64) (a answer, err error) {
	plan := s.spec.Turn
	if !s.opened {
		plan.Rate = min(plan.Rate, rate)
		err = s.open(plan)
	}
	var o outcome
	if plan.Rate = rate; err == nil {
		o, err = s.drive(plan)
	}
	// Too much load may jam a candidate that is well below it. It is started afresh.
	if f, ok := errors.AsType[*result.Failure](err); ok && f.Cause == result.TimedOut && s.hangs < 2 {
		s.hangs++
		s.close()
		return missed, nil
	}
	if err != nil {
		return missed, err
	}
	if o.Errors > 0 { // what timed out may still be in its queue
		s.close()
	}
	switch {
	case float64(o.Errors) < mostErrors*float64(o.Operations) && o.latency(s.spec.SLO.Metric) <= s.spec.SLO.Limit:
		return met, nil
	case o.Behind:
		return unsent, nil
	}
	return missed, nil
}

// latency returns a statistic of one probe, however few its operations.
func (o outcome) latency(name string) float64 {
	m, _ := metric.Named(name, nil) // the settings have been checked
	values := m.Units(&result.Series{Samples: []float64{o.Mean()}, Rounds: []int{0}, Turns: []result.Turn{o.turn(0)}})
	if len(values) == 0 {
		return math.Inf(1)
	}
	return values[0]
}

func (s *seeker) Read() (map[string]float64, error) {
	return map[string]float64{metric.Capacity.Name: thousandths(s.found.reading(s.round, s.name))}, nil
}
