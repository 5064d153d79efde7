package server

import (
	"time"

	"github.com/assay/assay/stages/internal/build"
	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

// Serving returns a client's driver with a fresh server in each round, which is awake only
// while the client works. The server's processor time counts as the client's.
func Serving(client driver.Driver, set *build.Set, name string, of result.Case) driver.Driver {
	if set.Candidate(name).Server == nil {
		return client
	}
	return serving{Full: driver.Full{Driver: client}, start: func() (running, error) { return Start(set, name, of) }}
}

// running is what a round needs of a Server.
type running interface {
	During(work func() error) error
	Usage() (cpu time.Duration, peakRSS int64)
	Close()
}

type serving struct {
	driver.Full
	start func() (running, error)
}

type round struct {
	driver.FullRound
	server running
	cpu    time.Duration // of the server, during the timed calls
	calls  int
}

func (d serving) Open(number int, phase float64) (driver.Round, error) {
	s, err := d.start()
	if err != nil {
		return nil, err
	}
	r := &round{server: s}
	err = s.During(func() (err error) {
		r.Round, err = d.Driver.Open(number, phase)
		return err
	})
	if err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

func (r *round) Time(calls int, manner driver.Manner) (b driver.Batch, err error) {
	before, _ := r.server.Usage()
	err = r.server.During(func() (err error) {
		b, err = r.Round.Time(calls, manner)
		return err
	})
	after, _ := r.server.Usage()
	r.cpu += after - before
	r.calls += b.Calls
	return b, err
}

func (r *round) Warmed(calls int) {
	r.cpu, r.calls = 0, 0
	r.FullRound.Warmed(calls)
}

func (r *round) Spoiled() (spoiled bool, err error) {
	err = r.server.During(func() (err error) {
		spoiled, err = r.FullRound.Spoiled()
		return err
	})
	return spoiled, err
}

func (r *round) Answer() (a *driver.Answer, err error) {
	err = r.server.During(func() (err error) {
		a, err = r.FullRound.Answer()
		return err
	})
	return a, err
}

func (r *round) Read() (map[string]float64, error) {
	read, err := r.Round.Read()
	if _, ok := read[metric.CPUTime.Name]; ok && r.calls > 0 {
		read[metric.CPUTime.Name] += float64(r.cpu) / float64(r.calls)
	}
	return read, err
}

func (r *round) Close() {
	if r.Round != nil {
		r.Round.Close()
	}
	r.server.Close()
}
