package timings

import (
	"testing"

	"github.com/assay/assay/stages/result"
)

func TestRepeatingIsDoubtedOnlyIfItCouldHaveChangedTheOrder(t *testing.T) {
	type calls struct{ first, repeated float64 }
	for name, c := range map[string]struct {
		leader, rival calls
		why           result.Repeat
		want          bool
	}{
		"a cache of slow answers":        {calls{4e6, 30}, calls{130e3, 110e3}, result.RepeatNoGenerator, true},
		"a cache of quick answers":       {calls{12e3, 20}, calls{11e3, 1e3}, result.RepeatFixed, true},
		"branches that were learnt":      {calls{120e3, 20e3}, calls{60e3, 40e3}, result.RepeatSetup, true},
		"a cache before a quicker way":   {calls{4e6, 30}, calls{10e6, 10e6}, result.RepeatFixed, false},
		"cold code":                      {calls{6e3, 300}, calls{4e3, 3e3}, result.RepeatFixed, false},
		"a heap that has to grow":        {calls{13e6, 10e6}, calls{11.5e6, 11e6}, result.RepeatFixed, false},
		"one input, as the author asked": {calls{4e6, 30}, calls{130e3, 110e3}, result.RepeatAsked, false},
	} {
		var timed result.Timings
		for _, own := range []calls{c.leader, c.rival} {
			timed.Series = append(timed.Series, result.Series{
				Status: result.OK, Samples: []float64{own.repeated}, Rounds: []int{0}, Firsts: []float64{own.first}, Repeats: c.why,
			})
		}
		MarkFlattered(&timed)
		if timed.Series[0].Remembers != c.want || timed.Series[1].Remembers {
			t.Errorf("%s: the leader is marked: %v, and the rival: %v", name, timed.Series[0].Remembers, timed.Series[1].Remembers)
		}
	}
}

func TestACacheOfAnswersQuickerThanAColdStartIsDoubted(t *testing.T) {
	for _, stores := range []bool{true, false} {
		timed := result.Timings{Series: []result.Series{
			{Status: result.OK, Samples: []float64{5}, Rounds: []int{0}, Firsts: []float64{1900}, StoresOnce: stores, Repeats: result.RepeatFixed},
			{Status: result.OK, Samples: []float64{110}, Rounds: []int{0}, Firsts: []float64{330}, Repeats: result.RepeatFixed},
		}}
		MarkFlattered(&timed)
		if timed.Series[0].Remembers != stores {
			t.Errorf("if only its first call allocates is %v, it is marked: %v", stores, timed.Series[0].Remembers)
		}
	}
}
