package benchmark

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/stages/internal/driver/gobench"
	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/stages/internal/rig"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/say"
)

// findBenches returns the cases of candidates that are testing.B benchmarks.
// Finding those of each candidate is a unit.
func (st *stage) findBenches() (cases []result.Case, err error) {
	p := input.Only(st.roster.Proposal, nil)
	st.job.Meter.Expect(len(p.Candidates))
	found := make([][]gobench.Bench, len(p.Candidates))
	for i, c := range p.Candidates {
		key := cache.KeyOf([]cache.Key{gobench.FindKey(c), st.job.PartsSum(exec.Local)})
		found[i], err = exec.Unit(st.job, "finding the benchmarks of "+c.Name, key, func() ([]gobench.Bench, error) {
			return rig.With(st.job, p, nil, func(r *rig.Rig) ([]gobench.Bench, error) { return gobench.Find(r.Builds, c.Name) })
		})
		if err != nil {
			return nil, err
		}
		if len(found[i]) == 0 {
			return nil, st.job.Study.FaultNaming(c.Code.Text, st.job.Step.Input(result.Candidates).Stage,
				fmt.Sprintf("%q has no benchmark that matches %q in %s; \"go test -list Benchmark %[3]s\" shows what there is", c.Name, c.Code.Text, c.Code.Packages()))
		}
	}
	st.template.Failing = failingBenches(p.Candidates, found)
	var matches []match
	matches, st.unmatched = matchBenches(p.Candidates, found)
	if len(matches) == 0 {
		return nil, st.job.Fault("", "no benchmark is run by every candidate, so nothing can be compared. "+say.Words(unmatched(&result.Timings{Unmatched: st.unmatched})[0]))
	}
	st.benches = map[result.Case]map[string]gobench.Bench{}
	for _, m := range matches {
		cases, st.benches[m.Case] = append(cases, m.Case), m.benches
	}
	return cases, nil
}

// nameReported makes metrics of the figures that benchmarks report, named as an import names them.
func nameReported(series []result.Series) (metrics []result.Metric) {
	for _, s := range series {
		for _, key := range slices.Sorted(maps.Keys(s.Readings)) {
			unit, ok := strings.CutPrefix(key, gobench.ReportedPrefix)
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
	if metric.IsThroughput(unit) {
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
