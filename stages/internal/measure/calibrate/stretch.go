package calibrate

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/stats"
)

// A stretch is consecutive batches of calls in one process. The first is one call.
type stretch struct {
	batches batches
	calls   int
	wall    time.Duration
	timed   time.Duration // of that, in the calls
}

type batch struct {
	driver.Batch
	wall time.Duration
}

type batches []batch

func (s *stretch) add(b driver.Batch, wall time.Duration) {
	s.batches, s.calls, s.wall = append(s.batches, batch{b, wall}), s.calls+b.Calls, s.wall+wall
	s.timed += time.Duration(b.NS)
}

// A cost is some nanoseconds of a batch.
type cost func(batch) float64

// own is a batch's time without what the machine is known to have taken from it.
func own(b batch) float64 { return b.Own(0) }

func cpu(b batch) float64 { return b.CPU }

func (bs batches) sum(of cost) (sum float64) {
	for _, b := range bs {
		sum += of(b)
	}
	return sum
}

func (bs batches) calls() float64 { return bs.sum(func(b batch) float64 { return float64(b.Calls) }) }

func (bs batches) collections() float64 {
	return bs.sum(func(b batch) float64 { return float64(b.Collections) })
}

// typical returns the cost of a call in the median batch.
func (bs batches) typical(of cost) float64 {
	costs := make([]float64, len(bs))
	for i, b := range bs {
		costs[i] = of(b) / float64(b.Calls)
	}
	return stats.Median(costs)
}

// late returns the batches that show the settled cost.
func (s *stretch) late() batches { return s.batches[len(s.batches)/2:] }

// spent reports that a stretch has had all its time. A call after the first tells whether that one was special.
func (s *stretch) spent(want length, process bool) bool {
	if process && want.most == 0 {
		return true
	}
	most := want.most
	if s.calls < want.calls && s.timed < want.work { // the clock went into making inputs
		most *= 4
	}
	return s.wall-s.batches[0].wall >= most && (s.calls > 2 || s.calls == 2 && s.wall > time.Second)
}

// suffices reports that more calls would show nothing new.
func (s *stretch) suffices(want length) bool {
	n := len(s.batches)
	if n < 4 || s.calls < want.calls || s.wall < want.least {
		return false
	}
	steady := s.batches[s.settledAt(want.tolerance):]
	settling := s.batches[n/4:n/2].typical(own) > want.tolerance*s.late().typical(own)
	collecting := steady.litters() && steady.collections() < 3 && want.least > 0
	// One burst may be the machine's. The next is due within as many calls again.
	bursts := steady.bursts()
	unconfirmed := len(bursts) == 1 && steady.calls() < 2.2*bursts[0]+2
	return !settling && !collecting && !unconfirmed
}

// settledAt returns the first batch from which a call takes about its late time. It is never the first of all.
func (s *stretch) settledAt(tolerance float64) int {
	late := s.late().typical(own)
	at := 1
	for 2*at < len(s.batches) {
		next := at + (at+3)/4
		if s.batches[at:next].typical(own) <= tolerance*late {
			break
		}
		at = next
	}
	return min(at, len(s.batches)/2)
}

// heavyGarbage is the bytes a nanosecond from which fresh pages and collections cost a percent or more.
const heavyGarbage = 0.02

func (bs batches) litters() bool {
	return bs.sum(func(b batch) float64 { return b.Garbage }) > heavyGarbage*bs.sum(own)
}

// leastShare is the part of the time from which bursts must be in every round.
const leastShare = 0.03

// leastBurst is more nanoseconds than a cold cache or an interrupt costs.
const leastBurst = 30e3

// bursts returns the calls made at the end of each batch that took far longer than usual
// without a collection, or nothing if together they matter little.
func (bs batches) bursts() (at []float64) {
	usual, largest := bs.typical(own), 0.0
	excess := make([]float64, len(bs))
	for i, b := range bs {
		if over := own(b) - usual*float64(b.Calls); over > max(usual*float64(b.Calls), leastBurst) && !bs.collecting(i) {
			excess[i], largest = over, max(largest, over)
		}
	}
	var calls, total float64
	for i, b := range bs {
		calls += float64(b.Calls)
		if excess[i] > largest/8 { // beside a large burst, the small ones are the machine's
			at, total = append(at, calls), total+excess[i]
		}
	}
	if total < leastShare*bs.sum(own) {
		return nil
	}
	return at
}

// collecting reports that a collection began in a batch or in the one before, and
// may explain its cost. It does not explain a long wait.
func (bs batches) collecting(i int) bool {
	return bs[i].Collections+bs[max(0, i-1)].Collections > 0 && (bs[i].Busy || 2*bs[i].CPU > bs[i].NS)
}

