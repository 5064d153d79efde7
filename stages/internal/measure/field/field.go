// Package field brings the candidates of one case into their rounds, whatever their drivers, and has their timed answers judged.
package field

import (
	"errors"
	"slices"
	"time"

	"github.com/assay/assay/stages/internal/build"
	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/internal/measure/round"
	"github.com/assay/assay/stages/internal/measure/schedule"
	"github.com/assay/assay/stages/result"
)

// A Field is the candidates of one case on their way into the rounds of an order.
type Field struct {
	// Entrants are those that came through. They may be adjusted to each other before Run.
	Entrants []round.Entrant

	set    *build.Set
	c      result.Case
	order  *schedule.Order
	series []result.Series // one for each candidate that was entered
}

// New returns an empty field.
func New(set *build.Set, c result.Case, order *schedule.Order) *Field {
	return &Field{set: set, c: c, order: order}
}

// Clock returns one that leaves out what some drivers excuse.
func Clock(drivers ...driver.Driver) func() time.Duration {
	start := time.Now()
	return func() time.Duration {
		now := time.Since(start)
		for _, d := range drivers {
			now -= driver.Full{Driver: d}.Excused()
		}
		return now
	}
}

// Enter readies each of the candidates that the order has rounds for, and gives it a series.
// One that fails there keeps its series, with the failure, and has no rounds.
func (f *Field) Enter(names []string, ready func(*result.Series) (round.Entrant, error)) error {
	for _, name := range f.order.Due(names) {
		s := result.Series{Candidate: name, Case: f.c}
		e, err := ready(&s)
		if failure, ok := errors.AsType[*result.Failure](err); ok {
			s.Failure = failure
			f.order.Progress.Fail(name)
		} else if err != nil {
			return err
		} else {
			e.Name = name
			f.Entrants = append(f.Entrants, e)
		}
		f.series = append(f.series, s)
	}
	return nil
}

// Fail takes a candidate out of all further rounds.
func (f *Field) Fail(name string) { f.order.Progress.Fail(name) }

// Run carries out the order, and returns the series of all who were entered.
func (f *Field) Run(rules round.Rules) ([]result.Series, error) {
	var drivers []driver.Driver
	for _, e := range f.Entrants {
		drivers = append(drivers, e.Driver)
	}
	added, err := round.Run(round.Race{Rules: rules, Entrants: f.Entrants, Now: Clock(drivers...), Wall: Clock(), Unpaused: f.set.Unpaused}, f.order)
	for _, more := range added {
		f.series[slices.IndexFunc(f.series, func(s result.Series) bool { return s.Candidate == more.Candidate })].Extend(more)
	}
	return f.series, err
}
