package gobench

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/internal/build"
	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/internal/lang/gocode"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

// A Driver runs one testing.B benchmark. A batch is one run of it with a fixed b.N,
// which Calibrate finds, and Read gives reported figures under their units.
type Driver struct {
	// Calls is the b.N of a batch, Estimate the nanoseconds of a call, and
	// Untimed those of a batch that are not the benchmark's timed part.
	Calls             int
	Estimate, Untimed float64
	// Single has the counts of a run of one call, which hold all that the benchmark does only once.
	Single map[string]float64

	site    *build.Site
	c       result.Candidate
	bench   Bench
	tests   *gocode.Tests
	program *gocode.Program
	excused time.Duration
	runs    int
}

// New builds one of a candidate's benchmarks.
func New(set *build.Set, name string, b Bench) (*Driver, error) {
	d := &Driver{site: set.Site(name), c: set.Candidate(name), bench: b}
	packages, err := packagesOf(d.site, d.c)
	if err != nil {
		return nil, fault(set, name, err)
	}
	i := slices.IndexFunc(packages, func(p *gocode.Tests) bool { return p.ImportPath == b.Package })
	if i < 0 {
		return nil, &result.Failure{Cause: result.Crashed, Message: "no benchmarks in " + b.Package}
	}
	d.tests = packages[i]
	if d.program, err = d.tests.Build(d.site.Job); err != nil {
		return nil, fault(set, name, err)
	}
	return d, nil
}

// Link links what the rounds from..to-1 need.
func (d *Driver) Link(from, to int) error { return d.program.Link(d.site.Layouts(from, to)) }

// Excused returns the time so far that went into the benchmark's own set-up.
func (d *Driver) Excused() time.Duration { return d.excused }

type round struct {
	*Driver
	child   *proc.Worker
	figures map[string][]float64 // of its batches, by unit
}

// Open starts a process, and waits until TestMain has done its set-up.
func (d *Driver) Open(number int, _ float64) (driver.Round, error) {
	r, err := d.open(number, nil)
	if err != nil {
		return nil, err
	}
	return r, nil
}

func (d *Driver) open(number int, observer *proc.Observer) (*round, error) {
	spec, err := testBinary(d.site, d.c, d.tests, d.program, number, "-test.run=^"+gocode.DriverTest+"$", "-test.bench="+anchored(d.bench.Name))
	if err != nil {
		return nil, err
	}
	defer d.excuse(time.Now(), 0)
	spec.Observer = observer
	child, err := proc.StartWorker(d.site.Job.Context, spec)
	if err != nil {
		return nil, d.site.Failure(err)
	}
	if _, err := child.ReadLine(d.site.UntimedLimits()); err != nil {
		child.Close()
		return nil, d.site.Failure(err)
	}
	child.Pause()
	child.CalmMonitor()
	return &round{Driver: d, child: child, figures: map[string][]float64{}}, nil
}

// Time makes one run, of its own number of calls.
func (r *round) Time(int, driver.Manner) (driver.Batch, error) {
	run, err := r.run(r.Calls)
	for unit, x := range run.figures {
		r.figures[unit] = append(r.figures[unit], x+r.fraction(run, unit))
	}
	return driver.Batch{NS: run.call() * float64(r.Calls), Calls: r.Calls}, err
}

// fraction returns, to a hundredth, what the testing package has cut off a count. What the benchmark
// allocates only once is left out, and so is a fraction of less than 1% of the count.
func (d *Driver) fraction(run benchRun, unit string) float64 {
	whole, calls := run.figures[unit], float64(run.calls)
	total, counted := run.totals[unit]
	if !counted || math.Floor(total/calls) != whole || whole >= 100 { // the benchmark may report a figure of its own
		return 0
	}
	once := max(0, d.Single[unit]-whole)
	return max(0, math.Round(100*((total-once)/calls-whole))/100)
}

// usualOverhead is what starting, stopping or sampling costs without any set-up.
const usualOverhead = 10 * time.Millisecond

func (d *Driver) excuse(began time.Time, timed float64) {
	d.excused += max(0, time.Since(began)-time.Duration(timed)-usualOverhead)
}

// Close lets TestMain and the benchmark clean up.
func (r *round) Close() {
	defer r.excuse(time.Now(), 0)
	r.child.Resume()
	if lim := r.site.UntimedLimits(); r.child.Send([]byte("0\n"), lim) == nil {
		_, _ = r.child.ReadLine(lim) // which fails once the process has ended
	}
	r.child.Close()
}

// A benchRun is one run of a benchmark.
type benchRun struct {
	calls    int
	figures  map[string]float64 // by unit
	totals   map[string]float64 // of B/op and allocs/op, which figures has rounded down
	wall     float64            // nanoseconds, with all that is untimed
	headroom float64            // bytes from one collection to the next
}

func (b benchRun) call() float64 { return b.figures["ns/op"] }

// timed is bounded by the clock, since a benchmark may report any ns/op.
func (b benchRun) timed() float64 { return min(b.wall, b.call()*float64(b.calls)) }

func (r *round) run(calls int) (run benchRun, err error) {
	r.runs++
	lim, began := r.site.Limits(), time.Now()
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
		Figures, Failure        string
		Headroom, Allocs, Bytes float64
	}
	if json.Unmarshal(line, &rep) != nil {
		rep.Failure = fmt.Sprintf("wrote %.40q into the worker's channel", line)
	}
	fields := strings.Fields(rep.Figures)
	for i := 1; i+1 < len(fields); i += 2 {
		if x, ok := driver.Number(fields[i]); ok && result.Finite(x) != nil {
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
		run.totals = map[string]float64{"allocs/op": rep.Allocs, "B/op": rep.Bytes}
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
	lines := strings.Split(strings.TrimSpace(r.site.Withhold("a failed benchmark", r.site.Scrub(rep.Failure))), "\n")
	f := &result.Failure{Cause: result.Crashed, Message: phrase.Shorten(strings.TrimSpace(lines[len(lines)-1]), 300), Run: r.runs}
	if len(lines) > 2 {
		f.Stderr = phrase.Shorten(strings.Join(lines, "\n"), 4000)
	}
	return run, f
}

// ended words the end of the process as a failure.
func (r *round) ended(err error) error {
	err = r.site.Failure(err)
	if f, ok := errors.AsType[*result.Failure](err); ok && strings.HasPrefix(f.Stderr, "panic: ") {
		first, _, _ := strings.Cut(f.Stderr, "\n")
		f.Message = phrase.Shorten(first, 300)
	}
	return driver.Numbered(err, r.runs)
}

// Warmed forgets the figures so far.
func (r *round) Warmed(int) { clear(r.figures) }

// Read returns the median of each figure.
func (r *round) Read() (map[string]float64, error) {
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
