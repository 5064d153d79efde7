package optimize

import (
	"math"
	"slices"

	"github.com/assay/assay/stages/optimize"
)

// A sieve says which improvements of one function's trials are kept in the
// output. All of them would make a report of many megabytes.
type sieve struct {
	// The last improvement within each of these costs is kept.
	iters, costs []float64
	// The first improvement that meets each of these is kept.
	targets []float64
}

func (o *Output) sieve(f Function, grid []float64) sieve {
	var s sieve
	if o.InCU() {
		s.costs = slices.Clone(grid)
	} else {
		s.iters = slices.Clone(grid)
	}
	for _, precision := range PooledPrecisions() {
		s.targets = append(s.targets, f.Floor()+precision)
	}
	for _, q := range o.Serves {
		if q.AtCU > 0 {
			s.costs = append(s.costs, q.AtCU)
		}
		s.iters = append(s.iters, float64(q.AtIter))
		for _, precision := range q.Precisions {
			s.targets = append(s.targets, q.Target(f, precision))
		}
	}
	slices.Sort(s.iters)
	slices.Sort(s.costs)
	slices.Sort(s.targets)
	return s
}

// between reports whether a sorted list has a value from low up to, but not
// including, high.
func between(sorted []float64, low, high float64) bool {
	i, _ := slices.BinarySearch(sorted, low)
	return i < len(sorted) && sorted[i] < high
}

// curve reads a trace file and keeps what the sieve asks for.
func (s sieve) curve(path string, t Totals) (Curve, error) {
	var c Curve
	keep := func(r optimize.Record) {
		c.Iters, c.Scores = append(c.Iters, r.Iter), append(c.Scores, r.Score)
		if s.costs != nil {
			c.NS = append(c.NS, nanoseconds(r.Cost, t.Unit))
		}
	}
	last, wanted := optimize.Record{Score: math.Inf(1)}, false
	err := readTrace(path, t, func(r optimize.Record) error {
		if r.Score >= last.Score {
			return nil
		}
		outlasts := between(s.iters, float64(last.Iter), float64(r.Iter)) || between(s.costs, last.Cost, r.Cost)
		if last.Iter > 0 && (wanted || outlasts) {
			keep(last)
		}
		last, wanted = r, last.Iter == 0 || between(s.targets, r.Score, last.Score)
		return nil
	})
	keep(last)
	return c, err
}
