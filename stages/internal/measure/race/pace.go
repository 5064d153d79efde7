package race

import (
	"cmp"
	"math"
	"slices"

	"github.com/assay/assay/stages/stats"
)

// A pace is how one round treats a candidate.
type pace struct {
	warmup  int // untimed calls after the start
	samples int
	calls   int     // in one sample
	lead    int     // untimed calls before each sample
	settle  int     // untimed calls after the warm-up
	phase   float64 // see driver.Driver
	// piece, if set, makes a sample of all its calls, in turns of at most so many.
	piece   int
	excused bool // from what the machine takes out of a sample
}

// All in nanoseconds.
const (
	// batchTime makes the clock's own cost a few ten-thousandths of a sample.
	batchTime = 100e3
	// A sample shorter than leadBelow would mostly show the cold caches of a
	// process that has just woken and the threads that wake with it, so untimed
	// calls go before it for leadTime.
	leadBelow = 500e3
	leadTime  = 300e3
	// spreadTime is what the kernel takes to spread the threads of a process that has just woken over the cores.
	spreadTime = 5e6
	// shortRound is about what starting the processes takes anyway. Fewer samples
	// would save little, and leave a record too coarse for a later check.
	shortRound = 16e6
	// warmTime is the most that an unset warmup takes beyond its first call,
	// and calls slower than unwarmedAbove get not even that one.
	warmTime      = 5e6
	unwarmedAbove = 100e6
)

const (
	defaultWarmup = 5
	// mostSamples in a round leave little of the noise within a process. What
	// remains is between processes, and only more rounds reduce that.
	mostSamples = 48
	// closeRace is the log ratio below which rounds are made long.
	closeRace = 0.2
)

// classes groups candidates of like speed. All candidates of a class get the same pace,
// since any difference in treatment that lasts over the rounds would be found
// as a difference between the candidates.
func classes(candidates []*candidate) [][]*candidate {
	sorted := slices.SortedStableFunc(slices.Values(candidates), func(a, b *candidate) int { return cmp.Compare(a.Estimate, b.Estimate) })
	var all [][]*candidate
	for i, l := range sorted {
		if i == 0 || l.Estimate > 2.5*sorted[i-1].Estimate {
			all = append(all, nil)
		}
		all[len(all)-1] = append(all[len(all)-1], l)
	}
	return all
}

func (r *race) paces(round int, candidates []*candidate) map[*candidate]pace {
	paces := map[*candidate]pace{}
	if r.UnderLoad {
		for _, l := range candidates {
			paces[l] = pace{samples: 1, calls: 1}
		}
		return paces
	}
	for _, class := range classes(candidates) {
		p := pace{warmup: r.warmup(class), calls: max(1, int(batchTime/max(class[0].Estimate, 0.1)))}
		if float64(p.calls)*class[0].Estimate < leadBelow {
			p.lead = int(math.Ceil(leadTime / max(class[0].Estimate, 0.1)))
		}
		if call := max(class[0].Estimate, 0.1); isParallel(class) {
			p.calls, p.lead = max(1, int(spreadTime/2/call)), int(spreadTime/call)
		}
		if slices.ContainsFunc(r.candidates, func(l *candidate) bool { return l.Untimed > 0 && !l.Command }) {
			p.calls, p.lead = 1, 0
		}
		if first := class[0]; first.Fixed > 0 {
			p.calls, p.lead = first.Fixed, 0
			if p.warmup = min(p.warmup, 1); r.Warmup == nil && float64(p.calls)*(first.Estimate+first.Untimed) > unwarmedAbove {
				p.warmup = 0
			}
		}
		p.samples = r.samples(round, class, p)
		r.lengthen(class, &p)
		p.excused = !slices.ContainsFunc(r.Entrants, Entrant.charged)
		for _, l := range class {
			own := p
			if l.Command {
				own.calls, own.lead, own.settle = 1, 0, 0
			}
			if l.Command && round > 0 {
				own.warmup = 0
			}
			paces[l] = own
		}
	}
	return paces
}

func isParallel(class []*candidate) bool {
	return slices.ContainsFunc(class, func(l *candidate) bool { return l.Parallel })
}

// charged reports that an entrant's interruptions must count, and so in fairness everybody's.
// They cannot be told from its own waiting, or its calls are too long for any to escape them.
func (e Entrant) charged() bool {
	const longest = 2.5e6
	return !e.Busy || e.Untimed > 0 || e.Estimate > longest
}

func (r *race) warmup(class []*candidate) int {
	if r.Warmup != nil {
		return *r.Warmup
	}
	call := class[0].Estimate
	if call > unwarmedAbove && !slices.ContainsFunc(class, func(l *candidate) bool { return l.Cold || l.First > 1.5*l.Estimate }) {
		return 0
	}
	return 1 + int(min(defaultWarmup-1, warmTime/max(call+class[0].Untimed, 1)))
}

// samples spreads fixed repetitions evenly. Otherwise a round is short, unless
// the class holds a close race: then the most rounds allowed share the budget,
// the early ones taking little, but as much for samples as for starting. Much noise
// lies between rounds, so greater length pays only when they are running out.
func (r *race) samples(round int, class []*candidate, p pace) int {
	if r.Repetitions != nil {
		rounds := r.mostRounds()
		return (*r.Repetitions*(round+1))/rounds - (*r.Repetitions*round)/rounds
	}
	var turn, price float64
	for _, l := range class {
		turn += (l.Estimate + l.Untimed) * float64(p.calls+p.lead)
		price += float64(l.price)
	}
	short := max(3, int(min(mostSamples, shortRound/max(turn, 1))))
	least := short
	if turn/float64(len(class)) > 2e6 {
		short, least = int(math.Ceil(shortRound/turn)), 1
	}
	for a, b := range pairs(class) {
		if r.standings[pairOf(a, b)] != settled && distance(a, b) < closeRace {
			late := float64(round) / float64(r.mostRounds())
			share := float64(r.budget()) / float64(r.mostRounds()) * (0.25 + 4.5*math.Pow(late, 6))
			return max(least, int(min(mostSamples, max(share, price)/max(turn, 1))))
		}
	}
	return short
}

// distance is how far apart a pair typically is in a round. It ignores which
// of them is ahead, so the length of a round tells the test nothing.
func distance(a, b *candidate) float64 {
	ratios := logRatios(a, b)
	if len(ratios) == 0 {
		return math.Abs(math.Log((a.Estimate + 1) / (b.Estimate + 1)))
	}
	for i, x := range ratios {
		ratios[i] = math.Abs(x)
	}
	return stats.Median(ratios)
}
