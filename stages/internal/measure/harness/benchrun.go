package harness

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/internal/lang/gocode"
	"github.com/assay/assay/stages/internal/measure/race"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

// A BenchRunner runs one testing.B benchmark in a race. A sample is one run of
// it with a fixed b.N, and Read gives reported figures under their units.
type BenchRunner struct {
	// Calls is the b.N of a sample, Estimate the nanoseconds of a call, and
	// Untimed those of a sample that are not the benchmark's timed part.
	Calls             int
	Estimate, Untimed float64
	// Excused is the time so far that went into the benchmark's own set-up.
	Excused time.Duration

	kit      *Kit
	c        result.Candidate
	bench    Bench
	tests    *gocode.Tests
	program  *gocode.Program
	observer *proc.Observer
	child    *proc.Worker
	figures  map[string][]float64 // of the round's samples, by unit
	runs     int
}

// BenchRunner returns the runner for one of a candidate's benchmarks.
func (k *Kit) BenchRunner(name string, b Bench) (*BenchRunner, error) {
	r := &BenchRunner{kit: k.kitOf[name], c: k.Candidate(name), bench: b}
	packages, err := r.kit.packagesOf(r.c)
	if err != nil {
		return nil, k.benchFault(name, err)
	}
	i := slices.IndexFunc(packages, func(p *gocode.Tests) bool { return p.ImportPath == b.Package })
	if i < 0 {
		return nil, &result.Failure{Cause: result.Crashed, Message: "no benchmarks in " + b.Package}
	}
	r.tests = packages[i]
	if r.program, err = r.tests.Build(r.kit.job); err != nil {
		return nil, k.benchFault(name, err)
	}
	return r, nil
}

// Ready links what the rounds from..to-1 need.
func (r *BenchRunner) Ready(from, to int) error {
	var layouts []int
	for round := from; round < to; round++ {
		layouts = append(layouts, r.kit.layout(round))
	}
	return r.program.Link(layouts)
}

// usualOverhead is what starting, stopping or sampling costs without any set-up.
const usualOverhead = 10 * time.Millisecond

func (r *BenchRunner) excuse(began time.Time, timed float64) {
	r.Excused += max(0, time.Since(began)-time.Duration(timed)-usualOverhead)
}

// Start starts a process, and waits until TestMain has done its set-up.
func (r *BenchRunner) Start(round int, _ float64) (float64, error) {
	spec, err := r.kit.testBinary(r.c, r.tests, r.program, round, "-test.run=^"+gocode.DriverTest+"$", "-test.bench="+anchored(r.bench.Name))
	if err != nil {
		return 0, err
	}
	defer r.excuse(time.Now(), 0)
	spec.Observer, r.figures = r.observer, nil
	if r.child, err = proc.StartWorker(r.kit.job.Context, spec); err != nil {
		return 0, r.kit.failure(err)
	}
	_, err = r.child.ReadLine(r.kit.untimedLimits())
	r.child.Pause()
	r.child.CalmMonitor()
	return 0, r.kit.failure(err)
}

// Stop lets TestMain and the benchmark clean up.
func (r *BenchRunner) Stop() {
	if r.child == nil {
		return
	}
	defer r.excuse(time.Now(), 0)
	r.child.Resume()
	if lim := r.kit.untimedLimits(); r.child.Send([]byte("0\n"), lim) == nil {
		_, _ = r.child.ReadLine(lim) // which fails once the process has ended
	}
	r.child.Close()
	r.child = nil
}

// A benchRun is one run of a benchmark.
type benchRun struct {
	calls    int
	figures  map[string]float64 // by unit
	wall     float64            // nanoseconds, with all that is untimed
	headroom float64            // bytes from one collection to the next
}

func (b benchRun) call() float64 { return b.figures["ns/op"] }

// timed is bounded by the clock, since a benchmark may report any ns/op.
func (b benchRun) timed() float64 { return min(b.wall, b.call()*float64(b.calls)) }

