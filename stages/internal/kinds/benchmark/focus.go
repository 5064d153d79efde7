package benchmark

import (
	"errors"
	"slices"

	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/internal/profile"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

// A Focus is what a race of a candidate against its earlier selves is after. No study can write it.
type Focus struct {
	// Only, if set, is the one case to time.
	Only *result.Case
	// Untimed leaves no case to time, so the output only lists the Go benchmarks.
	Untimed bool
	// Metrics are held to a limit. Those that are otherwise read once, which is too rough for that, are read in every round.
	Metrics []string
	// LinkOrders, if set, is the number after which the rounds come back to the first: see build.Recycler.
	LinkOrders int
}

// A Focuser is the settings of a benchmark stage.
type Focuser interface{ FocusOn(Focus) }

// FocusOn implements Focuser.
func (s *settings) FocusOn(f Focus) { s.focus = f }

// LinkOrders implements build.Recycler.
func (s *settings) LinkOrders() int { return s.focus.LinkOrders }

// among returns the cases to time. If the one that matters is missing, the others show that.
func (f Focus) among(cases []result.Case) []result.Case {
	if f.Untimed {
		return nil
	}
	if f.Only != nil && slices.Contains(cases, *f.Only) {
		return []result.Case{*f.Only}
	}
	return cases
}

// ofMemoryPass lists the metrics of which a memory pass gives one rough reading.
var ofMemoryPass = []metric.Metric{metric.PeakRSS, metric.PeakHeap, metric.Retained}

func (f Focus) rereads() bool {
	return slices.ContainsFunc(ofMemoryPass, func(m metric.Metric) bool { return slices.Contains(f.Metrics, m.Name) })
}

// reread makes a memory pass of each candidate for each round that it has just run.
func (v *visitor) reread(track *driver.Track, series []result.Series) error {
	if !v.Reread {
		return nil
	}
	var rounds []int
	for _, s := range series {
		rounds = append(rounds, s.Rounds...)
	}
	slices.Sort(rounds)
	for _, round := range slices.Compact(rounds) {
		for i := range series {
			s := &series[i]
			if s.Failure != nil || !slices.Contains(s.Rounds, round) {
				continue
			}
			p, err := profile.Again(v.rig, s.Candidate, track)
			if failure, ok := errors.AsType[*result.Failure](err); ok {
				s.Failure = failure
				v.field.Fail(s.Candidate)
				continue
			} else if err != nil {
				return err
			}
			read := &result.Series{PeakRSS: p.PeakRSS(), PeakHeap: p.PeakHeap, Retained: p.Retained}
			for _, m := range ofMemoryPass {
				if x := m.Of(read); x != nil {
					s.Note(m.Name, round, *x)
				}
			}
		}
	}
	return nil
}

// settleReread gives a series the median of each figure that was read in every round.
func settleReread(s *result.Series) {
	median := func(m metric.Metric) (float64, bool) {
		values := s.Readings[m.Name].Values
		return stats.Median(values), len(values) > 0
	}
	if x, ok := median(metric.PeakRSS); ok {
		s.PeakRSS = new(int64(x))
	}
	if x, ok := median(metric.PeakHeap); ok {
		s.PeakHeap = new(int64(x))
	}
	if x, ok := median(metric.Retained); ok {
		s.Retained = &x
	}
}
