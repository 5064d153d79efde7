package goworker

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"testing"

	. "github.com/assay/assay/templates/answer"   //nolint:staticcheck // see templates.GoWorker
	. "github.com/assay/assay/templates/protocol" //nolint:staticcheck // see templates.GoWorker
)

// A Suite is a study's checks, for "go test". Its functions are named as they
// were registered.
type Suite struct {
	Generator     string
	Argument      string
	Sizes         []int
	Distributions []string
	Axes          []string // each combination of the further axes, as a JSON object; without axes, one ""
	Seed          int64
	Examples      int
	Fixed         []FixedCase

	Entrants   []Entrant // the oracle first
	HasOracle  bool
	RoundTrip  bool
	Properties []Invariant
	Rules      Rules
	Recall     bool // in place of the overlap
	Quality    string
	MinQuality float64
}

// An Entrant is a candidate of a Suite.
type Entrant struct {
	Name, Func, Setup, Decode, Params string
	Prepare, Teardown                 string
	Approximate                       bool
}

// An Invariant is a property of a Suite.
type Invariant struct {
	Name, Func, Generator string
	ExactOnly             bool
}

// A FixedCase is an input that the author wrote down. Without an expected
// answer, ExpectedKind is "".
type FixedCase struct {
	Name, Kind, Input, ExpectedKind, Expected string
	ExpectError                               bool
	Seed                                      uint32 // of its arguments
}

// A refusal is an error that a candidate itself returned.
type refusal struct{ error }

// A trial is one input, and what is checked on it.
type trial struct {
	label, axes     string
	input, expected datum
	generator       string // if it is a property's own, that property is the only check
	seed            uint32 // of the input
	argument        datum  // of the call, if the study has arguments
	optional        bool   // it may lie outside the problem's domain
	scored          bool
	invalid         bool                 // the right answer is an error
	blamed          map[string]bool      // candidates not to be reported again
	qualities       map[string][]float64 // by candidate, of each call so far; nil if there is one call
}

const largestExample = 24

// TestExamples checks small random inputs, and reports the smallest on which
// each candidate is wrong.
func (s *Suite) TestExamples(t *testing.T) {
	largest, blamed := min(largestExample, slices.Max(s.Sizes)), map[string]bool{}
	for _, generator := range s.generators() {
		for i := range s.Examples {
			size, distribution := i*(largest+1)/s.Examples, s.Distributions[i%len(s.Distributions)]
			s.draw(t, trial{generator: generator, blamed: blamed, axes: s.Axes[i/len(s.Distributions)%len(s.Axes)]}, size, distribution, s.seed(size, distribution, -1-i))
		}
	}
}

// TestCases checks every case of the study.
func (s *Suite) TestCases(t *testing.T) {
	for _, axes := range s.Axes {
		if axes == "" {
			s.cases(t, axes)
		} else {
			t.Run(axes, func(t *testing.T) { s.cases(t, axes) })
		}
	}
}

func (s *Suite) cases(t *testing.T, axes string) {
	for _, size := range s.Sizes {
		for _, distribution := range s.Distributions {
			if s.Generator != "" {
				t.Run(fmt.Sprintf("n=%d,%s", size, distribution), func(t *testing.T) {
					s.draw(t, trial{scored: true, axes: axes}, size, distribution, s.seed(size, distribution, 0))
				})
			}
		}
	}
	for _, c := range s.Fixed {
		t.Run(c.Name, func(t *testing.T) {
			input, expected := datum{kind: c.Kind, data: []byte(c.Input)}, datum{kind: c.ExpectedKind, data: []byte(c.Expected)}
			s.try(t, trial{label: c.Name, seed: c.Seed, input: input, expected: expected, invalid: c.ExpectError, scored: true, axes: axes})
		})
	}
}

// Fuzz varies the generators' arguments or, with none, the fixed inputs.
func (s *Suite) Fuzz(f *testing.F) {
	if s.Generator == "" && len(s.Fixed) > 0 {
		for _, c := range s.Fixed {
			f.Add([]byte(c.Input))
		}
		f.Fuzz(func(t *testing.T, data []byte) {
			invalid := slices.ContainsFunc(s.Fixed, func(c FixedCase) bool { return c.ExpectError && c.Input == string(data) })
			for _, axes := range s.Axes {
				s.try(t, trial{label: fmt.Sprintf("%.200q", data), input: datum{kind: Raw, data: data}, optional: !invalid, invalid: invalid, axes: axes})
			}
		})
		return
	}
	for i := range s.Distributions {
		f.Add(uint16(largestExample), uint8(i), uint32(i))
	}
	f.Fuzz(func(t *testing.T, n uint16, distribution uint8, seed uint32) {
		size := int(n) % (min(1000, slices.Max(s.Sizes)) + 1)
		for _, generator := range s.generators() {
			s.draw(t, trial{generator: generator, axes: s.Axes[seed%uint32(len(s.Axes))]}, size, s.Distributions[int(distribution)%len(s.Distributions)], seed)
		}
	})
}

