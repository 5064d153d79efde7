package race

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

// A deck deals orders in which each of some lanes has each place equally often:
// the rotations of one shuffle, then of the next.
type deck struct {
	lanes []*lane
	dealt int
}

func (r *race) order(purpose string, lanes []*lane) []*lane {
	for _, l := range lanes {
		purpose += fmt.Sprint(" ", l.index)
	}
	d := r.decks[purpose]
	if d == nil {
		d = &deck{lanes: slices.Clone(lanes)}
		r.decks[purpose] = d
	}
	turn := d.dealt % len(lanes)
	if turn == 0 {
		r.random.Shuffle(len(lanes), func(i, j int) { d.lanes[i], d.lanes[j] = d.lanes[j], d.lanes[i] })
	}
	d.dealt++
	return slices.Concat(d.lanes[turn:], d.lanes[:turn])
}

// A lap is one lane's part of a round.
type lap struct {
	pace
	setup   float64
	samples []float64
	batch   int
}

// round runs one round and records it. It runs it again if an input was spoiled.
func (r *race) round(round int, lanes []*lane) error {
	for {
		laps := map[*lane]*lap{}
		for l, p := range r.paces(round, lanes) {
			laps[l], l.last = &lap{pace: p}, 0
		}
		spoiled, err := r.attempt(round, lanes, laps)
		if lanes = alive(lanes); err != nil || len(lanes) == 0 {
			return err
		}
		if !spoiled {
			for _, l := range lanes {
				l.record(round, laps[l])
			}
			return nil
		}
	}
}

func (r *race) attempt(round int, lanes []*lane, laps map[*lane]*lap) (spoiled bool, err error) {
	defer func() {
		for _, l := range lanes {
			_ = r.act(l, func() error { l.Stop(); return nil })
		}
	}()
	if err := r.each("start", lanes, func(l *lane) error { return laps[l].start(l, round) }); err != nil {
		return false, err
	}
	for {
		due := slices.DeleteFunc(alive(lanes), func(l *lane) bool { return len(laps[l].samples) >= laps[l].pace.samples })
		if len(due) == 0 {
			break
		}
		if err := r.each("sample", due, func(l *lane) error { return laps[l].sample(l) }); err != nil {
			return false, err
		}
	}
	err = r.each("finish", alive(lanes), func(l *lane) error {
		own, err := l.Spoiled()
		spoiled = spoiled || own
		return err
	})
	return spoiled, err
}

// each does one step for each lane, one at a time, in the next order for that step.
func (r *race) each(step string, lanes []*lane, do func(*lane) error) error {
	if len(lanes) == 0 {
		return nil
	}
	for _, l := range r.order(step, lanes) {
		if err := r.act(l, func() error { return do(l) }); err != nil {
			return err
		}
	}
	return nil
}

// act charges a lane for the time of one action, and notes its failure.
func (r *race) act(l *lane, do func() error) error {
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

func (p *lap) start(l *lane, round int) (err error) {
	if p.setup, err = l.Start(round); err != nil {
		return err
	}
	fastest := math.Inf(1)
	for range p.warmup {
		s, err := l.Sample(1, 0)
		if err != nil {
			return err
		}
		fastest = min(fastest, s.NS)
	}
	// This round's input may cost far more than those that set the pace.
	if most := 1 + 200*batchTime/max(fastest, 1); p.warmup > 0 && float64(max(p.calls, p.lead)) > most {
		p.calls, p.lead = min(p.calls, int(most)), min(p.lead, int(most))
	}
	return nil
}

func (p *lap) sample(l *lane) error {
	s, err := l.Sample(p.calls, p.lead)
	if err == nil {
		// Finer than a picosecond, the digits would only fill the report.
		p.samples = append(p.samples, math.Round(1000*s.NS/float64(s.Calls))/1000)
		p.batch = max(p.batch, s.Calls)
	}
	return err
}

func (l *lane) record(round int, p *lap) {
	l.Samples = append(l.Samples, p.samples...)
	l.Rounds = append(l.Rounds, slices.Repeat([]int{round}, len(p.samples))...)
	l.Setups = append(l.Setups, p.setup)
	l.Batch = max(l.Batch, p.batch)
	l.medians = append(l.medians, stats.Median(p.samples))
	l.Estimate = stats.Median(l.medians)
}
