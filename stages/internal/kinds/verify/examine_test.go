package verify

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/stages/internal/driver/fake"
	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/stages/internal/rig"
	"github.com/assay/assay/stages/internal/rig/rigtest"
	"github.com/assay/assay/stages/result"
)

// An answering is the behaviour of a fake candidate: see fake.Program.
type answering = func(in *input.Input, made int) (string, error)

func right(in *input.Input, _ int) (string, error) { return fmt.Sprintln(in.Size, in.Seed), nil }

// from returns a candidate that is right below a size, and from there on answers otherwise.
func from(size int, otherwise answering) answering {
	return func(in *input.Input, made int) (string, error) {
		if in.Size >= size {
			return otherwise(in, made)
		}
		return right(in, made)
	}
}

func gives(text string) answering {
	return func(*input.Input, int) (string, error) { return text, nil }
}

func fails(cause string) answering {
	return func(*input.Input, int) (string, error) { return "", &result.Failure{Cause: cause, Message: cause} }
}

// proposeFakes returns candidates of some code, in the order of their names, and their programs.
func proposeFakes(code result.Code, candidates map[string]answering) (p *result.Proposal, names []string, programs map[string]*fake.Program) {
	p, names, programs = &result.Proposal{Generator: &rigtest.Command}, slices.Sorted(maps.Keys(candidates)), map[string]*fake.Program{}
	for _, name := range names {
		p.Candidates = append(p.Candidates, result.Candidate{Name: name, Code: code, Approximate: strings.HasPrefix(name, "~")})
		programs[name] = &fake.Program{Answer: candidates[name]}
	}
	return p, names, programs
}

// examined holds candidates to the one named "oracle": on a case or, if that is nil, on small inputs.
func examined(t *testing.T, c *result.Case, candidates map[string]answering, edits ...func(*result.Proposal)) (f finding, byName map[string]result.Verified) {
	t.Helper()
	p, names, programs := proposeFakes(rigtest.Command, candidates)
	for _, edit := range edits {
		edit(p)
	}
	spec := examSpec{Proposal: p, Names: names, Checks: Checks{Oracle: "oracle"}, Case: c}
	if c == nil {
		spec.Examples = &examples{Count: 50, Largest: largestExample, Optional: 4, Distributions: []string{"random"}}
	}
	rigtest.With(t, p, programs, func(r *rig.Rig) {
		var err error
		if f, err = spec.examine(r); err != nil {
			t.Error(err)
		}
	})
	byName = map[string]result.Verified{}
	for _, v := range f.Candidates {
		byName[v.Name] = v
	}
	return f, byName
}

func wantWrong(t *testing.T, v result.Verified, check string, size int) {
	t.Helper()
	if v.Wrong == nil || v.Wrong.Check != check || v.Wrong.Size != size {
		t.Errorf("%s: %+v, want it to fail %q at size %d", v.Name, v.Wrong, check, size)
	}
}

func TestSmallInputsFindTheSmallestCounterexample(t *testing.T) {
	_, got := examined(t, nil, map[string]answering{
		"oracle": right, "right": right, "wrong": from(7, gives("no")), "crashes": from(11, fails(result.Crashed)), "slow": from(20, fails(result.TimedOut)),
	})
	if v := got["right"]; v.Wrong != nil || v.Tried != 50 || v.Right != 50 {
		t.Errorf("the right one: %+v", v)
	}
	wantWrong(t, got["wrong"], checkAgrees, 7)
	wantWrong(t, got["crashes"], checkRuns, 11)
	if v := got["slow"]; v.Wrong != nil || len(v.Cases) != 1 || v.Cases[0].Failure.Cause != result.TimedOut {
		t.Errorf("running out of time is no wrong answer: %+v", v)
	}
}

func TestLargeCase(t *testing.T) {
	_, got := examined(t, &result.Case{Size: 100_000}, map[string]answering{
		"oracle": right, "overflows": from(65_536, gives("no")), "crashes": from(1000, fails(result.Crashed)),
	})
	wantWrong(t, got["overflows"], checkAgrees, 65_536)
	if v := got["crashes"]; v.Wrong != nil || len(v.Cases) != 1 || v.Cases[0].Failure == nil {
		t.Errorf("a crash marks its case alone: %+v", v)
	}
	if v := got["oracle"]; len(v.Cases) != 1 || v.Cases[0].Digest == "" {
		t.Errorf("a command's verified answer is not noted: %+v", v)
	}
}

