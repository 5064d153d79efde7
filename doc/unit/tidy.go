package unit

import (
	"strconv"
	"strings"
)

// Significant rounds a number to so many significant digits.
func Significant(x float64, digits int) float64 {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64) // it was just written
	return x
}

// Tidy drops the digits that binary arithmetic adds to a short decimal: 70.08000000000001
// is 70.08. Any other text stays as it is.
func Tidy(number string) string {
	const noisy, short = 16, 12 // digits
	x, err := strconv.ParseFloat(number, 64)
	if err != nil || len(number) <= noisy || !strings.Contains(number, ".") {
		return number
	}
	rounded := strconv.FormatFloat(x, 'g', noisy-2, 64)
	if rounded != strconv.FormatFloat(x, 'g', short, 64) {
		return number
	}
	x, _ = strconv.ParseFloat(rounded, 64) // it was just written
	return strconv.FormatFloat(x, 'f', -1, 64)
}
