package say

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

// A factor is a ratio as a decision shows it: the larger figure over the smaller, so that two
// candidates have one number whichever is spoken of. The words around it give the direction.
type factor struct {
	lower     bool   // the subject has the lower figure
	value     string // "3.4×"
	low, high string // "" if the interval is open, or too narrow to spell
	bounded   bool
}

func newFactor(ratio float64, low, high *float64) factor {
	f := factor{lower: ratio < 1, bounded: low != nil && high != nil}
	figures := []float64{ratio}
	if f.bounded {
		figures = append(figures, *low, *high)
	}
	if f.lower {
		for i, x := range figures {
			figures[i] = 1 / x
		}
		slices.Reverse(figures[1:])
	}
	places := decimals(figures)
	// An interval that rules out 1 must not seem to reach it, nor one that allows more seem to end there.
	f.value = spell(figures[0], places)
	if !f.bounded || figures[1] > 1 {
		f.value = spellApart(figures[0], places)
	}
	if f.bounded && spell(figures[1], places) != spell(figures[2], places) {
		f.low, f.high = spell(figures[1], places), spellApart(figures[2], places)
		if figures[1] > 1 {
			f.low = spellApart(figures[1], places)
		}
	}
	return f
}

// decimals returns how many a factor can support, given after it the ends of any interval. That
// is two significant digits, or three if the interval is narrow enough.
func decimals(figures []float64) int {
	places := 1 - int(math.Floor(math.Log10(figures[0])))
	if len(figures) > 1 && (figures[2]-figures[1])/2 < math.Pow10(-places) {
		places++
		if figures[0] < 1.1 && figures[2]-figures[1] < math.Pow10(-places) { // here only the decimals tell anything
			places++
		}
	}
	return places
}

// spellApart is spell with as many more decimals as it takes to tell a factor from 1.
func spellApart(x float64, places int) string {
	const most = 4
	for places < most && x != 1 && math.Abs(x-1) < math.Pow10(-places)/2 {
		places++
	}
	return spell(x, places)
}

// spell writes a factor with some decimals, or if those are negative, rounded to tens or more.
func spell(x float64, places int) string {
	if places > 0 {
		return strconv.FormatFloat(x, 'f', places, 64) + "×"
	}
	if step := math.Pow10(-places); x >= step {
		x = math.Round(x/step) * step
	}
	return unit.Number(x) + "×"
}

// direction gives the words that follow a factor on a metric: "as fast".
func (f factor) direction(name string) string {
	switch time := name == metric.Time.Name; {
	case time && f.lower:
		return "as fast"
	case time:
		return "as long"
	case f.lower:
		return "lower"
	}
	return "as high"
}

// inBrief words a test for a table or a chart, with B as its subject: "3.4× as fast (2.8 to 3.7)". It is "" with no ratio.
func inBrief(o result.Overall) string {
	if o.Ratio == nil {
		return ""
	}
	f := newFactor(*o.Ratio, o.RatioLow, o.RatioHigh)
	words := f.value + " " + f.direction(o.Metric)
	switch {
	case !f.bounded:
		return words + " (no interval)"
	case f.low != "":
		return words + " (" + strings.ReplaceAll(f.low+" to "+f.high, "×", "") + ")"
	}
	return words
}
