package race

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/stats"
)

const (
	// A stretch is this many nanoseconds of calls, or ends sooner with enough of
	// them. It goes on for fewestCalls, which hold a period of 64 twice, until
	// longestStretch has passed.
	stretchTime    = 25e6
	enoughCalls    = 250_000
	fewestCalls    = 130
	longestStretch = 150 * time.Millisecond
	// unsurveyedAbove is a call of which a stretch would hold too few.
	unsurveyedAbove = 10e6
	// A batch that takes burstRatio times as long as usual holds a burst. Bursts
	// matter if they make up leastShare of the time.
	burstRatio = 2.5
	leastShare = 0.03
)

// A Rhythm says how a candidate's cost comes in bursts. A steady one has no Period.
type Rhythm struct {
	Period   float64 // calls from one burst to the next
	Collects bool    // those are the collections of garbage that every call leaves
	Wall     float64 // nanoseconds that a call takes with what is not timed, such as its copy
	Parallel bool    // it has other threads work for it
	Busy     bool    // it only computes, and has no bursts but those collections
}

// A stretch is consecutive batches of calls in one process.
type stretch struct {
	batches     []Sample
	calls       int
	ns          float64
	collections int
	garbage     float64
	wall        time.Duration
}

// Survey runs a function for a stretch to see whether its cost comes in bursts.
// If it does, the entrant gets a Period, and an Estimate that has them in it.
func (e *Entrant) Survey(now func() time.Duration) error {
	if e.Command || e.Varied || e.Estimate+e.Untimed > unsurveyedAbove {
		return nil
	}
	// A burst that is seen only once or twice is followed up in a longer stretch.
	for _, scale := range []float64{1, 5} {
		first, err := e.stretch(now, func(s *stretch) bool {
			long := s.ns >= scale*stretchTime || float64(s.calls) >= scale*enoughCalls && s.ns >= scale*stretchTime/4
			return long && float64(s.calls) >= scale*fewestCalls || float64(s.wall) >= scale*float64(longestStretch)
		})
		if err != nil {
			return err
		}
		period, seen, due := 0.0, 0, first.collectionPeriod()
		littered := due > 0 && first.littered()
		busy := first.busy(littered)
		if first.explain(littered); len(first.bursts(elapsed)) > 0 {
			second, err := e.stretch(now, func(s *stretch) bool { return len(s.batches) == len(first.batches) })
			if err != nil {
				return err
			}
			second.explain(littered)
			period, seen = recurring(first, second)
		}
		// A steady candidate needs its Wall too, since a rival's period may set its pace.
		e.Rhythm = Rhythm{Wall: float64(first.wall) / float64(first.calls), Busy: busy && period == 0, Collects: littered && 1.5*due > period}
		e.Parallel = first.batches[len(first.batches)/2].Helped
		if due > period {
			period, seen = due, first.collections
		}
		if period > 0 {
			e.Period = max(1, period)
		}
		if seen == 0 || seen >= 3 || e.Collects || scale > 1 {
			if period > 0 {
				e.Estimate = first.ns / float64(first.calls)
			}
			break
		}
	}
	return nil
}

// stretch times batches in a fresh process until it is done. Only the first call is left out.
func (e *Entrant) stretch(now func() time.Duration, done func(*stretch) bool) (*stretch, error) {
	s, spoiled := new(stretch), false
	err := func() error {
		round, err := e.Driver.Open(0, 0)
		if err != nil {
			return err
		}
		defer round.Close()
		if _, err := round.Time(1, 0); err != nil {
			return err
		}
		for began := now(); len(s.batches) == 0 || !done(s); s.wall = now() - began {
			b, err := round.Time(max(1, int(batchTime/max(e.Estimate, 0.1))), 0)
			if err != nil {
				return err
			}
			s.batches = append(s.batches, b)
			s.calls, s.ns, s.collections, s.garbage = s.calls+b.Calls, s.ns+b.NS, s.collections+b.Collections, s.garbage+b.Garbage
		}
		spoiled, err = driver.FullRound{Round: round}.Spoiled()
		return err
	}()
	if spoiled && err == nil {
		return e.stretch(now, done)
	}
	return s, err
}

// busy reports that next to no batch waited, but for a foretold collection in some.
func (s *stretch) busy(foretold bool) bool {
	var busy, waited int
	for _, b := range s.batches {
		if b.Busy {
			busy++
		} else if !foretold || b.Collections == 0 {
			waited++
		}
	}
	return 2*busy >= len(s.batches) && 9*waited <= busy
}

// collectionPeriod returns the calls between collections, or 0 if they are not the
// function's: it allocates too little, or all the garbage is the copies of its input.
// Rare collections of a small heap count only as other bursts do, if they show.
func (s *stretch) collectionPeriod() float64 {
	const heavy, smallHeap = 0.05, 8 << 20 // bytes a nanosecond, and bytes
	var ns float64
	for _, b := range s.batches {
		ns += min(b.NS, cmp.Or(b.CPU, b.NS))
	}
	headroom, seen := s.batches[0].Headroom, float64(s.collections)
	switch {
	case s.garbage <= heavy*ns && (seen == 0 || headroom > 0 && headroom < smallHeap) || s.garbage < leastShare*headroom*seen:
		return 0
	case seen >= 3 || seen > 0 && headroom == 0:
		return float64(s.calls) / seen
	case seen > 0: // a count so small is rough, and the bytes leave out the copies
		return float64(s.calls) / max(seen, s.garbage/headroom)
	}
	return headroom / s.garbage * float64(s.calls)
}

