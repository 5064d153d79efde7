package drive

import (
	"sync/atomic"
	"time"
)

const (
	// answerWithin is too short for a thread to answer a roll call from the caller's own processor.
	answerWithin = 50 * time.Microsecond
	// longestMuster gives the kernel time to move a thread to a free processor.
	longestMuster = 10 * time.Millisecond
)

// A starter sets the clock of a segment going once so many clients are running side by side. A processor takes
// longer to wake than a segment of short operations lasts, so otherwise the first client would be alone.
type starter struct {
	abreast int64

	arrived, calls, answers atomic.Int64
	started                 atomic.Bool

	// As the clock started:
	began time.Time
	cpu   int64
	delay time.Duration
}

// gather returns once the clock runs. Every client calls it.
func (s *starter) gather() {
	if s.arrived.Add(1) == s.abreast {
		s.muster()
		s.cpu, s.began = CPUTime(), time.Now()
		s.started.Store(true)
	}
	for answered := int64(0); !s.started.Load(); {
		CPUTime() // has the kernel book the time of this waiting, which thus stays out of the segment's
		if call := s.calls.Load(); call != answered {
			answered = call
			s.answers.Add(1)
		}
	}
}

// muster calls the roll until the other clients answer at once, or it is plain that they will not.
func (s *starter) muster() {
	for began := time.Now(); s.abreast > 1; {
		s.delay = runDelay()
		if s.callRoll() || time.Since(began) > longestMuster {
			return
		}
	}
}

func (s *starter) callRoll() (allRunning bool) {
	called := time.Now()
	s.answers.Store(0)
	s.calls.Add(1)
	for {
		answered := s.answers.Load() >= s.abreast-1
		if late := time.Since(called) > answerWithin; late || answered {
			return !late
		}
	}
}
