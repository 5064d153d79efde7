package worker

import (
	"math"
	"time"
)

// A growth is the doublings of a long run, in each of which the live heap has grown.
type growth struct {
	room int64 // the bytes by which it may

	doublings, calls int
	faint            int     // of the latest doublings: see fades
	total, latest    int64   // bytes
	each, earlier    float64 // bytes a call, in the latest doubling and the one before
}

// The bounds within which a cache must fill in order not to be taken for a leak.
const (
	mostGrown = 128 << 20
	// After growthPatience, manyCalls suffice. Slower calls get longestGrowth.
	manyCalls                     = 1 << 16
	growthPatience, longestGrowth = time.Second, 4 * time.Second
	fewestDoublings               = 3
)

func (g *growth) add(calls int, bytes int64) {
	g.doublings, g.calls = g.doublings+1, g.calls+calls
	g.total, g.latest = g.total+bytes, bytes
	g.each, g.earlier = float64(bytes)/float64(calls), g.each
	if bytes < bookkeeping && g.each < 0.65*g.earlier {
		g.faint++
	} else {
		g.faint = 0
	}
}

// fades reports that two doublings in a row have each added little, and hardly more than the one before.
// A leak adds twice as much, while a worker keeps a few bytes of each weighing.
func (g *growth) fades() bool { return g.faint >= 2 }

// bookkeeping is the bytes by which a runtime may grow for its own purposes.
const bookkeeping = 16 << 10

// ends reports that a bound is reached. Growth that slows may be a cache that has just filled, so it gets longer.
func (g *growth) ends(spent time.Duration) bool {
	if g.total > 3*g.room {
		return true
	}
	bounded := g.total > g.room || spent > longestGrowth || spent > growthPatience && g.calls >= manyCalls
	slows := g.each < 0.8*g.earlier && spent < 3*longestGrowth
	return g.doublings >= fewestDoublings && bounded && !slows
}

// retained returns the bytes a call of the latest doubling, unless a few slow calls have
// shown no more than the runtime's own bookkeeping may grow.
func (g *growth) retained() float64 {
	if g.latest < bookkeeping && g.doublings <= 2*fewestDoublings {
		return 0
	}
	return math.Round(g.each)
}
