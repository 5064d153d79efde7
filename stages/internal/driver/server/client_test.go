package server

import (
	"testing"
	"time"

	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/internal/driver/fake"
	"github.com/assay/assay/stages/metric"
)

// A simulated server spends a set processor time on each call that its client makes.
type simulated struct {
	client  *fake.Driver
	perCall time.Duration
	cpu     time.Duration
	closed  bool
}

func (s *simulated) During(work func() error) error {
	before := s.client.Calls
	err := work()
	s.cpu += time.Duration(s.client.Calls-before) * s.perCall
	return err
}

func (s *simulated) Usage() (time.Duration, int64) { return s.cpu, 0 }

func (s *simulated) Close() { s.closed = true }

func TestAClientIsChargedItsServersTimePerTimedCall(t *testing.T) {
	const own = 2 * time.Millisecond
	client := &fake.Driver{
		Clock: new(fake.Clock), Call: fake.Steady(time.Millisecond),
		Readings: func(int) map[string]float64 { return map[string]float64{metric.CPUTime.Name: float64(own)} },
	}
	var server *simulated
	d := serving{Full: driver.Full{Driver: client}, start: func() (running, error) {
		server = &simulated{client: client, cpu: time.Minute} // spent on starting
		return server, nil
	}}
	for number, perCall := range []time.Duration{100 * time.Millisecond, 0, 7 * time.Millisecond} {
		opened, err := d.Open(number, 0)
		if err != nil {
			t.Fatal(err)
		}
		r := driver.FullRound{Round: opened}
		batch := func(calls int) {
			if _, err := r.Time(calls, driver.Plain); err != nil {
				t.Fatal(err)
			}
		}
		server.perCall = time.Second // while it is cold
		batch(3)
		r.Warmed(5)
		server.perCall = perCall
		batch(4)
		server.cpu += time.Second // between batches, as on fetching an answer
		batch(1)

		read, err := r.Read()
		if got := time.Duration(read[metric.CPUTime.Name]); err != nil || got != own+perCall {
			t.Errorf("round %d: cpu_time is %v, %v; want %v", number, got, err, own+perCall)
		}
		r.Close()
		if !server.closed || client.Running != 0 {
			t.Errorf("round %d: its server or its client is still running", number)
		}
	}
}
