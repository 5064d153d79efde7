package gobench

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/assay/assay/stages/result"
)

// The lengths of a run, in nanoseconds.
const (
	// shortestRun is about what passes between two runs. A machine changes its speed within milliseconds,
	// so many short runs in turn tell more than a few long ones.
	shortestRun = 1e6
	// sharedRun is twice what the kernel takes to spread a benchmark's threads over the cores.
	sharedRun = 10e6
	// longRun is the most that collections, or costly set-up, ask for.
	longRun = 200e6
	// longestRun is go test's own, for a benchmark whose figures depend on b.N.
	longestRun = 1e9
)

// A Setting says how a benchmark is run. Times are in nanoseconds.
type Setting struct {
	// Calls is the b.N of a batch, Estimate the time of a call, and
	// Untimed that of a batch which is not the benchmark's timed part.
	Calls             int
	Estimate, Untimed float64
	// Single has the counts of a run of one call, which hold all that the benchmark does only once.
	Single map[string]float64
	// Serial says that one goroutine does its work and waits for nothing, so that the processor's time is a fair measure of it.
	Serial bool `json:",omitempty"`
	// Company says that the program has other goroutines.
	Company bool `json:",omitempty"`
	// Alone says that the benchmarks before it are left out, since they are dear and make no difference to it.
	Alone bool `json:",omitempty"`
	// Timeless says that it leaves out its ns/op. Its times are the clock's, and serve only to pace it.
	Timeless bool `json:",omitempty"`
}

// Calibrate finds the least b.N at which the figures are those of a long run:
// it holds several collections, and what is done once has ceased to show.
func (d *Driver) Calibrate() error {
	if err := d.Link(0, 1); err != nil {
		return err
	}
	first, last, err := d.lengthen()
	if err == nil {
		d.Alone, err = d.standsAlone(first, last)
	}
	return err
}

// lengthen makes ever longer runs in one process, until one is long enough.
func (d *Driver) lengthen() (first, last benchRun, err error) {
	began := time.Now()
	r, err := d.open(0, false, d.site.Job.Observer())
	if err != nil {
		return first, last, err
	}
	defer r.Close()
	if first, err = r.run(request{Calls: 1}); err != nil {
		return first, last, err
	}
	one := first
	r.thorough = first.cameFar()
	r.Untimed = float64(time.Since(began)) - first.timed()
	if first.timed() < longestRun/2 {
		if one, err = r.best(1); err != nil { // the first run was cold
			return first, last, err
		}
		if err = r.probe(one); err != nil {
			return first, last, err
		}
	}
	d.Single = one.totals
	if last, err = d.climb(one, r.run, r.best); err != nil {
		return first, last, err
	}
	d.Calls, d.Estimate, d.Untimed = last.calls, last.own(d.Serial), last.untimed()
	return first, last, nil
}

// climb returns the first run that is long enough. Those on the way are made once, but it ends only on the best of several:
// a stall makes a few calls look long enough, and their figure would then be mostly that of starting the timer.
func (d *Driver) climb(one benchRun, once func(request) (benchRun, error), best func(int) (benchRun, error)) (last benchRun, err error) {
	last = one
	for sure := true; err == nil; {
		calls, step := min(d.callsFor(one, last), 1e9), 100*float64(last.calls)
		switch enough := calls < 1.3*float64(last.calls); {
		case enough && sure:
			return last, nil
		case enough:
			last, err = best(last.calls)
			sure = true
		case calls > step:
			last, err = once(request{Calls: int(step)})
			sure = false
		default:
			last, err = best(int(math.Ceil(calls)))
			sure = true
		}
	}
	return last, err
}

// probe finds whether a benchmark is serial. One run that shows it is enough, since a collection or the
// machine can make any run look otherwise. The runs are too short for most collections.
func (r *round) probe(one benchRun) error {
	const tries, length, mostCalls = 8, 500e3, 100
	uncollected := one.headroom / 4 / max(1, one.figures["B/op"])
	calls := min(mostCalls, length/one.own(true), uncollected)
	for try, spent := 0, 0.0; try < tries && spent < longRun; try++ {
		run, err := r.run(request{Calls: int(math.Ceil(calls)), Probe: true})
		r.Serial, r.Company = run.Serial, r.Company || run.Company
		if err != nil || run.Serial || run.CPU == 0 {
			return err
		}
		spent += run.Wall
		// After a run of microseconds, stopping the timer may wait for the thread that starting it has woken.
		calls = min(4*calls, length/run.own(true), uncollected)
	}
	return nil
}

