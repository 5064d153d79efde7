package stats

import (
	"math"

	"gonum.org/v1/gonum/stat"
)

// MeanInterval returns the mean of independent values with Student's interval of confidence 1 - alpha.
func MeanInterval(values []float64, alpha float64) Estimate {
	mean, n := Mean(values), float64(len(values))
	if n < 2 {
		return unbounded(mean)
	}
	half := CriticalT(alpha, n-1) * stat.StdDev(values, nil) / math.Sqrt(n)
	return Estimate{mean, mean - half, mean + half}
}

// RatioOfMeans returns the mean of b over that of a, for positive values that are matched
// by their place, with the interval of confidence 1 - alpha that the delta method gives.
func RatioOfMeans(a, b []float64, alpha float64) Estimate {
	base := Mean(a)
	ratio := Mean(b) / base
	linear := make([]float64, len(a))
	for i := range a {
		linear[i] = ratio + (b[i]-ratio*a[i])/base
	}
	return MeanInterval(linear, alpha)
}

// QuantileSlack returns how far the share of all values below a sample's q-quantile may be from q,
// with confidence 1 - alpha. The values come in groups, which may differ: group i has counts[i] values,
// of which above[i] exceed that quantile. The quantiles at q less and plus the slack are Woodruff's interval.
func QuantileSlack(q float64, counts, above []float64, alpha float64) float64 {
	groups := float64(len(counts))
	total := Mean(counts) * groups
	independent := CriticalZ(alpha) * math.Sqrt(q*(1-q)/total)
	if groups < 2 {
		return independent
	}
	share, squares := Mean(above)/Mean(counts), 0.0
	for i := range counts {
		off := above[i] - share*counts[i]
		squares += off * off
	}
	return max(independent, CriticalT(alpha, groups-1)*math.Sqrt(squares*groups/(groups-1))/total)
}
