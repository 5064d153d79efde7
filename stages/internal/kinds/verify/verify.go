// Package verify is the stage that checks the candidates' answers: on many small
// random inputs, and then on every case, since a candidate can be right when
// small and wrong when large.
package verify

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/stages/internal/build"
	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/stages/internal/kind"
	"github.com/assay/assay/stages/internal/rig"
	"github.com/assay/assay/stages/internal/roster"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/say"
)

// Kind returns the verify stage.
func Kind() *exec.Kind {
	return kind.New(kind.Spec[Settings, result.Verification]{
		Kind: exec.Kind{
			Name: "verify", Mode: exec.Units, Gives: []string{result.Checks},
			Config: []string{"sizes", "distributions", "axes", "seed", "timeout", "memory_budget"},
		},
		Check: check,
		Key: func(job *exec.Job, s *Settings, key *exec.Key) error {
			build.Inherit(job, key)
			for _, c := range timedConfigs(job) {
				key.Add(exec.Written, "a benchmark's own cases", fmt.Sprint(c.Sizes, c.Distributions)+c.Values([]string{"axes"})["axes"])
			}
			sent, err := sendings(job, new(result.Proposal)) // the real one is in the key already
			if err != nil {
				return err
			} else if sent != nil {
				key.Add(exec.Written, "the requests of a load stage", string(sendingsKey(sent)))
			}
			_, err = s.identified(job, key)
			return err
		},
		Run:     run,
		Present: present,
		Rows:    rows,
	})
}

// An examSpec is one unit of work. All of it must be in its key.
type examSpec struct {
	Proposal *result.Proposal
	Checks   Checks
	Names    []string // of the candidates to try
	Config   map[string]string
	Tools    cache.Key

	Case     *result.Case // nil for the small inputs
	Examples *examples
	Sending  *sending `json:",omitempty"` // in place of both, for candidates that are only a server
}

// A finding is what one unit learnt.
type finding struct {
	Candidates []result.Verified
	Refused    []int  // sizes of small inputs that the generator or all candidates refused
	Unchecked  bool   // the oracle gave no answer to compare with
	Empty      bool   `json:",omitempty"` // the case's input and all answers were
	Stderr     string `json:",omitempty"` // of the generator, if so

	Answered   bool            `json:",omitempty"` // some answer that was looked at was not empty
	Disputes   []result.Reason `json:",omitempty"` // see result.Verification
	Unverified []result.Reason `json:",omitempty"`
}

// A tally gathers the units' findings.
type tally struct {
	job      *exec.Job
	proposal *result.Proposal
	checks   Checks
	out      *result.Verification

	refused        []int
	unchecked      []result.Case // in which the oracle gave no answer
	uncheckedSmall int           // 1 if it gave none on a small input
	stderr         string        // of a generator that gave nothing

	given    bool // some candidate gave an answer in some case
	answered bool // some answer that was looked at was not empty
	silent   bool // none was, so all cases are empty
}

func run(job *exec.Job, s *Settings) (*result.Verification, error) {
	proposal, err := exec.Read[result.Proposal](job, result.Candidates)
	if err != nil {
		return nil, err
	}
	t := &tally{job: job, proposal: proposal}
	if t.checks, err = s.identified(job, new(exec.Key)); err != nil {
		return nil, err
	}
	t.out = &result.Verification{Oracle: s.Oracle, MinQuality: s.MinQuality, NoFloor: s.NoFloor, Checks: checkNames(s.Checks, proposal)}
	for _, c := range proposal.Candidates {
		t.out.Candidates = append(t.out.Candidates, result.Verified{Name: c.Name, Passed: true, Cases: []result.VerifiedCase{}})
	}
	if err := t.inherit(); err != nil {
		return nil, err
	}
	cases, leftOut := planCases(job, proposal)
	if !slices.ContainsFunc(proposal.Candidates, func(c result.Candidate) bool { return !onlyServes(c) }) {
		cases, leftOut = nil, nil
	}
	job.Meter.Expect(1 + len(cases))
	if err := t.askServers(); err != nil {
		return nil, err
	}

	if err := t.do("small inputs", examSpec{Proposal: input.Only(proposal, nil), Examples: planExamples(job.Step.Config, s.Examples)}, nil); err != nil {
		return nil, err
	}
	fixed := input.FixedByName(proposal)
	var limits roster.Limits
	for _, c := range cases {
		if err := t.do(c.Label(), examSpec{Proposal: input.Only(proposal, fixed[c.Name]), Case: &c}, &limits); err != nil {
			return nil, err
		}
	}
	if err := roster.NoneStarted(job, t.attempts()); err != nil {
		return nil, err
	}
	t.noteGaps(cases)
	say.Remark(&t.out.Remarks, t.caveats()...)
	if len(leftOut) > 0 {
		say.Remark(&t.out.Remarks, reason.LeftOut.At(leftOut...))
	}
	return t.out, nil
}

