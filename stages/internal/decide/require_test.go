package decide

import (
	"strings"
	"testing"

	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

func TestRequirementsAreRead(t *testing.T) {
	for text, limit := range map[string]float64{
		"p95<100ms": 1e8, " Peak RSS ≤ 64 MB ": 64 << 20, "p99.9 <= 2.5ns": 2.5, "output_bytes < 2000": 2000,
		"output_bytes < 2KB": 2048, "quality >= 57%": 0.57, "mean > 1min": 6e10,
	} {
		r, err := parseRequirement(text, scope{})
		if err != nil || r.limit != limit || r.holds(limit, limit) != strings.ContainsAny(text, "=≤") || r.holds(0, limit) == strings.Contains(text, ">") {
			t.Errorf("%q: %+v, %v", text, r, err)
		}
	}
}

func FuzzRequirement(f *testing.F) {
	for _, seed := range []string{"p95 < 100ms", "quality ≥ 90%", "peak_rss<=1e3KB", "pNaN < 1s", "<", "output_bytes > 0x1p4", "min < 1_0ns"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		r, err := parseRequirement(text, scope{})
		if err == nil && (result.Finite(r.limit) == nil || r.limit < 0 && !r.Is(metric.Allocs) || r.Unit.Format == nil) {
			t.Errorf("%q gives %+v", text, r)
		}
	})
}