// standsAlone reports whether rounds can do without the benchmarks before this one, given its first
// run and its last after them. Every round runs those again, which for a whole package grows with the
// square of their number. So where they are dear, it is tried alone, and must then give the same figures.
func (d *Driver) standsAlone(first, last benchRun) (bool, error) {
	const alike = 1.1
	if !first.cameFar() || first.way < 2*last.wall {
		return false, nil
	}
	r, err := d.open(0, true, nil)
	if err != nil {
		return false, err
	}
	defer r.Close()
	r.thorough = true
	r.limits.Timeout = time.Second + 2*time.Duration(first.way+first.wall) // it may wait for what is not there
	run, err := r.best(last.calls)
	if _, failed := errors.AsType[*result.Failure](err); failed || err != nil {
		return false, d.site.Job.Context.Err()
	}
	same := func(a, b float64) bool { return max(a, b) <= alike*min(a, b) }
	for unit, x := range last.figures {
		if unit != "ns/op" && unit != "MB/s" && !same(x, run.figures[unit]) {
			return false, nil
		}
	}
	return same(run.own(d.Serial), last.own(d.Serial)), nil
}

// cameFar reports that the benchmarks before a run have taken longer than a round's samples do.
func (b benchRun) cameFar() bool { return b.passed > 0 && b.way >= 20e6 }

// callsFor returns the b.N that a sample needs, judging by a run of one call and
// the longest run so far. Their difference is what the benchmark does only once.
func (d *Driver) callsFor(one, last benchRun) float64 {
	n := float64(last.calls)
	call := max(min(last.timed()/n, last.own(d.Serial)), 0.1)
	// A large heap or a busy machine makes the collection between two runs dear, and then fewer of them pay.
	between := min(one.untimed(), last.untimed())
	shortest := min(max(shortestRun, between), 4*shortestRun)
	if !d.Serial {
		shortest = sharedRun
	}
	// Twice leaves room for a machine that is faster now. The last run of go test may take half as long again as it aims at.
	shortest = max(shortest, min(2*float64(d.Late), 1.5*longestRun))
	if last.calls == 1 {
		return max(shortest/call, min(4, longRun/call))
	}
	once := func(unit string) float64 { return max(0, one.figures[unit]-last.figures[unit]) * n / (n - 1) }
	calls := one.untimed() / 4 / call // so that set-up is not nearly all of a run
	if bytes := last.figures["B/op"]; bytes/call > 0.05 {
		// One collection more or less must not show. The untimed part holds one, so it bounds their cost.
		const collections, timesTheCost = 4, 16
		calls = max(calls, min(collections*last.headroom/bytes, timesTheCost*between/call))
	}
	for _, unit := range []string{"B/op", "allocs/op"} { // which are rounded down
		calls = max(calls, 2*once(unit)/max(1, last.figures[unit]/250))
	}
	calls = max(shortest/call, min(calls, longRun/call))
	if alone, each := one.own(d.Serial), last.own(d.Serial); alone > 1.25*each {
		calls = max(calls, min(25*(alone-each)*n/(n-1)/each, longestRun/call))
	}
	// Time with the timer stopped may grow with b.N too.
	if wall := call + (last.untimed()-one.untimed())/n; wall > 10*call {
		calls = min(calls, max(longRun/4/wall, min(calls/10, longestRun/wall)))
	}
	return calls
}

// best returns the fastest of a few runs, or of one if that is long.
func (r *round) best(calls int) (best benchRun, err error) {
	r.solo = r.maySolo() && machine.busy()
	tries := 3
	if r.thorough && calls > 1 {
		tries = 10
	}
	for i, spent := 0, 0.0; i < tries && (spent < 20e6 || i == 1 && spent < longRun/2); i++ {
		run, err := r.run(request{Calls: calls})
		if err != nil {
			return run, err
		}
		spent += run.timed()
		if i == 0 || run.own(r.Serial) < best.own(r.Serial) {
			best = run
		}
		if i > 0 && run.wall > longRun || i > 1 && run.wall > sharedRun {
			break
		}
	}
	return best, nil
}

// likeSpeed is wide, since one run on a busy machine is a rough estimate.
const likeSpeed = 8

// Match has rivals run in the same way. Those of like speed get the same b.N, the largest that one of them needs.
func Match(drivers []*Driver) {
	serial, alone, company := true, true, false
	for _, d := range drivers {
		serial, alone, company = serial && d.Serial, alone && d.Alone, company || d.Company
	}
	for _, d := range drivers {
		d.Serial, d.Alone, d.Company = serial, alone, company
	}
	rest := slices.SortedFunc(slices.Values(drivers), func(a, b *Driver) int { return cmp.Compare(a.Estimate, b.Estimate) })
	for len(rest) > 0 {
		n, calls := 1, rest[0].Calls
		for ; n < len(rest) && rest[n].Estimate <= likeSpeed*rest[n-1].Estimate; n++ {
			calls = max(calls, rest[n].Calls)
		}
		for _, d := range rest[:n] {
			d.Calls = calls
		}
		rest = rest[n:]
	}
}
