package gobench

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/internal/build"
	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/internal/lang/gocode"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

// A Driver runs one testing.B benchmark. A batch is one run of it with a fixed b.N,
// which Calibrate finds, and Read gives reported figures under their units.
type Driver struct {
	Setting
	// Late, if it is set before Calibrate, is how long a run takes to come to the code that matters.
	Late time.Duration

	site    *build.Site
	c       result.Candidate
	bench   Bench
	flags   []string // that its name stands for
	failing []Bench
	tests   *gocode.Tests
	program *gocode.Program
	excused time.Duration
	runs    int
	heat    *heat // nil if no round is to run solo
}

// New builds one of a candidate's benchmarks. Those that are failing will not run before it.
func New(set *build.Set, name string, b Bench, failing []Bench) (*Driver, error) {
	d := &Driver{site: set.Site(name), c: set.Candidate(name), bench: b, failing: failing}
	packages, err := packagesOf(d.site, d.c)
	if err != nil {
		return nil, fault(set, name, err)
	}
	i := slices.IndexFunc(packages, func(p *gocode.Tests) bool { return p.Today == b.Package })
	if i < 0 {
		return nil, &result.Failure{Cause: result.Crashed, Message: "no benchmarks in " + b.Package}
	}
	d.tests = packages[i]
	d.bench.Name, d.flags = withoutCPU(d.tests, b.Name)
	if d.program, err = d.tests.Build(d.site.Job); err != nil {
		return nil, fault(set, name, err)
	}
	return d, nil
}

// Link links what the rounds from..to-1 need.
func (d *Driver) Link(from, to int) error { return d.program.Link(d.site.Layouts(from, to)) }

// Excused returns the time so far that went into the benchmark's own set-up, or was lost to a busy machine.
func (d *Driver) Excused() time.Duration { return d.excused }

type round struct {
	*Driver
	child   *proc.Worker
	figures map[string][]float64 // of its batches, by unit
	limits  proc.Limits          // of one call
	call    float64              // the nanoseconds of one in the latest run
	used    float64              // the processor's, up to its end
	solo    bool                 // see heat
	warmed  bool
	// thorough says that its best run will be held against that of another process, so that both must be undisturbed.
	thorough bool
}

// Open starts a process, and waits until TestMain has done its set-up.
func (d *Driver) Open(number int, _ float64) (driver.Round, error) {
	var flags []string
	solo := d.heat.solo(number)
	if solo { // between two runs as well, or the runtime would give the heap's pages back meanwhile
		flags = []string{"-test.cpu=1"}
	}
	r, err := d.open(number, d.Alone, nil, flags...)
	if err != nil {
		return nil, err
	}
	r.solo = solo
	return r, nil
}

// selection returns the flags that run the benchmark alone, or after all that go test runs before it.
func (d *Driver) selection(alone bool) []string {
	pattern := patternOf(d.c)
	if alone {
		pattern = anchored(d.bench.Name)
	}
	var skipped []Bench
	for _, b := range d.failing {
		if b.Package == d.bench.Package && !strings.HasPrefix(d.bench.Name+"/", b.Name+"/") {
			skipped = append(skipped, b)
		}
	}
	return []string{"-test.run=^" + gocode.DriverTest + "$", "-test.bench=" + pattern, "-test.skip=" + anyOf(skipped)}
}

func (d *Driver) open(number int, alone bool, observer *proc.Observer, flags ...string) (*round, error) {
	spec, err := testBinary(d.site, d.c, d.tests, d.program, number, slices.Concat(d.selection(alone), d.flags, flags)...)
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
	return &round{Driver: d, child: child, figures: map[string][]float64{}, limits: d.site.Limits(), call: d.Estimate}, nil
}

// Time makes one run, of its own number of calls. A third of a serial run is enough to warm up, since it fills the heap once.
func (r *round) Time(int, driver.Manner) (driver.Batch, error) {
	calls := r.Calls
	if r.Serial && !r.warmed {
		calls = (calls + 2) / 3
	}
	run, err := r.run(request{Calls: calls})
	for unit, x := range run.figures {
		r.figures[unit] = append(r.figures[unit], x+r.fraction(run, unit))
	}
	return driver.Batch{NS: run.own(r.Serial) * float64(calls), Calls: calls}, err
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
	if lim := r.site.UntimedLimits(); r.child.Send([]byte("{}\n"), lim) == nil {
		_, _ = r.child.ReadLine(lim) // which fails once the process has ended
	}
	r.child.Close()
}

// Warmed forgets the figures so far.
func (r *round) Warmed(int) {
	r.warmed = true
	clear(r.figures)
}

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
