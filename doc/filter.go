package doc

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/assay/assay/doc/unit"
)

// maxDecimals is as many as a float64 can fill.
const maxDecimals = 15

// A filter spells a number. Times come in nanoseconds and sizes in bytes.
type filter func(float64) string

// filters holds all but round(n), by name in lower case.
var filters = map[string]filter{
	"time": unit.Time, "ns": inUnit(1, " ns"), "ms": inUnit(1e6, " ms"), "s": inUnit(1e9, " s"),
	"us": inUnit(1e3, " µs"), "µs": inUnit(1e3, " µs"), "μs": inUnit(1e3, " µs"),
	"bytes": unit.Size, "kb": inUnit(unit.KB, "KB"), "mb": inUnit(unit.MB, "MB"),
	"percent": unit.Percent, "ratio": inUnit(1, "×"), "count": count, "round": rounded(0),
}

func filterNamed(name string) (filter, error) {
	lower := strings.ToLower(name)
	if f := filters[lower]; f != nil {
		return f, nil
	}
	if argument, ok := strings.CutPrefix(lower, "round("); ok {
		digits, closed := strings.CutSuffix(argument, ")")
		n, err := strconv.Atoi(digits)
		if !closed || err != nil || n < 0 || n > maxDecimals {
			return nil, fmt.Errorf("round takes 0 to %d decimals; write round(2)", maxDecimals)
		}
		return rounded(n), nil
	}
	known := []string{"time", "ns", "us", "ms", "s", "bytes", "KB", "MB", "percent", "ratio", "round(n)", "count"}
	return nil, fmt.Errorf("unknown filter %.60q; %s", name, Suggest(name, known))
}

// inUnit keeps three significant digits, and never writes an exponent for a
// small number: the author has chosen the unit.
func inUnit(scale float64, suffix string) filter {
	return func(x float64) string {
		text := unit.Number(x / scale)
		if short, err := strconv.ParseFloat(text, 64); err == nil && math.Abs(short) < 1 {
			text = strconv.FormatFloat(short, 'f', -1, 64)
		}
		return text + suffix
	}
}

func count(x float64) string {
	if math.Abs(x) < 1e18 {
		return unit.Count(int64(math.Round(x)))
	}
	return unit.Number(x)
}

// rounded takes halves away from zero, as people do, and never writes -0.
func rounded(decimals int) filter {
	return func(x float64) string {
		if scale := math.Pow10(decimals); math.Abs(x*scale) < 1<<53 {
			x = math.Round(x*scale) / scale
		}
		if x == 0 {
			x = math.Abs(x)
		}
		return strconv.FormatFloat(x, 'f', decimals, 64)
	}
}