func (r *BenchRunner) run(calls int) (run benchRun, err error) {
	r.runs++
	lim, began := r.kit.limits(), time.Now()
	if lim.Timeout > 0 && calls > 1 { // it is for one call
		lim.Timeout += (2*time.Second + 4*time.Duration(r.Untimed)).Round(time.Second)
	}
	r.child.Resume()
	var line []byte
	if err = r.child.Send(fmt.Appendln(nil, calls), lim); err == nil {
		line, err = r.child.ReadLine(lim)
	}
	run = benchRun{calls: calls, figures: map[string]float64{}, wall: float64(time.Since(began))}
	r.child.Pause()
	if err != nil {
		return run, r.ended(err)
	}
	var rep struct {
		Figures, Failure string
		Headroom         float64
	}
	if json.Unmarshal(line, &rep) != nil {
		rep.Failure = fmt.Sprintf("wrote %.40q into the worker's channel", line)
	}
	fields := strings.Fields(rep.Figures)
	for i := 1; i+1 < len(fields); i += 2 {
		if x, ok := number(fields[i]); ok && result.Finite(x) != nil {
			run.figures[fields[i+1]] = x
		}
	}
	switch {
	case rep.Failure != "":
	case len(fields) == 0 || fields[0] == "0":
		rep.Failure = "it skipped itself at b.N = " + strconv.Itoa(calls)
	case fields[0] != strconv.Itoa(calls):
		rep.Failure = "it changes b.N"
	case run.call() <= 0:
		rep.Failure = "it reports no ns/op"
	default:
		run.headroom = max(rep.Headroom, 4<<20)
		r.excuse(began, run.timed())
		return run, nil
	}
	// The testing package goes on for a moment after a panic, which then ends the process.
	if !strings.HasPrefix(rep.Failure, "--- FAIL") {
		r.child.Resume()
		_, err := r.child.ReadLine(proc.Limits{Timeout: time.Second})
		if f, ok := errors.AsType[*proc.Failure](err); err != nil && !ok || ok && f.Cause != proc.Timeout {
			return run, r.ended(err)
		}
	}
	lines := strings.Split(strings.TrimSpace(r.kit.Scrub(rep.Failure)), "\n")
	f := &result.Failure{Cause: result.Crashed, Message: Shorten(strings.TrimSpace(lines[len(lines)-1]), 300), Run: r.runs}
	if len(lines) > 2 {
		f.Stderr = Shorten(strings.Join(lines, "\n"), 4000)
	}
	return run, f
}

// ended words the end of the process as a failure.
func (r *BenchRunner) ended(err error) error {
	err = r.kit.failure(err)
	if f, ok := errors.AsType[*result.Failure](err); ok && strings.HasPrefix(f.Stderr, "panic: ") {
		first, _, _ := strings.Cut(f.Stderr, "\n")
		f.Message = Shorten(first, 300)
	}
	return numbered(err, r.runs)
}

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
func (r *BenchRunner) Calibrate() error {
	r.observer = r.kit.job.Observer()
	defer func() { r.observer = nil }()
	defer r.Stop()
	if err := r.Ready(0, 1); err != nil {
		return err
	}
	began := time.Now()
	if _, err := r.Start(0, 0); err != nil {
		return err
	}
	first, err := r.run(1)
	if err != nil {
		return err
	}
	starting, one := float64(time.Since(began))-first.timed(), first
	if r.Untimed = starting; first.timed() < longestRun/2 {
		one, err = r.best(1) // the first run was cold, and held its parents' set-up
	}
	last := one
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
func (r *BenchRunner) best(calls int) (best benchRun, err error) {
	for i, spent := 0, 0.0; i < 3 && spent < 50e6; i++ {
		run, err := r.run(calls)
		if err != nil {
			return run, err
		}
		if spent += run.timed(); i == 0 || run.call() < best.call() {
			best = run
		}
		if best.wall = min(best.wall, run.wall); i > 0 && run.wall > longRun {
			break
		}
	}
	return best, nil
}

// likeSpeed is wide, since one run on a busy machine is a rough estimate.
const likeSpeed = 8

// MatchCalls gives runners of like speed the same b.N, the largest that one of them needs.
func MatchCalls(runners []*BenchRunner) {
	rest := slices.SortedFunc(slices.Values(runners), func(a, b *BenchRunner) int { return cmp.Compare(a.Estimate, b.Estimate) })
	for len(rest) > 0 {
		n, calls := 1, rest[0].Calls
		for ; n < len(rest) && rest[n].Estimate <= likeSpeed*rest[n-1].Estimate; n++ {
			calls = max(calls, rest[n].Calls)
		}
		for _, r := range rest[:n] {
			r.Calls = calls
		}
		rest = rest[n:]
	}
}

// Entrant returns the runner ready to race.
func (r *BenchRunner) Entrant() race.Entrant {
	return race.Entrant{Runner: r, First: r.Estimate, Estimate: r.Estimate, Untimed: r.Untimed / float64(r.Calls), Fixed: r.Calls}
}

// Sample makes one run, of its own number of calls.
func (r *BenchRunner) Sample(int, int) (race.Sample, error) {
	run, err := r.run(r.Calls)
	if r.figures == nil {
		r.figures = map[string][]float64{}
	}
	for unit, x := range run.figures {
		r.figures[unit] = append(r.figures[unit], x)
	}
	return race.Sample{NS: run.call() * float64(r.Calls), Calls: r.Calls}, err
}

// Warmed forgets the figures so far.
func (r *BenchRunner) Warmed() { r.figures = nil }

// Spoiled is never so, since a benchmark has no input from Assay.
func (r *BenchRunner) Spoiled() (bool, error) { return false, nil }

// Read returns the median of each figure. Counts stay whole.
func (r *BenchRunner) Read() (map[string]float64, error) {
	read := map[string]float64{}
	for unit, values := range r.figures {
		switch slices.Sort(values); unit {
		case "ns/op":
		case "B/op":
			read[metric.AllocBytes.Name] = values[(len(values)-1)/2]
		case "allocs/op":
			read[metric.Allocs.Name] = values[(len(values)-1)/2]
		default:
			read[ReportedPrefix+unit] = stats.Median(values)
		}
	}
	return read, nil
}

// ReportedPrefix precedes the unit of a figure that a benchmark reports itself.
const ReportedPrefix = "reported "
