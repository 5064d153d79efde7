package goworker

import (
	"errors"
	"fmt"
	"reflect"
	"unsafe"

	. "github.com/assay/assay/templates/protocol" //nolint:staticcheck // see templates.GoWorker
)

// Inputs are made in chunks, while the clock stands, and a chunk is timed as one batch.
const (
	// chunkBytes fit in a processor's second cache, where a program's newest data would be too.
	// From a pool of 16 MB, a binary search reads as the time of fetching its table.
	chunkBytes = 256 << 10
	// cachedBytes of one input would not have stayed in a cache anyway.
	cachedBytes = 16 << 20
	// mostInChunk words fill a chunk. With fewer, quick calls on a structure
	// would be over before they had brought it back into the cache.
	mostInChunk = chunkBytes / 8
)

func chunkOf(inputBytes int) int { return min(mostInChunk, max(1, chunkBytes/max(1, inputBytes))) }

// time makes the calls of a request, chunk by chunk.
func (s *Slot[S, I, P, O]) time(req Request, rep *Reply) error {
	draw := s.arguments
	if req.Fresh && draw == nil {
		draw, s.In = generator(req.Func, req.Size, req.Distribution, req.Axes), *new(I)
	}
	if req.Queued {
		req.Calls = min(req.Calls, len(s.queue))
	}
	w := newStopwatch(req, s.gcOff)
	for w.calls < req.Calls && s.Err == nil {
		left := req.Calls - w.calls
		switch {
		case req.Fresh:
			if err := s.drawChunk(draw, NthSeed(req.Seed, w.calls), left); err != nil {
				return err
			}
		case req.Queued:
			s.Copies, s.queue = s.queue[:left], s.queue[left:]
		case s.copies:
			s.copyInput(left)
		default:
			s.Copies = nil
		}
		s.timeChunk(w, left)
	}
	w.report(rep)
	return s.Err
}

// enterCalls and leaveCalls tell a profile which work is the candidate's.
var enterCalls, leaveCalls = func() {}, func() {}

// timeChunk times a call on each of Copies or, if there are none, so many calls on In.
func (s *Slot[S, I, P, O]) timeChunk(w *stopwatch, calls int) {
	chunk, run := s.Copies, s.repeat
	if chunk != nil {
		calls, run = len(chunk), s.each
	}
	s.Out = *new(O)
	w.begin(func() {
		if chunk != nil && s.inputBytes < cachedBytes {
			fingerprint(reflect.ValueOf(&s.Copies).Elem())
		}
	})
	enterCalls()
	if w.singly {
		s.Calls = 1
		for i := 0; i < calls && s.Err == nil; i++ {
			if chunk != nil {
				s.Copies = chunk[i : i+1]
			}
			w.time(run)
		}
	} else {
		s.Calls = calls
		w.time(run)
	}
	leaveCalls()
	w.end(calls)
	s.Copies = chunk
}

// empty makes Copies a list of n zero inputs, and lets go of the earlier ones.
func (s *Slot[S, I, P, O]) empty(n int) {
	clear(s.Copies[:cap(s.Copies)])
	if cap(s.Copies) < n {
		s.Copies = make([]I, n)
	}
	s.Copies = s.Copies[:n]
}

// drawChunk fills Copies with the inputs of up to n seeds.
func (s *Slot[S, I, P, O]) drawChunk(draw source, seed uint32, n int) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
		if err != nil && !errors.As(err, new(fault)) { // no candidate is to blame
			err = fault(fmt.Sprintf("making an input failed for the seed %d: %v", seed, err))
		}
	}()
	s.Out = *new(O)
	s.empty(min(n, max(1, s.chunk)))
	var before allocations
	if s.chunk == 0 {
		before = allocated()
	}
	for i := range s.Copies {
		v, err := draw(seed)
		if err != nil {
			return err
		}
		if err := s.assign(&s.Copies[i], datum{value: v}); err != nil {
			return err
		}
		seed = NthSeed(seed, 1)
	}
	if s.chunk == 0 {
		// What an input reaches but was not allocated for it, such as a table, is shared by all.
		made := int(before.since().bytes) + int(unsafe.Sizeof(s.In))
		s.chunk = chunkOf(min(made, s.inputBytes))
	}
	return nil
}

// copyInput fills Copies with up to n copies of In.
func (s *Slot[S, I, P, O]) copyInput(n int) {
	s.empty(min(n, chunkOf(s.inputBytes)))
	in, all := reflect.ValueOf(&s.In).Elem(), reflect.ValueOf(s.Copies)
	for i := range s.Copies {
		new(copier).into(all.Index(i), in)
	}
}

// enqueue keeps an input that was made elsewhere for a later call.
func (s *Slot[S, I, P, O]) enqueue(input datum) error {
	var in I
	err := s.assign(&in, input)
	s.queue, s.Copies = append(s.queue, in), nil
	return err
}
