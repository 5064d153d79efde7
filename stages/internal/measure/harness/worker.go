package harness

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/internal/lang/pycode"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/templates/protocol"
)

// A worker is a process that runs the functions of one language. It is stopped
// between requests, so that nothing it has left running disturbs a rival.
type worker struct {
	kit   *Kit
	lang  string
	round int
	child *proc.Worker
	input *Input // the one that it holds
	dead  bool
	core  int    // if set, the processor on which it and Assay wait for each other
	late  *tally // takes the counts that a sample deferred
	calling
}

// layout returns the placement of code for a round. Studies with other seeds
// start elsewhere in one cycle, so that they can share the links. Each variant has a cycle of its own.
func (k *Kit) layout(round int) int {
	const cycle = 128
	if round >= cycle {
		return k.place*layoutsEach + round
	}
	return k.place*layoutsEach + (int(uint64(k.job.Step.Config.Seed)*37%cycle)+round)%cycle
}

// layoutsEach is how far apart the layouts of two variants are.
const layoutsEach = 1 << 20

// start starts a worker whose calls are not timed, so what it reads is observed.
func (k *Kit) start(lang string, round int) (*worker, error) {
	return k.startWith(k.job.Observer(), lang, round)
}

func (k *Kit) startWith(observer *proc.Observer, lang string, round int, env ...string) (*worker, error) {
	spec, err := k.runtimes[lang].spec(k.layout(round))
	if err != nil {
		return nil, err
	}
	spec.Observer = observer
	spec.Env = slices.Concat(spec.Env, env)
	child, err := proc.StartWorker(k.job.Context, spec)
	if err != nil {
		return nil, fmt.Errorf("cannot start the worker (%s): %s", strings.TrimPrefix(lang, result.Worker), err.Error()) // no result of a candidate
	}
	return &worker{kit: k, lang: lang, round: round, child: child}, nil
}

func (w *worker) close() {
	if w != nil {
		w.dead = true
		w.child.Close()
	}
}

// ask sends a request and waits for its reply. If the study's code fails the
// error is a *result.Failure, and if the study is put together wrongly a doc.Fault.
func (w *worker) ask(req protocol.Request, lim proc.Limits) (protocol.Reply, error) {
	if calls := req.Op == "time" || req.Op == "once" || req.Op == "heap"; calls && w.singly {
		return w.callSingly(req, lim)
	}
	return w.send(req, lim)
}

func (w *worker) send(req protocol.Request, lim proc.Limits) (protocol.Reply, error) {
	if req.Core = w.core; w.core > 0 {
		defer w.child.Meet(w.core)()
	}
	w.child.Resume()
	rep, err := w.exchange(req, lim)
	if w.late != nil && req.Op != "time" {
		w.late.add(rep)
	}
	switch {
	case err != nil:
		w.close()
		return rep, w.kit.failure(err)
	case rep.Fault != "" && rep.Trace != "" && w.lang == result.Python:
		err = pycode.Of(w.kit.job).LoadFault(w.kit.Scrub(rep.Fault), rep.Trace)
	case rep.Fault != "":
		err = w.kit.fault(cmp.Or(req.Func, req.Name), w.kit.Scrub(rep.Fault))
	case rep.Error != "":
		message, more, _ := strings.Cut(w.kit.Scrub(rep.Error), "\n")
		err = &result.Failure{
			Cause:   result.Crashed,
			Message: Shorten(message, 300),
			Stderr:  Shorten(strings.TrimSpace(more+"\n"+w.kit.Scrub(rep.Trace)), 4000),
		}
	case rep.Lacks(req.Op) != "":
		err = w.kit.fault(cmp.Or(req.Func, req.Name), fmt.Sprintf("the worker's reply to %q has no %s", req.Op, rep.Lacks(req.Op)))
	default:
		err = w.refused(req, rep)
	}
	w.child.Pause()
	return rep, err
}

func (w *worker) exchange(req protocol.Request, lim proc.Limits) (rep protocol.Reply, err error) {
	line, err := json.Marshal(req)
	if err != nil {
		return rep, err
	}
	if err := w.child.Send(append(append(line, '\n'), req.Data...), lim); err != nil {
		return rep, err
	}
	if line, err = w.child.ReadLine(lim); err != nil {
		return rep, err
	}
	rep, ok := protocol.ParseReply(line)
	if !ok {
		return rep, &result.Failure{Cause: result.Crashed, Message: fmt.Sprintf("wrote %.40q into the worker's channel", line)}
	}
	if rep.Bytes > 0 {
		rep.Data, err = w.child.ReadFull(rep.Bytes, lim)
	}
	return rep, err
}

// hold makes an input the worker's own. A worker in the generator's language
// makes it itself, so any data arrives whole.
func (w *worker) hold(in *Input) error {
	if w.input == in {
		return nil
	}
	w.input = nil
	if g := w.kit.generatorOf(in); g != nil && g.Lang == w.lang {
		req := protocol.Request{Op: "generate", Func: g.Text, Size: in.Size, Distribution: in.Distribution, Seed: in.Seed}
		if _, err := w.ask(w.placed(req, in.Axes), w.kit.untimedLimits()); err != nil {
			return w.kit.generatorError(in, err)
		}
	} else {
		v, err := in.Value()
		if err != nil {
			return err
		}
		if in.generator == nil && in.datum == nil {
			v = protocol.Value{Kind: protocol.JSON, Data: fmt.Append(nil, in.Size)}
		}
		if _, err := w.ask(protocol.Request{Op: "load", Payload: protocol.Carry(v)}, w.kit.untimedLimits()); err != nil {
			return err
		}
	}
	w.input = in
	return nil
}

// prepare readies a candidate on an input, apart from its set-up.
func (w *worker) prepare(c result.Candidate, in *Input, copies, gcOff bool) error {
	w.candidate, w.copies, w.gcOff = c, copies, gcOff
	w.singly = w.singly || hasSteps(c)
	return w.turnTo(in, false)
}

// turnTo gives the prepared candidate an input. It loses its state unless that is kept.
func (w *worker) turnTo(in *Input, keep bool) error {
	if err := w.hold(in); err != nil {
		return err
	}
	req := w.placed(about(w.candidate), in.Axes)
	req.Op, req.Copy, req.GCOff, req.Keep = "prepare", w.copies, w.gcOff, keep
	req.ExpectError = in.ExpectsError()
	_, err := w.ask(req, w.kit.untimedLimits())
	return err
}

// about returns the members of a request that describe a candidate.
func about(c result.Candidate) protocol.Request {
	req := protocol.Request{Name: c.Name, Func: c.Code.Text, Params: json.RawMessage(c.Params)}
	if c.Setup != nil {
		req.Setup = c.Setup.Text
	}
	return req
}

// setUp runs the candidate's set-up, if it has one, and returns its time.
func (w *worker) setUp(c result.Candidate, lim proc.Limits) (float64, error) {
	if c.Setup == nil {
		return 0, nil
	}
	rep, err := w.ask(protocol.Request{Op: "setup", Func: c.Setup.Text}, lim)
	return rep.NS, err
}

// roomy returns the candidate's limits for a worker that holds copies of the
// input and earlier garbage too. The memory pass applies the budget exactly.
func (w *worker) roomy() proc.Limits {
	lim := w.kit.limits()
	lim.Memory += 2 * w.child.RSS()
	return lim
}

// Shorten cuts text to about n bytes, and marks the cut.
func Shorten(text string, n int) string {
	if len(text) <= n {
		return text
	}
	return strings.ToValidUTF8(text[:n], "") + "…"
}
