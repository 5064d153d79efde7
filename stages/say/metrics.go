package say

import (
	"cmp"
	"regexp"
	"strings"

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
func heading(m metric.Metric) string {
	words := MetricName(m.Name)
	if lowerCase.MatchString(words) {
		return strings.ToUpper(words[:1]) + words[1:]
	}
	return words
}

// better words that a candidate is ahead on a metric, to stand before "than".
func better(name string) text {
	if name == metric.Time.Name {
		return plain("faster")
	}
	return plain("better on " + MetricName(name))
}
