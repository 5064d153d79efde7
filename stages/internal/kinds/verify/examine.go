package verify

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/stages/internal/call"
	"github.com/assay/assay/stages/internal/driver/command"
	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/stages/internal/rig"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/result"
)

// largestExample keeps small inputs readable, and affordable for a candidate of
// exponential cost.
const largestExample = 24

// examples plans the small random inputs.
type examples struct {
	Count         int
	Largest       int // size
	Optional      int // inputs below this size may be outside the problem's domain
	Distributions []string
	Axes          []result.Axes `json:",omitempty"` // their combinations, if the study has any
}

// at returns the case of the i-th input, which goes round the distributions and the axes.
func (plan *examples) at(i, size int) result.Case {
	c := result.Case{Size: size, Distribution: plan.Distributions[i%len(plan.Distributions)]}
	if plan.Axes != nil {
		c.Axes = plan.Axes[i/len(plan.Distributions)%len(plan.Axes)]
	}
	return c
}

func planExamples(c doc.Config, count int) *examples {
	plan := &examples{count, min(largestExample, slices.Max(c.Sizes)), min(largestExample+1, slices.Min(c.Sizes)), c.Distributions, nil}
	if len(c.Axes) > 0 {
		plan.Axes = input.Combinations(c)
	}
	return plan
}

// A source makes inputs, and says what is checked on them.
type source struct {
	generator  *result.Code
	properties []Property
	compared   bool // with the oracle and the input, too
}

// An exam is one unit of work under way.
type exam struct {
	examSpec
	rig      *rig.Rig
	subjects []*subject // the oracle first
	oracle   *subject   // nil if there is none, or none to trust
	finding  finding
}

type subject struct {
	*call.Subject
	result.Verified
	out bool // it takes no further part in this unit
}

// errOracle says that the oracle has just been found wrong.
var errOracle = errors.New("the oracle is wrong")

func (spec examSpec) examine(code *rig.Rig) (finding, error) {
	e := newExam(spec, code)
	err := e.run()
	if errors.Is(err, errOracle) { // what was held against the others is void
		blamed := e.oracle.Verified
		spec.Names = slices.DeleteFunc(slices.Clone(spec.Names), func(name string) bool { return name == blamed.Name })
		e = newExam(spec, code)
		e.finding.Candidates = []result.Verified{blamed}
		err = e.run()
	}
	for _, s := range e.subjects {
		e.finding.Candidates = append(e.finding.Candidates, s.Verified)
	}
	return e.finding, err
}

func newExam(spec examSpec, code *rig.Rig) *exam {
	e := &exam{examSpec: spec, rig: code}
	for _, name := range spec.Names {
		s := &subject{Subject: call.NewSubject(code, name), Verified: result.Verified{Name: name}}
		if name == spec.Checks.Oracle {
			e.oracle, e.subjects = s, slices.Insert(e.subjects, 0, s)
		} else {
			e.subjects = append(e.subjects, s)
		}
	}
	return e
}

func (e *exam) run() error {
	defer func() {
		for _, s := range e.subjects {
			s.Close()
		}
	}()
	main := source{generator: e.Proposal.Generator, compared: true}
	var own []source
	for _, p := range e.Checks.Properties {
		if p.Generator == nil {
			main.properties = append(main.properties, p)
		} else {
			own = append(own, source{generator: p.Generator, properties: []Property{p}})
		}
	}
	if e.Case != nil {
		in := e.rig.Inputs.Input(*e.Case, 0)
		if err := e.rig.CheckArguments(in); err != nil {
			return err
		}
		return e.try(main, in, false)
	}
	if err := e.rig.CheckSignatures(); err != nil {
		return err
	}
	for i := range e.Examples.Distributions {
		largest := e.Examples.at(i, e.Examples.Largest)
		if e.Proposal.Sizeless {
			largest.Size, largest.Sizeless = 0, true
		}
		if err := e.rig.CheckRepeatable(largest); err != nil {
			return err
		}
		if main.generator == nil {
			continue
		}
		if err := e.rig.CheckArguments(e.rig.Inputs.Input(largest, 0)); err != nil {
			return err
		}
	}
	for _, src := range append(own, main) {
		if err := e.tryExamples(src); err != nil {
			return err
		}
	}
	return nil
}

