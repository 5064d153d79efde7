package gobench

import (
	"cmp"
	"math"
	"slices"
	"time"
)

// The lengths of a run, in nanoseconds.
const (
	shortestRun = 2e6
	// longRun is the most that collections, or costly set-up, ask for.
	longRun = 200e6
	// longestRun is go test's own, for a benchmark whose figures depend on b.N.
	longestRun = 1e9
)

// Calibrate finds the least b.N at which the figures are those of a long run:
// it holds several collections, and what is done once has ceased to show.
func (d *Driver) Calibrate() error {
	if err := d.Link(0, 1); err != nil {
		return err
	}
	began := time.Now()
	r, err := d.open(0, d.site.Job.Observer())
	if err != nil {
		return err
	}
	defer r.Close()
	first, err := r.run(1)
	if err != nil {
		return err
	}
	starting, one := float64(time.Since(began))-first.timed(), first
	r.Untimed = starting
	if first.timed() < longestRun/2 {
		one, err = r.best(1) // the first run was cold, and held its parents' set-up
	}
	last := one
	d.Single = one.totals
	for err == nil {
		calls := min(callsFor(one, last, starting), 100*float64(last.calls), 1e9)
		if calls < 1.3*float64(last.calls) {
			break
		}
		last, err = r.best(int(math.Ceil(calls)))
	}
	r.Calls, r.Estimate, r.Untimed = last.calls, last.call(), last.wall-last.timed()
	return err
}

// callsFor returns the b.N that a sample needs, judging by a run of one call and
// the longest run so far. Their difference is what the benchmark does only once.
func callsFor(one, last benchRun, starting float64) float64 {
	n := float64(last.calls)
	call := max(last.timed()/n, 0.1)
	if last.calls == 1 {
		return max(shortestRun/call, min(4, longRun/call))
	}
	once := func(unit string) float64 { return max(0, one.figures[unit]-last.figures[unit]) * n / (n - 1) }
	calls := starting / 4 / call // so that set-up is not nearly all of a round
	if bytes := last.figures["B/op"]; bytes/call > 0.05 {
		calls = max(calls, 4*last.headroom/bytes)
	}
	for _, unit := range []string{"B/op", "allocs/op"} { // which are rounded down
		calls = max(calls, 2*once(unit)/max(1, last.figures[unit]/250))
	}
	calls = max(shortestRun/call, min(calls, longRun/call))
	if one.call() > 1.25*last.call() {
		calls = max(calls, min(25*once("ns/op")/last.call(), longestRun/call))
	}
	// Time with the timer stopped may grow with b.N too.
	if wall := (last.wall - one.wall) / n; wall > 10*call {
		calls = min(calls, max(longRun/4/wall, min(calls/10, longestRun/wall)))
	}
	return calls
}

// best returns the fastest of a few runs, or of one if that is long.
func (r *round) best(calls int) (best benchRun, err error) {
	for i, spent := 0, 0.0; i < 3 && spent < 50e6; i++ {
		run, err := r.run(calls)
		if err != nil {
			return run, err
		}
		spent += run.timed()
		if i == 0 || run.call() < best.call() {
			best = run
		}
		best.wall = min(best.wall, run.wall)
		if i > 0 && run.wall > longRun {
			break
		}
	}
	return best, nil
}

// likeSpeed is wide, since one run on a busy machine is a rough estimate.
const likeSpeed = 8

// MatchCalls gives drivers of like speed the same b.N, the largest that one of them needs.
func MatchCalls(drivers []*Driver) {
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
