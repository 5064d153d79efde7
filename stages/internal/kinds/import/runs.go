package imports

import (
	"math"
	"path"

	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
)

// One run of a tool takes a benchmark's samples in one stretch, so they share the state of
// the machine and, in most tools, of one process. They count as one value: a fork.

// enoughRuns is the fewest runs a side with which one test can pass at the usual alpha.
const enoughRuns = 4

// A toolRun is what one run measured of one benchmark. A figure that it lacks is NaN.
type toolRun struct {
	samples              []float64 // ns per operation
	mean, median, q1, q3 float64
}

// sampled returns a run that is known by its samples alone.
func sampled(ns []float64) toolRun {
	return toolRun{samples: ns, mean: math.NaN(), median: math.NaN(), q1: math.NaN(), q3: math.NaN()}
}

// A runID tells apart the runs of one import.
type runID struct {
	file   int
	within int // a file of go test may hold several
}

// runs is what a series keeps of its runs.
type runs struct {
	last      runID
	summaries []forkMean // of those with no samples
}

type forkMean struct {
	fork int
	ns   float64
}

func scaled(values []number, factor float64) []float64 {
	list := make([]float64, len(values))
	for i, v := range values {
		list[i] = v.times(factor)
	}
	return list
}

// forkOf returns the number of a run among the forks of a series. Runs are read in order.
func (s *series) forkOf(run runID) int {
	if s.runs == nil {
		s.runs = new(runs)
	}
	if s.runs.last != run {
		s.forkEach()
		s.runs.last = run
		s.forks++
	}
	return s.forks - 1
}

// addRun takes in the run that the file being read holds, and returns the fork that its readings have.
func (im *importer) addRun(s *series, r toolRun) (fork int, err error) {
	if math.IsNaN(r.median) {
		r.median = r.mean
	}
	if math.IsNaN(r.mean) {
		r.mean = r.median
	}
	fork = s.forkOf(runID{file: im.file})
	if len(r.samples) == 0 {
		s.q1, s.q3 = result.Finite(r.q1), result.Finite(r.q3)
		s.runs.summaries = append(s.runs.summaries, forkMean{fork, r.mean})
		return fork, s.summarise(r.median)
	}
	for _, ns := range r.samples {
		if err := im.add(s, ns, 0); err != nil {
			return fork, err
		}
		s.rounds = append(s.rounds, fork)
	}
	return fork, nil
}

// forkEach gives each sample that has no fork one of its own.
func (s *series) forkEach() {
	for len(s.rounds) < len(s.samples) {
		s.rounds, s.forks = append(s.rounds, s.forks), s.forks+1
	}
}

// countRuns makes runs the unit of the tests, once all files are read. A fork is tested
// by its mean, so a summary serves for one as soon as it is not the only run.
func (im *importer) countRuns() error {
	for _, s := range im.series {
		if s.runs == nil {
			continue
		}
		s.forkEach()
		if s.forks < enoughRuns && s.failure == nil {
			im.warn(reason.FewRuns)
		}
		if len(s.samples) == 0 && s.forks < 2 {
			continue
		}
		for _, m := range s.runs.summaries {
			if err := im.add(s, m.ns, 0); err != nil {
				return err
			}
			s.rounds = append(s.rounds, m.fork)
		}
		im.design = result.Forks
	}
	if im.design == result.Forks {
		for _, s := range im.series {
			s.forkEach()
		}
	}
	return nil
}

// withoutCopies sets apart each source that has the label and the text of an earlier one, and so
// holds no further run. Equal figures alone do not show that, since tools round them.
func withoutCopies(all []source) (originals, copies []source, err error) {
	if len(all) < 2 {
		return all, nil, nil
	}
	type content struct{ label, sum, benchmark string }
	seen := map[content]bool{}
	for _, src := range all {
		c := content{label: src.label}
		c.sum, err = src.Sum()
		if err != nil {
			return nil, nil, err
		}
		if path.Base(src.Name) == "sample.json" { // criterion names it by its folders
			c.benchmark = lastElements(src.Name)
		}
		if seen[c] {
			copies = append(copies, src)
		} else {
			originals = append(originals, src)
		}
		seen[c] = true
	}
	return originals, copies, nil
}
