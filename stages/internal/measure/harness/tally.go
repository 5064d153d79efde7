package harness

import (
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/templates/protocol"
)

// A tally adds up what calls have used beside time.
type tally struct {
	cpu                    float64
	calls                  int // that cpu is of
	allocs, bytes, counted int64
}

func (t *tally) add(rep protocol.Reply) {
	if rep.CPU != nil {
		t.cpu, t.calls = t.cpu+float64(*rep.CPU), t.calls+rep.Calls
	}
	if rep.Counted > 0 && rep.Allocs != nil && rep.AllocBytes != nil {
		t.allocs, t.bytes, t.counted = t.allocs+*rep.Allocs, t.bytes+*rep.AllocBytes, t.counted+rep.Counted
	}
}

// perCall returns the figures that are known. Counts are rounded down, as go test rounds them.
func (t *tally) perCall() map[string]float64 {
	read := map[string]float64{}
	if t.calls > 0 {
		read[metric.CPUTime.Name] = float64(int64(1000*t.cpu/float64(t.calls))) / 1000
	}
	if t.counted > 0 {
		read[metric.Allocs.Name], read[metric.AllocBytes.Name] = float64(t.allocs/t.counted), float64(t.bytes/t.counted)
	}
	return read
}
