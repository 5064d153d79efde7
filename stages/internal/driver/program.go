package driver

import (
	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/stages/result"
)

// A Program is a candidate that Assay calls with inputs: a command or a function.
type Program interface {
	// Caller returns a way to call it untimed, in processes of its own. The caller must Close it.
	Caller() Caller
	// Profile makes one call in a process of its own, and fills p in as far as it gets.
	Profile(in *input.Input, p *Profile) error
	// Driver returns its driver on a track, given its profile there.
	Driver(t *Track, p Profile) Driver
}

// A LongRunner is a Program whose calls share a process, so that one call does not show what that holds.
type LongRunner interface {
	// ProfileLong is Profile on a track's first input, with the figures of a process that has run for a while.
	ProfileLong(t *Track, p *Profile) error
}

// A Caller calls a candidate for its answers.
type Caller interface {
	// Call runs the set-up and one call.
	Call(in *input.Input) error
	// Again repeats the latest call with the state that it left, as timed calls do.
	// The input must have the same data, but may have another argument.
	Again(in *input.Input) error
	// Answer returns that of the latest call.
	Answer() (*Answer, error)
	// Close ends the processes. A later call starts new ones.
	Close()
}

// A Replayer is a Caller that can go through the calls of another's round.
type Replayer interface {
	// Replay runs the set-up, and then a call for each argument of a history.
	Replay(in *input.Input, history []Stretch) error
}

// A Noter is a Program that notices things about its candidate which a reader should know.
type Noter interface {
	// Note adds those so far to a series.
	Note(s *result.Series)
}

// A Lingerer is a Program whose process outlives its calls.
type Lingerer interface {
	// LeavesWork reports whether the process goes on working after calls have returned, given the nanoseconds of one.
	LeavesWork(t *Track, p Profile, call float64) (bool, error)
}

// A StateKeeper is a Program that can tell whether its calls leave something for later ones.
type StateKeeper interface {
	// KeepsState reports that, as far as its untimed calls have shown.
	KeepsState() bool
}

// A Profile is what one call shows in a process of its own, apart from the
// timed ones. A nil figure could not be had.
type Profile struct {
	// Printed is set for a command, if the stage listens.
	Printed *result.Streams

	// Usage is of the whole process tree. For a function it takes in the runtime,
	// one input and the set-up, but not what making the input left behind.
	proc.Usage
	First    float64 // nanoseconds of that call, which are no timing
	Estimate float64 // nanoseconds of a later call, roughly
	// Unrepeated is, for a command that leaves files, the nanoseconds of its very first run on the input.
	Unrepeated  float64
	Spoils      bool   // the call changed its input
	OutputBytes *int64 // of a command, or of a function that gives text or bytes

	PeakHeap   *int64   // most bytes live at once during a call, beyond its input
	AllocBytes *float64 // of a call after the first, where the worker can say
	Allocs     *float64
	Cold       bool // the first call made over 1% more allocations than that
	// Retained is the bytes that each call adds to the live heap without end, or 0.
	Retained *float64
}

// PeakRSS returns the peak, or nil if it could not be read.
func (p Profile) PeakRSS() *int64 {
	if p.Peak == 0 {
		return nil
	}
	return &p.Peak
}