// inherit starts from what an earlier verify stage found, so that a later one
// cannot clear a candidate that has failed.
func (t *tally) inherit() error {
	earlier, err := exec.Read[result.Verification](t.job, result.Checks)
	if earlier == nil {
		return err
	}
	t.out.Checks, t.answered = slices.Concat(earlier.Checks, t.out.Checks), earlier.Empty == nil
	t.out.MinQuality, t.out.NoFloor = max(earlier.MinQuality, t.out.MinQuality), earlier.NoFloor && t.out.NoFloor
	t.out.Disputes = slices.Clone(earlier.Disputes)
	if len(t.checks.Properties) == 0 {
		t.out.Unverified = slices.Clone(earlier.Unverified)
	}
	for i, v := range earlier.Candidates {
		v.Cases = slices.DeleteFunc(slices.Clone(v.Cases), func(c result.VerifiedCase) bool { return c.Failure == nil && c.Quality == nil })
		t.out.Candidates[i] = v
	}
	return nil
}

// do runs one unit for the candidates that are still in, and adds up its finding.
func (t *tally) do(label string, spec examSpec, limits *roster.Limits) error {
	spec.Checks, spec.Tools = t.checks, t.job.PartsSum(exec.Local)
	spec.Config = t.job.Step.Config.Values([]string{"seed", "timeout", "memory_budget"})
	byName := map[string]*result.Verified{}
	for i := range t.out.Candidates {
		v := &t.out.Candidates[i]
		if !v.Passed && !t.judges(*v) || !t.proposal.IsActive(v.Name) && v.Name != t.checks.Oracle {
			continue
		}
		if onlyServes(t.proposal.Candidates[i]) != (spec.Sending != nil) {
			continue
		}
		if spec.Case != nil {
			if skip := limits.Skip(v.Name, *spec.Case); skip != nil {
				v.Cases = append(v.Cases, result.VerifiedCase{Case: *spec.Case, Failure: skip})
				continue
			}
		}
		spec.Names, byName[v.Name] = append(spec.Names, v.Name), v
	}
	if len(spec.Names) == 0 {
		t.job.Meter.Done(true)
		return nil
	}
	f, err := exec.Unit(t.job, label, spec.key(), func() (finding, error) {
		return rig.With(t.job, spec.Proposal, spec.Checks.uses(), func(code *rig.Rig) (finding, error) {
			if spec.Sending != nil {
				return spec.ask(code, time.Duration(t.job.Step.Config.Timeout))
			}
			return spec.examine(code)
		})
	})
	for _, found := range f.Candidates {
		v := byName[found.Name]
		v.Tried, v.Right, v.Cases = v.Tried+found.Tried, v.Right+found.Right, append(v.Cases, found.Cases...)
		if found.Wrong != nil && (v.Passed || found.Wrong.Check != checkRuns) {
			v.Passed, v.Wrong = false, found.Wrong
		}
		if spec.Case != nil && len(found.Cases) > 0 {
			limits.Note(v.Name, *spec.Case, found.Cases[0].Failure)
			t.given = t.given || found.Cases[0].Failure == nil
		}
	}
	if fault, ok := errors.AsType[doc.Fault](err); ok && spec.Case != nil && spec.Case.Name != "" {
		fault.Message = fmt.Sprintf("in the case %q: %s", spec.Case.Name, fault.Message)
		return fault
	}
	t.refused, t.answered = append(t.refused, f.Refused...), t.answered || f.Answered
	t.out.Disputes, t.out.Unverified = addOnce(t.out.Disputes, f.Disputes...), addOnce(t.out.Unverified, f.Unverified...)
	if f.Empty {
		t.out.Empty, t.stderr = append(t.out.Empty, *spec.Case), f.Stderr
	}
	if f.Unchecked && spec.Case != nil {
		t.unchecked = append(t.unchecked, *spec.Case)
	} else if f.Unchecked {
		t.uncheckedSmall = 1
	}
	return err
}

