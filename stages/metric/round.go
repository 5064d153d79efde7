package metric

import (
	"slices"

	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

// A Round is a series' samples from one round or fork, and their figure.
type Round struct {
	Number  int
	Samples []float64
	Value   float64
}

// Samples returns all that a series has read of the metric, in its Unit, and each
// value's round if there are rounds. The slices may be the series' own.
func (m Metric) Samples(s *result.Series) (values []float64, rounds []int) {
	switch {
	case m.Hidden(s):
		return nil, nil
	case m.OfLatencies(s):
		return m.byHistogram(s)
	case m.OfSamples():
		return s.Samples, s.Rounds
	}
	r := s.Readings[m.Name]
	if m.scale != 0 {
		r.Values = slices.Clone(r.Values)
		for i := range r.Values {
			r.Values[i] *= m.scale
		}
	}
	return r.Values, r.Rounds
}

// Rounds splits a series' samples by round, in the order first seen. It returns
// nil if they have no rounds. The samples may be the series' own.
func (m Metric) Rounds(s *result.Series) []Round {
	samples, numbers := m.Samples(s)
	if len(numbers) != len(samples) {
		return nil
	}
	statistic := m.statistic
	if statistic == nil {
		statistic = stats.Mean
	}
	rounds := split(samples, numbers)
	stated := m.Is(Time) && len(s.RoundTimes) == len(rounds)
	for i := range rounds {
		if stated {
			rounds[i].Value = s.RoundTimes[i]
		} else {
			rounds[i].Value = statistic(rounds[i].Samples)
		}
	}
	return rounds
}

func split(samples []float64, numbers []int) (rounds []Round) {
	if len(numbers) > 0 && slices.IsSorted(numbers) { // as Assay measures them, which needs no copy
		span := max(1, numbers[len(numbers)-1]-numbers[0]+1)
		rounds = make([]Round, 0, min(len(numbers), span))
		for from, to := 0, 1; from < len(numbers); to++ {
			if to == len(numbers) || numbers[to] != numbers[from] {
				rounds, from = append(rounds, Round{Number: numbers[from], Samples: samples[from:to:to]}), to
			}
		}
		return rounds
	}
	index := map[int]int{}
	for i, number := range numbers {
		at, ok := index[number]
		if !ok {
			at, index[number] = len(rounds), len(rounds)
			rounds = append(rounds, Round{Number: number})
		}
		rounds[at].Samples = append(rounds[at].Samples, samples[i])
	}
	return rounds
}

// Units returns the values of a series that are independent of one another: the
// figure of each round or fork, or without those each sample. The slice may be
// the series' own.
func (m Metric) Units(s *result.Series) []float64 {
	rounds := m.Rounds(s)
	if rounds == nil {
		samples, _ := m.Samples(s)
		return samples
	}
	values := make([]float64, len(rounds))
	for i, r := range rounds {
		values[i] = r.Value
	}
	return values
}

// Matched returns two series' figures in the rounds that both have.
func Matched(a, b []Round) (as, bs []float64) {
	values := make(map[int]float64, len(b))
	for _, r := range b {
		values[r.Number] = r.Value
	}
	for _, r := range a {
		if value, ok := values[r.Number]; ok {
			as, bs = append(as, r.Value), append(bs, value)
		}
	}
	return as, bs
}
