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
	First                      float64 // see result.Turn
	Bodies                     Bodies  // a sample, if the candidate is only a server
}

const (
	// mostDenied is the share of the processor time that they were ready to use which clients may have to wait for.
	// One busy process beside two clients on two cores takes a third or more.
	mostDenied = 0.25
	// Operations compute if they use this share of a core or, since they may get hardly any, of their usual latency.
	leastComputed = 0.2
)

// starved reports that the clients would have computed side by side, but were so often kept from
// the processor that they took turns instead. Those that mostly sleep overlap without a processor.
func (o Outcome) starved() bool {
	wanted := o.CPU + o.Denied
	if wanted <= o.Elapsed || float64(o.Denied) <= mostDenied*float64(wanted) {
		return false
	}
	return float64(o.CPU) >= leastComputed*min(float64(o.Elapsed), o.usual()*float64(o.Operations))
}

// usual returns the median latency in nanoseconds.
func (o Outcome) usual() float64 {
	var seen int64
	for _, b := range o.Latency {
		seen += b.Count
		if 2*seen >= o.Operations {
			return float64(b.NS)
		}
	}
	return 0
}

func thousandths(x float64) float64 { return math.Round(1000*x) / 1000 }

func (o Outcome) turn(round int) result.Turn {
	h := metric.NewLatency()
	for _, b := range o.Latency {
		_ = h.RecordValues(min(max(b.NS, 1), int64(metric.MaxLatency)), b.Count) // it fails only out of range
	}
	return result.Turn{
		Round: round, Latency: metric.EncodeLatency(h), Operations: o.Operations, Errors: o.Errors, Error: o.Error,
		Elapsed: float64(o.Elapsed), GeneratorCPU: float64(o.GeneratorCPU), CandidateCPU: float64(o.CandidateCPU),
		Behind: o.Behind, Starved: o.starved(), First: math.Round(o.First),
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
