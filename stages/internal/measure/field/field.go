// Package field brings the candidates of one case into a race, whatever their drivers, and has their timed answers judged.
package field

import (
	"errors"
	"slices"
	"time"

	"github.com/assay/assay/stages/internal/build"
	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/internal/measure/race"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

// A Field is the candidates of one case on their way into a race.
type Field struct {
	// Series has one for each candidate that was entered, in order.
	Series []*result.Series

	race   race.Field
	racing []*result.Series // of the race's entrants
	start  time.Time
}

// New returns an empty field. Its clock leaves out what the drivers excuse.
func New(set *build.Set, underLoad bool) *Field {
	f := &Field{start: time.Now()}
	f.race = race.Field{Now: f.Now, Ready: f.link, Unpaused: set.Unpaused, UnderLoad: underLoad}
	for _, m := range set.Tree.Proposal.Metrics {
		f.race.Metrics = append(f.race.Metrics, m.Metric)
	}
	return f
}

// Now reads the field's clock.
func (f *Field) Now() time.Duration {
	now := time.Since(f.start)
	for _, e := range f.race.Entrants {
		now -= driver.Full{Driver: e.Driver}.Excused()
	}
	return now
}

func (f *Field) link(from, to int) error {
	for _, e := range f.race.Entrants {
		if err := (driver.Full{Driver: e.Driver}).Link(from, to); err != nil {
			return err
		}
	}
	return nil
}

// Enter gives a candidate a series and calibrates it. One that fails there keeps its
// series, with the failure, and stays out of the race.
func (f *Field) Enter(name string, c result.Case, calibrate func(*result.Series) (race.Entrant, error)) error {
	s := &result.Series{Candidate: name, Case: c}
	f.Series = append(f.Series, s)
	e, err := calibrate(s)
	if failure, ok := errors.AsType[*result.Failure](err); ok {
		s.Failure = failure
		return nil
	} else if err != nil {
		return err
	}
	f.racing, f.race.Entrants = append(f.racing, s), append(f.race.Entrants, e)
	return nil
}

// Entrants returns those that came through, to be adjusted to each other before the race.
func (f *Field) Entrants() []race.Entrant { return f.race.Entrants }

// Race races the entrants, and fills their series in. Those that are ruled out need only enough rounds to be shown.
func (f *Field) Race(plan race.Plan, c result.Case, ruledOut []string) (result.Effort, error) {
	for i, s := range f.racing {
		f.race.Entrants[i].RuledOut = slices.Contains(ruledOut, s.Candidate)
	}
	outcome, err := race.Run(plan, f.race)
	effort := outcome.Effort(c)
	for i, raced := range outcome.Series {
		s := f.racing[i]
		s.Samples, s.Rounds, s.Turns, s.Readings, s.Failure = raced.Samples, raced.Rounds, raced.Turns, raced.Readings, raced.Failure
		s.Uncovered = raced.Uncovered
		if !f.race.UnderLoad {
			s.Batch = raced.Batch
		}
		if setup := stats.Median(raced.Setups); setup > 0 {
			s.Setup = &setup
		}
		if raced.Stopped {
			effort.Stopped = append(effort.Stopped, s.Candidate)
		}
	}
	return effort, err
}

// Raced returns the series of those that came through calibration.
func (f *Field) Raced() []*result.Series { return f.racing }

// Results returns a copy of each series.
func (f *Field) Results() (all []result.Series) {
	for _, s := range f.Series {
		all = append(all, *s)
	}
	return all
}
