package verify

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/assay/assay/stages/internal/call"
	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/say"
	"github.com/assay/assay/templates/answer"
	"github.com/assay/assay/templates/protocol"
)

// A mark is how one candidate did on one input.
type mark struct {
	in      *input.Input // with the argument of the call
	answer  protocol.Value
	given   *driver.Answer // that answer, with its exit code
	failure *result.Failure
	quality *float64

	compared  bool   // there was a right answer to hold it against
	grounded  bool   // that was in a file of the oracle's, or the author's own word
	unmatched string // a file of the oracle's that it lacks, though it need not be wrong

	check   string // the first that failed, or ""
	message string
	diff    string
	hint    string
}

func (m mark) passed() bool { return m.check == "" && m.failure == nil }

func (m mark) crashed() bool {
	return m.failure != nil && m.failure.Cause != result.TimedOut && m.failure.Cause != result.OverBudget
}

func (src source) applying(s *subject) []Property {
	return slices.DeleteFunc(slices.Clone(src.properties), func(p Property) bool { return p.ExactOnly && s.Approximate })
}

// judge calls a candidate and checks its answer. The oracle's answer may be nil.
//
// Timed calls share the state of one set-up. A candidate that uses it up would be
// timed on less work than it was checked on, so its second answer is checked too.
func (e *exam) judge(src source, s *subject, in *input.Input, oracle *driver.Answer) (mark, error) {
	first, err := e.judgeCall(src, s, s.Call, in, oracle)
	if err != nil || s.Setup == nil || in.HasArgument() || !first.passed() {
		return first, err
	}
	second, err := e.judgeCall(src, s, s.Again, in, oracle)
	if second.passed() {
		return first, err
	}
	second.message += ", on a second call with the state of one set-up, which timed calls share"
	return second, err
}

func (e *exam) judgeCall(src source, s *subject, ask func(*input.Input) (*driver.Answer, error), in *input.Input, oracle *driver.Answer) (m mark, err error) {
	a, err := ask(in)
	if f, ok := errors.AsType[*result.Failure](err); ok && f.Cause == result.WrongAnswer && in.ExpectsError() {
		return mark{check: checkRefuses, message: f.Message}, nil
	} else if ok {
		return mark{failure: f}, nil
	} else if err != nil {
		return m, err
	}
	m.answer, m.given = a.Value, a
	if in.ExpectsError() {
		return m, nil
	}
	if src.compared {
		if err := e.compare(s, in, a, oracle, &m); err != nil {
			return m, err
		}
	}
	for _, p := range src.applying(s) {
		if m.check != "" {
			break
		}
		wrong, err := call.Check(e.rig, p.Code, in, a)
		if err != nil {
			return m, err
		}
		if wrong != "" {
			m.check, m.message = p.Name, phrase.Shorten(wrong, 300)
		}
	}
	return m, nil
}

// A reference is a right answer, and the check that it comes from.
type reference struct {
	protocol.Value
	check, message string
	file           string // the oracle's that holds it, or ""
	unsure         bool   // that file may be no output
}

func (e *exam) references(in *input.Input, got protocol.Value, oracle *driver.Answer) ([]reference, error) {
	var refs []reference
	expected, err := e.rig.Inputs.Expected(in.Case)
	if err != nil {
		return nil, err
	}
	if expected != nil {
		refs = append(refs, reference{Value: answer.AsTyped(*expected, got), check: checkExpected, message: "the answer is not the expected one"})
	}
	if e.Checks.RoundTrip {
		input, err := in.Value()
		if err != nil {
			return nil, err
		}
		if input.Kind != protocol.JSON {
			input.Kind = protocol.Binary // not even a last line end may differ
		}
		refs = append(refs, reference{Value: input, check: checkRoundTrip, message: "the decoded output is not the input"})
	}
	if oracle != nil {
		refs = append(refs, e.oracleReferences(oracle)...)
	}
	return refs, nil
}

// compare holds an exact answer against every reference, and scores an
// approximate one against the first.
func (e *exam) compare(s *subject, in *input.Input, a *driver.Answer, oracle *driver.Answer, m *mark) error {
	refs, err := e.references(in, a.Value, oracle)
	if err != nil || len(refs) == 0 {
		return err
	}
	m.compared = true
	m.grounded = slices.ContainsFunc(refs, func(ref reference) bool { return len(ref.Data) > 0 || ref.check == checkExpected })
	if s.Approximate {
		if e.Case != nil {
			ref := refs[0]
			if i := slices.IndexFunc(refs, func(ref reference) bool { return ref.file != "" && !ref.unsure }); i >= 0 && ref.check == checkAgrees {
				ref = refs[i]
			}
			m.quality, err = e.quality(ref.Value, e.offered(ref, a))
		}
		return err
	}
	for _, ref := range refs {
		got := e.offered(ref, a).Value
		switch diff := e.diff(ref.Value, got); {
		case diff == "":
		case ref.excuses(got):
			m.unmatched = ref.file
		default:
			m.check, m.message, m.diff, m.hint = ref.check, ref.message, diff, e.hint(ref, got)
			return nil
		}
	}
	if oracle != nil && a.ExitDiff(oracle) != "" {
		m.check, m.message = checkAgrees, fmt.Sprintf("the answer differs from that of %s: %s", e.Checks.Oracle, a.ExitDiff(oracle))
	}
	return nil
}

// hint says how the study may be to blame for an answer that differs from a reference, or returns "".
func (e *exam) hint(ref reference, got protocol.Value) string {
	if how, setting := e.Checks.Rules.Lenience(ref.Value, got); how != "" && ref.check != checkRoundTrip {
		return say.DiffersOnly(how, setting)
	}
	if ref.file != "" {
		return say.FileCompared(ref.file, e.Checks.Oracle)
	}
	return ""
}

