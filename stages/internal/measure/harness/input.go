package harness

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/templates/protocol"
)

// An Input is the argument of a call. Its data is made when first needed.
type Input struct {
	result.Case
	Seed uint32

	kit       *Kit // that makes it, for candidates of every variant
	round     int  // whose workers make it
	generator *result.Code
	datum     *result.Datum
	invalid   bool // the right answer is an error
	value     *protocol.Value
	others    *sequence
}

// Cases lists the cases of a proposal: the generated ones from small to large,
// then the fixed ones, each on every combination of the axes. Those that are only verified are left out if timed.
func Cases(p *result.Proposal, config doc.Config, timed bool) []result.Case {
	var cases []result.Case
	combinations := Combinations(config)
	add := func(c result.Case) {
		for _, c.Axes = range combinations {
			cases = append(cases, c)
		}
	}
	if p.Generator != nil || len(p.Fixed) == 0 {
		for _, size := range slices.Sorted(slices.Values(config.Sizes)) {
			for _, distribution := range config.Distributions {
				add(result.Case{Size: size, Distribution: distribution})
			}
		}
	}
	for _, f := range p.Fixed {
		if !timed || !f.VerifyOnly {
			add(f.Case)
		}
	}
	return cases
}

// LoadCases returns the cases of a load stage, without the axis of load. It leaves
// out the default sizes if there is no generator to take them.
func LoadCases(p *result.Proposal, config doc.Config) []result.Case {
	if p.Generator == nil && slices.Equal(config.Sizes, doc.DefaultConfig().Sizes) {
		config.Sizes = []int{0}
	}
	return Cases(p, config, true)
}

// Only returns the part of a proposal that one case needs, as the key and the
// input of a unit of work: no other fixed case, no metric, and none of the author's words.
func Only(p *result.Proposal, fixed *result.FixedCase) *result.Proposal {
	part := &result.Proposal{Generator: p.Generator}
	for _, c := range p.Candidates {
		c.Description, c.Time, c.Space, c.Facts = "", "", "", nil
		part.Candidates = append(part.Candidates, c)
	}
	if fixed != nil {
		part.Fixed = []result.FixedCase{*fixed}
	}
	return part
}

// FixedByName indexes a proposal's fixed cases. A generated case has no name.
func FixedByName(p *result.Proposal) map[string]*result.FixedCase {
	byName := map[string]*result.FixedCase{}
	for i := range p.Fixed {
		byName[p.Fixed[i].Name] = &p.Fixed[i]
	}
	return byName
}

// Seed derives a seed from the study's and a purpose. It has 31 bits, so that
// any language can take it. Cases that differ only on further axes share it, and so their input.
func Seed(study int64, c result.Case, draw int) uint32 {
	sum := sha256.Sum256(fmt.Appendf(nil, "%d %d %q %q %d", study, c.Size, c.Distribution, c.Name, draw))
	return binary.LittleEndian.Uint32(sum[:]) >> 1
}

// Input returns the input of a case in one round.
func (k *Kit) Input(c result.Case, round int) *Input {
	in := k.Generated(k.proposal.Generator, c, round)
	in.round = round
	for i, f := range k.proposal.Fixed {
		if f.Name == c.Name {
			in.generator, in.datum, in.invalid = nil, &k.proposal.Fixed[i].Input, f.ExpectError
		}
	}
	return in
}

// Generated returns one draw from a generator.
func (k *Kit) Generated(generator *result.Code, c result.Case, draw int) *Input {
	return &Input{Case: c, Seed: Seed(k.job.Step.Config.Seed, c, draw), kit: k, generator: generator}
}

// Expected returns the answer that the author gave for a case, or nil.
func (k *Kit) Expected(c result.Case) (*protocol.Value, error) {
	for _, f := range k.proposal.Fixed {
		if f.Name == c.Name && f.Expected != nil {
			v, err := k.read(f.Expected)
			return &v, err
		}
	}
	return nil, nil
}

