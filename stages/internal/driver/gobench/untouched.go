package gobench

import (
	"cmp"
	"io"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/internal/build"
	"github.com/assay/assay/stages/internal/lang/gochange"
	"github.com/assay/assay/stages/internal/lang/gocode"
	"github.com/assay/assay/stages/result"
)

// Versions reports that some candidates are the same benchmarks, built and run alike, at several commits.
func Versions(candidates []result.Candidate) bool {
	how := func(c result.Candidate) result.Candidate {
		c.Variant.Ref, c.Variant.Commit = "", ""
		own := result.Candidate{Code: result.Code{Lang: c.Code.Lang, Text: c.Code.Text}, Params: c.Params, Variant: c.Variant}
		if c.Build != nil {
			own.Build = &result.Code{Text: c.Build.Text}
		}
		return own
	}
	return len(candidates) > 1 && !slices.ContainsFunc(candidates, func(c result.Candidate) bool { return !reflect.DeepEqual(how(c), how(candidates[0])) })
}

// A Survey is what is known of some Versions once the last of them has run.
type Survey struct {
	Found []Bench // of the last
	// Same has those that run the same code on the same data in all versions.
	Same []Bench
	// Settled has the packages in which that is so of all, and no version has any other.
	Settled []string
	// Rest has, by candidate, the folders of its other packages.
	Rest map[string][]string
}

// FindUntouched finds the benchmarks of the last of some Versions, and which of them the changes do not touch.
func FindUntouched(set *build.Set, names []string) (s Survey, err error) {
	name, earlier := names[len(names)-1], names[:len(names)-1]
	site := set.Site(name)
	if s.Found, err = Find(set, name); err != nil || len(s.Found) == 0 {
		return s, err
	}
	accesses, unobserved := site.Job.Observer().Accesses()
	packages, err := packagesOf(site, set.Candidate(name))
	if err != nil {
		return s, fault(set, name, err)
	}
	theirs := map[string][]*gocode.Tests{}
	for _, other := range earlier {
		if theirs[other], err = packagesOf(set.Site(other), set.Candidate(other)); err != nil {
			return s, fault(set, other, err)
		}
	}
	sides, err := load(set, names, s.Found)
	if err != nil { // then all is raced, and the builds say what is wrong
		return s, site.Job.Context.Err()
	}
	for _, p := range packages {
		own := slices.DeleteFunc(slices.Clone(s.Found), func(b Bench) bool { return b.Package != p.ImportPath })
		same, settled := own, true
		for i, other := range earlier {
			if len(same) == 0 {
				break
			}
			w := &watch{site: site, c: set.Candidate(name), tests: p, benches: own, change: gochange.Compare(sides[i], sides[len(earlier)], p.ImportPath)}
			untouched := w.untouched(accesses, unobserved, len(own) == len(s.Found))
			same = slices.DeleteFunc(slices.Clone(same), func(b Bench) bool { return !untouched[b.Name] })
			settled = settled && slices.ContainsFunc(theirs[other], func(q *gocode.Tests) bool {
				return q.ImportPath == p.ImportPath && slices.Equal(q.Benchmarks(), p.Benchmarks())
			})
		}
		s.Same = append(s.Same, same...)
		if settled && len(own) > 0 && len(same) == len(own) {
			s.Settled = append(s.Settled, p.ImportPath)
		}
	}
	s.Rest = map[string][]string{}
	for other, all := range theirs {
		for _, p := range all {
			if !slices.Contains(s.Settled, p.ImportPath) && len(mayMatch(patternOf(set.Candidate(other)), p.Benchmarks())) > 0 {
				s.Rest[other] = append(s.Rest[other], folderOf(set.Site(other), p))
			}
		}
	}
	return s, site.Job.Context.Err()
}

// load returns each candidate's code for the packages of some benchmarks.
func load(set *build.Set, names []string, benches []Bench) ([]*gochange.Side, error) {
	var jobs []*exec.Job
	for _, name := range names {
		jobs = append(jobs, set.Site(name).Job)
	}
	var importPaths []string
	for _, b := range benches {
		importPaths = append(importPaths, b.Package)
	}
	slices.Sort(importPaths)
	return gochange.Load(slices.Compact(importPaths), jobs...)
}

// folderOf names a package to the go command, by the way from the study's folder if there is one.
func folderOf(site *build.Site, p *gocode.Tests) string {
	rel, err := filepath.Rel(site.Job.Study.Dir, p.Dir)
	if err != nil || strings.ContainsAny(rel, " \t") {
		return p.ImportPath
	}
	return "./" + filepath.ToSlash(rel)
}

func topLevel(name string) string {
	top, _, _ := strings.Cut(name, "/")
	return top
}

// A watch finds which of one package's benchmarks a change does not touch. Whatever goes wrong in it leaves them touched.
type watch struct {
	site    *build.Site
	c       result.Candidate
	tests   *gocode.Tests
	benches []Bench          // in the order in which they run
	change  *gochange.Change // nil if it touches them all

	probe *gochange.Probe
}

// untouched gets what finding the benchmarks has read, and whether those were of this package alone.
func (w *watch) untouched(accesses []proc.Access, unobserved string, alone bool) map[string]bool {
	if w.change == nil {
		return nil
	}
	seen := unobserved != "" || slices.ContainsFunc(accesses, func(a proc.Access) bool { return a.Op == proc.Exec })
	if same := w.change.SameRead(accesses, unobserved); !same && alone || (!same || !seen) && !w.runOnce("") {
		return nil
	}
	var tops []string
	below, probed := map[string][]Bench{}, false
	for _, b := range w.benches {
		top := topLevel(b.Name)
		if below[top] == nil {
			tops, probed = append(tops, top), probed || w.change.Reaches(top) == gochange.Perhaps
		}
		below[top] = append(below[top], b)
	}
	var first []gochange.Step
	if probed {
		first = w.probeAll()
	}
	untouched := map[string]bool{}
	var touched []string
	for _, top := range tops {
		var own []Bench
		switch reach := w.change.Reaches(top); {
		case slices.ContainsFunc(touched, func(writer string) bool { return w.change.Feeds(writer, top) }):
		case reach == gochange.Never:
			own = below[top]
		case reach == gochange.Perhaps:
			own = w.probeLong(cleared(below[top], first, w.change.Apart(top), false))
		}
		for _, b := range own {
			untouched[b.Name] = true
		}
		if len(own) < len(below[top]) {
			touched = append(touched, top)
		}
	}
	return untouched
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

// longRunOfProbe is how long a benchmark must run without coming to changed code. That is more calls than
// one process of a race makes, and a small enough part of go test's second to leave time for the others.
const longRunOfProbe = 300 * time.Millisecond

// probeLong runs some benchmarks of one top-level one by themselves, and returns those that stay clear of the change.
func (w *watch) probeLong(benches []Bench) []Bench {
	if len(benches) == 0 {
		return nil
	}
	// One that stops its timer may take far longer than it counts, and is then cheaper to race.
	limit := 5*time.Second + time.Duration(len(benches))*10*longRunOfProbe
	ended := w.run(w.probe.Path, limit, "-test.bench="+anyOf(benches), "-test.benchtime="+longRunOfProbe.String())
	if steps, err := w.probe.Steps(); ended && err == nil {
		return cleared(benches, steps, false, true)
	}
	return nil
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