// burstPeriod returns the calls from one burst to the next, or 0.
func (bs batches) burstPeriod() float64 {
	at := bs.bursts()
	n := len(at)
	if n < 2 || bs.calls() > 3*at[n-1] { // bursts that have ceased were part of starting
		return 0
	}
	return spacing(at, bs.calls())
}

// collectionPeriod returns the calls from one collection to the next, or 0 if they cost too little to matter.
func (bs batches) collectionPeriod() float64 {
	// A small heap is collected in under a millisecond, so only a large one needs foretelling.
	const largeHeap = 8 << 20
	garbage, headroom := bs.sum(func(b batch) float64 { return b.Garbage }), bs[0].Headroom
	seen := bs.collections()
	if seen < 3 && headroom > largeHeap && bs.litters() {
		return bs.calls() / max(seen, garbage/headroom)
	}
	if seen == 0 || !bs.costly(own) && !bs.costly(cpu) {
		return 0
	}
	var calls float64
	var at []float64 // the calls made when each began
	for _, b := range bs {
		calls += float64(b.Calls)
		at = append(at, slices.Repeat([]float64{calls}, b.Collections)...)
	}
	if len(at) == 1 && headroom > 0 { // so small a count is rough
		return calls / max(1, garbage/headroom)
	}
	return spacing(at, calls)
}

// spacing returns the calls from one event to the next, given when they came among so many calls.
func spacing(at []float64, calls float64) float64 {
	n := len(at)
	if n == 1 {
		return calls
	}
	return max((at[n-1]-at[0])/float64(n-1), calls/float64(n+1))
}

// costly reports that the batches with a collection cost enough more than the others to matter.
func (bs batches) costly(of cost) bool {
	var with, without batches
	for i, b := range bs {
		if bs.collecting(i) {
			with = append(with, b)
		} else {
			without = append(without, b)
		}
	}
	return len(without) == 0 || with.sum(of)-with.calls()*without.typical(of) > leastShare*bs.sum(of)
}

// busy reports that next to no batch waited for anything but a collection.
func (bs batches) busy() bool {
	var busy, waited int
	for i, b := range bs {
		if b.Busy {
			busy++
		} else if !bs.collecting(i) {
			waited++
		}
	}
	return 2*busy >= len(bs) && 9*waited <= busy
}

func (s *stretch) pace(of Subject) Pace {
	settled := s.settledAt(of.length().tolerance)
	steady := s.batches[settled:]
	burstPeriod := steady.burstPeriod()
	p := Pace{
		Call: steady.sum(own) / steady.calls(), First: s.batches[0].NS,
		Wall:     s.late().typical(func(b batch) float64 { return float64(b.wall) - b.NS }),
		Period:   max(burstPeriod, steady.collectionPeriod()),
		Surveyed: s.calls > RarestBurst, Process: of.Process, Queries: of.Queries, Litters: steady.litters(),
		Parallel: s.late()[0].Helped, Busy: steady.busy() && burstPeriod == 0,
	}
	if p.Period == 0 {
		p.Call = steady.typical(own)
	} else {
		p.Period = max(1, p.Period)
	}
	p.Call = cmp.Or(p.Call, 0.1) // below the clock's resolution
	p.Wall = max(p.Wall, 0) + p.Call
	p.Warmup = warmup(of, p, int(s.batches[:settled].calls()))
	return p
}

// warmup returns the untimed calls of each process, given those after which the stretch had settled.
func warmup(of Subject, p Pace, settled int) int {
	const (
		usual    = 5     // calls, which fill pools and caches
		usualFor = 5e6   // nanoseconds, at most
		slowCall = 100e6 // beside which a start is lost, unless the first call has shown otherwise
	)
	switch {
	case of.Process:
		return 0
	case of.Compiles: // its compiler works beside the calls, and may take longer in another process
		settled += settled / 2
	case p.Call > slowCall && !of.Cold && p.First < 1.15*p.Call:
		return 0
	}
	return max(settled, 1+int(math.Min(usual-1, usualFor/p.Wall)))
}

// Like groups paces of like speed, by index. All of a group must be treated alike, since any
// difference in treatment that lasts over the rounds would be found as one between the candidates.
func Like(paces []Pace) (groups [][]int) {
	const apart = 2.5
	order := make([]int, len(paces))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(paces[a].Call, paces[b].Call) })
	for n, i := range order {
		if n == 0 || paces[i].Call > apart*paces[order[n-1]].Call {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], i)
	}
	return groups
}
