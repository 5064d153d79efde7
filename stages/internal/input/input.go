// Package input says what the candidates are called with: the cases of a study, the seed
// of each draw, and the data that a generator or a file gives. It starts no process.
package input

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/templates/protocol"
)

// MaxFile is the most bytes of a fixed case's file.
const MaxFile = 1<<31 - 1

// A Source gives the inputs of one proposal. It is for one goroutine.
type Source struct {
	Proposal *result.Proposal
	Seed     int64  // of the study
	Dir      string // of the study, which the files of fixed cases are relative to
	Scratch  string // a folder for the file that commands read
	// Generate runs an input's generator. If that fails, the error is a *GeneratorError.
	Generate func(*Input) (protocol.Value, error)
	// Draw runs the function that draws an input's argument. If that fails, the error is a *GeneratorError.
	Draw func(*Input) (protocol.Value, error)
	// Fault places a message at the line of the study that first quotes a name.
	Fault func(name, message string) doc.Fault

	filed *Input // whose data is in that file
}

// An Input is what a call works on. Its data is made when first needed.
type Input struct {
	result.Case
	Seed      uint32
	Source    *Source
	Round     int          // whose workers make it
	Generator *result.Code // nil for a fixed case, or if the study has none
	// Place says which of the input's arguments a call gets, in a study that has them. That of a round's checked answer is 0.
	Place int

	origin  *Input // whose data it shares, if Place is not 0
	datum   *result.Datum
	invalid bool // the right answer is an error
	value   *protocol.Value
}

// Fixed reports whether the author wrote the input down.
func (in *Input) Fixed() bool { return in.datum != nil }

// ExpectsError reports whether the right answer to the input is an error. A call that
// gives one has an empty Answer, and one that does not fails as a result.WrongAnswer.
func (in *Input) ExpectsError() bool { return in != nil && in.invalid }

// Seed derives a seed from the study's and a purpose. It has 31 bits, so that
// any language can take it. Cases that differ only on further axes share it, and so their input.
func Seed(study int64, c result.Case, draw int) uint32 {
	sum := sha256.Sum256(fmt.Appendf(nil, "%d %d %q %q %d", study, c.Size, c.Distribution, c.Name, draw))
	return binary.LittleEndian.Uint32(sum[:]) >> 1
}

// Input returns the input of a case in one round.
func (s *Source) Input(c result.Case, round int) *Input {
	in := s.Generated(s.Proposal.Generator, c, round)
	in.Round = round
	for i, f := range s.Proposal.Fixed {
		if f.Name == c.Name {
			in.Generator, in.datum, in.invalid = nil, &s.Proposal.Fixed[i].Input, f.ExpectError
		}
	}
	return in
}

// Generated returns one draw from a generator.
func (s *Source) Generated(generator *result.Code, c result.Case, draw int) *Input {
	return &Input{Case: c, Seed: Seed(s.Seed, c, draw), Source: s, Generator: generator}
}

// Expected returns the answer that the author gave for a case, or nil.
func (s *Source) Expected(c result.Case) (*protocol.Value, error) {
	for _, f := range s.Proposal.Fixed {
		if f.Name == c.Name && f.Expected != nil {
			v, err := s.read(f.Expected)
			return &v, err
		}
	}
	return nil, nil
}

func (s *Source) read(d *result.Datum) (v protocol.Value, err error) {
	v = protocol.Value{Kind: protocol.Text, Data: []byte(d.Inline)}
	if d.File != "" {
		v.Kind = protocol.Raw
		v.Data, err = os.ReadFile(filepath.Join(s.Dir, d.File))
	}
	if d.JSON {
		v.Kind = protocol.JSON
	}
	return v, err
}

// Value returns the input's data.
func (in *Input) Value() (v protocol.Value, err error) {
	switch s := in.Source; {
	case in.origin != nil:
		return in.origin.Value()
	case in.value != nil:
		return *in.value, nil
	case in.datum != nil:
		v, err = s.read(in.datum)
	case in.Generator == nil:
		v = protocol.Value{Kind: protocol.Raw}
	default:
		v, err = s.Generate(in)
	}
	if err == nil {
		in.value = &v
	}
	return v, err
}

// File returns the path of a file that holds the input, until another is filed.
func (in *Input) File() (string, error) {
	s, in := in.Source, in.At(0)
	if in.datum != nil && in.datum.File != "" {
		return filepath.Join(s.Dir, in.datum.File), nil
	}
	path := filepath.Join(s.Scratch, "input")
	if s.filed == in {
		return path, nil
	}
	v, err := in.Value()
	if err != nil {
		return "", err
	}
	s.filed = in
	return path, os.WriteFile(path, v.Data, 0o666)
}

// A GeneratorError says that there is no input for a case. No candidate is to blame.
type GeneratorError struct{ doc.Fault }

func (e *GeneratorError) Unwrap() error { return e.Fault }
