package goworker

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/bits"
	"os"
	"reflect"
	"runtime"
	"strings"
	"time"

	. "github.com/assay/assay/templates/drive"    //nolint:staticcheck // see templates.GoWorker
	. "github.com/assay/assay/templates/protocol" //nolint:staticcheck // see templates.GoWorker
)

// Loaded is the part of a Slot that many goroutines use at once.
type Loaded[I, O any] struct {
	Pool []I
	Mask int64        // takes an operation's number to its input
	Outs []ownLine[O] // by client
}

// An ownLine keeps one client's result out of the cache lines of the others.
type ownLine[O any] struct {
	_   [128]byte
	Out O
}

// A pool that may be cut short stops growing at these.
const (
	poolBytes = 16 << 20
	poolTime  = 250 * time.Millisecond
)

// pool adds a generator's draws to the pool or, if none is named, the input that is held.
func (s *Slot[S, I, P, O]) pool(req Request, rep *Reply, held datum) (err error) {
	began, size := time.Now(), 0
	for i := range req.Calls {
		if req.Func != "" {
			if held.value, err = generate(req.Func, req.Size, req.Distribution, req.Seed+uint32(i), req.Axes); err != nil {
				return err
			}
		}
		v, err := held.as(reflect.TypeFor[I]())
		if err != nil {
			return fault(fmt.Sprintf("the input of %s: %v", req.Name, err))
		}
		s.Pool = append(s.Pool, *new(I))
		in := reflect.ValueOf(&s.Pool[len(s.Pool)-1]).Elem()
		in.Set(v)
		if req.Count {
			_, n := fingerprint(in)
			if size += n; i&(i+1) == 0 && (2*size > poolBytes || 2*time.Since(began) > poolTime) {
				break
			}
		}
	}
	rep.Calls, s.Mask = len(s.Pool), 1<<(bits.Len(uint(len(s.Pool)))-1)-1
	return nil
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
	before, _ := fingerprint(reflect.ValueOf(&s.Pool).Elem())
	runtime.GC() // the garbage of drawing and setting up is not the turn's
	ctx, cancel := context.WithCancelCause(context.Background())
	defer cancel(nil)
	Guard = func() {
		if cause := recover(); cause != nil {
			cancel(panicked{fmt.Sprint("panic: ", cause), traceback()})
		}
	}
	cpu := CPUTime()
	outcome := Run(ctx, plan, s.bound.operation)
	if p := (panicked{}); errors.As(context.Cause(ctx), &p) {
		rep.Error, rep.Trace = p.cause, p.trace
		return nil
	}
	if cpu >= 0 {
		rep.CPU = pointer(CPUTime() - cpu)
	}
	rep.PeakRSS = highWaterMark()
	if after, _ := fingerprint(reflect.ValueOf(&s.Pool).Elem()); after != before {
		return errors.New("it changes its input, which under load is shared between calls; change a copy, or the state from setup")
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
