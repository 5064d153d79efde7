package benchmark

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/assay/assay/stages/internal/driver/gobench"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
)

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
		if len(names) == 0 {
			return
		}
		i := slices.IndexFunc(found, func(r result.Reason) bool {
			return r.Kind == kind.Kind && slices.Equal(r.Candidates, names) && slices.Equal(r.Texts, kind.Texts) && slices.Equal(r.Figures, kind.Figures)
		})
		if i < 0 {
			i, found = len(found), append(found, kind.Of(names...))
		}
		found[i].Cases = append(found[i].Cases, c)
	}
	for _, u := range t.Unmatched {
		add(reason.NoSuchBench, u.Lacking, u.Case)
		for _, name := range slices.Sorted(maps.Keys(u.Excuses)) {
			add(u.Excuses[name], []string{name}, u.Case)
		}
		add(reason.SkippedBench, slices.DeleteFunc(slices.Clone(u.Skipping), func(name string) bool { return u.Excuses[name].Kind != "" }), u.Case)
	}
	return found
}

// standIns lists the benchmarks that were not timed as each candidate has them.
func standIns(t *result.Timings) (found []result.Reason) {
	if t.Untouched != nil {
		found = append(found, reason.Untouched.At(t.Untouched...))
	}
	if t.Lent != nil {
		found = append(found, reason.LentTests.At(t.Lent...))
	}
	for _, r := range t.Renamed {
		found = append(found, reason.RenamedBench.Of(r.Candidate).At(r.Case).Quoting(r.Was))
	}
	return found
}

// timeless names the benchmarks that report no time, with the figures that they have in its place.
func timeless(t *result.Timings) (found []result.Reason) {
	for _, s := range t.Series {
		if !s.Timeless() {
			continue
		}
		var units []string
		var values []float64
		for _, m := range t.Metrics {
			if x, ok := s.Metrics[m.Name]; ok {
				units, values = append(units, m.Unit), append(values, x)
			}
		}
		found = append(found, reason.ReportsNoTime.Of(s.Candidate).At(s.Case).Quoting(units...).With(values...))
	}
	return found
}
