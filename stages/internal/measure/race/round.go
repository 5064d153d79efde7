package race

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

// A rotation deals orders in which each of some candidates has each place equally often:
// the rotations of one shuffle, then of the next.
type rotation struct {
	candidates []*candidate
	dealt      int
}

func (r *race) sequence(purpose string, candidates []*candidate) []*candidate {
	for _, l := range candidates {
		purpose += fmt.Sprint(" ", l.index)
	}
	d := r.rotations[purpose]
	if d == nil {
		d = &rotation{candidates: slices.Clone(candidates)}
		r.rotations[purpose] = d
	}
	first := d.dealt % len(candidates)
	if first == 0 {
		r.random.Shuffle(len(candidates), func(i, j int) { d.candidates[i], d.candidates[j] = d.candidates[j], d.candidates[i] })
	}
	d.dealt++
	return slices.Concat(d.candidates[first:], d.candidates[:first])
}

// A turn is one candidate's part of a round.
type turn struct {
	pace
	round   driver.FullRound // with a nil Round until it is open
	samples [][]Sample       // each in its batches
	begun   []Sample         // the batches so far of the next one
	read    map[string]float64
}

// unpausedRound runs a round and returns its time. A try that a pause touched
// leaves nothing behind: no sample, no failure and no charge to the budget.
func (r *race) unpausedRound(round int, candidates []*candidate) (took time.Duration, err error) {
	before := make([]candidate, len(candidates))
	for i, l := range candidates {
		before[i] = *l
	}
	err = r.Unpaused(func() error {
		for i, l := range candidates {
			*l = before[i]
			l.Readings = maps.Clone(l.Readings)
		}
		began := r.Now()
		defer func() { took = r.Now() - began }()
		return r.round(round, candidates)
	})
	return took, err
}

// round runs one round and records it. It runs it again if an input was spoiled.
func (r *race) round(round int, candidates []*candidate) error {
	for {
		turns := map[*candidate]*turn{}
		for l, p := range r.paces(round, candidates) {
			turns[l], l.last = &turn{pace: p}, 0
		}
		spoiled, err := r.attempt(round, candidates, turns)
		if candidates = alive(candidates); err != nil || len(candidates) == 0 {
			return err
		}
		if !spoiled {
			for _, l := range candidates {
				l.record(round, turns[l])
			}
			return nil
		}
	}
}

func (r *race) attempt(round int, candidates []*candidate, turns map[*candidate]*turn) (spoiled bool, err error) {
	defer func() {
		for _, l := range candidates {
			if open := turns[l].round.Round; open != nil {
				_ = r.act(l, func() error { open.Close(); return nil })
			}
		}
	}()
	if err := r.each("start", candidates, func(l *candidate) error { return turns[l].start(l, round) }); err != nil {
		return false, err
	}
	for _, l := range candidates {
		l.price = min(cmp.Or(l.price, l.last), l.last)
	}
	for {
		due := slices.DeleteFunc(alive(candidates), func(l *candidate) bool { return len(turns[l].samples) >= turns[l].pace.samples })
		if len(due) == 0 {
			break
		}
		if err := r.each("sample", due, func(l *candidate) error { return turns[l].sample() }); err != nil {
			return false, err
		}
	}
	err = r.each("finish", alive(candidates), func(l *candidate) error {
		own, err := turns[l].round.Spoiled()
		spoiled = spoiled || own
		return err
	})
	if spoiled || err != nil {
		return spoiled, err
	}
	err = r.each("read", alive(candidates), func(l *candidate) (err error) {
		turns[l].read, err = turns[l].round.Read()
		return err
	})
	return spoiled, err
}

// each does one step for each candidate, one at a time, in the next order for that step.
func (r *race) each(step string, candidates []*candidate, do func(*candidate) error) error {
	if len(candidates) == 0 {
		return nil
	}
	for _, l := range r.sequence(step, candidates) {
		if err := r.act(l, func() error { return do(l) }); err != nil {
			return err
		}
	}
	return nil
}

// act charges a candidate for the time of one action, and notes its failure.
func (r *race) act(l *candidate, do func() error) error {
	began := r.Now()
	err := do()
	took := r.Now() - began
	l.spent, l.last = l.spent+took, l.last+took
	if f, ok := errors.AsType[*result.Failure](err); ok {
		l.Failure = f
		return nil
	}
	return err
}

func (p *turn) start(l *candidate, round int) (err error) {
	if p.round.Round, err = l.Driver.Open(round, p.phase); err != nil {
		return err
	}
	fastest := math.Inf(1)
	for range p.warmup {
		s, err := p.round.Time(1, 0)
		if err != nil {
			return err
		}
		fastest = min(fastest, s.NS)
	}
	// This round's input may cost far more than those that set the pace.
	if most := 1 + 200*batchTime/max(fastest, 1); p.warmup > 0 && p.piece == 0 && float64(max(p.calls, p.lead)) > most {
		p.calls, p.lead = min(p.calls, int(most)), min(p.lead, int(most))
	}
	_, err = p.whole(p.settle)
	p.round.Warmed()
	return err
}

// whole times so many calls, in as many batches as the driver needs.
func (p *turn) whole(calls int) (batches []Sample, err error) {
	for calls > 0 && err == nil {
		var s Sample
		s, err = p.round.Time(calls, 0)
		batches, calls = append(batches, s), calls-s.Calls
	}
	return batches, err
}

func callsIn(batches []Sample) (calls int) {
	for _, b := range batches {
		calls += b.Calls
	}
	return calls
}

func (p *turn) sample() error {
	if p.piece == 0 {
		s, err := p.round.Time(p.calls, p.lead)
		p.samples = append(p.samples, []Sample{s})
		return err
	}
	batches, err := p.whole(min(p.piece, p.calls-callsIn(p.begun)))
	if p.begun = append(p.begun, batches...); callsIn(p.begun) >= p.calls {
		p.samples, p.begun = append(p.samples, p.begun), nil
	}
	return err
}

// times returns the nanoseconds a call of each sample.
func (p *turn) times(collects bool) (times []float64) {
	fastest := math.Inf(1)
	if p.excused {
		for _, b := range slices.Concat(p.samples...) {
			fastest = min(fastest, b.NS/float64(b.Calls))
		}
	}
	for _, batches := range p.samples {
		var ns float64
		for _, b := range batches {
			ns += own(b, fastest, collects)
		}
		// Finer than a picosecond, the digits would only fill the report.
		times = append(times, math.Round(1000*ns/float64(callsIn(batches)))/1000)
	}
	return times
}

func (l *candidate) record(round int, p *turn) {
	times := p.times(l.Collects)
	l.Samples = append(l.Samples, times...)
	l.Rounds = append(l.Rounds, slices.Repeat([]int{round}, len(p.samples))...)
	l.Setups = append(l.Setups, p.read[metric.Setup.Name])
	for name, x := range p.read {
		if l.Readings == nil {
			l.Readings = map[string]result.Readings{}
		}
		r := l.Readings[name]
		l.Readings[name] = result.Readings{Values: append(r.Values, x), Rounds: append(r.Rounds, round)}
	}
	for _, batches := range p.samples {
		l.Batch = max(l.Batch, callsIn(batches))
		if turn := batches[0].Turn; turn != nil {
			l.Turns = append(l.Turns, *turn)
		}
	}
	l.times = append(l.times, stats.Mean(times))
	l.Estimate = stats.Median(l.times)
}
