package worker

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/templates/protocol"
)

// callWithArguments times calls on the round's one state, each with the next argument.
func (r *round) callWithArguments(req protocol.Request) (protocol.Reply, error) {
	first := r.inputs.Next()
	rep, err := r.worker.callFrom(first, req, r.limitsFor(req.Calls))
	calls := max(1, rep.Calls)
	r.inputs.Skip(calls - 1)
	r.history = append(r.history, driver.Stretch{Place: first.Place, Calls: calls})
	return rep, err
}

// callFrom makes calls on the arguments from an input's own on, and keeps the state.
// It makes just one if the worker cannot draw a batch, or steps must come between the calls.
func (w *process) callFrom(first *input.Input, req protocol.Request, lim proc.Limits) (protocol.Reply, error) {
	if w.draws && !w.singly {
		req.Fresh, req.Seed = true, first.ArgumentSeed()
	} else {
		req.Calls = 1
		if err := w.turnTo(first, true); err != nil {
			return protocol.Reply{}, err
		}
	}
	rep, err := w.ask(req, lim)
	w.input = first.At(first.Place + max(1, rep.Calls) - 1)
	return rep, err
}

// Replay goes through the calls of a round, untimed.
func (c *caller) Replay(in *input.Input, history []driver.Stretch) error {
	if err := c.startFor(in); err != nil {
		return err
	}
	w, lim := c.worker, c.site.UntimedLimits()
	if err := w.prepare(c.c, in, true, false); err != nil {
		return err
	}
	if _, err := w.setUp(c.c, lim); err != nil {
		return err
	}
	for _, s := range history {
		for done := 0; done < s.Calls; {
			rep, err := w.callFrom(in.At(s.Place+done), protocol.Request{Op: "time", Name: c.c.Name, Calls: s.Calls - done}, lim)
			if err != nil {
				return err
			}
			done += rep.Calls
		}
	}
	return nil
}

// Draw returns an input's argument, as the site's workers draw it.
func (p *Pool) Draw(in *input.Input) (protocol.Value, error) {
	argument := p.site.Proposal.Argument
	w, err := p.sharedWorker(argument.Lang, in.Round)
	if err != nil {
		return protocol.Value{}, err
	}
	if err := w.Hold(in); err != nil {
		return protocol.Value{}, err
	}
	rep, err := w.Ask(protocol.Request{Op: "argument", Func: argument.Text, Seed: in.ArgumentSeed()})
	return rep.Carried(), p.argumentError(in, err)
}

// argumentError turns a failure to draw an argument into an *input.GeneratorError, since no candidate is to blame.
func (p *Pool) argumentError(in *input.Input, err error) error {
	f, failed := errors.AsType[*result.Failure](err)
	argument := p.site.Proposal.Argument
	if !failed || argument == nil {
		return err
	}
	message := fmt.Sprintf("%s failed to draw an argument for %s: %s", argument.Text, in.Label(), p.site.Locate(f))
	return &input.GeneratorError{Fault: p.site.Fault(argument.Text, message)}
}

// CheckArguments returns a fault unless a new worker of the site draws the work tree's arguments
// from an input, in whatever order. Each worker draws its own, so rivals would not be given the same.
func (p *Pool) CheckArguments(in *input.Input) error {
	const draws = 8
	argument := p.site.Proposal.Argument
	var want [draws]protocol.Value
	for i := range want {
		var err error
		want[i], err = in.At(i).Argument()
		_, refused := errors.AsType[*input.GeneratorError](err)
		if err != nil && !refused && strings.HasPrefix(argument.Lang, result.Worker) {
			return err // it does not know arguments, and would call its candidates with the input
		} else if err != nil {
			return nil //nolint:nilerr // whoever needs this argument will meet the error, and not all arguments are data
		}
	}
	p.shared[argument.Lang].close()
	for i := draws - 1; i >= 0; i-- {
		got, err := p.Draw(in.At(i))
		if err != nil {
			return err
		}
		if bytes.Equal(got.Data, want[i].Data) {
			continue
		}
		if !p.site.IsTree() {
			return p.site.Fault(argument.Text, fmt.Sprintf("%s draws other arguments for %q than in the work tree (%s), so their calls would do different work",
				argument.Text, p.site.Proposal.Candidates[0].Name, in.Label()))
		}
		return p.site.Fault(argument.Text, fmt.Sprintf("%s gave two different arguments for one seed (%s); take all randomness from its "+
			"second parameter, keep no state, and do not depend on the order of a map", argument.Text, in.Label()))
	}
	return nil
}
