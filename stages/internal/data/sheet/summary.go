package sheet

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/stages/stats"
)

// A Statistic sums up some numbers. It is NaN where it has no value.
type Statistic func([]float64) float64

// StatisticNamed returns a statistic such as "median" or "p99.9".
func StatisticNamed(name string) (Statistic, error) {
	name = strings.ToLower(name)
	switch name {
	case "count":
		return func(x []float64) float64 { return float64(len(x)) }, nil
	case "sum":
		return sum, nil
	case "mean":
		return stats.Mean, nil
	case "geomean":
		return func(x []float64) float64 { return stat.GeometricMean(x, nil) }, nil
	case "sd":
		return deviation, nil
	case "iqr":
		return func(x []float64) float64 {
			q := stats.Quantiles(x, 0.25, 0.75)
			return q[1] - q[0]
		}, nil
	}
	if i := slices.Index([]string{"min", "q1", "median", "q3", "max"}, name); i >= 0 {
		return quantile(float64(i) / 4), nil
	}
	if rest, ok := strings.CutPrefix(name, "p"); ok {
		if p, err := strconv.ParseFloat(rest, 64); err == nil && p >= 0 && p <= 100 {
			return quantile(p / 100), nil
		}
	}
	known := []string{"count", "sum", "mean", "geomean", "median", "min", "max", "sd", "q1", "q3", "iqr", "p95"}
	return nil, fmt.Errorf("unknown statistic %.60q; %s", name, doc.Suggest(name, known))
}

func quantile(q float64) Statistic {
	return func(x []float64) float64 { return stats.Quantile(x, q) }
}

func sum(x []float64) (total float64) {
	if len(x) == 0 {
		return math.NaN()
	}
	for _, v := range x {
		total += v
	}
	return total
}

// deviation is the sample standard deviation, with n - 1.
func deviation(x []float64) float64 {
	if len(x) < 2 {
		return math.NaN()
	}
	mean, squares := stats.Mean(x), 0.0
	for _, v := range x {
		squares += float64((v - mean) * (v - mean)) // never fused, so every machine agrees
	}
	return math.Sqrt(squares / float64(len(x)-1))
}
