package goworker

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"time"

	. "github.com/assay/assay/templates/drive"    //nolint:staticcheck // see templates.GoWorker
	. "github.com/assay/assay/templates/protocol" //nolint:staticcheck // see templates.GoWorker
)

// Loaded is the part of a Slot that many goroutines use at once.
type Loaded[I, O any] struct {
	Pool []I
	Mask int64        // takes an operation's number to its input: to its own, or all to the first
	Outs []ownLine[O] // by client
}

// An ownLine keeps one client's result out of the cache lines of the others.
type ownLine[O any] struct {
	_   [128]byte
	Out O
}

// A segment holds so many chunks of inputs, the same for every candidate, since they weigh on its memory
// and on the collector's pace. Those of a closed loop last the shortest operations some hundred microseconds,
// of which starting and stopping are a small part. Those of an open loop are mostly its whole turn.
const closedChunks, openChunks = 16, 64

// mostInLoadChunk keeps the segments of small inputs quick to make.
const mostInLoadChunk = 4096

// eachClient is how many inputs a client should have in a segment, so that few operations run
// while others have already ended. Large inputs make that fewer, but never none.
const eachClient = 16

// A supplier fills the pool of a slot for each segment of a turn.
type supplier[S, I, P, O any] struct {
	slot *Slot[S, I, P, O]
	plan Plan
	draw source
	seed uint32 // of the first input
	made int
	err  error
	// collecting is the processor time of the candidate's collections that went on while the clock stood.
	collecting time.Duration
}

// room returns how many inputs a segment holds. It is 1 until their size is known.
func (u *supplier[S, I, P, O]) room() int {
	s, most := u.slot, openChunks*min(u.slot.chunk, mostInLoadChunk)
	if s.chunk == 0 {
		return 1
	}
	if s.chunk == 1 {
		most = min(most, openChunks*chunkBytes/max(1, s.inputBytes))
	}
	if u.plan.Rate > 0 {
		return max(1, most)
	}
	clients := u.plan.Callers()
	return max(clients, most*closedChunks/openChunks, min(most, eachClient*clients))
}

// fresh is the Supply that draws the inputs.
func (u *supplier[S, I, P, O]) fresh(most int64, within time.Duration) int64 {
	s := u.slot
	before, cpu, began := readRough(), CPUTime(), time.Now()
	clear(s.Pool)
	s.Pool = s.Pool[:0]
	for len(s.Pool) < max(1, u.plan.Clients) || time.Since(began) < within {
		left := int(min(most, int64(u.room()))) - len(s.Pool)
		if left <= 0 {
			break
		}
		u.err = s.drawChunk(u.draw, NthSeed(u.seed, u.made), min(left, 1+len(s.Pool)/8))
		if u.err != nil {
			return 0
		}
		s.Pool, u.made = append(slices.Grow(s.Pool, left), s.Copies...), u.made+len(s.Copies)
	}
	if before.collecting() {
		u.collecting += max(0, time.Duration(CPUTime()-cpu)-time.Since(began))
	}
	littered = true
	clearInputGarbage(before, readRough(), false)
	return int64(len(s.Pool))
}

// queued is the Supply of the inputs that were made elsewhere. They last for one segment.
func (u *supplier[S, I, P, O]) queued(most int64, _ time.Duration) int64 {
	s := u.slot
	s.Pool, s.queue = s.queue, nil
	return min(most, int64(len(s.Pool)))
}

// repeated is the Supply that gives every operation the round's own input.
func (u *supplier[S, I, P, O]) repeated(most int64, _ time.Duration) int64 {
	u.slot.Pool, u.slot.Mask = []I{u.slot.In}, 0
	return most
}

// supply returns the one that a request asks for.
func (u *supplier[S, I, P, O]) supply(req Request) Supply {
	s := u.slot
	s.Mask, u.seed = -1, req.Seed
	switch {
	case req.Queued:
		return u.queued
	case req.Fresh && s.arguments != nil:
		u.draw = s.arguments
	case req.Fresh:
		u.draw = generator(req.Func, req.Size, req.Distribution, req.Axes)
	case s.copies:
		u.draw = func(uint32) (reflect.Value, error) { return clone(reflect.ValueOf(&s.In).Elem()), nil }
	default:
		return u.repeated
	}
	return u.fresh
}

// A panicked ends a turn, and says where.
type panicked struct{ cause, trace string }

func (p panicked) Error() string { return p.cause }

// drive runs one turn.
func (s *Slot[S, I, P, O]) drive(req Request, rep *Reply) error {
	var plan Plan
	if err := json.Unmarshal(req.Data, &plan); err != nil {
		return err
	}
	if len(s.Outs) < plan.Callers() {
		s.Outs = make([]ownLine[O], plan.Callers())
	}
	runtime.GC() // the garbage of setting up is not the turn's
	ctx, cancel := context.WithCancelCause(context.Background())
	defer cancel(nil)
	Guard = func() {
		if cause := recover(); cause != nil {
			cancel(panicked{fmt.Sprint("panic: ", cause), traceback()})
		}
	}
	inputs := &supplier[S, I, P, O]{slot: s, plan: plan}
	outcome := RunSupplied(ctx, plan, s.bound.operation, inputs.supply(req))
	if inputs.err != nil {
		return inputs.err
	}
	if p := (panicked{}); errors.As(context.Cause(ctx), &p) {
		rep.Error, rep.Trace = p.cause, p.trace
		return nil
	}
	outcome.CPU += inputs.collecting
	rep.Calls, rep.PeakRSS = inputs.made, highWaterMark()
	if s.Mask == 0 && s.spoiled() {
		return errors.New("it changes its input, which here is shared between calls; change a copy, or add a generator so that each gets its own")
	}
	data, err := json.Marshal(outcome)
	rep.Payload = Carry(Value{Kind: JSON, Data: data})
	return err
}

// highWaterMark returns the kernel's peak RSS of this process, or 0. To watch it from outside would take a core from the turn.
func highWaterMark() (peak int64) {
	status, _ := os.ReadFile("/proc/self/status")
	_, mark, _ := strings.Cut(string(status), "VmHWM:")
	_, _ = fmt.Sscan(mark, &peak)
	return peak << 10
}