// attempts lists how the tries of each candidate ended.
func (t *tally) attempts() (all []roster.Attempt) {
	for _, v := range t.out.Candidates {
		switch {
		case v.Right > 0:
			all = append(all, roster.Attempt{Name: v.Name})
		case v.Wrong != nil:
			all = append(all, roster.Attempt{Name: v.Name, Failure: v.Wrong.Failure})
		}
		for _, c := range v.Cases {
			all = append(all, roster.Attempt{Name: v.Name, Failure: c.Failure})
		}
	}
	return all
}

// judges reports whether v is the oracle, and has given no wrong answer.
func (t *tally) judges(v result.Verified) bool { return judges(t.checks.Oracle, v) }

func judges(oracle string, v result.Verified) bool {
	return v.Name == oracle && (v.Passed || v.Wrong.Check == checkRuns)
}

// The names of the checks that are no property.
const (
	checkRuns      = "runs"
	checkExpected  = "expected answer"
	checkRefuses   = "expected error"
	checkRoundTrip = "round trip"
	checkAgrees    = "oracle"
	checkSteady    = "same answer each time"
)

func checkNames(c Checks, p *result.Proposal) []string {
	names := []string{}
	if c.Oracle != "" {
		names = append(names, checkAgrees)
	}
	if c.RoundTrip {
		names = append(names, checkRoundTrip)
	}
	if slices.ContainsFunc(p.Fixed, func(f result.FixedCase) bool { return f.Expected != nil }) {
		names = append(names, checkExpected)
	}
	if slices.ContainsFunc(p.Fixed, func(f result.FixedCase) bool { return f.ExpectError }) {
		names = append(names, checkRefuses)
	}
	for _, property := range c.Properties {
		names = append(names, property.Name)
	}
	return names
}

func (t *tally) caveats() (caveats []result.Reason) {
	if !slices.ContainsFunc(t.out.Checks, func(name string) bool { return name != checkRefuses }) { // that one looks at no answer
		caveats = append(caveats, reason.NoChecks)
	}
	if t.silent {
		caveats = append(caveats, reason.NoAnswers)
	} else if t.out.Empty != nil {
		caveats = append(caveats, reason.AllEmpty.At(t.out.Empty...).Quoting(t.stderr))
	}
	caveats = append(caveats, t.unjudged()...)
	caveats = append(caveats, t.hints()...)
	oracle := slices.IndexFunc(t.out.Candidates, func(v result.Verified) bool { return v.Name == t.out.Oracle })
	switch {
	case oracle >= 0 && !t.judges(t.out.Candidates[oracle]):
		caveats = append(caveats, reason.OracleWrong.Of(t.out.Oracle))
	case len(t.unchecked)+t.uncheckedSmall > 0:
		caveats = append(caveats, reason.OracleSilent.Of(t.out.Oracle).At(t.unchecked...).Counting(t.uncheckedSmall))
	}
	if len(t.refused) > 0 && slices.Max(t.refused) > 2 {
		caveats = append(caveats, reason.Refused.Counting(len(t.refused), slices.Max(t.refused)))
	}
	if blank := t.blankQualities(); len(blank) > 0 {
		caveats = append(caveats, reason.NoQuality.At(blank...))
	}
	return caveats
}

// blankQualities lists the cases in which an approximate candidate has no figure.
func (t *tally) blankQualities() (cases []result.Case) {
	fixed := input.FixedByName(t.proposal)
	for i, v := range t.out.Candidates {
		known := map[result.Case]bool{} // an earlier stage's findings come first
		for _, c := range v.Cases {
			known[c.Case] = known[c.Case] || c.Quality != nil || c.Failure != nil || fixed[c.Name] != nil && fixed[c.Name].ExpectError
			if t.proposal.Candidates[i].Approximate && !known[c.Case] {
				cases = append(cases, c.Case)
			}
		}
	}
	return phrase.Distinct(cases)
}
