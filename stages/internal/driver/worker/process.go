// Package worker runs functions, in whatever language, in processes that speak the worker protocol.
package worker

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/internal/build"
	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/stages/internal/lang"
	"github.com/assay/assay/stages/internal/lang/languages"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/templates/protocol"
)

// A process is a worker: it runs the functions of one language. It is stopped
// between requests, so that nothing it has left running disturbs a rival.
type process struct {
	pool  *Pool
	site  *build.Site
	lang  string
	can   lang.Abilities
	round int
	child *proc.Worker
	input *input.Input // the one that it holds
	drawn *input.Input // that of its latest call, if it made that itself and holds none
	dead  bool
	core  int // if set, the processor on which it and Assay wait for each other
	calling
}

// Serves reports whether the worker is alive, speaks a language, and makes inputs as those of a round do.
func (w *process) Serves(language string, round int) bool {
	return !w.dead && w.lang == language && (w.round == round || w.can.SameInputs)
}

// answered returns the input of the latest call.
func (w *process) answered() *input.Input { return cmp.Or(w.input, w.drawn) }

// Ask sends a request that is no candidate's doing.
func (w *process) Ask(req protocol.Request) (protocol.Reply, error) {
	return w.ask(req, w.site.UntimedLimits())
}

func (w *process) close() {
	if w != nil {
		w.dead = true
		w.child.Close()
	}
}

// ask sends a request and waits for its reply. If the study's code fails the
// error is a *result.Failure, and if the study is put together wrongly a doc.Fault.
func (w *process) ask(req protocol.Request, lim proc.Limits) (protocol.Reply, error) {
	if calls := req.Op == "time" || req.Op == "once" || req.Op == "heap"; calls && w.singly {
		return w.callSingly(req, lim)
	}
	return w.send(req, lim)
}

func (w *process) send(req protocol.Request, lim proc.Limits) (protocol.Reply, error) {
	req.Core = w.core
	if w.core > 0 {
		defer w.child.Meet(w.core)()
	}
	w.child.Resume()
	rep, err := w.exchange(req, lim)
	loader, loads := languages.Of(w.lang).(lang.Loader)
	switch {
	case err != nil:
		w.close()
		return rep, w.site.Failure(err)
	case rep.Fault != "" && rep.Trace != "" && loads:
		err = loader.LoadFault(w.site.Job, w.site.Scrub(rep.Fault), rep.Trace)
	case rep.Fault != "":
		err = w.site.Fault(cmp.Or(req.Func, req.Name), w.site.Scrub(rep.Fault))
	case rep.Error != "":
		message, more, _ := strings.Cut(w.site.Scrub(rep.Error), "\n")
		err = &result.Failure{
			Cause:   result.Crashed,
			Message: w.site.Withhold("an error", phrase.Shorten(message, 300)),
			Stderr:  w.site.Withhold("its trace", phrase.Shorten(strings.TrimSpace(more+"\n"+w.site.Scrub(rep.Trace)), 4000)),
		}
	case rep.Lacks(req.Op) != "":
		err = w.site.Fault(cmp.Or(req.Func, req.Name), fmt.Sprintf("the worker's reply to %q has no %s", req.Op, rep.Lacks(req.Op)))
	default:
		err = w.refused(req, rep)
	}
	w.child.Pause()
	return rep, err
}

func (w *process) exchange(req protocol.Request, lim proc.Limits) (rep protocol.Reply, err error) {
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

// Hold makes an input the worker's own. A worker in the generator's language
// makes it itself, so any data arrives whole.
func (w *process) Hold(in *input.Input) error {
	if w.input != nil && w.input.At(0) == in.At(0) {
		w.input = in
		return nil
	}
	w.input = nil
	if g := w.pool.generatorOf(in); g != nil && g.Lang == w.lang {
		req := protocol.Request{Op: "generate", Func: g.Text, Size: in.Size, Distribution: in.Distribution, Seed: in.Seed}
		if _, err := w.Ask(w.placed(req, in.Axes)); err != nil {
			return driver.GeneratorError(w.site, in, err)
		}
	} else {
		v, err := in.Value()
		if err != nil {
			return err
		}
		if in.Generator == nil && !in.Fixed() {
			v = protocol.Value{Kind: protocol.JSON, Data: fmt.Append(nil, in.Size)}
		}
		if _, err := w.Ask(protocol.Request{Op: "load", Payload: protocol.Carry(v)}); err != nil {
			return err
		}
	}
	w.input = in
	return nil
}

// prepare readies a candidate on an input, apart from its set-up.
func (w *process) prepare(c result.Candidate, in *input.Input, copies, gcOff bool) error {
	w.candidate, w.copies, w.gcOff = c, copies, gcOff
	w.singly = w.singly || driver.HasSteps(c)
	return w.turnTo(in, false)
}

// turnTo gives the prepared candidate an input. It loses its state unless that is kept.
func (w *process) turnTo(in *input.Input, keep bool) error {
	if err := w.Hold(in); err != nil {
		return err
	}
	req := w.placed(about(w.candidate), in.Axes)
	req.Op, req.Copy, req.GCOff, req.Keep = "prepare", w.copies, w.gcOff, keep
	req.ExpectError = in.ExpectsError()
	if argument := w.site.Proposal.Argument; argument != nil {
		req.Argument, req.Seed = argument.Text, in.ArgumentSeed()
	}
	rep, err := w.Ask(req)
	w.draws, w.queues = rep.Fresh, rep.Queues
	return w.pool.argumentError(in, err)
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
func (w *process) setUp(c result.Candidate, lim proc.Limits) (float64, error) {
	if c.Setup == nil {
		return 0, nil
	}
	rep, err := w.ask(protocol.Request{Op: "setup", Func: c.Setup.Text}, lim)
	return rep.NS, err
}

// roomy returns the candidate's limits for a worker that holds copies of the
// input and earlier garbage too. The memory pass applies the budget exactly.
func (w *process) roomy() proc.Limits {
	lim := w.site.Limits()
	lim.Memory += 2 * w.child.RSS()
	return lim
}

// placed adds a case's axes to a request. A worker that can takes them
// apart from the params, since a function must take each param but may ignore an axis.
func (w *process) placed(req protocol.Request, axes result.Axes) protocol.Request {
	if w.can.Axes {
		req.Axes = json.RawMessage(axes)
	} else {
		req.Params = json.RawMessage(input.WithAxes(string(req.Params), axes))
	}
	return req
}

// refused returns a failure if a reply lacks the error that its calls had to give.
func (w *process) refused(req protocol.Request, rep protocol.Reply) error {
	if req.Op != "time" && req.Op != "once" || !w.input.ExpectsError() || rep.Refused {
		return nil
	}
	f := driver.Unrefused()
	if strings.HasPrefix(w.lang, result.Worker) {
		f.Message += `, or its worker does not know "expect_error"`
	}
	return f
}