// diff compares answers as they are, but shows them without this machine's paths.
func (e *exam) diff(want, got protocol.Value) string {
	diff := showDiff(e.Checks.Rules, want, got)
	if diff == "" {
		return ""
	}
	diff = cmp.Or(showDiff(e.Checks.Rules, e.rig.Builds.Tree.ScrubData(want), e.rig.Builds.Tree.ScrubData(got)), e.rig.Builds.Tree.Scrub(diff))
	return e.positioned(diff, want, got)
}

// score asks the quality function. Where that has a figure for the right answer
// but none for this one, the input is not to blame, and the quality is 0.
func (e *exam) score(want protocol.Value, a *driver.Answer) (*float64, error) {
	quality, err := call.Quality(e.rig, *e.Checks.Quality, want, a)
	if quality != nil || err != nil {
		return quality, err
	}
	// An error says only that the function takes two types.
	if best, _ := call.Quality(e.rig, *e.Checks.Quality, want, &driver.Answer{Value: want}); best != nil {
		return new(0.0), nil
	}
	return nil, nil
}

func (e *exam) quality(want protocol.Value, a *driver.Answer) (*float64, error) {
	if e.Checks.Quality != nil {
		return e.score(want, a)
	}
	if !e.Checks.Recall {
		overlap, _ := e.Checks.Rules.Overlap(want, a.Value)
		return overlap, nil
	}
	recall, listed := e.Checks.Rules.Recall(want, a.Value)
	if !listed {
		return nil, fmt.Errorf("recall needs a list, a map or lines, but the right answer is %s; write a function for quality",
			phrase.Shorten(string(want.Data), 40))
	}
	return recall, nil
}

// shrink looks for a smaller input on which a candidate is wrong. Among small
// sizes it tries each; above them it bisects, which finds a threshold.
func (e *exam) shrink(src source, s *subject, in *input.Input, m mark) (*input.Input, mark, error) {
	if src.generator == nil {
		return in, m, nil
	}
	fails := func(size, draws int) (bool, error) {
		for draw := range draws {
			smaller := e.rig.Inputs.Generated(src.generator, result.Case{Size: size, Distribution: in.Distribution, Axes: in.Axes}, draw)
			again, err := e.retry(src, s, smaller)
			if _, refused := errors.AsType[*input.GeneratorError](err); refused {
				return false, nil
			}
			if err != nil {
				return true, err
			}
			if again.check == m.check && again.crashed() == m.crashed() {
				in, m = again.in, again
				return true, nil
			}
		}
		return false, nil
	}
	if in.Size <= largestExample {
		for size := range in.Size {
			if m.crashed() && slices.Contains(e.finding.Refused, size) {
				continue
			}
			if found, err := fails(size, 8); found {
				return in, m, err
			}
		}
		return in, m, nil
	}
	for low := 0; low < in.Size; {
		size := (low + in.Size) / 2
		found, err := fails(size, 2)
		if err != nil {
			return in, m, err
		}
		if !found {
			low = size + 1
		}
	}
	return in, m, nil
}

// settledOracle settles an answer that the oracle has just given.
func (e *exam) settledOracle(a *driver.Answer, in *input.Input) (*driver.Answer, error) {
	return e.settled(a, func() (*driver.Answer, error) {
		again, err := e.oracle.Call(in)
		if _, failed := errors.AsType[*result.Failure](err); failed {
			return nil, nil
		}
		return again, err
	})
}

// retry returns the mark of a subject's first call on an input that fails, unless the oracle fails before.
func (e *exam) retry(src source, s *subject, in *input.Input) (m mark, err error) {
	for _, at := range e.calls(in) {
		var right *driver.Answer
		if e.oracle != nil && s != e.oracle && src.compared {
			right, err = e.oracle.Call(at)
			if err == nil {
				right, err = e.settledOracle(right, at)
			}
			if _, failed := errors.AsType[*result.Failure](err); failed {
				return mark{}, nil
			} else if err != nil {
				return mark{}, err
			}
		}
		m, err = e.judge(src, s, at, right)
		m.in = at
		if err != nil || !m.passed() {
			break
		}
	}
	return m, err
}

func (e *exam) counterexample(in *input.Input, m mark) *result.Counterexample {
	c := &result.Counterexample{Case: in.Case, Seed: in.Seed, Check: m.check, Message: m.message, Hint: m.hint, Diff: e.publicDiff(m.diff), Failure: m.failure}
	if m.check == "" {
		c.Check, c.Message = checkRuns, m.failure.Message
	}
	c.Input = e.rig.Builds.Tree.Withhold("the input of a wrong answer", e.shown(in.Value()))
	if in.HasArgument() {
		c.Argument, c.Call = e.rig.Builds.Tree.Withhold("its argument", e.shown(in.Argument())), in.Place+1
		c.Message += e.naming(in)
	}
	return c
}

// naming returns the end of a message about a call, which names its argument if it has one.
func (e *exam) naming(in *input.Input) string {
	if !in.HasArgument() || e.rig.Builds.Tree.Private() != "" {
		return ""
	}
	return fmt.Sprintf(" (argument: %s)", phrase.Shorten(strings.Join(strings.Fields(e.shown(in.Argument())), " "), 60))
}

// shown returns the beginning of an input or an argument, as text.
func (e *exam) shown(v protocol.Value, err error) string {
	const most = 1000
	switch {
	case err != nil:
		return "(it cannot be shown)"
	case utf8.Valid(v.Data):
		return phrase.Shorten(e.rig.Builds.Tree.Scrub(string(v.Data[:min(len(v.Data), 2*most)])), most)
	}
	return phrase.Shorten(fmt.Sprintf("% x", v.Data[:min(len(v.Data), most)]), most)
}
