package gobench

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/result"
)

// A request and a reply are those of the harness, which says what their fields mean.
type (
	request struct {
		Name    string
		Calls   int
		Call    float64
		Probe   bool
		Profile *profileRequest
	}
	reply struct {
		Passing, Arrived        bool
		Figures, Failure        string
		Headroom, Allocs, Bytes float64
		account
		Profile profileReply
	}
	account struct {
		Wall, CPU, Queued, Used float64
		Serial, Company, Stated bool
	}
)

// A benchRun is one run of a benchmark.
type benchRun struct {
	account
	calls    int
	figures  map[string]float64 // by unit
	totals   map[string]float64 // of B/op and allocs/op, which figures has rounded down
	wall     float64            // nanoseconds, with all that is untimed
	used     float64            // the processor's nanoseconds since the run before, or the start
	headroom float64            // bytes from one collection to the next
	// way is the nanoseconds that it took to reach the benchmark, and passed the number of others that ran meanwhile.
	way    float64
	passed int
}

func (b benchRun) call() float64 { return b.figures["ns/op"] }

// timed is bounded by the clock, since a benchmark may report any ns/op.
func (b benchRun) timed() float64 { return min(b.wall, b.call()*float64(b.calls)) }

// own returns the time of a call. If the benchmark is serial, that is without the time for which the machine
// surely kept it from a processor: what its threads neither used nor slept through, and its untimed part cannot hold.
func (b benchRun) own(serial bool) float64 {
	if !serial || b.CPU <= 0 || b.Stated {
		return b.call()
	}
	timed := b.call() * float64(b.calls)
	lost := b.lost() - max(0, b.Wall-timed)
	return (timed - max(0, lost)) / float64(b.calls)
}

// untimed returns the nanoseconds of a run that are not its timed part. Outside the benchmark's function
// that is the processor's time where it is known, since the clock would take a busy machine for a long set-up.
func (b benchRun) untimed() float64 {
	if b.CPU <= 0 {
		return b.wall - b.timed()
	}
	return max(0, b.Wall-b.timed()) + max(0, b.used-b.CPU)
}

// exchange asks for a run. Each benchmark on the way has the limits for itself.
func (r *round) exchange(req request, run *benchRun) (rep reply, err error) {
	req.Name, req.Call = r.bench.Name, r.call
	lim, began := r.limits, time.Now()
	if lim.Timeout > 0 && req.Calls > 1 { // it is for one call
		lim.Timeout += (2*time.Second + 4*time.Duration(r.Untimed)).Round(time.Second)
	}
	r.child.Resume()
	defer r.child.Pause()
	line, _ := json.Marshal(struct { // its numbers are finite
		request
		Solo bool
	}{req, r.solo})
	if err := r.child.Send(append(line, '\n'), lim); err != nil {
		return rep, err
	}
	for {
		if line, err = r.child.ReadLine(lim); err != nil {
			return rep, err
		}
		if rep = (reply{}); json.Unmarshal(line, &rep) != nil {
			rep.Failure = fmt.Sprintf("wrote %.40q into the worker's channel", line)
		}
		switch since := float64(time.Since(began)); {
		case rep.Passing:
			run.passed++
		case rep.Arrived:
			run.way = since
		default:
			run.wall = max(since-run.way, rep.Wall) // the news of its arrival may have been read late
			return rep, nil
		}
	}
}

func (r *round) run(req request) (benchRun, error) {
	r.runs++
	calls, began := req.Calls, time.Now()
	run := benchRun{calls: calls}
	rep, err := r.exchange(req, &run)
	if err != nil {
		return run, r.ended(err)
	}
	fields := strings.Fields(rep.Figures)
	run.figures = figuresIn(fields)
	if isTimeless(run.figures) {
		r.Timeless, run.figures["ns/op"] = true, cmp.Or(rep.Wall, run.wall)/float64(calls)
	}
	switch {
	case rep.Failure != "":
	case len(fields) == 0 || fields[0] == "0":
		rep.Failure = "it skipped itself at b.N = " + strconv.Itoa(calls)
	case fields[0] != strconv.Itoa(calls):
		rep.Failure = "it changes b.N"
	case run.call() <= 0:
		rep.Failure = "it reports no ns/op"
	default:
		run.totals = map[string]float64{"allocs/op": rep.Allocs, "B/op": rep.Bytes}
		run.account, run.headroom = rep.account, max(rep.Headroom, 4<<20)
		run.used, r.used = rep.Used-r.used, rep.Used
		r.call = run.own(r.Serial)
		machine.note(time.Now(), run.account)
		r.excuse(began, min(run.timed(), r.call*float64(calls)))
		return run, nil
	}
	// The testing package goes on for a moment after a panic, which then ends the process.
	if !strings.HasPrefix(rep.Failure, "--- FAIL") {
		r.child.Resume()
		_, err := r.child.ReadLine(proc.Limits{Timeout: time.Second})
		if f, ok := errors.AsType[*proc.Failure](err); err != nil && !ok || ok && f.Cause != proc.Timeout {
			return run, r.ended(err)
		}
	}
	lines := strings.Split(strings.TrimSpace(r.site.Withhold("a failed benchmark", r.site.Scrub(rep.Failure))), "\n")
	f := &result.Failure{Cause: result.Crashed, Message: phrase.Shorten(strings.TrimSpace(lines[len(lines)-1]), 300), Run: r.runs}
	if len(lines) > 2 {
		f.Stderr = phrase.Shorten(strings.Join(lines, "\n"), 4000)
	}
	return run, f
}

// ended words the end of the process as a failure.
func (r *round) ended(err error) error {
	err = r.site.Failure(err)
	if f, ok := errors.AsType[*result.Failure](err); ok && strings.HasPrefix(f.Stderr, "panic: ") {
		first, _, _ := strings.Cut(f.Stderr, "\n")
		f.Message = phrase.Shorten(first, 300)
	}
	return driver.Numbered(err, r.runs)
}
