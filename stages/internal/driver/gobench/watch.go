package gobench

import (
	"cmp"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/internal/build"
	"github.com/assay/assay/stages/internal/lang/gochange"
	"github.com/assay/assay/stages/internal/lang/gocode"
	"github.com/assay/assay/stages/result"
)

// A watch finds which of one package's benchmarks a change does not touch. Whatever goes wrong in it leaves them touched.
type watch struct {
	site    *build.Site
	c       result.Candidate
	tests   *gocode.Tests
	benches []Bench          // in the order in which they run
	change  *gochange.Change // nil if it touches them all

	probe *gochange.Probe
	late  []Late
}

// A reading is what finding the benchmarks has read.
type reading struct {
	accesses   []proc.Access
	unobserved string
	alone      bool // they were all of one package
}

// untouched returns the benchmarks that need no timing.
func (w *watch) untouched(finding reading) (untouched []Bench) {
	if w.change == nil || !w.readsSame(finding) {
		return nil
	}
	var tops []string
	below := map[string][]Bench{}
	for _, b := range w.benches {
		top := topLevel(b.Name)
		if below[top] == nil {
			tops = append(tops, top)
		}
		below[top] = append(below[top], b)
	}
	var first []gochange.Step
	if slices.ContainsFunc(tops, func(top string) bool { return w.change.Reaches(top) == gochange.Perhaps }) {
		first = w.probeAll()
	}
	var touched []string
	for _, top := range tops {
		feeds := func(writer string) bool { return w.change.Feeds(writer, top) }
		var own []Bench
		switch reach := w.change.Reaches(top); {
		case slices.ContainsFunc(slices.Concat(touched, w.change.Displaced(top)), feeds):
		case reach == gochange.Never:
			own = below[top]
		case reach == gochange.Perhaps:
			own = w.probeLong(cleared(below[top], first, w.change.Apart(top), false))
		}
		untouched = append(untouched, own...)
		if len(own) < len(below[top]) {
			touched = append(touched, top)
		}
	}
	return untouched
}

// readsSame reports that one call of each benchmark reads no file that differs. Finding
// them has shown that, unless it saw no process, or what differs may be another package's.
func (w *watch) readsSame(finding reading) bool {
	if !w.change.SameRead(finding.accesses, finding.unobserved) {
		return !finding.alone && w.runOnce("")
	}
	ran := slices.ContainsFunc(finding.accesses, func(a proc.Access) bool { return a.Op == proc.Exec })
	return ran || finding.unobserved != "" || w.runOnce("")
}

// probeAll builds the probe, and makes one call of every benchmark in one process, in which each finds what those before have left.
func (w *watch) probeAll() []gochange.Step {
	var err error
	defer w.site.Job.Meter.During("finding what the change reaches in " + w.tests.ImportPath)()
	if w.probe, err = w.change.Probe(); err != nil {
		w.site.Job.Meter.Detail("cannot tell what runs in " + w.tests.ImportPath + ", so it is raced")
		return nil
	}
	ended := w.runOnce(w.probe.Path)
	if steps, err := w.probe.Steps(); ended && err == nil {
		return steps
	}
	return nil
}

// probeLong runs some benchmarks of one top-level one by themselves, for as long as
// go test does. It returns those that stay clear of the change, and notes the others as late.
func (w *watch) probeLong(benches []Bench) []Bench {
	if len(benches) == 0 {
		return nil
	}
	defer w.site.Job.Meter.During("watching " + topLevel(benches[0].Name) + " for changed code")()
	// One that stops its timer may take far longer than it counts, and is then cheaper to race.
	const length = time.Duration(longestRun)
	limit := 5*time.Second + time.Duration(len(benches))*4*length
	ended := w.run(w.probe.Path, limit, "-test.bench="+anyOf(benches), "-test.benchtime="+length.String())
	steps, err := w.probe.Steps()
	if err != nil {
		return nil
	}
	for _, step := range steps { // also if it has not ended, which the change may be to blame for
		if i := slices.IndexFunc(benches, func(b Bench) bool { return b.Name == step.Benchmark }); i >= 0 && step.Changed {
			w.late = append(w.late, Late{benches[i], step.Clear})
		}
	}
	if !ended {
		return nil
	}
	return cleared(benches, steps, false, true)
}

// cleared returns those of one top-level benchmark's own that ran before any changed code did in it. Later
// ones may work on what that has left, unless they are apart. With long, each must have made many calls.
func cleared(benches []Bench, steps []gochange.Step, apart, long bool) []Bench {
	if len(steps) == 0 || steps[0].Changed {
		return nil
	}
	top := topLevel(benches[0].Name)
	passed, changed := map[string]bool{}, map[string]bool{}
	spoilt := false
	for _, step := range steps {
		if topLevel(step.Benchmark) != top {
			continue
		}
		spoilt = spoilt || step.Changed && (!apart || step.Benchmark == top)
		changed[step.Benchmark] = changed[step.Benchmark] || spoilt || step.Changed
		passed[step.Benchmark] = passed[step.Benchmark] || step.Long || !long
	}
	return slices.DeleteFunc(slices.Clone(benches), func(b Bench) bool { return b.Failed || b.Skipped || !passed[b.Name] || changed[b.Name] })
}

// runOnce makes one call of each benchmark that does not fail.
func (w *watch) runOnce(binary string) bool {
	failing := slices.DeleteFunc(slices.Clone(w.benches), func(b Bench) bool { return !b.Failed })
	return w.run(binary, w.site.UntimedLimits().Timeout, "-test.bench="+patternOf(w.c), "-test.skip="+anyOf(failing), "-test.benchtime=1x")
}

// run runs a test binary, or with "" the ordinary one. It reports that it has ended well, and has read nothing that differs.
func (w *watch) run(binary string, timeout time.Duration, args ...string) bool {
	program, err := w.tests.Build(w.site.Job)
	if err != nil {
		return false
	}
	spec, err := testBinary(w.site, w.c, w.tests, program, 0, append([]string{"-test.run=^$", "-test.count=1"}, args...)...)
	if err != nil {
		return false
	}
	spec.Argv[0], spec.Observer = cmp.Or(binary, spec.Argv[0]), spec.Observer.Part()
	lim := w.site.UntimedLimits()
	lim.Timeout = timeout
	_, err = proc.Run(w.site.Job.Context, spec, lim, io.Discard)
	return err == nil && w.change.SameRead(spec.Observer.Accesses())
}

// anyOf returns the pattern for some benchmarks.
func anyOf(benches []Bench) string {
	var patterns []string
	for _, b := range benches {
		patterns = append(patterns, anchored(b.Name))
	}
	return strings.Join(patterns, "|")
}
