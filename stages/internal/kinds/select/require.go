package selection

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

// A requirement is one entry of require, such as "p95 < 100ms".
type requirement struct {
	text string
	metric
	atMost    bool // the limit is an upper one
	inclusive bool
	limit     float64
}

// A metric is a figure that a candidate has in each case.
type metric struct {
	name string
	scale
	read func(*result.Series) *float64 // nil for quality, which verify has too
}

// A scale reads and writes the figures of one dimension.
type scale struct {
	parse  func(string) (float64, error)
	format func(float64) string
}

const (
	quality = "quality"
	setup   = "setup"
)

func metrics() []metric {
	times := scale{parseTime, unit.Time}
	return []metric{
		{"median", times, func(s *result.Series) *float64 { return s.Median }},
		{"p95", times, func(s *result.Series) *float64 { return s.P95 }},
		{"mean", times, func(s *result.Series) *float64 { return result.Finite(stats.Mean(s.Samples)) }},
		{"min", times, percentile(0)},
		{"max", times, percentile(100)},
		{setup, times, func(s *result.Series) *float64 { return s.Setup }},
		{"peak_rss", scale{parseBytes, unit.Memory}, func(s *result.Series) *float64 { return float(s.PeakRSS) }},
		{"peak_heap", scale{parseBytes, unit.Memory}, func(s *result.Series) *float64 { return float(s.PeakHeap) }},
		{"output_bytes", scale{parseLength, unit.Size}, func(s *result.Series) *float64 { return float(s.OutputBytes) }},
		{quality, scale{parseShare, unit.Percent}, nil},
	}
}

func percentile(p float64) func(*result.Series) *float64 {
	return func(s *result.Series) *float64 { return result.Finite(stats.Quantile(s.Samples, p/100)) }
}

func float(n *int64) *float64 {
	if n == nil {
		return nil
	}
	return new(float64(*n))
}

func parseRequirement(text string) (requirement, error) {
	r := requirement{text: strings.TrimSpace(text)}
	plain := strings.NewReplacer("≤", "<=", "≥", ">=").Replace(r.text)
	at := strings.IndexAny(plain, "<>")
	if at < 0 || strings.ContainsAny(plain[at+1:], "<>") || strings.Contains(plain[:at], "=") {
		return r, fmt.Errorf(`requirement %.60q is not one figure, one of <, <=, > and >=, and a limit; write it like "p95 < 100ms"`, text)
	}
	limit, inclusive := strings.CutPrefix(plain[at+1:], "=")
	r.atMost, r.inclusive = plain[at] == '<', inclusive
	var err error
	if r.metric, err = metricNamed(strings.TrimSpace(plain[:at])); err == nil {
		r.limit, err = r.parse(strings.TrimSpace(limit))
	}
	if err != nil {
		return r, fmt.Errorf("requirement %.60q: %w", text, err)
	}
	return r, nil
}

func metricNamed(written string) (metric, error) {
	all := metrics()
	name := strings.NewReplacer(" ", "_", "-", "_").Replace(strings.ToLower(written))
	if i := slices.IndexFunc(all, func(m metric) bool { return m.name == name }); i >= 0 {
		return all[i], nil
	}
	if name == "p50" { // a summary has it too
		return metricNamed("median")
	}
	if digits, ok := strings.CutPrefix(name, "p"); ok {
		if p, err := strconv.ParseFloat(digits, 64); err == nil {
			if !(0 <= p && p <= 100) {
				return metric{}, errors.New("a percentile is at most 100; write p99 or p99.9")
			}
			return metric{name, scale{parseTime, unit.Time}, percentile(p)}, nil
		}
	}
	names := make([]string, len(all))
	for i, m := range all {
		names[i] = m.name
	}
	return metric{}, fmt.Errorf("unknown figure %.40q; %s", written, doc.Suggest(name, names))
}

// parseTime keeps fractions of a nanosecond, which batched calls resolve.
func parseTime(text string) (float64, error) {
	d, err := unit.ParseDuration(text)
	if digits, ok := strings.CutSuffix(strings.ToLower(text), "ns"); ok && err == nil {
		if ns, err := strconv.ParseFloat(strings.TrimSpace(digits), 64); err == nil {
			return ns, nil
		}
	}
	return float64(d), err
}

func parseBytes(text string) (float64, error) {
	n, err := unit.ParseBytes(text)
	return float64(n), err
}

// parseLength also takes a bare number, since its figure's name gives the unit.
func parseLength(text string) (float64, error) {
	if n, err := unit.ParseBytes(text + "B"); err == nil {
		return float64(n), nil
	}
	return parseBytes(text)
}

func parseShare(text string) (float64, error) {
	digits := text
	if percent, ok := strings.CutSuffix(text, "%"); ok {
		digits = strings.TrimSpace(percent) + "e-2"
	}
	share, err := strconv.ParseFloat(digits, 64)
	if err != nil || !(0 <= share && share <= 1) {
		return 0, fmt.Errorf("%.40q is no quality from 0 to 1; write 0.9 or 90%%", text)
	}
	return share, nil
}

func (r requirement) holds(x float64) bool {
	if x == r.limit {
		return r.inclusive
	}
	return x < r.limit == r.atMost
}
