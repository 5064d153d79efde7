// Package phrase words lists, cases and ratios, so that caveats stay short
// however large a study is, and read alike in every stage.
package phrase

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/stages/result"
)

// MaxItems is how many items a list spells out.
const MaxItems = 8

// List joins items as "a, b and c", ending a long list with "and 5 more".
func List(items []string) string {
	if len(items) > MaxItems {
		items = append(items[:MaxItems-1:MaxItems-1], unit.Count(len(items)-MaxItems+1)+" more")
	}
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}

// Count gives a number with its noun: "1 case", "2 cases".
func Count(n int, noun string) string { return unit.Count(n) + " " + Agree(n, noun, noun+"s") }

// Agree picks the word that agrees with a count.
func Agree(n int, one, several string) string {
	if n == 1 {
		return one
	}
	return several
}

// Distinct returns the items without repeats, in the order first seen.
func Distinct[T comparable](items []T) []T {
	seen := map[T]bool{}
	var kept []T
	for _, item := range items {
		if !seen[item] {
			seen[item], kept = true, append(kept, item)
		}
	}
	return kept
}

// A Place is one item of the list that At gives.
type Place struct {
	Preposition string // "at" or "on"
	Words       string
	Case        result.Case // the first that it names
}

// At words cases to follow a clause, with its leading space: " at n = 100 and
// 500 (random and sorted)". It is empty for the one case of data that have none.
func At(cases ...result.Case) string {
	var items []string
	for _, p := range Places(cases...) {
		items = append(items, p.Preposition+" "+p.Words)
	}
	if items == nil {
		return ""
	}
	return " " + List(items)
}

// Places groups cases by their sizes, with the fixed ones last.
func Places(cases ...result.Case) (places []Place) {
	var names []string
	var named result.Case
	var lines []result.Case
	sizes := map[result.Case][]int{}
	for _, c := range Distinct(cases) {
		switch {
		case c.Name != "":
			names, named = append(names, c.Qualifier()), cmp.Or(named, c)
		case c.Sizeless && c.Qualifier() == "":
		case c != result.Case{}:
			line := c.Without(result.SizeAxis)
			lines, sizes[line] = append(lines, line), append(sizes[line], c.Size)
		}
	}
	var lists []string
	first := map[string]result.Case{}
	sharing := map[string][]string{}
	for _, line := range Distinct(lines) {
		list := sizeList(sizes[line])
		if _, known := first[list]; !known {
			least := line
			least.Size = slices.Min(sizes[line])
			first[list] = least
		}
		lists, line.Size = append(lists, list), slices.Max(sizes[line])
		if words := line.Qualifier(); words != "" {
			sharing[list] = append(sharing[list], words)
		}
	}
	for _, list := range Distinct(lists) {
		switch shared := qualifiers(sharing[list]); {
		case shared == "":
			places = append(places, Place{"at", "n = " + list, first[list]})
		case list == "0" && lines[0].Axes != "":
			places = append(places, Place{"at", shared, first[list]})
		case list == "0": // the data have no sizes
			places = append(places, Place{"on", shared, first[list]})
		default:
			places = append(places, Place{"at", "n = " + list + " (" + shared + ")", first[list]})
		}
	}
	if len(names) > 0 {
		places = append(places, Place{"on", List(names), named})
	}
	return places
}

// qualifiers is List, but keeps apart items that have commas of their own.
func qualifiers(items []string) string {
	if !slices.ContainsFunc(items, func(item string) bool { return strings.Contains(item, ", ") }) {
		return List(items)
	}
	const most = 3
	if len(items) > most {
		items = append(items[:most:most], "and "+unit.Count(len(items)-most)+" more")
	}
	return strings.Join(items, "; ")
}

func sizeList(sizes []int) string {
	slices.Sort(sizes)
	texts := make([]string, len(sizes))
	for i, n := range sizes {
		texts[i] = unit.Count(n)
	}
	return List(texts)
}

// Ratio spells a ratio with enough digits to tell it from 1: "2.15×", "1.004×".
func Ratio(x float64) string {
	switch {
	case math.Abs(x-1) < 0.1:
		return strconv.FormatFloat(x, 'f', 3, 64) + "×"
	case 0.1 <= x && x < 9.995:
		return strconv.FormatFloat(x, 'f', 2, 64) + "×"
	}
	return unit.Number(x) + "×"
}

// Span spells the interval of a ratio, "2.1× to 2.3×", or "" if a bound is missing.
func Span(low, high *float64) string {
	if low == nil || high == nil {
		return ""
	}
	return Ratio(*low) + " to " + Ratio(*high)
}

// RatioWithin spells a ratio and any interval for a cell: "2.15× (2.10 to 2.31)".
func RatioWithin(ratio, low, high *float64) string {
	text := Or(ratio, Ratio, "")
	if text != "" && low != nil && high != nil && *low != *high {
		text += " (" + strings.ReplaceAll(Span(low, high), "×", "") + ")"
	}
	return text
}

// Confidence spells the confidence that goes with alpha: "95%".
func Confidence(alpha float64) string { return fmt.Sprintf("%.10g%%", 100*(1-alpha)) }

// LeastP is the least p-value whose digits are shown.
const LeastP = 1e-4

// P spells a p-value with three significant digits, or as "< 0.0001".
func P(p float64) string {
	if p < LeastP {
		return "< 0.0001"
	}
	return unit.Number(p)
}

// Or formats a figure, or gives the text that stands for a missing one.
func Or[N int64 | float64](x *N, format func(float64) string, missing string) string {
	if x == nil {
		return missing
	}
	return format(float64(*x))
}

// Roughly rounds to two significant digits, halves up.
func Roughly(x float64) float64 {
	place := int(math.Floor(math.Log10(x))) - 1
	digits := math.Round(x / math.Pow10(place))
	if place < 0 {
		return digits / math.Pow10(-place) // a tenth is not exact, but ten is
	}
	return digits * math.Pow10(place)
}
