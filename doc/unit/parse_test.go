package unit_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/assay/assay/doc/unit"
)

func TestParseDuration(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"5s": 5 * time.Second, " 5 S ": 5 * time.Second, "1.5ms": 1500 * time.Microsecond, ".5s": time.Second / 2,
		"3µs": 3000, "3μs": 3000, "3us": 3000, "2min": 2 * time.Minute, "2 minutes": 2 * time.Minute,
		"1h 30m": 90 * time.Minute, "1e3ns": 1000, "1_000ms": time.Second, "0s": 0, "010ns": 10, "1d": 24 * time.Hour,
	} {
		if got, err := unit.ParseDuration(text); err != nil || time.Duration(got) != want {
			t.Errorf("ParseDuration(%q) = %v, %v; want %v", text, got, err, want)
		}
	}
	for text, want := range map[string]string{
		"": "empty", "5": "no unit", "0": "no unit", "1m30": "no unit", "-1s": "negative", "5MB": "unknown unit",
		"1,5s": "comma", "300000d": "too large", "1e999999s": "out of range", "1s1s": "order", "s": "not a number", "1.2.3s": "not a number",
	} {
		if _, err := unit.ParseDuration(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("ParseDuration(%q): %v; want %q", text, err, want)
		}
	}
}

func TestParseBytes(t *testing.T) {
	for text, want := range map[string]unit.Bytes{
		"64 MB": 64 << 20, "64mb": 64 << 20, "1GiB": 1 << 30, "1KB": 1024, "1.5k": 1536, "18B": 18, "9223372036854775807 bytes": 1<<63 - 1,
	} {
		if got, err := unit.ParseBytes(text); err != nil || got != want {
			t.Errorf("ParseBytes(%q) = %v, %v; want %v", text, got, err, want)
		}
	}
	for _, text := range []string{"64", "-1MB", "9223372036854775808B", "8388608TB", "5s", "1,024KB", "NaN MB"} {
		if got, err := unit.ParseBytes(text); err == nil {
			t.Errorf("ParseBytes(%q) = %v, want an error", text, got)
		}
	}
}

func TestJSONIsPlainNumbers(t *testing.T) {
	got, err := json.Marshal(struct {
		D unit.Duration
		B unit.Bytes
	}{1e9, unit.KB})
	if want := `{"D":1000000000,"B":1024}`; err != nil || string(got) != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

func FuzzStringParsesBack(f *testing.F) {
	for _, n := range []int64{0, 1, 1500, 1 << 20, 60e9, 600e9, 3600e9, 4200e9, 3601e9, 1<<63 - 1} {
		f.Add(n)
	}
	f.Fuzz(func(t *testing.T, n int64) {
		n = max(n, ^n)
		if d, err := unit.ParseDuration(unit.Duration(n).String()); err != nil || int64(d) != n {
			t.Errorf("%v parses as %d, %v", unit.Duration(n), d, err)
		}
		if b, err := unit.ParseBytes(unit.Bytes(n).String()); err != nil || int64(b) != n {
			t.Errorf("%v parses as %d, %v", unit.Bytes(n), b, err)
		}
	})
}
