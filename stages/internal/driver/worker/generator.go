package worker

import (
	"bytes"
	"fmt"

	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/templates/protocol"
)

// Generate runs a generator that is a function.
func (p *Pool) Generate(in *input.Input) (protocol.Value, error) {
	w, err := p.sharedWorker(in.Generator.Lang, in.Round)
	if err != nil {
		return protocol.Value{}, err
	}
	if err := w.Hold(in); err != nil {
		return protocol.Value{}, err
	}
	rep, err := w.Ask(protocol.Request{Op: "input", Func: in.Generator.Text})
	return rep.Carried(), driver.GeneratorError(p.site, in, err)
}

// CheckRepeatable returns a fault if a function gives two inputs for one seed.
// Each worker makes its own input, so the candidates would not be given the same.
func (p *Pool) CheckRepeatable(c result.Case) error {
	g := p.site.Proposal.Generator
	if g == nil || g.Lang == result.Command {
		return nil
	}
	var draws [3]protocol.Value
	for i := range draws {
		if i < 2 { // the last shares a process, which shows a state that the generator keeps
			p.shared[g.Lang].close()
		}
		var err error
		if draws[i], err = p.inputs.Generated(g, c, 0).Value(); err != nil {
			return nil //nolint:nilerr // whoever needs this input will meet the error, and not all inputs are data
		}
	}
	if bytes.Equal(draws[0].Data, draws[1].Data) && bytes.Equal(draws[1].Data, draws[2].Data) {
		return nil
	}
	return p.site.Fault(g.Text, fmt.Sprintf("%s gave two different inputs for one seed (%s); take all randomness from its "+
		"third argument, and do not depend on the order of a map", g.Text, c.Label()))
}

// generatorOf returns the generator with which the site's workers can make an
// input themselves, or nil. Another variant uses its own only if that gives the
// same data, so that all build the input in memory alike.
func (p *Pool) generatorOf(in *input.Input) *result.Code {
	ours := p.site.Proposal.Generator
	switch {
	case in.Source == p.inputs || in.Generator == nil:
		return in.Generator
	case ours == nil || ours.Lang == result.Command || in.Generator != in.Source.Proposal.Generator || in.Generator.Lang == result.Command:
		return nil
	}
	agrees, known := p.agrees[in.Label()]
	if !known {
		agrees = p.generatesLike(in)
		p.agrees[in.Label()] = agrees
	}
	if !agrees {
		return nil
	}
	return ours
}

func (p *Pool) generatesLike(in *input.Input) bool {
	const probedRounds = 3
	for round := range probedRounds {
		want, err := in.Source.Input(in.Case, round).Value()
		if err != nil {
			return true // it is no data, so it cannot be handed over
		}
		if got, err := p.inputs.Input(in.Case, round).Value(); err != nil || !bytes.Equal(got.Data, want.Data) {
			return false
		}
	}
	return true
}
