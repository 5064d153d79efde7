// Package stacks holds sampled profiles in a form that is the same for every language, and finds
// where two of them differ. It starts no process, so it is tested on simulated profiles.
package stacks

import (
	"encoding/binary"
	"slices"
)

// A Frame is one call on a stack.
type Frame struct {
	// Function is the same wherever its code lies, and Name, if set, is shorter.
	Function string `json:"function"`
	Name     string `json:"name,omitempty"`
	// File holds no path of the machine. That of a study's block is the block's SourceName.
	File  string `json:"file"`
	Line  int    `json:"line"`
	Start int    `json:"start"` // the function's first line
	// Own marks the user's code, and Runtime that of the language itself, whose work is its caller's.
	Own     bool `json:"own,omitempty"`
	Runtime bool `json:"runtime,omitempty"`
}

// A Weight is what a profile has found on one stack.
type Weight struct {
	// Count is the number of samples, from which their noise follows. It is 0 if the Amount was counted exactly.
	Count   int     `json:"count,omitempty"`
	Amount  float64 `json:"amount"` // nanoseconds or bytes
	Objects float64 `json:"objects,omitempty"`
}

// A Sample is a stack, from the innermost call outwards, with its weight.
type Sample struct {
	Frames    []Frame `json:"frames"`
	Collector bool    `json:"collector"` // it is the garbage collector's work, whoever did it
	Weight
}

// A Reading is what one round has shown of one candidate, per call.
type Reading struct {
	// Time need only be in proportion: the samples share out CPU.
	Time         []Sample
	CPU, Waiting float64 // nanoseconds
	// Allocations counts only if Allocated is set.
	Allocations []Sample
	Allocated   bool
}

// A Recording is one candidate's readings, with each frame and stack stored once.
type Recording struct {
	Frames []Frame
	Stacks []Stack
	Rounds []Round

	frames map[Frame]int
	stacks map[string]int
}

// A Stack has indices of a recording's Frames.
type Stack struct {
	Frames    []int
	Collector bool `json:",omitempty"`
}

// A Round is a reading, with weights by the index of their stack. Those of Time add up to CPU, unless there is none.
type Round struct {
	CPU, Waiting      float64
	Time, Allocations map[int]Weight
}

// Add adds the next round.
func (r *Recording) Add(reading Reading) {
	round := Round{CPU: reading.CPU, Waiting: reading.Waiting}
	sampled := 0.0
	for _, s := range reading.Time {
		sampled += s.Amount
	}
	if sampled > 0 {
		round.Time = r.weights(reading.Time, reading.CPU/sampled)
	}
	if reading.Allocated {
		round.Allocations = r.weights(reading.Allocations, 1)
	}
	r.Rounds = append(r.Rounds, round)
}

func (r *Recording) weights(samples []Sample, scale float64) map[int]Weight {
	weights := map[int]Weight{}
	for _, s := range samples {
		s.Amount *= scale
		i := r.stack(s)
		weights[i] = weights[i].plus(s.Weight)
	}
	return weights
}

func (w Weight) plus(more Weight) Weight {
	return Weight{w.Count + more.Count, w.Amount + more.Amount, w.Objects + more.Objects}
}

func (r *Recording) stack(s Sample) int {
	if r.frames == nil {
		r.frames, r.stacks = map[Frame]int{}, map[string]int{}
	}
	stack := Stack{Collector: s.Collector}
	key := []byte{0}
	if s.Collector {
		key[0] = 1
	}
	for _, f := range s.Frames {
		i := intern(r.frames, &r.Frames, f, f)
		stack.Frames, key = append(stack.Frames, i), binary.AppendUvarint(key, uint64(i))
	}
	return intern(r.stacks, &r.Stacks, string(key), stack)
}

// intern returns the index of a value in a list, to which it is added unless its key is known.
func intern[K comparable, V any](known map[K]int, list *[]V, key K, value V) int {
	i, ok := known[key]
	if !ok {
		i, known[key] = len(*list), len(*list)
		*list = append(*list, value)
	}
	return i
}

// innermost returns the first frame of a stack that is wanted.
func (r *Recording) innermost(s Stack, wanted func(Frame) bool) (Frame, bool) {
	at := slices.IndexFunc(s.Frames, func(i int) bool { return wanted(r.Frames[i]) })
	if at < 0 {
		return Frame{}, false
	}
	return r.Frames[s.Frames[at]], true
}
