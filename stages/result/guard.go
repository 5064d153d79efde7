package result

import (
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Guard puts an apostrophe before a cell that a spreadsheet could run as a
// formula. A negative number is left as it is.
func Guard(cell string) string {
	if !live(cell) {
		return cell
	}
	if x, err := strconv.ParseFloat(cell, 64); err == nil && !math.IsInf(x, 0) && !strings.ContainsAny(cell, "xX_") {
		return cell
	}
	return "'" + cell
}

// Unguard is the inverse of Guard.
func Unguard(cell string) string {
	if rest, ok := strings.CutPrefix(cell, "'"); ok && live(rest) {
		return rest
	}
	return cell
}

// live looks past apostrophes, so that a cell that merely looks guarded is
// guarded too and comes back the same.
func live(cell string) bool {
	first, _ := utf8.DecodeRuneInString(strings.TrimLeft(cell, "'"))
	return strings.ContainsRune("=+-@＝＋－＠", first) || unicode.IsSpace(first)
}
