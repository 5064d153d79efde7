package report

import (
	"bytes"
	"encoding/json"
	"slices"
	"time"

	"github.com/assay/assay/stages/result"
)

// Measured returns when the report's newest costly work was done.
func (r *Report) Measured() (newest time.Time) {
	for _, s := range r.Stages {
		if s.Stamp.Time.After(newest) {
			newest = s.Stamp.Time
		}
	}
	return newest
}

// HasSamples reports whether a stage observed what may come out otherwise another time.
// Building and verifying are costly too, but give the same again.
func (s Stage) HasSamples() bool {
	return !s.Stamp.Time.IsZero() && s.Kind != "propose" && s.Kind != "verify"
}

// HasSameWork reports whether another report's JSON has the very same costly stages. It goes
// by their seals and parses nothing, so it is quick, and may be false though they are the same.
func (r *Report) HasSameWork(evidence []byte) bool {
	costly := 0
	for _, s := range r.Stages {
		if s.Stamp.Time.IsZero() {
			continue
		}
		costly++
		if s.HasSamples() && !s.isIn(evidence) {
			return false
		}
	}
	return bytes.Count(evidence, []byte(`"made":{`)) == costly
}

// HasSameStages is HasSameWork for the pure stages too.
func (r *Report) HasSameStages(evidence []byte) bool {
	differs := func(s Stage) bool { return s.Stamp.Time.IsZero() && !s.isIn(evidence) }
	return r.HasSameWork(evidence) && !slices.ContainsFunc(r.Stages, differs) && bytes.Count(evidence, []byte(`"seal":"`)) == len(r.Stages)
}

func (s Stage) isIn(evidence []byte) bool {
	return bytes.Contains(evidence, []byte(`"seal":"`+s.Seal+`"`))
}

// HasSamplesOf reports whether the report has all the samples of another. It may have more.
func (r *Report) HasSamplesOf(old *Report) bool {
	for _, was := range old.Stages {
		if was.HasSamples() && !slices.ContainsFunc(r.Stages, func(s Stage) bool { return s.hasSamplesOf(was) }) {
			return false
		}
	}
	return true
}

func (s Stage) hasSamplesOf(old Stage) bool {
	if s.Kind != old.Kind {
		return false
	}
	if s.Key == old.Key && s.Stamp.Time.Equal(old.Stamp.Time) || bytes.Equal(s.Output, old.Output) {
		return true
	}
	var was, is struct {
		Series []result.Series `json:"series"`
	}
	if json.Unmarshal(old.Output, &was) != nil || json.Unmarshal(s.Output, &is) != nil || len(was.Series) == 0 {
		return false
	}
	type place struct {
		candidate string
		at        result.Case
	}
	now := map[place]result.Series{}
	for _, series := range is.Series {
		now[place{series.Candidate, series.Case}] = series
	}
	return !slices.ContainsFunc(was.Series, func(series result.Series) bool {
		return !continues(now[place{series.Candidate, series.Case}], series)
	})
}

// continues reports whether a series is an earlier one, perhaps with further rounds.
func continues(now, was result.Series) bool {
	if len(was.Samples) == 0 { // a failure, or an imported summary
		return now.Status == was.Status && isSame(now.Median, was.Median)
	}
	return len(now.Samples) >= len(was.Samples) && slices.Equal(now.Samples[:len(was.Samples)], was.Samples)
}

func isSame(a, b *float64) bool { return a == b || a != nil && b != nil && *a == *b }

// HasSameFigures reports whether two reports have the same samples, the same tests of them,
// the same rows from their queries and tables, and the same rules of choosing.
func (r *Report) HasSameFigures(other *Report) bool {
	samePair := func(a, b result.Pair) bool {
		return a.Verdict == b.Verdict && isSame(a.Ratio, b.Ratio) && isSame(a.RatioLow, b.RatioLow) && isSame(a.RatioHigh, b.RatioHigh)
	}
	sameOverall := func(a, b result.Overall) bool {
		return a.Verdict == b.Verdict && isSame(a.Ratio, b.Ratio) && isSame(a.RatioLow, b.RatioLow) && isSame(a.RatioHigh, b.RatioHigh)
	}
	return r.HasSamplesOf(other) && other.HasSamplesOf(r) &&
		slices.EqualFunc(r.Comparisons, other.Comparisons, samePair) &&
		slices.EqualFunc(r.MetricComparisons, other.MetricComparisons, samePair) &&
		slices.EqualFunc(r.Overall, other.Overall, sameOverall) &&
		r.derivesAs(other)
}