func (k *Kit) read(d *result.Datum) (v protocol.Value, err error) {
	v = protocol.Value{Kind: protocol.Text, Data: []byte(d.Inline)}
	if d.File != "" {
		v.Kind = protocol.Raw
		v.Data, err = os.ReadFile(filepath.Join(k.job.Study.Dir, d.File))
	}
	if d.JSON {
		v.Kind = protocol.JSON
	}
	return v, err
}

// Value returns the input's data.
func (in *Input) Value() (v protocol.Value, err error) {
	switch k := in.kit; {
	case in.value != nil:
		return *in.value, nil
	case in.datum != nil:
		v, err = k.read(in.datum)
	case in.generator == nil:
		v = protocol.Value{Kind: protocol.Raw}
	case in.generator.Lang == result.Command:
		v, err = k.capture(k.command(in.generator.Text, in), k.untimedLimits())
		err = k.generatorError(in, err)
	default:
		v, err = k.generate(in)
	}
	if err == nil {
		in.value = &v
	}
	return v, err
}

func (k *Kit) generate(in *Input) (protocol.Value, error) {
	w, err := k.untimedWorkerFor(in.generator.Lang, in.round)
	if err != nil {
		return protocol.Value{}, err
	}
	if err := w.hold(in); err != nil {
		return protocol.Value{}, err
	}
	rep, err := w.ask(protocol.Request{Op: "input", Func: in.generator.Text}, k.untimedLimits())
	return rep.Carried(), k.generatorError(in, err)
}

// A GeneratorError says that there is no input for a case. No candidate is to blame.
type GeneratorError struct{ doc.Fault }

func (e *GeneratorError) Unwrap() error { return e.Fault }

func (k *Kit) generatorError(in *Input, err error) error {
	if f, ok := errors.AsType[*result.Failure](err); ok {
		message := fmt.Sprintf("the generator failed for %s: %s", in.Label(), k.locate(f))
		return &GeneratorError{k.fault(in.generator.Text, message)}
	}
	return err
}

// CheckRepeatable returns a fault if a function gives two inputs for one seed.
// Each worker makes its own input, so the candidates would not be given the same.
func (k *Kit) CheckRepeatable(c result.Case) error {
	g := k.proposal.Generator
	if g == nil || g.Lang == result.Command {
		return nil
	}
	var draws [3]protocol.Value
	for i := range draws {
		if i < 2 { // the last shares a process, which shows a state that the generator keeps
			k.untimed[g.Lang].close()
		}
		var err error
		if draws[i], err = k.Generated(g, c, 0).Value(); err != nil {
			return nil //nolint:nilerr // whoever needs this input will meet the error, and not all inputs are data
		}
	}
	if bytes.Equal(draws[0].Data, draws[1].Data) && bytes.Equal(draws[1].Data, draws[2].Data) {
		return nil
	}
	return k.fault(g.Text, fmt.Sprintf("%s gave two different inputs for one seed (%s); take all randomness from its "+
		"third argument, and do not depend on the order of a map", g.Text, c.Label()))
}

// file returns the path of a file that holds the input, until another is filed.
func (in *Input) file() (string, error) {
	k := in.kit
	if in.datum != nil && in.datum.File != "" {
		return filepath.Join(k.job.Study.Dir, in.datum.File), nil
	}
	path := filepath.Join(k.scratch, "input")
	if k.filed == in {
		return path, nil
	}
	v, err := in.Value()
	if err != nil {
		return "", err
	}
	k.filed = in
	return path, os.WriteFile(path, v.Data, 0o666)
}

// GeneratorStderr returns what the command that made an empty input writes to stderr.
func (k *Kit) GeneratorStderr(in *Input) string {
	if in.generator == nil || in.generator.Lang != result.Command {
		return ""
	}
	v, _ := k.capture(k.command("("+in.generator.Text+"\n) 2>&1", in), k.untimedLimits()) // it has run well before
	return k.Scrub(string(v.Data))
}
