// Package load drives candidates under load. A round is one turn at a given load, or
// one search for capacity. A candidate's processes live only for that, so they cannot disturb a rival.
package load

import (
	"math"
	"time"

	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/internal/measure/request"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/templates/drive"
)

// A Plan says what load the candidates of one case get.
type Plan struct {
	Turn     drive.Plan
	WarmUp   time.Duration
	Requests []request.Request // for a candidate that is only a server
}

// A Target is a candidate as load meets it.
type Target interface {
	// Start starts fresh processes for a round, and warms them with the plan's load.
	Start(round int, plan drive.Plan) error
	// Drive runs one turn. The state stays from one to the next.
	Drive(plan drive.Plan) (Outcome, error)
	// Stop ends the processes, if there are any. It follows every Start, even one that failed.
	Stop()
}

// An Outcome is a turn, and what it cost.
type Outcome struct {
	drive.Outcome
	GeneratorCPU, CandidateCPU time.Duration
	PeakRSS                    int64
}

func thousandths(x float64) float64 { return math.Round(1000*x) / 1000 }

func (o Outcome) turn(round int) result.Turn {
	h := metric.NewLatency()
	for _, b := range o.Latency {
		_ = h.RecordValues(min(max(b.NS, 1), int64(metric.MaxLatency)), b.Count) // it fails only out of range
	}
	return result.Turn{
		Round: round, Latency: metric.EncodeLatency(h), Operations: o.Operations, Errors: o.Errors, Error: o.Error,
		Elapsed: float64(o.Elapsed), GeneratorCPU: float64(o.GeneratorCPU), CandidateCPU: float64(o.CandidateCPU), Behind: o.Behind,
	}
}

// latency returns a statistic of one probe, however few its operations.
func (o Outcome) latency(name string) float64 {
	m, _ := metric.Named(name, nil) // the settings have been checked
	values := m.Units(&result.Series{Samples: []float64{o.Mean()}, Rounds: []int{0}, Turns: []result.Turn{o.turn(0)}})
	if len(values) == 0 {
		return math.Inf(1)
	}
	return values[0]
}

// link builds the rounds of a target that takes building.
func link(t Target, from, to int) error {
	if l, ok := t.(driver.Linker); ok {
		return l.Link(from, to)
	}
	return nil
}
