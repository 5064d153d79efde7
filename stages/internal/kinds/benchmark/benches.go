package benchmark

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/stages/internal/measure/harness"
	"github.com/assay/assay/stages/internal/measure/race"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/say"
)

// findBenches returns the cases of candidates that are testing.B benchmarks.
// Finding those of each candidate is a unit.
func (st *sitting) findBenches() (cases []result.Case, err error) {
	p := harness.Only(st.roster.Proposal, nil)
	st.job.Meter.Expect(len(p.Candidates))
	found := make([][]harness.Bench, len(p.Candidates))
	for i, c := range p.Candidates {
		key := cache.KeyOf([]cache.Key{harness.BenchesKey(c), st.job.PartsSum(exec.Local)})
		found[i], err = exec.Unit(st.job, "finding the benchmarks of "+c.Name, key, func() ([]harness.Bench, error) {
			return harness.With(st.job, p, nil, func(k *harness.Kit) ([]harness.Bench, error) { return k.Benches(c.Name) })
		})
		if err != nil {
			return nil, err
		}
		if len(found[i]) == 0 {
			return nil, st.job.Study.FaultNaming(c.Code.Text, st.job.Step.Input(result.Candidates).Stage,
				fmt.Sprintf("%q has no benchmark that matches %q in %s; \"go test -list Benchmark %[3]s\" shows what there is", c.Name, c.Code.Text, c.Code.Packages()))
		}
	}
	var matches []match
	matches, st.out.Unmatched = matchBenches(p.Candidates, found)
	if len(matches) == 0 {
		return nil, st.job.Fault("", "no benchmark is run by every candidate, so nothing can be compared. "+say.Words(unmatched(st.out)[0]))
	}
	st.benches = map[result.Case]map[string]harness.Bench{}
	for _, m := range matches {
		cases, st.benches[m.Case] = append(cases, m.Case), m.benches
	}
	return cases, nil
}

// benchesFor finds the benchmarks of one case, outside a sitting.
func (spec raceSpec) benchesFor(k *harness.Kit) (map[string]harness.Bench, error) {
	benches := map[string]harness.Bench{}
	for _, c := range spec.Proposal.Candidates {
		if !slices.Contains(spec.Names, c.Name) {
			continue
		}
		found, err := k.Benches(c.Name)
		if err != nil {
			return nil, err
		}
		matches, _ := matchBenches([]result.Candidate{c}, [][]harness.Bench{found})
		for _, m := range matches {
			if m.Case == spec.Case || m.Name == c.Code.Text && spec.Case == (result.Case{Name: "benchmark"}) {
				benches[c.Name] = m.benches[c.Name]
			}
		}
	}
	return benches, nil
}

// timeBenches is timeAll for testing.B benchmarks. Their set-up does not count against the budget.
func (spec raceSpec) timeBenches(k *harness.Kit) (m measurement, err error) {
	if spec.Benches == nil {
		if spec.Benches, err = spec.benchesFor(k); err != nil {
			return m, err
		}
	}
	m.Series = make([]result.Series, len(spec.Names))
	var racing []*result.Series
	var runners []*harness.BenchRunner
	for i, name := range spec.Names {
		s := &m.Series[i]
		*s = result.Series{Candidate: name, Case: spec.Case}
		b, ok := spec.Benches[name]
		if !ok {
			s.Failure = &result.Failure{Cause: result.Skipped, Message: "skipped: it has no such benchmark"}
			continue
		}
		r, err := k.BenchRunner(name, b)
		if err == nil {
			err = k.Unpaused(r.Calibrate)
		}
		if f, ok := errors.AsType[*result.Failure](err); ok {
			s.Failure = f
		} else if err != nil {
			return m, err
		} else {
			racing, runners = append(racing, s), append(runners, r)
		}
	}
	harness.MatchCalls(runners)
	start := time.Now()
	field := race.Field{Unpaused: k.Unpaused}
	field.Now = func() time.Duration {
		now := time.Since(start)
		for _, r := range runners {
			now -= r.Excused
		}
		return now
	}
	field.Ready = func(from, to int) (err error) {
		for _, r := range runners {
			if err == nil {
				err = r.Ready(from, to)
			}
		}
		return err
	}
	for _, r := range runners {
		field.Entrants = append(field.Entrants, r.Entrant())
	}
	_, err = spec.race(field, racing, &m)
	return m, err
}

// nameReported makes metrics of the figures that benchmarks report, named as an import names them.
func nameReported(series []result.Series) (metrics []result.Metric) {
	for _, s := range series {
		for _, key := range slices.Sorted(maps.Keys(s.Readings)) {
			unit, ok := strings.CutPrefix(key, harness.ReportedPrefix)
			if !ok {
				continue
			}
			i := slices.IndexFunc(metrics, func(m result.Metric) bool { return m.Unit == unit })
			if i < 0 {
				i, metrics = len(metrics), append(metrics, reportedMetric(unit, metrics))
			}
			if r := s.Readings[key]; len(r.Values) == len(phrase.Distinct(s.Rounds)) {
				s.Readings[metrics[i].Name] = r
			}
			delete(s.Readings, key)
		}
	}
	return metrics
}

func reportedMetric(unit string, earlier []result.Metric) result.Metric {
	m := result.Metric{Unit: unit, Better: result.Lower, Assumed: true}
	if strings.HasSuffix(unit, "/s") || strings.HasSuffix(unit, "/sec") {
		m.Better, m.Assumed = result.Higher, false
	}
	m.Name = strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return '_'
	}, unit)
	for {
		if !metric.Taken(m.Name, earlier) && !slices.Contains(rowColumns, m.Name) {
			return m
		}
		m.Name = "reported_" + m.Name
	}
}

// unmatched lists the benchmarks that were not compared, by who lacks or skips them.
func unmatched(t *result.Timings) (found []result.Reason) {
	add := func(kind result.Reason, names []string, c result.Case) {
		if names == nil {
			return
		}
		i := slices.IndexFunc(found, func(r result.Reason) bool { return r.Kind == kind.Kind && slices.Equal(r.Candidates, names) })
		if i < 0 {
			i, found = len(found), append(found, kind.Of(names...))
		}
		found[i].Cases = append(found[i].Cases, c)
	}
	for _, u := range t.Unmatched {
		add(reason.NoSuchBench, u.Lacking, u.Case)
		add(reason.SkippedBench, u.Skipping, u.Case)
	}
	return found
}
