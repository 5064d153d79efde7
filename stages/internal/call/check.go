package call

import (
	"errors"
	"strings"

	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/internal/driver/command"
	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/stages/internal/rig"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/templates/protocol"
)

// Check tests a property and says what is wrong, or "" if it holds. A property
// that fails on an answer, or cannot read it, does not hold for that answer.
func Check(r *rig.Rig, property result.Code, in *input.Input, a *driver.Answer) (wrong string, err error) {
	if property.Lang == result.Command {
		_, err = command.Examine(r.Builds.Tree, property.Text, in, a)
	} else {
		wrong, err = checkFunction(r, property, in, a)
	}
	if f, ok := errors.AsType[*result.Failure](err); ok {
		return strings.Join(strings.Fields(f.Message+" "+f.Stderr), " "), nil
	}
	return r.Builds.Tree.Withhold("a property", r.Builds.Tree.Scrub(wrong)), err
}

func checkFunction(r *rig.Rig, property result.Code, in *input.Input, a *driver.Answer) (string, error) {
	w, err := r.Workers(r.Builds.Tree).Holder(property.Lang, in.Round, a)
	if err != nil {
		return "", err
	}
	if err := w.Hold(in); err != nil {
		return "", err
	}
	rep, err := w.Ask(Examining("check", property, in))
	return rep.Wrong, err
}

// Examining returns the request that has a property or a metric look at an input and its answer.
// A function in the language of the study's argument may take that too.
func Examining(op string, function result.Code, in *input.Input) protocol.Request {
	req := protocol.Request{Op: op, Func: function.Text}
	if in.HasArgument() && in.Source.Proposal.Argument.Lang == function.Lang {
		req.Argument, req.Seed = in.Source.Proposal.Argument.Text, in.ArgumentSeed()
	}
	return req
}

// Quality scores an answer against the right one. It is nil if not finite.
func Quality(r *rig.Rig, function result.Code, want protocol.Value, a *driver.Answer) (*float64, error) {
	w, err := r.Workers(r.Builds.Tree).Holder(function.Lang, 0, a)
	if err != nil {
		return nil, err
	}
	rep, err := w.Ask(protocol.Request{Op: "quality", Func: function.Text, Payload: protocol.Carry(want)})
	if f, ok := errors.AsType[*result.Failure](err); ok {
		return nil, r.Builds.Tree.Fault(function.Text, "the quality function failed: "+r.Builds.Tree.Locate(f))
	}
	return rep.Quality, err
}