// generators lists the properties' own, and "" for the study's.
func (s *Suite) generators() []string {
	var names []string
	if s.Generator != "" {
		names = append(names, "")
	}
	for _, p := range s.Properties {
		if p.Generator != "" && !slices.Contains(names, p.Generator) {
			names = append(names, p.Generator)
		}
	}
	return names
}

// seed is the one that Assay's verify stage takes, so both meet the same inputs.
func (s *Suite) seed(size int, distribution string, draw int) uint32 {
	sum := sha256.Sum256(fmt.Appendf(nil, "%d %d %q %q %d", s.Seed, size, distribution, "", draw))
	return binary.LittleEndian.Uint32(sum[:]) >> 1
}

func (s *Suite) draw(t *testing.T, tr trial, size int, distribution string, seed uint32) {
	tr.label = fmt.Sprintf("n = %d, %s, seed %d", size, distribution, seed)
	tr.seed = seed
	tr.optional = size < slices.Min(s.Sizes)
	generator := tr.generator
	if generator == "" {
		generator = s.Generator
	}
	err := recovered(func() (err error) {
		tr.input.value, err = generate(generator, size, distribution, seed, []byte(tr.axes))
		return err
	})
	if err == nil {
		s.try(t, tr)
	} else if size >= min(largestExample, slices.Max(s.Sizes)) || !tr.optional && tr.generator == "" {
		t.Errorf("%s failed at %s: %v", generator, tr.label, err)
	}
}

func recovered(do func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	return do()
}

// try makes an input's calls: one, or one for each of its first arguments on the same states.
func (s *Suite) try(t *testing.T, tr trial) {
	if tr.axes != "" {
		tr.label += ", " + tr.axes
	}
	if tr.blamed == nil {
		tr.blamed = map[string]bool{}
	}
	states := make([]reflect.Value, len(s.Entrants))
	if s.Argument == "" {
		s.tryCall(t, tr, states)
		return
	}
	count, label := ExampleArguments, tr.label
	if tr.scored {
		count = CaseArguments
	}
	tr.qualities = map[string][]float64{}
	for i := range count {
		err := recovered(func() (err error) {
			tr.argument, err = drawArgument(s.Argument, tr.input, ArgumentSeed(tr.seed, i))
			return err
		})
		if err != nil {
			if !tr.optional {
				t.Errorf("%s failed at %s: %v", s.Argument, label, err)
			}
			return
		}
		shown, _ := tr.argument.wire()
		tr.label = fmt.Sprintf("%s, argument %.100s", label, shown.Data)
		s.tryCall(t, tr, states)
	}
	for name, all := range tr.qualities {
		mean := 0.0
		for _, quality := range all {
			mean += quality / float64(len(all))
		}
		if err := s.suffices(mean); err != nil {
			t.Errorf("%s is wrong at %s: %v", name, label, err)
		}
	}
}

func (s *Suite) tryCall(t *testing.T, tr trial, states []reflect.Value) {
	answers, errs := make([]datum, len(s.Entrants)), make([]error, len(s.Entrants))
	for i, e := range s.Entrants {
		errs[i] = recovered(func() (err error) {
			answers[i].value, err = e.call(tr, &states[i])
			return err
		})
	}
	if tr.optional && !slices.Contains(errs, nil) {
		return
	}
	for i, e := range s.Entrants {
		var oracle datum
		if s.HasOracle && i > 0 && errs[0] == nil {
			oracle = answers[0]
		}
		switch {
		case tr.invalid && errors.As(errs[i], new(refusal)):
			errs[i] = nil
		case tr.invalid && errs[i] == nil:
			errs[i] = errors.New("it gives an answer where an error is expected")
		case errs[i] == nil:
			errs[i] = recovered(func() error { return s.judge(e, tr, answers[i], oracle) })
		}
		if errs[i] != nil && !tr.blamed[e.Name] {
			tr.blamed[e.Name] = true
			input, _ := tr.input.wire()
			t.Errorf("%s is wrong at %s: %v\ninput: %.500s", e.Name, tr.label, errs[i], input.Data)
		}
	}
}

// state returns what the set-up makes of an input or, without one, a copy of the input.
func (e Entrant) state(input datum, axes []byte) (reflect.Value, error) {
	if e.Setup == "" {
		v, err := input.as(functions[e.Func].Type().In(0))
		if err != nil {
			return v, err
		}
		return clone(v), nil
	}
	args := []datum{input}
	if functions[e.Setup].Type().NumIn() == 2 {
		last, err := setupArgument(e.Setup, []byte(e.Params), axes)
		if err != nil {
			return last, err
		}
		args = append(args, datum{value: last})
	}
	return apply(e.Setup, args...)
}

