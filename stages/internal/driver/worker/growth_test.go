package worker

import (
	"testing"
	"time"
)

func TestOnlyEndlessGrowthIsRetained(t *testing.T) {
	const endless = 1 << 40
	for _, c := range []struct {
		name           string
		call           time.Duration
		bytes, entries int
		want           float64
	}{
		{"a leak", time.Microsecond, 4096, endless, 4096},
		{"a slight leak", time.Microsecond, 8, endless, 8},
		{"a leak of slow calls", time.Second, 1 << 20, endless, 1 << 20},
		{"a large cache", time.Microsecond, 100, 500_000, 0},
		{"a cache of slow calls", time.Millisecond, 4096, 2000, 0},
		{"a cache that fills in the last doubling", time.Millisecond, 4096, 3000, 0},
		{"bookkeeping beside slow calls", time.Second, 300, endless, 0},
	} {
		g, got := growth{room: mostGrown}, 0.0
		for made := 1; made < c.entries; made *= 2 {
			g.add(made, int64(c.bytes*min(made, c.entries-made)))
			if g.fades() {
				break
			}
			if g.ends(time.Duration(2*made) * c.call) {
				got = g.retained()
				break
			}
		}
		if got != c.want {
			t.Errorf("%s retains %v bytes a call, want %v", c.name, got, c.want)
		}
	}
}
