package harness

import (
	"bytes"

	"github.com/assay/assay/stages/result"
)

// Follow gives t the inputs of a track of another kit, in every round.
//
// Where both generators agree, t keeps its own, so that both sides build their
// input in memory alike. Otherwise the leader's input is handed over as data.
func (t *Track) Follow(leader *Track) {
	switch theirs := leader.Input(0); {
	case theirs.generator == nil && theirs.datum == nil:
		t.draw = func(round int) *Input { return t.kit.Generated(nil, t.c, round) }
	case !t.generatesLike(leader):
		t.draw = func(round int) *Input {
			in := t.kit.Generated(nil, t.c, round)
			in.lend = func() (Value, error) { return leader.kit.Value(leader.Input(round)) }
			return in
		}
	}
	t.input = nil
}

// probeRounds is how many inputs of two differing generators are compared.
const probeRounds = 3

func (t *Track) generatesLike(leader *Track) bool {
	ours, theirs := t.Input(0).generator, leader.Input(0).generator
	if ours == nil || theirs == nil || theirs.Lang == result.Command {
		return false
	}
	if *ours == *theirs {
		return true
	}
	for round := range probeRounds {
		want, err := leader.kit.Value(leader.Input(round))
		if err != nil {
			return true // it is no data, so it cannot be handed over
		}
		if got, err := t.kit.Value(t.Input(round)); err != nil || !bytes.Equal(got.Data, want.Data) {
			return false
		}
	}
	return true
}
