package say

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/assay/assay/stages/internal/decide"
	"github.com/assay/assay/stages/metric"
)

// metricWords has the built-in metrics whose names are not words.
var metricWords = map[string]string{
	metric.Median.Name: "median time", metric.Mean.Name: "mean time", metric.Min.Name: "minimum time", metric.Max.Name: "maximum time",
	metric.CPUTime.Name: "CPU time", metric.Setup.Name: "set-up time",
	metric.Allocs.Name: "allocation count", metric.AllocBytes.Name: "allocated memory", metric.Retained.Name: "retained memory",
	metric.PeakRSS.Name: "peak memory", metric.OutputBytes.Name: "output size",
}

// MetricName spells the name of a metric for a sentence: "CPU time", "hit ratio".
func MetricName(name string) string {
	return cmp.Or(metricWords[name], strings.ReplaceAll(name, "_", " "))
}

// lowerCase matches words that may take a capital. A name such as p99 or ns/op may not.
var lowerCase = regexp.MustCompile(`^[a-z]+( |-|$)`)

// heading spells a metric for the head of a column.
func heading(m metric.Metric) string { return capital(MetricName(m.Name)) }

func capital(words string) string {
	if lowerCase.MatchString(words) {
		return strings.ToUpper(words[:1]) + words[1:]
	}
	return words
}

// signs has the operators of requirements that are printed otherwise than they are typed.
var signs = map[string]string{"<=": "≤", ">=": "≥", "==": "=", "!=": "≠"}

// limitWords spells a requirement on a metric in words, and in the unit of its figures: "quality ≥ 90%".
func limitWords(r decide.Limit) string {
	if r.Fact != "" {
		return r.Text
	}
	limit := r.Stated
	if _, err := strconv.ParseFloat(limit, 64); err == nil && !r.Relative {
		spelt := r.Metric.Unit.Format(r.Value)
		if same, err := r.Metric.Unit.Parse(strings.ReplaceAll(spelt, ",", "")); err == nil && same == r.Value { // a limit is never rounded
			limit = spelt
		}
	}
	return MetricName(r.Metric.Name) + " " + cmp.Or(signs[r.Operator], r.Operator) + " " + limit
}

// limitHeading is limitWords for the head of a column.
func limitHeading(r decide.Limit) string {
	if r.Fact != "" {
		return r.Text
	}
	return capital(limitWords(r))
}

// better words that a candidate is ahead on a metric, to stand before "than".
func better(name string) text {
	if name == metric.Time.Name {
		return plain("faster")
	}
	return plain("better on " + MetricName(name))
}
