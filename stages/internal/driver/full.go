package driver

import (
	"errors"
	"time"

	"github.com/assay/assay/templates/protocol"
)

// Full gives a Driver every optional ability. One that it lacks does nothing.
// A driver that wraps another embeds it, and so passes all abilities on.
type Full struct{ Driver }

// Link is that of a Linker.
func (d Full) Link(from, to int) error {
	if l, ok := d.Driver.(Linker); ok {
		return l.Link(from, to)
	}
	return nil
}

// Excused is that of an Excuser.
func (d Full) Excused() time.Duration {
	if e, ok := d.Driver.(Excuser); ok {
		return e.Excused()
	}
	return 0
}

// FullRound is Full for a Round.
type FullRound struct{ Round }

// Warmed is that of a Warmer.
func (r FullRound) Warmed(calls int) {
	if w, ok := r.Round.(Warmer); ok {
		w.Warmed(calls)
	}
}

// Spoiled is that of a Spoiler.
func (r FullRound) Spoiled() (bool, error) {
	if s, ok := r.Round.(Spoiler); ok {
		return s.Spoiled()
	}
	return false, nil
}

// Answer is that of an Answerer. Any other round returns an error, so that no missing answer passes for a right one.
func (r FullRound) Answer() (*Answer, error) {
	if a, ok := r.Round.(Answerer); ok {
		return a.Answer()
	}
	return nil, errors.New("the candidate's calls give no answer")
}

// Digest is that of a Digester.
func (r FullRound) Digest() (*protocol.Digest, error) {
	if d, ok := r.Round.(Digester); ok {
		return d.Digest()
	}
	return nil, nil
}

// Kept is that of a Keeper.
func (r FullRound) Kept(languages []string) *Answer {
	if k, ok := r.Round.(Keeper); ok {
		return k.Kept(languages)
	}
	return nil
}
