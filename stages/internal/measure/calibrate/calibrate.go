// Package calibrate finds out how a candidate must be run for its time to be that of a
// long loop. It makes one stretch of consecutive calls in one process, and doubles that
// until the time of a call has settled and the costs that come in bursts have shown.
package calibrate

import (
	"math"
	"time"

	"github.com/assay/assay/stages/internal/driver"
)

// A Pace is what a stretch has shown. Times are in nanoseconds.
type Pace struct {
	// Call is the time of a call in the long run, and Wall that with all that goes with it, such as making its input.
	Call, Wall float64
	// First is the time of a process's first call.
	First float64
	// Warmup is how many calls it takes until the time has settled.
	Warmup int `json:",omitempty"`
	// Period is the number of calls from one burst of cost to the next, or 0 if the cost is steady.
	Period float64 `json:",omitempty"`
	// Surveyed says that the stretch was long enough for a cost that comes once in RarestBurst calls.
	Surveyed bool `json:",omitempty"`

	Litters  bool `json:",omitempty"` // it allocates so fast that the state of its heap matters
	Parallel bool `json:",omitempty"` // it has other threads work for it
	Busy     bool `json:",omitempty"` // it waits for nothing but a processor and its collector
	// Queries says that its calls read one structure, which must come back into the cache after each pause.
	Queries bool `json:",omitempty"`
	// Process says that each call is a process, which is neither warmed nor batched.
	Process bool `json:",omitempty"`
	// Fixed is the number of calls in every batch, where the driver settles that itself.
	Fixed int `json:",omitempty"`
}

// RarestBurst is the longest period, in calls, that is always looked for in a candidate that keeps state.
const RarestBurst = 100

// A Subject is a candidate to be calibrated.
type Subject struct {
	Driver driver.Driver
	// Now reads a clock that leaves out what the driver excuses.
	Now func() time.Duration
	// Process and Queries are as in a Pace. Compiles says that its runtime may compile the code while it runs.
	Process, Queries, Compiles bool
	// Allocates says that a call is known to, and Cold that the first allocates more than later ones.
	Allocates, Cold bool
	// Patience, if set, is the time for which the stretch goes on in order to be Surveyed.
	Patience time.Duration
}

// A length says when a stretch may end, and when it must.
type length struct {
	calls       int           // that it should have
	least, most time.Duration // of the clock
	// work, if set, is the time of calls without which it goes on to four times the most, unless it has its calls.
	work time.Duration
	// tolerance is the factor within which the time of a call counts as settled.
	tolerance float64
}

func (s Subject) length() length {
	switch {
	case s.Patience > 0:
		return length{calls: RarestBurst + 1, most: s.Patience, tolerance: math.Inf(1)}
	case s.Process: // one process leaves nothing to the next but files
		return length{tolerance: math.Inf(1)}
	case s.Compiles: // V8 and HotSpot take thousands of calls to reach their last tier, and are steady on the way
		return length{calls: 10_000, least: 200 * time.Millisecond, most: time.Second, work: 300 * time.Millisecond, tolerance: 1.15}
	}
	// A machine's speed moves by tens of percent, which is no warming up.
	return length{calls: 2 * RarestBurst, least: 25 * time.Millisecond, most: 150 * time.Millisecond, tolerance: 1.5}
}

// batchWall is the length of a batch. Bursts much shorter than that are in every round anyway.
const batchWall = 500e3

// Find runs a stretch and returns what it shows.
func Find(s Subject) (Pace, error) {
	for {
		st, spoiled, err := s.stretch()
		if err != nil {
			return Pace{}, err
		}
		if !spoiled {
			return st.pace(s), nil
		}
	}
}

func (s Subject) stretch() (st *stretch, spoiled bool, err error) {
	phase := 0.0
	if s.Allocates {
		phase = math.SmallestNonzeroFloat64 // its pages are in place, and the heap is empty
	}
	opened, err := s.Driver.Open(0, phase)
	if err != nil {
		return nil, false, err
	}
	round := driver.FullRound{Round: opened}
	defer round.Close()
	st, want := new(stretch), s.length()
	for calls, check := 1, 1; ; {
		began := s.Now()
		b, err := round.Time(calls, driver.Plain)
		if err != nil {
			return nil, false, err
		}
		wall := s.Now() - began
		st.add(b, wall)
		calls = max(1, min(2*b.Calls, driver.MostCalls, int(batchWall*float64(b.Calls)/float64(max(wall, 1)))))
		doubled := len(st.batches) >= check
		if doubled {
			check += (check + 3) / 4
		}
		if st.spent(want, s.Process) || doubled && st.suffices(want) {
			break
		}
	}
	spoiled, err = round.Spoiled()
	return st, spoiled, err
}