// tryExamples goes from small to large, so the first failure is nearly the smallest.
func (e *exam) tryExamples(src source) error {
	plan := e.Examples
	for i := 0; i < plan.Count && src.generator != nil; i++ {
		c := plan.at(i, i*(plan.Largest+1)/plan.Count)
		if src.compared && e.Proposal.Sizeless {
			c.Size, c.Sizeless = 0, true
		}
		err := e.try(src, e.rig.Inputs.Generated(src.generator, c, -1-i), i == plan.Count-1)
		if _, refused := errors.AsType[*input.GeneratorError](err); refused && !c.Sizeless && (c.Size < plan.Optional && src.compared || c.Size < plan.Largest) {
			e.finding.Refused = append(e.finding.Refused, c.Size)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// try gives one input to every subject that is still in.
func (e *exam) try(src source, in *input.Input, testOracle bool) error {
	subjects := slices.DeleteFunc(slices.Clone(e.subjects), func(s *subject) bool {
		return s.out || !src.compared && len(src.applying(s)) == 0
	})
	marks, right, err := e.markAll(src, subjects, in)
	if err != nil {
		return err
	}
	crashes := 0
	for _, m := range marks {
		if m.crashed() {
			crashes++
		}
	}
	if e.Case == nil && crashes == len(subjects) && crashes > 0 && !in.Sizeless && in.Size < e.Examples.Optional {
		e.finding.Refused = append(e.finding.Refused, in.Size)
		return nil
	}
	answered := slices.ContainsFunc(marks, func(m mark) bool { return m.failure == nil })
	e.finding.Unchecked = e.Case != nil && e.Checks.Oracle != "" && right == nil && answered && !in.ExpectsError()
	if answered && !slices.ContainsFunc(marks, func(m mark) bool { return len(m.answer.Data) > 0 || m.grounded }) {
		e.noteEmpty(in)
	}
	disputed := slices.ContainsFunc(marks, func(m mark) bool { return m.check == checkAgrees })
	if right != nil && src.compared && (disputed || testOracle) {
		if err := e.testOracle(right, &marks[0]); err != nil {
			return err
		}
	}
	for i, s := range subjects {
		if err := e.record(src, s, marks[i].in, marks[i]); err != nil {
			return err
		}
	}
	return nil
}

// noteEmpty notes a case in which the generator gave nothing, and nobody answered anything.
// That is in order where the work is on files, which a property checks, and the generator does not complain.
func (e *exam) noteEmpty(in *input.Input) {
	if e.Case == nil || in.Name != "" || in.Size == 0 && !in.Sizeless || e.Proposal.Generator == nil {
		return
	}
	if v, err := in.Value(); err != nil || len(v.Data) > 0 {
		return
	}
	e.finding.Stderr = phrase.Shorten(strings.Join(strings.Fields(command.GeneratorStderr(e.rig.Builds.Tree, in)), " "), 300)
	e.finding.Empty = e.finding.Stderr != "" || len(e.Checks.Properties) == 0
}

// testOracle asks the oracle again, in the same process and in new ones, before
// anyone is blamed on its word.
func (e *exam) testOracle(said *mark, m *mark) error {
	in := said.in
	for again := 0; again < 4 && m.check == ""; again++ {
		if again > 1 {
			e.oracle.Close()
		}
		a, err := e.oracle.Call(in)
		if f, ok := errors.AsType[*result.Failure](err); ok {
			m.in, m.failure = in, f
			return nil
		} else if err != nil {
			return err
		}
		if diff := cmp.Or(e.diff(said.answer, a.Value), a.ExitDiff(said.given)); diff != "" {
			m.in, m.check, m.diff = in, checkSteady, diff
			m.message = "the oracle gave two different answers to one input; if only their order differs, set unordered = true"
		}
	}
	return nil
}

func (e *exam) record(src source, s *subject, in *input.Input, m mark) (err error) {
	s.Tried++
	if m.passed() {
		s.Right++
	}
	// A crash on a case, like a timeout anywhere, marks that case alone. One on a
	// small input is a wrong answer: the candidate does not solve the problem.
	if m.check == "" && (e.Case != nil || !m.crashed()) {
		if s.out = m.failure != nil; s.out || e.Case != nil {
			at := result.VerifiedCase{Case: in.Case, Quality: m.quality, Failure: m.failure}
			if !s.out && s == e.oracle && s.Code.Lang == result.Command {
				at.Digest = digest(whole(m.given))
			}
			s.Cases = append(s.Cases, at)
		}
		return nil
	}
	// An oracle that only crashes on some inputs still judges the others.
	judges := s == e.oracle && m.check == ""
	if s.out = !judges; judges && s.Wrong != nil {
		return nil
	}
	if m.check != checkSteady && in.Name == "" {
		if in, m, err = e.shrink(src, s, in, m); err != nil {
			return err
		}
	}
	s.Wrong = e.counterexample(in, m)
	if s == e.oracle && !judges {
		return errOracle
	}
	return nil
}
