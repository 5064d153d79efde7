package round

import (
	"math"
	"slices"
	"time"

	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/result"
)

// A part is one candidate's part of a round.
type part struct {
	*entrant
	plan
	round driver.FullRound // while it is open

	failure *result.Failure
	took    time.Duration
	first   float64          // nanoseconds of the first call, if that was made alone
	singles []float64        // of calls that were timed one by one
	done    [][]driver.Batch // the samples, each in its batches
	begun   []driver.Batch   // of the next sample
	read    map[string]float64
}

// start opens the round and makes its untimed calls.
func (p *part) start(number int) error {
	opened, err := p.Driver.Open(number, p.phase)
	if err != nil {
		return err
	}
	p.round = driver.FullRound{Round: opened}
	if err := p.warm(); err != nil {
		return err
	}
	for left := p.examined; left > 0; {
		b, err := p.round.Time(left, driver.Examined)
		if err != nil {
			return err
		}
		left, p.singles = left-b.Calls, append(p.singles, b.Each...)
	}
	p.round.Warmed(p.samples * p.calls)
	return nil
}

// warm doubles its batches, so that it notices in time if this round's input costs far more than those that set the pace.
func (p *part) warm() error {
	const farMore = 200
	for made, calls := 0, 1; made < p.warmup; calls = min(2*calls, p.batch, p.warmup-made) {
		b, err := p.round.Time(calls, driver.Plain)
		if err != nil {
			return err
		}
		call := b.NS / float64(b.Calls)
		if made == 0 {
			p.first = call
		} else if most := 1 + int(farMore*batchWall/max(call, 1)); most < p.batch && p.Pace.Period == 0 && p.Pace.Fixed == 0 {
			p.batch, p.calls, p.examined, p.warmup = most, most, min(p.examined, most), min(p.warmup, most)
		}
		made += b.Calls
	}
	return nil
}

func (p *part) due() bool { return p.failure == nil && len(p.done) < p.samples }

// turn times the next batch. A long sample is many, or the machine would change under it.
func (p *part) turn() error {
	manner := driver.Plain
	if p.examined == 0 {
		manner = driver.Counted
	}
	left := p.calls - callsIn(p.begun)
	turns := (left + p.batch - 1) / p.batch
	for calls := (left + turns - 1) / turns; calls > 0; {
		b, err := p.round.Time(calls, manner)
		if err != nil {
			return err
		}
		calls, p.begun = calls-b.Calls, append(p.begun, b)
	}
	if callsIn(p.begun) >= p.calls {
		p.done, p.begun = append(p.done, p.begun), nil
	}
	return nil
}

func (p *part) close() {
	if p.round.Round != nil {
		p.round.Close()
		p.round = driver.FullRound{}
	}
}

func callsIn(batches []driver.Batch) (calls int) {
	for _, b := range batches {
		calls += b.Calls
	}
	return calls
}

// times returns the nanoseconds a call of each sample.
func (p *part) times() (times []float64) {
	fastest := math.Inf(1)
	if p.excused {
		for _, b := range slices.Concat(p.done...) {
			fastest = min(fastest, b.NS/float64(b.Calls))
		}
	}
	for _, batches := range p.done {
		var ns float64
		for _, b := range batches {
			ns += b.Own(fastest)
		}
		// Finer than a picosecond, the digits would only fill the report.
		times = append(times, math.Round(1000*ns/float64(callsIn(batches)))/1000)
	}
	return times
}

// singleCalls returns the times of those calls that were timed one by one, if the clock resolves them.
func (p *part) singleCalls() []float64 {
	if p.Pace.Process || p.Pace.Fixed > 0 || p.Pace.Call < resolvedCall {
		return nil
	}
	var singles []float64
	for _, b := range slices.Concat(p.done...) {
		if b.Calls == 1 && p.batch == 1 {
			singles = append(singles, b.NS)
		} else {
			singles = append(singles, b.Each...)
		}
	}
	if len(singles) < len(p.singles) {
		return p.singles
	}
	return singles
}

// addTo adds the round to a series.
func (p *part) addTo(s *result.Series, number int) {
	s.Samples = append(s.Samples, p.times()...)
	s.Rounds = append(s.Rounds, slices.Repeat([]int{number}, len(p.done))...)
	if singles := p.singleCalls(); len(singles) > 0 {
		s.Singles = append(s.Singles, result.NewSingles(number, singles))
	}
	if p.first > 0 && !p.Pace.Process && p.Pace.Fixed == 0 {
		s.Firsts = append(s.Firsts, math.Round(p.first))
	}
	for name, x := range p.read {
		s.Note(name, number, x)
	}
	for _, batches := range p.done {
		if turn := batches[0].Turn; turn != nil {
			s.Turns = append(s.Turns, *turn)
		} else {
			s.Batch = max(s.Batch, callsIn(batches))
		}
	}
}
