package imports

import (
	"math"

	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

// enoughRuns is the fewest runs a side with which one test can pass at the usual alpha.
const enoughRuns = 4

// A toolRun is what one process measured of one benchmark in one stretch. Its samples
// are not independent, so it counts as one fork. A figure that it lacks is NaN.
type toolRun struct {
	samples              []float64 // ns per operation
	mean, median, q1, q3 float64
}

// runs is what a series keeps of its toolRuns.
type runs struct {
	file      int             // the last that gave one
	fileOf    map[float64]int // by mean, to know a run that is given twice
	summaries []forkMean      // of those with no samples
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

// addRun takes in a run. Unless another file gave it already, it calls figures with
// the round that the run's readings have.
func (im *importer) addRun(s *series, r toolRun, figures func(round int)) error {
	if math.IsNaN(r.median) {
		r.median = r.mean
	}
	if math.IsNaN(r.mean) && len(r.samples) > 0 {
		r.mean = stats.Mean(r.samples)
	} else if math.IsNaN(r.mean) {
		r.mean = r.median
	}
	if s.runs == nil {
		s.runs = &runs{fileOf: map[float64]int{}}
	}
	if file, seen := s.runs.fileOf[r.mean]; seen && file != im.file {
		im.warn(reason.RunTwice.Quoting(s.name))
		return nil
	}
	if s.runs.fileOf[r.mean] = im.file; s.runs.file != im.file {
		s.forkEach()
		s.runs.file, s.forks = im.file, s.forks+1
	}
	fork := s.forks - 1
	if len(r.samples) == 0 {
		figures(noRound)
		s.q1, s.q3 = result.Finite(r.q1), result.Finite(r.q3)
		s.runs.summaries = append(s.runs.summaries, forkMean{fork, r.mean})
		return s.summarise(r.median)
	}
	figures(fork)
	for _, ns := range r.samples {
		if err := im.add(s, ns, 0); err != nil {
			return err
		}
		s.rounds = append(s.rounds, fork)
	}
	return nil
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
		if s.forkEach(); s.forks < enoughRuns && s.failure == nil {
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
