// Package round runs the rounds of one case. A round is complete in itself: it has its own
// inputs, a fresh process for each candidate, and their samples interleaved. The package
// knows candidates only as drivers, so its tests run on a simulated machine.
package round

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/internal/measure/calibrate"
	"github.com/assay/assay/stages/internal/measure/schedule"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

// An Entrant is a candidate that is ready for rounds.
type Entrant struct {
	Name   string
	Driver driver.Driver
	Pace   calibrate.Pace
}

// Rules are the study's settings for rounds. A nil field is one that the author left unset.
type Rules struct {
	Seed   uint32
	Warmup *int
	// Repetitions are spread over so many Rounds.
	Repetitions *int
	Rounds      int
	// UnderLoad gives each entrant one sample a round, which is a whole turn.
	UnderLoad bool
}

// A Race is what rounds are run with.
type Race struct {
	Rules
	Entrants []Entrant
	// Now reads a clock that leaves out what the drivers excuse.
	Now func() time.Duration
	// Wall, if set, reads one that leaves out nothing.
	Wall func() time.Duration
	// Unpaused, if set, repeats do until no suspension of the run has touched it.
	Unpaused func(do func() error) error
}

type entrant struct {
	Entrant
	series *result.Series
	price  time.Duration // the least that starting a round has taken
}

type race struct {
	Race
	order     *schedule.Order
	random    *rand.Rand
	rotations map[string]*rotation
}

// Run carries out an order, and notes each round in its progress. It returns what
// the rounds add to each entrant's series.
func Run(setting Race, order *schedule.Order) ([]result.Series, error) {
	r := &race{Race: setting, order: order, rotations: map[string]*rotation{}}
	r.random = rand.New(rand.NewPCG(uint64(r.Seed), uint64(order.Progress.Rounds)))
	if r.Unpaused == nil {
		r.Unpaused = func(do func() error) error { return do() }
	}
	if r.Wall == nil {
		r.Wall = r.Now
	}
	added, names := make([]result.Series, len(r.Entrants)), make([]string, len(r.Entrants))
	byName := map[string]*entrant{}
	for i, e := range r.Entrants {
		names[i], added[i].Candidate, byName[e.Name] = e.Name, e.Name, &entrant{Entrant: e, series: &added[i]}
	}
	for linked := 0; ; order.Progress.Rounds++ {
		var running []*entrant
		for _, name := range order.Due(names) {
			running = append(running, byName[name])
		}
		if running == nil {
			return added, nil
		}
		if number := order.Progress.Rounds; number >= linked {
			linked = number + order.Ahead()
			if err := r.clocked(func() error { return link(running, number, linked) }); err != nil {
				return nil, err
			}
		}
		if err := r.round(running); err != nil {
			return nil, err
		}
	}
}

// clocked does some work without a pause, and adds its time to that of the case.
func (r *race) clocked(do func() error) error {
	var began time.Duration
	err := r.Unpaused(func() error {
		began = r.Wall()
		return do()
	})
	r.order.Progress.Wall += r.Wall() - began
	return err
}

func link(running []*entrant, from, to int) error {
	for _, e := range running {
		if err := (driver.Full{Driver: e.Driver}).Link(from, to); err != nil {
			return err
		}
	}
	return nil
}

// round runs the next round and records it. A try that a pause touched, or in which
// an input was spoiled, leaves no sample and no charge to the budget.
func (r *race) round(running []*entrant) error {
	var parts []*part
	var spoiled bool
	err := r.clocked(func() (err error) {
		parts = nil
		for i, plan := range r.plans(running) {
			parts = append(parts, &part{entrant: running[i], plan: plan})
		}
		spoiled, err = r.try(parts)
		return err
	})
	if err != nil {
		return err
	}
	var alive []*entrant
	for _, p := range parts {
		if p.failure != nil {
			p.series.Failure = p.failure
			r.order.Progress.Fail(p.Name)
		} else {
			alive = append(alive, p.entrant)
		}
	}
	if spoiled && alive != nil {
		return r.round(alive)
	}
	for _, p := range parts {
		if p.failure == nil {
			r.record(p)
		}
	}
	return nil
}

func (r *race) record(p *part) {
	progress := &r.order.Progress
	p.addTo(p.series, progress.Rounds)
	call := 0.0 // under load a turn takes as long whoever has it
	if !r.UnderLoad {
		// The time so far has a say too, so that one odd round does not set the pace.
		before := cmp.Or(progress.Runs[p.Name].Call, p.Pace.Call)
		call = stats.Median(append(metric.Time.Units(p.series), before, p.Pace.Call))
	}
	progress.Record(p.Name, p.took, call)
}

func (r *race) try(parts []*part) (spoiled bool, err error) {
	defer func() {
		for _, p := range parts {
			began := r.Now()
			p.close()
			p.took += r.Now() - began
		}
	}()
	alive := func(p *part) bool { return p.failure == nil }
	err = r.each("start", parts, alive, func(p *part) error { return p.start(r.order.Progress.Rounds) })
	for _, p := range parts {
		p.price = min(cmp.Or(p.price, p.took), p.took)
	}
	for err == nil && slices.ContainsFunc(parts, (*part).due) {
		err = r.each("sample", parts, (*part).due, (*part).turn)
	}
	if err != nil {
		return false, err
	}
	err = r.each("finish", parts, alive, func(p *part) error {
		own, err := p.round.Spoiled()
		spoiled = spoiled || own
		return err
	})
	if spoiled || err != nil {
		return spoiled, err
	}
	return false, r.each("read", parts, alive, func(p *part) (err error) {
		p.read, err = p.round.Read()
		return err
	})
}

// each does one step for some parts, one at a time, in the next order for that step. It charges each for its time, and notes its failure.
func (r *race) each(step string, parts []*part, wanted func(*part) bool, do func(*part) error) error {
	parts = slices.DeleteFunc(slices.Clone(parts), func(p *part) bool { return !wanted(p) })
	for _, i := range r.sequence(step, parts) {
		p, began := parts[i], r.Now()
		err := do(p)
		p.took += r.Now() - began
		if f, ok := errors.AsType[*result.Failure](err); ok {
			p.failure = f
		} else if err != nil {
			return err
		}
	}
	return nil
}

// A rotation deals orders in which each of some parts has each place equally often:
// the rotations of one shuffle, then of the next.
type rotation struct {
	order []int
	dealt int
}

func (r *race) sequence(step string, parts []*part) []int {
	if len(parts) == 0 {
		return nil
	}
	for _, p := range parts {
		step += fmt.Sprintf(" %q", p.Name)
	}
	if r.rotations[step] == nil {
		r.rotations[step] = new(rotation)
	}
	d := r.rotations[step]
	first := d.dealt % len(parts)
	if first == 0 {
		d.order = r.random.Perm(len(parts))
	}
	d.dealt++
	return slices.Concat(d.order[first:], d.order[:first])
}
