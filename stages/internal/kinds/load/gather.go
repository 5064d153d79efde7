package load

import (
	"cmp"
	"slices"

	"github.com/assay/assay/stages/internal/data/timings"
	"github.com/assay/assay/stages/internal/measure/schedule"
	"github.com/assay/assay/stages/internal/measure/sitting"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

// A climb gathers every base at each level of load in turn.
type climb struct {
	*stage
	// hung has, for each base, those that ran out of time and are spared more load.
	hung map[result.Case]map[string]*result.Failure
	out  *result.Timings
}

// measure races every base at each level. In a dry run it returns what it could gather.
func (st *stage) measure() (*result.Timings, error) {
	var cases []result.Case
	for _, level := range st.levels {
		for _, base := range st.bases {
			cases = append(cases, st.settings.at(base, level))
		}
	}
	var c *climb
	_, err := st.sit(cases, st.demand(st.objectives()), func() sitting.Gathering[caseSpec, notes] {
		c = &climb{stage: st, hung: map[result.Case]map[string]*result.Failure{}}
		c.out = &result.Timings{Design: result.Sequential, Names: st.roster.Names, Series: []result.Series{}}
		c.out.Load = &result.Load{Axis: st.settings.axis(), Duration: float64(st.settings.Duration), SLO: st.slo}
		if st.template.Rounds > 0 {
			c.out.Design = result.Paired
		}
		return c
	})
	return c.out, err
}

// excuse returns why a candidate is not put under load on a base, or nil.
func (c *climb) excuse(name string, base result.Case) *result.Failure {
	return cmp.Or(c.roster.Excuse(name, base), c.hung[base][name])
}

func (c *climb) place(i int) (base result.Case, level float64) {
	return c.bases[i%len(c.bases)], c.levels[i/len(c.bases)]
}

func (c *climb) Unit(i int) sitting.Unit[caseSpec] {
	base, level := c.place(i)
	spec := c.spec(base, level, func(name string) bool { return c.excuse(name, base) != nil })
	return sitting.Unit[caseSpec]{Label: spec.Case.Label(), Key: spec.key(), Spec: spec, Names: spec.Names}
}

func (c *climb) Take(i int, driven []result.Series, n notes) {
	base, level := c.place(i)
	for _, name := range c.out.Names {
		s := result.Series{Candidate: name, Case: c.settings.at(base, level), Failure: c.excuse(name, base)}
		if s.Failure == nil {
			s, driven = driven[0], driven[1:]
		}
		s.Status, s.Quality = result.OK, c.roster.Quality(name, base)
		if s.Failure != nil {
			s.Status, s.Samples, s.Rounds = c.roster.Status(name, base, s.Failure), []float64{}, []int{}
		}
		if c.hung[base][name] != nil {
			s.Status = result.Timeout
		} else if s.Status == result.Timeout && c.roster.Excuse(name, base) == nil {
			if c.hung[base] == nil {
				c.hung[base] = map[string]*result.Failure{}
			}
			c.hung[base][name] = &result.Failure{Cause: result.Skipped, Message: "skipped: it ran out of time at " + s.Label()}
		}
		if peaks := s.Readings[metric.PeakRSS.Name].Values; len(peaks) > 0 {
			s.PeakRSS = new(int64(stats.Median(peaks)))
			delete(s.Readings, metric.PeakRSS.Name)
		}
		noteRepeats(&s, n.Repeats)
		timings.Summarize(&s)
		c.out.Series = append(c.out.Series, s)
	}
	c.out.Load.Cores = max(c.out.Load.Cores, n.Cores)
}

// noteRepeats gives the series of a function whose input repeats the reason, and the first calls of its turns.
func noteRepeats(s *result.Series, why result.Repeat) {
	s.Firsts = nil
	for _, turn := range s.Turns {
		if turn.First > 0 {
			s.Repeats, s.Firsts = why, append(s.Firsts, turn.First)
		}
	}
}

func (c *climb) Timings() *result.Timings { return c.out }

// A seeking gathers the search for capacity on every base, of those that bore the least load.
type seeking struct {
	*stage
	climbed *result.Timings
	capped  []result.Case
	out     *result.Timings
}

// search finds the capacities, and gives them to the series at every level.
func (st *stage) search(climbed *result.Timings) error {
	var s *seeking
	demand := searching(st.demand([]string{metric.Capacity.Name}), climbed)
	found, err := st.sit(st.bases, demand, func() sitting.Gathering[caseSpec, notes] {
		s = &seeking{stage: st, climbed: climbed, out: &result.Timings{Names: st.roster.Names}}
		return s
	})
	if err != nil {
		return err
	}
	climbed.Load.Capped = s.capped
	climbed.Series = withCapacities(climbed, found)
	return nil
}

// withCapacities returns the series at every level, each with what the search on its base has found.
func withCapacities(climbed, found *result.Timings) []result.Series {
	series := slices.Clone(climbed.Series)
	for i := range series {
		if own := &series[i]; own.Failure == nil {
			base := own.Without(climbed.Load.Axis)
			addCapacity(own, slices.DeleteFunc(slices.Clone(found.Series), func(search result.Series) bool { return search.Case != base }))
		}
	}
	return series
}

// searching turns a demand into one on the searches for capacity. Limits are judged on the timings
// as the stage will give them, and those on capacity that are open get further searches.
func searching(demand schedule.Demand, climbed *result.Timings) schedule.Demand {
	asked := demand.Needs
	demand.Needs = func(found *result.Timings) []schedule.Need {
		needs := slices.DeleteFunc(asked(found), func(need schedule.Need) bool { return need.Metric != "" })
		whole := *climbed
		whole.Series = withCapacities(climbed, found)
		for _, need := range asked(&whole) {
			if need.Metric != metric.Capacity.Name {
				continue
			}
			var bases []result.Case
			for _, at := range need.Cases {
				bases = append(bases, at.Without(climbed.Load.Axis))
			}
			need.Cases = phrase.Distinct(bases)
			needs = append(needs, need)
		}
		return needs
	}
	return demand
}

func (s *seeking) Unit(i int) sitting.Unit[caseSpec] {
	base := s.bases[i]
	first := s.settings.at(base, s.levels[0])
	spec := s.spec(base, s.levels[0], func(name string) bool {
		failed := func(own result.Series) bool { return own.Candidate == name && own.Case == first && own.Failure != nil }
		return s.roster.Excuse(name, base) != nil || slices.ContainsFunc(s.climbed.Series, failed)
	}).seeking(s.slo)
	spec.Varying = unchecked(s.climbed)
	label := "capacity"
	if len(s.bases) > 1 {
		label += ", " + base.Label()
	}
	return sitting.Unit[caseSpec]{Label: label, Key: spec.key(), Spec: spec, Names: spec.Names}
}

func (s *seeking) Take(i int, searches []result.Series, n notes) {
	if n.Capped {
		s.capped = append(s.capped, s.bases[i])
	}
	for _, search := range searches {
		if search.Failure == nil {
			search.Status = result.OK
		}
		s.out.Series = append(s.out.Series, search)
	}
}

func (s *seeking) Timings() *result.Timings { return s.out }
