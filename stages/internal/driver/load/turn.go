package load

import (
	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/templates/drive"
)

// Turns returns the driver that gives a target one turn of a plan in each round.
func Turns(t Target, plan drive.Plan) driver.Driver { return &turner{target: t, plan: plan} }

type turner struct {
	target Target
	plan   drive.Plan
	check  func() error // of the latest turn's answers, or nil
	unkept bool         // a turn has been recorded as disturbed, so further tries would save nothing
}

type turn struct {
	*turner
	round int
	read  map[string]float64
}

func (t *turner) Link(from, to int) error { return link(t.target, from, to) }

func (t *turner) Open(round int, _ float64) (driver.Round, error) {
	return &turn{turner: t, round: round}, nil
}

func (t *turn) Close() {}

// tries is how often a turn is begun if the generator falls behind or the clients are starved,
// which a moment's other work on the machine can cause and which costs the whole case its verdict.
const tries = 3

func (t *turn) Time(int, driver.Manner) (driver.Batch, error) {
	defer t.target.Stop()
	for try := 1; ; try++ {
		if err := t.target.Start(t.round, t.plan); err != nil {
			return driver.Batch{}, err
		}
		o, err := t.target.Drive(t.plan)
		if err != nil {
			return driver.Batch{}, err
		}
		disturbed := o.Behind || o.starved()
		if disturbed && !t.unkept && try < tries {
			continue
		}
		t.unkept = t.unkept || disturbed
		operations := float64(max(1, o.Operations))
		t.read = map[string]float64{
			metric.Throughput.Name: thousandths(o.Throughput()),
			metric.ErrorRate.Name:  float64(o.Errors) / operations,
		}
		if o.CandidateCPU > 0 {
			t.read[metric.CPUTime.Name] = thousandths(float64(o.CandidateCPU) / operations)
		}
		if o.PeakRSS > 0 {
			t.read[metric.PeakRSS.Name] = float64(o.PeakRSS)
		}
		return driver.Batch{NS: o.Mean(), Calls: 1, Turn: new(o.turn(t.round))}, nil
	}
}

func (t *turn) Read() (map[string]float64, error) {
	if t.check != nil {
		if err := t.check(); err != nil {
			return nil, err
		}
	}
	return t.read, nil
}
