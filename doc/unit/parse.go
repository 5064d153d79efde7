package unit

import (
	"errors"
	"fmt"
	"math/big"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// maxQuantity bounds the text of a quantity, and with it the arithmetic.
const maxQuantity = 64

// ParseDuration reads a time such as "5s", "1.5 ms", "2min" or "1h30m". It
// refuses a negative time, a missing unit and more than about 292 years.
func ParseDuration(s string) (Duration, error) {
	n, err := parseQuantity(s, nanosecondsIn)
	if err != nil {
		return 0, fmt.Errorf(`%.64q %w; write a time such as "5s" (ns, us, ms, s, min, h, d)`, s, err)
	}
	return Duration(n), nil
}

// ParseBytes reads a size such as "64MB", "64 mb" or "1GiB". KB and KiB are
// both 1024 bytes. It refuses a negative size, a missing unit and overflow.
func ParseBytes(s string) (Bytes, error) {
	n, err := parseQuantity(s, bytesIn)
	if err != nil {
		return 0, fmt.Errorf(`%.64q %w; write a size such as "64MB" (B, KB, MB, GB, TB)`, s, err)
	}
	return Bytes(n), nil
}

func nanosecondsIn(name string) int64 {
	switch name {
	case "ns", "nsec", "nanosecond", "nanoseconds":
		return 1
	case "us", "µs", "μs", "usec", "microsecond", "microseconds":
		return int64(time.Microsecond)
	case "ms", "msec", "millisecond", "milliseconds":
		return int64(time.Millisecond)
	case "s", "sec", "secs", "second", "seconds":
		return int64(time.Second)
	case "m", "min", "mins", "minute", "minutes":
		return int64(time.Minute)
	case "h", "hr", "hrs", "hour", "hours":
		return int64(time.Hour)
	case "d", "day", "days":
		return int64(24 * time.Hour)
	}
	return 0
}

func bytesIn(name string) int64 {
	switch name {
	case "b", "byte", "bytes":
		return 1
	case "k", "kb", "ki", "kib":
		return KB
	case "m", "mb", "mi", "mib":
		return MB
	case "g", "gb", "gi", "gib":
		return GB
	case "t", "tb", "ti", "tib":
		return 1024 * GB
	}
	return 0
}

// parseQuantity adds up terms of falling units exactly, then rounds once.
func parseQuantity(s string, scaleOf func(string) int64) (int64, error) {
	rest := strings.ToLower(strings.TrimSpace(s))
	switch {
	case rest == "":
		return 0, errors.New("is empty")
	case len(rest) > maxQuantity:
		return 0, errors.New("is too long")
	case rest[0] == '-':
		return 0, errors.New("is negative")
	}
	total := new(big.Rat)
	for last := int64(0); rest != ""; {
		var digits, name string
		digits, name, rest = cutTerm(rest)
		term, err := parseNumber(digits)
		if err != nil {
			return 0, err
		}
		scale := scaleOf(name)
		switch {
		case name == "":
			return 0, errors.New("has no unit")
		case scale == 0:
			return 0, fmt.Errorf("has the unknown unit %q", name)
		case last != 0 && scale >= last:
			return 0, errors.New("has its units out of order")
		}
		total.Add(total, term.Mul(term, big.NewRat(scale, 1)))
		last = scale
	}
	n, err := strconv.ParseInt(total.FloatString(0), 10, 64)
	if err != nil {
		return 0, errors.New("is too large")
	}
	return n, nil
}

// cutTerm splits "1e3 ms 5us" into "1e3", "ms" and "5us".
func cutTerm(s string) (digits, name, rest string) {
	rest = strings.TrimLeft(s, "0123456789._,")
	if exponent, ok := strings.CutPrefix(rest, "e"); ok {
		exponent = strings.TrimLeft(exponent, "+-")
		if after := strings.TrimLeft(exponent, "0123456789"); after != exponent {
			rest = after
		}
	}
	digits, s = s[:len(s)-len(rest)], strings.TrimSpace(rest)
	rest = strings.TrimLeftFunc(s, unicode.IsLetter)
	return digits, s[:len(s)-len(rest)], strings.TrimSpace(rest)
}

func parseNumber(digits string) (*big.Rat, error) {
	if strings.Contains(digits, ",") {
		return nil, errors.New("has a comma, which could mark decimals or thousands")
	}
	digits = strings.ReplaceAll(digits, "_", "")
	if _, exponent, _ := strings.Cut(digits, "e"); len(exponent) > 3 {
		return nil, errors.New("is out of range")
	}
	n, ok := new(big.Rat).SetString(digits)
	if !ok {
		return nil, errors.New("is not a number with a unit")
	}
	return n, nil
}

// String spells d exactly, in a form that ParseDuration reads: "5s", "2m".
func (d Duration) String() string {
	s := time.Duration(d).String()
	if strings.HasSuffix(s, "m0s") {
		s = strings.TrimSuffix(s, "0s")
	}
	if strings.HasSuffix(s, "h0m") {
		s = strings.TrimSuffix(s, "0m")
	}
	return s
}

// String spells b exactly, in a form that ParseBytes reads: "64MB", "1536KB".
func (b Bytes) String() string {
	switch {
	case b != 0 && b%MB == 0:
		return fmt.Sprintf("%dMB", int64(b/MB))
	case b != 0 && b%KB == 0:
		return fmt.Sprintf("%dKB", int64(b/KB))
	}
	return fmt.Sprintf("%dB", int64(b))
}
