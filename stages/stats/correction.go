package stats

// Holm returns p-values adjusted by Holm's step-down method, in the order given.
// None exceeds Bonferroni's.
func Holm(p []float64) []float64 {
	adjusted := make([]float64, len(p))
	highest := 0.0
	for place, i := range rising(p) {
		highest = max(highest, min(1, p[i]*float64(len(p)-place)))
		adjusted[i] = highest
	}
	return adjusted
}

// Bonferroni returns each p-value times their number, at most 1.
func Bonferroni(p []float64) []float64 {
	adjusted := make([]float64, len(p))
	for i := range p {
		adjusted[i] = min(1, p[i]*float64(len(p)))
	}
	return adjusted
}

// HolmLevels returns the level that Holm's method holds each p-value against, in the order
// given. From the first that fails on, all have that one's level, and so fail too.
func HolmLevels(p []float64, alpha float64) []float64 {
	levels, left := make([]float64, len(p)), len(p)
	for _, i := range rising(p) {
		levels[i] = alpha / float64(left)
		if p[i] < levels[i] {
			left--
		}
	}
	return levels
}
