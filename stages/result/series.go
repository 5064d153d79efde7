package result

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// A Repeat is the reason for which all calls of a round got one input.
type Repeat string

// The reasons.
const (
	RepeatAsked       Repeat = "asked"        // by vary = "round"
	RepeatFixed       Repeat = "fixed"        // the author wrote the case down
	RepeatNoGenerator Repeat = "no_generator" // the input is the size
	RepeatSetup       Repeat = "setup"        // a state belongs to one input, and no argument varies
	RepeatConstant    Repeat = "constant"     // the generator ignores its seed
)

// Singles counts the calls of one round by their time.
type Singles struct {
	Round int `json:"round"`
	// NS ascends, in steps of 2% or more. Counts says how many calls took about so long.
	NS     []float64 `json:"ns"`
	Counts []int     `json:"counts"`
}

// NewSingles counts the times of some calls, in nanoseconds.
func NewSingles(round int, times []float64) Singles {
	const step = 1.02
	counts := map[float64]int{}
	for _, ns := range times {
		counts[math.Round(math.Pow(step, math.Round(math.Log(max(ns, 1))/math.Log(step))))]++
	}
	s := Singles{Round: round, NS: slices.Sorted(maps.Keys(counts))}
	for _, ns := range s.NS {
		s.Counts = append(s.Counts, counts[ns])
	}
	return s
}

// Note adds what a round has read of a metric.
func (s *Series) Note(metric string, round int, x float64) {
	if s.Readings == nil {
		s.Readings = map[string]Readings{}
	}
	r := s.Readings[metric]
	s.Readings[metric] = Readings{Values: append(r.Values, x), Rounds: append(r.Rounds, round)}
}

// Extend adds later rounds of the same candidate and case.
func (s *Series) Extend(later Series) {
	s.Samples, s.Rounds = append(s.Samples, later.Samples...), append(s.Rounds, later.Rounds...)
	s.Turns, s.Singles = append(s.Turns, later.Turns...), append(s.Singles, later.Singles...)
	s.Firsts = append(s.Firsts, later.Firsts...)
	for metric, r := range later.Readings {
		for i, x := range r.Values {
			s.Note(metric, r.Rounds[i], x)
		}
	}
	s.Batch, s.Edits, s.Failure = max(s.Batch, later.Batch), cmp.Or(s.Edits, later.Edits), cmp.Or(s.Failure, later.Failure)
	s.Quality = Lowest(s.Quality, later.Quality)
	s.Unchecked = slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.Unchecked, later.Unchecked))))
	s.Undeclared = slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.Undeclared, later.Undeclared))))
}

// Lowest returns the lower of two figures, of which either may be nil.
func Lowest(a, b *float64) *float64 {
	if a == nil || b != nil && *b < *a {
		return b
	}
	return a
}

// Discard takes away all that rounds have added, as befits a series that has failed.
func (s *Series) Discard() {
	s.Samples, s.Rounds, s.Turns, s.Singles, s.Firsts, s.Readings, s.Batch = nil, nil, nil, nil, nil, nil, 0
}

// Conclude settles, once Assay has added its last round, where the series has its single calls.
func (s *Series) Conclude() {
	if s.Batch <= 1 {
		s.Singles = nil // the samples are those
	}
	s.OnlyBatches = s.Batch > 1 && len(s.Singles) == 0
}
