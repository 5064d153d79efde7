package declared

import (
	"cmp"
	"maps"

	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/stages/internal/rig"
)

// Computing returns a candidate's driver with the study's computed metrics added to what each round reads.
func Computing(d driver.Driver, r *rig.Rig, t *driver.Track, name string) driver.Driver {
	if len(computed(r)) == 0 {
		return d
	}
	return computing{Full: driver.Full{Driver: d}, rig: r, track: t, name: name}
}

type computing struct {
	driver.Full
	rig   *rig.Rig
	track *driver.Track
	name  string
}

type round struct {
	driver.FullRound
	of     computing
	input  *input.Input
	answer *driver.Answer // once it has been fetched, which for a command takes a run
}

func (d computing) Open(number int, phase float64) (driver.Round, error) {
	inner, err := d.Driver.Open(number, phase)
	if err != nil {
		return nil, err
	}
	return &round{FullRound: driver.FullRound{Round: inner}, of: d, input: d.track.Input(number)}, nil
}

func (r *round) Answer() (_ *driver.Answer, err error) {
	if r.answer == nil {
		r.answer, err = r.FullRound.Answer()
	}
	return r.answer, err
}

func (r *round) Read() (map[string]float64, error) {
	// The round's own readings come first, while its process is as the timed calls left it.
	figures, err := r.Round.Read()
	if err != nil {
		return nil, err
	}
	a := cmp.Or(r.answer, r.Kept(readers(r.of.rig)))
	if a == nil {
		if a, err = r.Answer(); err != nil {
			return nil, err
		}
	}
	computed, err := compute(r.of.rig, r.of.name, r.input, a)
	maps.Copy(figures, computed)
	return figures, err
}