// littered reports that the garbage came all through the stretch, so that it foretells the collections.
func (s *stretch) littered() bool {
	most := max(4*s.garbage/float64(len(s.batches)), s.batches[0].Headroom/8)
	return !slices.ContainsFunc(s.batches, func(b Sample) bool { return b.Garbage > most })
}

// explain takes out of the batches what is known to be the machine's, and the work of foretold
// collections. Any waiting stays.
func (s *stretch) explain(foretold bool) {
	fastest := slices.MinFunc(s.batches, func(a, b Sample) int { return cmp.Compare(a.NS, b.NS) }).NS
	for i := range s.batches {
		b := &s.batches[i]
		b.NS = own(*b, fastest/float64(b.Calls), false)
		if next := s.batches[min(i+1, len(s.batches)-1)]; foretold && b.Collections+next.Collections > 0 {
			b.NS, b.CPU = fastest+max(0, b.NS-b.CPU), fastest
		}
	}
}

func elapsed(_ int, b Sample) float64 { return b.NS }

// bursts returns how many calls had been made at the end of each batch whose
// cost stands out, or nothing if together they matter little.
func (s *stretch) bursts(cost func(int, Sample) float64) (at []float64) {
	costs := make([]float64, len(s.batches))
	for i, b := range s.batches {
		costs[i] = cost(i, b)
	}
	usual := stats.Quantile(costs, 0.25)
	var calls, excess, total float64
	// Beside a large burst, the small ones are the machine's.
	least := max(burstRatio*usual, usual+batchTime/2, slices.Max(costs)/8)
	for i, c := range costs {
		calls, total = calls+float64(s.batches[i].Calls), total+c
		if c > least {
			at, excess = append(at, calls), excess+c-usual
		}
	}
	if excess < leastShare*total {
		return nil
	}
	return at
}

// recurring tells a function's own bursts from the machine's, given two stretches of
// one length: they come at the same calls in both, or use the processor in both.
func recurring(a, b *stretch) (period float64, seen int) {
	at := a.bursts(func(i int, s Sample) float64 { return min(s.NS, b.batches[i].NS) })
	busy := func(_ int, s Sample) float64 { return min(s.NS, s.CPU) }
	if n := min(len(a.bursts(busy)), len(b.bursts(busy))); n >= 3 && n > 2*len(at) {
		return float64(a.calls) / float64(n), n
	}
	switch n := len(at); {
	case n == 0 || float64(a.calls) > 3*at[n-1]: // they have ceased, so they were part of starting
		return 0, 0
	case n == 1:
		return at[0], 1
	default:
		return (at[n-1] - at[0]) / float64(n-1), n
	}
}

const (
	// A long round is a period, or as many as take longRound nanoseconds of each candidate.
	longRound = 16e6
	// longSample makes small what a collector does between a sample's end and the
	// stopping of its process.
	longSample = 4e6
	pieceTime  = 1.5e6
	// The budget is to last for this many long rounds, or for the fewer if a
	// round could otherwise not hold one period.
	longRounds, fewestLongRounds = 20, 8
)

// lengthen makes a class's pace cover whole periods of its rarest burst, with no
// untimed call between samples. It notes whose period the budget cannot cover.
func (r *race) lengthen(class []*candidate, p *pace) {
	var period, turn float64
	for _, l := range class {
		if !l.Command {
			turn += max(l.Estimate+l.Untimed, l.Wall, 0.1)
		}
	}
	affordable := float64(r.budget()) / turn // calls of each
	for _, l := range class {
		if l.Period > affordable/fewestLongRounds {
			l.Uncovered = int(math.Round(l.Period))
		} else {
			period = max(period, l.Period)
		}
	}
	if period == 0 {
		return
	}
	fit, each := affordable/longRounds/period, period*max(class[0].Estimate, 0.1)
	periods := max(1, math.Floor(min(fit, longRound/each)))
	if r.Repetitions == nil {
		p.samples = max(1, int(periods/math.Ceil(longSample/each)))
	}
	samples := float64(p.samples)
	inSample := max(1, math.Floor(periods/samples))
	if samples > 4*max(fit, 1) { // too many repetitions for a period each
		inSample = periods / samples
	}
	p.calls, p.lead = max(1, int(math.Round(inSample*period))), 0
	// A long sample is interleaved piece by piece, or the machine would change under it.
	piece := pieceTime
	if isParallel(class) {
		piece = 2 * spreadTime
	}
	pieces := max(1, math.Floor(inSample*each/piece))
	p.piece = int(math.Ceil(float64(p.calls) / pieces))
	if r.Warmup == nil && fit >= periods+2 {
		// The heap reaches its size, and rounds begin at any point of a period.
		if phase := 1 - r.random.Float64(); slices.ContainsFunc(class, func(l *candidate) bool { return l.Period > 0 && (!l.Collects || !l.Settles) }) {
			p.settle = int(period * (1 + phase))
		} else {
			p.phase = phase
		}
	}
}