func TestUnsteadyOracleBlamesNobodyElse(t *testing.T) {
	calls := 0
	unsteady := func(*input.Input, int) (string, error) {
		calls++
		return fmt.Sprint(calls), nil
	}
	_, got := examined(t, nil, map[string]answering{"oracle": unsteady, "rival": right})
	wantWrong(t, got["oracle"], checkSteady, 0)
	if v := got["rival"]; v.Wrong != nil || v.Right != 50 {
		t.Errorf("the rival: %+v", v)
	}
}

func TestSilentOracleLeavesACaseUnchecked(t *testing.T) {
	f, got := examined(t, &result.Case{Size: 100}, map[string]answering{"oracle": fails(result.TimedOut), "rival": gives("anything")})
	if !f.Unchecked || got["rival"].Wrong != nil {
		t.Errorf("got %+v", f)
	}
}

func TestTinyInputsThatAllRefuseAreOutsideTheProblem(t *testing.T) {
	needs := func(size int) answering {
		return func(in *input.Input, made int) (string, error) {
			if in.Size < size {
				return fails(result.Crashed)(in, made)
			}
			return right(in, made)
		}
	}
	f, got := examined(t, nil, map[string]answering{"oracle": needs(2), "alike": needs(2), "needs more": needs(3)})
	if !slices.Equal(slices.Compact(f.Refused), []int{0, 1}) || got["alike"].Wrong != nil {
		t.Errorf("got %+v", f)
	}
	wantWrong(t, got["needs more"], checkRuns, 2)
}

func TestSecondCallWithOneSetUpIsChecked(t *testing.T) {
	usesUp := func(in *input.Input, made int) (string, error) {
		if made%2 == 1 {
			return "nothing left", nil
		}
		return right(in, made)
	}
	_, got := examined(t, nil, map[string]answering{"oracle": right, "uses up": usesUp}, func(p *result.Proposal) { p.Candidates[1].Setup = &rigtest.Command })
	if wrong := got["uses up"].Wrong; wrong == nil || !strings.Contains(wrong.Message, "on a second call") {
		t.Errorf("got %+v", wrong)
	}
}

func TestExpectedAnswerOverrulesTheOracle(t *testing.T) {
	c := result.Case{Name: "known", Size: 1}
	_, got := examined(t, &c, map[string]answering{"oracle": gives("5"), "rival": gives("4")}, func(p *result.Proposal) {
		p.Fixed = []result.FixedCase{{Case: c, Input: result.Datum{Inline: "2+2"}, Expected: &result.Datum{Inline: "4"}}}
	})
	wantWrong(t, got["oracle"], checkExpected, 1)
	if v := got["rival"]; v.Wrong != nil || v.Right != 1 {
		t.Errorf("the rival: %+v", v)
	}
}

func TestApproximateAnswerIsScored(t *testing.T) {
	_, got := examined(t, &result.Case{Size: 4}, map[string]answering{"oracle": gives("a\nb\nc\nd\n"), "~half": gives("a\nc\n")})
	if v := got["~half"]; v.Wrong != nil || len(v.Cases) != 1 || v.Cases[0].Quality == nil || *v.Cases[0].Quality != 0.5 {
		t.Errorf("got %+v", v)
	}
}

func TestExtrasLowerTheQuality(t *testing.T) {
	_, got := examined(t, &result.Case{Size: 4}, map[string]answering{"oracle": gives("a\n"), "~all": gives("a\nb\nc\nd\n")})
	if q := got["~all"].Cases[0].Quality; q == nil || *q != 0.25 {
		t.Errorf("got %v", q)
	}
}

func TestRivalsThatDisagreeWithoutTheOracleAreNoted(t *testing.T) {
	f, _ := examined(t, &result.Case{Size: 100}, map[string]answering{"oracle": fails(result.Crashed), "a": right, "b": right, "~c": gives("near")})
	if f.Disputes != nil {
		t.Errorf("exact rivals agree, but got %+v", f.Disputes)
	}
	f, _ = examined(t, &result.Case{Size: 100}, map[string]answering{"oracle": fails(result.Crashed), "a": right, "b": gives("no")})
	if len(f.Disputes) != 1 || !slices.Equal(f.Disputes[0].Candidates, []string{"a", "b"}) {
		t.Errorf("got %+v", f.Disputes)
	}
}
