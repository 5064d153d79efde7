// Package fake has drivers for tests. They start no process and never sleep: their
// times, answers and failures are scripted, and they move a simulated clock.
package fake

import (
	"errors"
	"time"

	"github.com/assay/assay/stages/internal/driver"
)

// A Clock is a simulated one. The zero value is ready.
type Clock struct{ now time.Duration }

// Now returns the time that has passed.
func (c *Clock) Now() time.Duration { return c.now }

// Pass lets time go by.
func (c *Clock) Pass(d time.Duration) { c.now += d }

// A Driver is a simulated candidate. Only Clock and Call must be set.
type Driver struct {
	Clock *Clock
	// Call returns the nanoseconds of each call in a batch, or the error that ends
	// it. It is given the calls that the round's process has made before.
	Call func(round, made int) (ns float64, err error)
	// Start is the time that opening a round takes.
	Start time.Duration
	// OpenError, Readings and Answer give what their names say, for a round.
	OpenError func(round int) error
	Readings  func(round int) map[string]float64
	Answer    func(round, made int) (*driver.Answer, error)

	// What has been asked of it:
	Rounds  []int // that were opened, in order
	Running int   // of those, how many have not been closed
	Calls   int   // in all rounds, timed or not
	Linked  int   // the rounds below this one have been built ahead
}

// Steady returns a Call that always takes d.
func Steady(d time.Duration) func(int, int) (float64, error) {
	return func(int, int) (float64, error) { return float64(d), nil }
}

// Link notes how far rounds have been built.
func (d *Driver) Link(_, to int) error {
	d.Linked = max(d.Linked, to)
	return nil
}

// Open begins a round.
func (d *Driver) Open(number int, _ float64) (driver.Round, error) {
	d.Clock.Pass(d.Start)
	if d.OpenError != nil {
		if err := d.OpenError(number); err != nil {
			return nil, err
		}
	}
	d.Rounds = append(d.Rounds, number)
	d.Running++
	return &round{of: d, number: number}, nil
}

type round struct {
	of     *Driver
	number int
	made   int
}

func (r *round) Time(calls int, _ driver.Manner) (driver.Batch, error) {
	ns, err := r.of.Call(r.number, r.made)
	if err != nil {
		return driver.Batch{}, err
	}
	r.made += calls
	r.of.Calls += calls
	r.of.Clock.Pass(time.Duration(ns * float64(calls)))
	return driver.Batch{NS: ns * float64(calls), Calls: calls}, nil
}

func (r *round) Read() (map[string]float64, error) {
	if r.of.Readings == nil {
		return map[string]float64{}, nil
	}
	return r.of.Readings(r.number), nil
}

func (r *round) Answer() (*driver.Answer, error) {
	if r.of.Answer == nil {
		return nil, errors.New("no answer is scripted")
	}
	return r.of.Answer(r.number, r.made)
}

func (r *round) Close() { r.of.Running-- }
