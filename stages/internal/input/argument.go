package input

import (
	"bytes"

	"github.com/assay/assay/templates/protocol"
)

// HasArgument reports whether a call gets an argument that is drawn from the input, in place of the input.
func (in *Input) HasArgument() bool { return in.Source != nil && in.Source.Proposal.Argument != nil }

// At returns the same data with another of its arguments. All give one *Input for the place 0.
func (in *Input) At(place int) *Input {
	if in.origin != nil {
		in = in.origin
	}
	if place == 0 {
		return in
	}
	other := *in
	other.origin, other.Place = in, place
	return &other
}

// ArgumentSeed returns the seed of the input's argument. Those of the next places follow by protocol.NthSeed.
func (in *Input) ArgumentSeed() uint32 { return protocol.ArgumentSeed(in.Seed, in.Place) }

// Argument returns the argument's data.
func (in *Input) Argument() (protocol.Value, error) { return in.Source.Draw(in) }

// ArgumentVaries reports whether other places have other arguments. Those that cannot be compared are taken to.
func (in *Input) ArgumentVaries() bool {
	const draws = 256 // in a skewed stream, most may be one hot key
	own, err := in.Argument()
	for i := 1; i <= draws && err == nil; i++ {
		var other protocol.Value
		if other, err = in.At(i).Argument(); !bytes.Equal(own.Data, other.Data) {
			return true
		}
	}
	return err != nil
}
