// Package unit reads and writes quantities of time and memory, so that a
// study, a report and the terminal spell them alike.
//
// The package is Assay's own; its API may change in any release.
package unit

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// A Duration is a time that a study spells with its unit, such as "5s".
type Duration time.Duration

// Bytes is a size that a study spells with its unit, such as "64MB".
type Bytes int64

// Multiples of a byte.
const (
	KB = 1024
	MB = 1024 * KB
	GB = 1024 * MB
)

// Time formats nanoseconds with three significant digits: "1.25 ms".
func Time(ns float64) string {
	for _, u := range []struct {
		name string
		ns   float64
	}{{"s", 1e9}, {"ms", 1e6}, {"µs", 1e3}} {
		if math.Abs(ns) >= u.ns*0.9995 {
			return Number(ns/u.ns) + " " + u.name
		}
	}
	return Number(ns) + " ns"
}

// Memory formats bytes as "2.3MB" from one megabyte up and as "512KB" below.
func Memory(bytes float64) string {
	switch size := math.Abs(bytes); {
	case size >= MB-KB/2:
		return fmt.Sprintf("%.1fMB", bytes/MB)
	case size >= 10*KB || size == 0:
		return fmt.Sprintf("%.0fKB", bytes/KB)
	case size >= KB/10:
		return strings.TrimSuffix(fmt.Sprintf("%.1f", bytes/KB), ".0") + "KB"
	}
	return fmt.Sprintf("%.2fKB", bytes/KB)
}

// Size is like Memory but exact below a kilobyte: "18B". It suits inputs and
// outputs, whose length is known to the byte.
func Size(bytes float64) string {
	if math.Abs(bytes) < KB {
		return fmt.Sprintf("%.0fB", bytes)
	}
	return Memory(bytes)
}

// Number formats x with three significant digits, keeping every digit of its
// whole part: "0.0123", "12.3", "12,345".
func Number(x float64) string {
	if size := math.Abs(x); size >= 999.5 && size < 1e15 {
		return Count(int64(math.Round(x)))
	}
	return strconv.FormatFloat(x, 'g', 3, 64)
}

// Count formats n with thousands separators: "10,000".
func Count[N int | int64](n N) string {
	s := strconv.FormatInt(int64(n), 10)
	for i := len(s) - 3; i > 0 && s[i-1] != '-'; i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	return s
}

// Percent formats a share with three significant digits: 0.031 is "3.1%".
// One that is short of the whole gets the digits to show it: 0.99987 is "99.987%".
func Percent(share float64) string {
	text := Number(100 * share)
	if rest := 100 - 100*share; text == "100" && rest > 1e-7 {
		text = strings.TrimRight(strconv.FormatFloat(100*share, 'f', 1-int(math.Floor(math.Log10(rest))), 64), "0")
	}
	return text + "%"
}
