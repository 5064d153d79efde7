// Package driver is how the rest of Assay runs a candidate, whatever it is. The required
// interfaces are small, and each further ability is an interface of its own. The packages
// below it implement them for commands, workers, Go benchmarks and load, and fake does for tests.
package driver

import (
	"time"

	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/templates/protocol"
)

// A Driver runs one candidate on one case. Drivers and their rounds are for one goroutine.
//
// An error that is a *result.Failure is a result of the candidate, and puts it out of
// the race. Any other error ends the run, and must not be stored.
type Driver interface {
	// Open starts fresh processes with the round's input and layout, and runs the set-up.
	// If it fails, nothing is left to close. A phase above 0 asks for a heap as after many
	// calls, and that far on its way to the next collection; a driver may ignore it.
	Open(round int, phase float64) (Round, error)
}

// A Linker is a Driver whose rounds take building.
type Linker interface {
	// Link builds ahead what the rounds from..to-1 need. Open works without it, but is slower.
	Link(from, to int) error
}

// An Excuser is a Driver that spends time which no budget should pay for.
type Excuser interface {
	// Excused returns all such time so far.
	Excused() time.Duration
}

// A Round is one candidate's part of a round. Its processes rest between its methods,
// so that the rounds of all rivals can be open at once.
type Round interface {
	// Time times at least one call, and at most so many.
	Time(calls int, manner Manner) (Batch, error)
	// Read returns what the round showed of metrics other than time, by name. It
	// follows the last Time, is not timed, and gives only finite values.
	Read() (map[string]float64, error)
	// Close ends the round's processes.
	Close()
}

// MostCalls in one batch take a millisecond even if each takes a nanosecond. No worker is asked for more at once.
const MostCalls = 1 << 20

// A Manner says what else is wanted of some calls than their time. A driver may ignore it.
type Manner int

// The manners.
const (
	Plain Manner = iota
	// Counted has their allocations counted too, which may disturb a short call.
	Counted
	// Examined has them counted, and each timed by itself.
	Examined
)

// A Warmer is a Round that can leave its warm-up out of what it reads.
type Warmer interface {
	// Warmed says that the warm-up is over, and that so many timed calls follow. Read is of those.
	Warmed(calls int)
}

// A Spoiler is a Round whose calls may change their input.
type Spoiler interface {
	// Spoiled follows the last Time, and reports that calls got an input that an earlier
	// one had changed. The driver sees to it that this does not happen in another round.
	Spoiled() (bool, error)
}

// An Answerer is a Round whose calls give answers.
type Answerer interface {
	// Answer returns the answer to the round's input that follows all the timed calls.
	Answer() (*Answer, error)
}

// A Digester is a Round or a Caller that may be able to sum an answer up without sending it.
type Digester interface {
	// Digest returns that of the latest answer, or nil if it cannot.
	Digest() (*protocol.Digest, error)
}

// A Keeper is a Round or a Caller whose process keeps the latest answer, which need not be data.
type Keeper interface {
	// Kept returns that answer with only its Holder, or nil if code in one of the languages could not read it there.
	Kept(languages []string) *Answer
}

// A Batch is the time of some calls in a row.
type Batch struct {
	NS    float64
	Calls int
	// Each has the nanoseconds of each call, if they were Examined and the driver can tell.
	Each []float64
	// If they are known: the processor's nanoseconds, and the cycles of a garbage collector.
	CPU         float64
	Collections int
	Busy        bool // the calls never waited for anything but a processor
	Helped      bool // other threads may have worked for them
	// The bytes that the calls allocated, roughly, and that may be from one collection to the next.
	Garbage, Headroom float64
	// Turn is set under load, where NS is the turn's mean latency and Calls is 1.
	Turn *result.Turn
}

// Own returns the nanoseconds of a batch without those for which the machine took the
// processor away, but no less than least for each call: code may also spin until some time.
func (b Batch) Own(least float64) float64 {
	const lost = 1.03
	if !b.Busy || b.NS <= lost*b.CPU {
		return b.NS
	}
	return min(b.NS, max(b.CPU, least*float64(b.Calls)))
}
