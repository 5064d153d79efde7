package round

import (
	"math"
	"slices"

	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/internal/measure/calibrate"
	"github.com/assay/assay/stages/internal/measure/schedule"
)

// A plan is how one round treats a candidate.
type plan struct {
	phase    float64 // see driver.Driver
	warmup   int     // untimed calls after the start
	examined int     // further untimed calls, whose allocations are counted and which are timed singly
	samples  int
	calls    int // in one sample
	batch    int // the most calls before a rival has its turn
	excused  bool
}

// All in nanoseconds.
const (
	// batchWall is long beside the cold start of a process that has just woken, and short beside a machine's changes of speed.
	batchWall = 1e6
	// parallelBatch is twice what the kernel takes to spread the threads of such a process over the cores.
	parallelBatch = 10e6
	// shortRound is about what starting a process takes anyway.
	shortRound = 8e6
	// examinedWall is spent on the examined calls. From countedCall on there are none, since counting does not disturb a timed call.
	examinedWall, countedCall = 2e6, 1e6
	// resolvedCall is the least that the clock can time singly, to a few percent.
	resolvedCall = 500
)

const (
	// mostSamples in a round leave little of the noise within a process. What
	// remains is between processes, and only more rounds reduce that.
	mostSamples  = 48
	mostExamined = 1000
	// closeAfter is the number of rounds after which a race that goes on is a close one.
	closeAfter = 12
)

// plans returns one for each of those who run a round.
func (r *race) plans(running []*entrant) []plan {
	plans, paces := make([]plan, len(running)), make([]calibrate.Pace, len(running))
	if r.UnderLoad {
		return slices.Repeat([]plan{{samples: 1, calls: 1, batch: 1}}, len(running))
	}
	for i, e := range running {
		paces[i] = e.paceNow(r.order.Progress.Runs[e.Name].Call)
	}
	phase, excused := 1-r.random.Float64(), r.excuses()
	for _, group := range calibrate.Like(paces) {
		shared, price := sharedPace(paces, group), 0.0
		for _, i := range group {
			price = max(price, float64(running[i].price))
		}
		for _, i := range group {
			pace := shared
			pace.Period, pace.Process = sharedPeriod(paces, group, i), paces[i].Process
			length := r.length(price, len(running))
			if pace.Fixed > 0 {
				length = r.benchLength(len(running))
			}
			plans[i] = r.plan(pace, length)
			plans[i].excused = excused
			if shared.Litters {
				plans[i].phase = phase
			}
		}
	}
	return plans
}

// paceNow returns an entrant's pace with the time that its rounds have shown, if it has had any.
func (e *entrant) paceNow(call float64) calibrate.Pace {
	p := e.Pace
	if call > 0 {
		p.Call, p.Wall = call, p.Wall-p.Call+call
	}
	return p
}

// sharedPace returns the pace that suits all of a group.
func sharedPace(paces []calibrate.Pace, group []int) calibrate.Pace {
	shared := paces[group[0]]
	untimed := 0.0
	for _, i := range group {
		p := paces[i]
		untimed, shared.Warmup = max(untimed, p.Wall-p.Call), max(shared.Warmup, p.Warmup)
		shared.Litters, shared.Parallel = shared.Litters || p.Litters, shared.Parallel || p.Parallel
	}
	shared.Wall = shared.Call + untimed
	return shared
}

// sharedPeriod returns the longest period of a group. One that is dear is spared those whom no bias could make its equal.
func sharedPeriod(paces []calibrate.Pace, group []int, of int) (period float64) {
	const dear, distinct = 250e6, 1.5
	own := paces[of]
	for _, i := range group {
		apart := max(paces[i].Call/own.Call, own.Call/paces[i].Call) > distinct
		if !apart || paces[i].Period*own.Wall < dear {
			period = max(period, paces[i].Period)
		}
	}
	return period
}

// excuses reports that interruptions are taken out of the samples. That is done for all or for
// none: they cannot be told from a candidate's own waiting, and no long call escapes them.
func (r *race) excuses() bool {
	const longest = 2.5e6
	return !slices.ContainsFunc(r.Entrants, func(e Entrant) bool { return !e.Pace.Busy || e.Pace.Call > longest })
}

// length returns the nanoseconds for which a candidate is to be timed in a round, given the price of starting one.
// Much noise lies between rounds, so greater length pays only in a close race whose rounds are running out.
// It depends on no ratio, so it tells the test nothing.
func (r *race) length(price float64, running int) float64 {
	number, most := r.order.Progress.Rounds, float64(r.order.MostRounds)
	if number < closeAfter {
		return shortRound
	}
	late := min(1, float64(number)/most)
	share := float64(r.order.Budget) / most / float64(running) * (0.25 + 4.5*math.Pow(late, 6))
	return max(shortRound, share, price)
}

// benchLength is length for a package's own benchmarks. Each round links the whole test binary for every candidate,
// which takes far longer than the round. The first links serve all cases, and later ones only the few that are in doubt.
// So those get rounds that spend the budget well before the most that there may be.
func (r *race) benchLength(running int) float64 {
	const first, stretch = 20e6, 1.5
	if r.order.Progress.Rounds < schedule.GlanceRounds {
		return first
	}
	return max(first, stretch*float64(r.order.Budget)/float64(r.order.MostRounds*running))
}

func (r *race) plan(pace calibrate.Pace, length float64) plan {
	p := plan{warmup: pace.Warmup, batch: batchOf(pace)}
	p.calls = p.batch
	if pace.Period > 0 { // a sample is whole periods, and so are all together
		p.calls = int(math.Round(pace.Period * math.Ceil(float64(p.batch)/pace.Period)))
	}
	p.samples = int(min(mostSamples, math.Ceil(length/(float64(p.calls)*pace.Wall))))
	if r.Repetitions != nil {
		number := r.order.Progress.Rounds
		p.samples = *r.Repetitions*(number+1)/r.Rounds - *r.Repetitions*number/r.Rounds
		if float64(p.calls)*pace.Wall > length { // then the round, and not each sample, is a period
			p.calls = max(p.batch, int(math.Ceil(pace.Period/float64(p.samples))))
		}
	}
	if r.Warmup != nil {
		p.warmup = *r.Warmup
	}
	switch {
	case pace.Process && r.order.Progress.Rounds > 0:
		p.warmup = 0
	case pace.Fixed > 0:
		p.warmup = min(p.warmup, 1)
	case !pace.Process && pace.Call < countedCall:
		p.examined = int(min(mostExamined, math.Ceil(examinedWall/pace.Wall)))
	}
	return p
}

// batchOf returns the calls that a candidate makes in one turn.
func batchOf(pace calibrate.Pace) int {
	// Where inputs are dear, so many calls or nanoseconds still outweigh the waking.
	const fewCalls, fewNanoseconds, dearest = 16, 20e3, 50e6
	switch {
	case pace.Fixed > 0:
		return pace.Fixed
	case pace.Process:
		return 1
	case pace.Parallel:
		return int(math.Ceil(parallelBatch / pace.Wall))
	}
	few := min(fewCalls, fewNanoseconds/pace.Call)
	if pace.Queries { // drawing arguments keeps no structure in the cache, so only the calls count
		few = batchWall / pace.Call
	}
	few = min(few, dearest/pace.Wall)
	return int(math.Ceil(min(driver.MostCalls, max(batchWall/pace.Wall, few))))
}
