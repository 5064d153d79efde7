package driver

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/templates/protocol"
)

// A Tally adds up what calls have used beside time.
type Tally struct {
	cpu                    float64
	calls                  int // that cpu is of
	allocs, bytes, counted int64
}

// Add counts the calls of a reply.
func (t *Tally) Add(rep protocol.Reply) {
	if rep.CPU != nil {
		t.cpu, t.calls = t.cpu+float64(*rep.CPU), t.calls+rep.Calls
	}
	if rep.Counted > 0 && rep.Allocs != nil && rep.AllocBytes != nil {
		t.allocs, t.bytes, t.counted = t.allocs+*rep.Allocs, t.bytes+*rep.AllocBytes, t.counted+rep.Counted
	}
}

// Warmed forgets the processor's time so far. Counts are kept, since they are asked for only of calls that are warm.
func (t *Tally) Warmed() { t.cpu, t.calls = 0, 0 }

// PerCall returns the figures that are known. Counts are given to a hundredth, so that
// what comes once in 100 calls shows, and a stray allocation of the runtime does not.
func (t *Tally) PerCall() map[string]float64 {
	read := map[string]float64{}
	if t.calls > 0 {
		read[metric.CPUTime.Name] = float64(int64(1000*t.cpu/float64(t.calls))) / 1000
	}
	if t.counted > 0 {
		allocs := math.Round(100*float64(t.allocs)/float64(t.counted)) / 100
		bytes := math.Round(100*float64(t.bytes)/float64(t.counted)) / 100
		if allocs == 0 && bytes < 1 || bytes >= 100 {
			bytes = math.Floor(bytes)
		}
		read[metric.Allocs.Name], read[metric.AllocBytes.Name] = allocs, bytes
	}
	return read
}

// HasCounts reports that the allocations of some calls were counted.
func (t *Tally) HasCounts() bool { return t.counted > 0 }

// Number reads a figure that a candidate has printed, and also what is not finite, as C prints it.
func Number(text string) (float64, bool) {
	if strings.EqualFold(text, "-nan") {
		return math.NaN(), true
	}
	x, err := strconv.ParseFloat(text, 64)
	return x, err == nil || errors.Is(err, strconv.ErrRange)
}
