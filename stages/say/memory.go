package say

import (
	"fmt"
	"strings"

	"github.com/assay/assay/render/exhibit"
)

// The bounds of moderate stability, in percent of P95.
const (
	stableBelow = 5
	spikyAbove  = 15
)

// The notes below a ranking by memory.
const (
	StabilityNote = "Stability is how far the peak is above P95: under 5% is stable, over 15% spiky."
	LoneMethod    = "One method has nothing to be compared with; see --memory-trace, or compare several with --all."
)

// Stability words a spike: how far a peak of memory is above its P95, in percent.
func Stability(spike float64) exhibit.Cell {
	word, tone := "moderate", exhibit.Plain
	if spike < stableBelow {
		word, tone = "stable", exhibit.Good
	} else if spike > spikyAbove {
		word, tone = "spiky", exhibit.Warning
	}
	return exhibit.Cell{Text: fmt.Sprintf("%s (Δ=%.1f%%)", word, spike), Tone: tone}
}

// A Footprint is how one method's peak of memory stands to the lowest.
type Footprint struct {
	Lowest, Level    bool    // it is the lowest, or too near that to tell
	Spike, BestSpike float64 // its own and the lowest's; see Stability
	AtFloor          bool    // no reading can be lower
}

// Notes words it for a row of the ranking.
func (f Footprint) Notes() string {
	var notes []string
	switch {
	case f.Lowest:
		notes = append(notes, "lowest peak")
	case f.Level:
		notes = append(notes, "level with the lowest")
	}
	if f.Spike >= stableBelow && f.Spike > f.BestSpike {
		notes = append(notes, "higher spikes")
	}
	if f.AtFloor {
		notes = append(notes, "at the floor of the reading")
	}
	return strings.Join(notes, "; ")
}
