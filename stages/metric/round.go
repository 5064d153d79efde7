package metric

import "github.com/assay/assay/stages/result"

// A Round is a series' samples from one round or fork, and their figure.
type Round struct {
	Number  int
	Samples []float64
	Value   float64
}

// Rounds splits a series' samples by round, in the order first seen. It returns
// nil for a series that has no rounds, and for an exact metric.
func (m Metric) Rounds(s *result.Series) []Round {
	if m.statistic == nil || len(s.Rounds) != len(s.Samples) {
		return nil
	}
	var rounds []Round
	index := map[int]int{}
	for i, number := range s.Rounds {
		at, ok := index[number]
		if !ok {
			at, index[number] = len(rounds), len(rounds)
			rounds = append(rounds, Round{Number: number})
		}
		rounds[at].Samples = append(rounds[at].Samples, s.Samples[i])
	}
	for i := range rounds {
		rounds[i].Value = m.statistic(rounds[i].Samples)
	}
	return rounds
}

// Units returns the values of a series that are independent of one another: the
// figure of each round or fork, or without those each sample. The slice may be
// the series' own.
func (m Metric) Units(s *result.Series) []float64 {
	rounds := m.Rounds(s)
	if rounds == nil {
		return s.Samples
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