// call gives the candidate a copy of the input or the argument, and returns its decoded answer.
// It makes the state, if the candidate takes one and that is not there yet.
func (e Entrant) call(tr trial, state *reflect.Value) (reflect.Value, error) {
	f, input, axes := functions[e.Func], tr.input, []byte(tr.axes)
	hasArgument := tr.argument.value.IsValid()
	var values []reflect.Value
	if e.Setup != "" || hasArgument {
		if !state.IsValid() {
			made, err := e.state(input, axes)
			if err != nil {
				return made, err
			}
			*state = made
		}
		values = append(values, *state)
	}
	if hasArgument {
		input = tr.argument
	}
	v, err := input.as(f.Type().In(len(values)))
	if err != nil {
		return v, err
	}
	if values = append(values, clone(v)); f.Type().NumIn() > len(values) {
		if v, err = lastArgument(e.Func, f.Type().In(len(values)), []byte(e.Params), axes); err != nil {
			return v, err
		}
		values = append(values, v)
	}
	if err := step(e.Prepare, values[0]); err != nil {
		return v, fmt.Errorf("its prepare failed: %w", err)
	}
	out, err := invoke(f, values...)
	if out = clone(out); err != nil {
		err = refusal{err}
	}
	if failed := step(e.Teardown, values[0]); failed != nil {
		err = fmt.Errorf("its teardown failed: %w", failed)
	}
	if err != nil || e.Decode == "" {
		return out, err
	}
	return apply(e.Decode, datum{value: out})
}

func (s *Suite) judge(e Entrant, tr trial, answer, oracle datum) error {
	if tr.generator == "" {
		if err := s.compare(e, tr, answer, oracle); err != nil {
			return err
		}
	}
	for _, p := range s.Properties {
		if p.Generator == tr.generator && (!p.ExactOnly || !e.Approximate) {
			seen := []datum{tr.input, answer}
			if functions[p.Func].Type().NumIn() == 3 {
				seen = []datum{tr.input, tr.argument, answer}
			}
			if _, err := apply(p.Func, seen...); err != nil {
				return fmt.Errorf("%s does not hold: %w", p.Name, err)
			}
		}
	}
	return nil
}

// compare holds an exact answer against every right one, and scores an
// approximate one against the first.
func (s *Suite) compare(e Entrant, tr trial, answer, oracle datum) error {
	var input datum
	if s.RoundTrip {
		input = tr.input
	}
	for i, want := range []datum{tr.expected, input, oracle} {
		if want.kind == "" && !want.value.IsValid() {
			continue
		}
		if e.Approximate && !tr.scored {
			return nil
		}
		w, errWant := want.wire()
		got, errGot := answer.wire()
		if i == 0 {
			w = AsTyped(w, got)
			want.data = w.Data
		} else if i == 1 && w.Kind != JSON {
			w.Kind = Binary // not even a last line end may differ
		}
		if err := errors.Join(errWant, errGot); err != nil {
			return err
		}
		if e.Approximate {
			measure := s.Rules.Overlap
			if s.Recall {
				measure = s.Rules.Recall
			}
			quality, _ := measure(w, got)
			return s.score(e, tr, quality, want, answer)
		}
		if d := s.Rules.Diff(w, got); d != nil {
			sides := "want: %.200s\ngot:  %.200s"
			if d.Unmatched {
				sides = "missing: %.200s\nextra:   %.200s"
			}
			return fmt.Errorf("the answer is not %s:\n%s"+sides,
				[...]string{"the expected one", "the input", "the oracle's"}[i], d.Where, shown(d.Want), shown(d.Got))
		}
	}
	return nil
}

func shown[T any](part T) []byte {
	text, _ := encode(reflect.ValueOf(&part).Elem()) // it is plain data
	return text
}

// score takes the study's own quality function, if it has one, in place of the built-in one.
func (s *Suite) score(e Entrant, tr trial, quality *float64, want, got datum) error {
	if s.Quality != "" {
		v, err := apply(s.Quality, want, got)
		if err != nil {
			return err
		}
		own := v.Float()
		quality = &own
	}
	switch {
	case quality == nil:
	case tr.qualities == nil:
		return s.suffices(*quality)
	default:
		tr.qualities[e.Name] = append(tr.qualities[e.Name], *quality)
	}
	return nil
}

func (s *Suite) suffices(quality float64) error {
	const rounding = 1e-9
	if quality < s.MinQuality-rounding {
		return fmt.Errorf("its quality is %g, below %g", quality, s.MinQuality)
	}
	return nil
}
