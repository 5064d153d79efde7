package bisect

import (
	"encoding/json"
	"errors"

	"github.com/assay/assay/cmd/assay/internal/bisect/search"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/say"
)

// A test says how a study's winner fares at a commit. With again, no earlier result is served.
type test func(commit int, again bool) (fate, error)

// A fate is what a test has found. Its zero value is a pass.
type fate struct {
	Fault  *say.BisectFault
	Manner manner // of the Fault
	// Unknown, if set, says why the commit is known neither to pass nor to fail.
	Unknown string
}

// A manner tells one failure from another, by what stays the same while the code around it changes.
type manner struct {
	Cause    string // see result.Failure
	ExitCode int
}

func mannerOf(f *result.Failure) manner {
	m := manner{Cause: f.Cause}
	if f.ExitCode != nil {
		m.ExitCode = *f.ExitCode
	}
	return m
}

// shares reports that a commit has the failure of the bad end. One that fails in another manner, as a
// script does while it has a typo, may hide that failure or not, so it gives an error.
func (f fate) shares(atBad fate) (bool, error) {
	switch {
	case f.Unknown != "":
		return false, errors.New(f.Unknown)
	case f.Fault != nil && f.Manner != atBad.Manner:
		return false, errors.New(say.BisectFailsOtherwise(*f.Fault))
	}
	return f.Fault != nil, nil
}

// findFailure searches for the commit from which a test fails. It reports whether it fails at the bad end, so that there was a search.
func (b *bisection) findFailure(try test) (searched bool, err error) {
	atBad, err := try(b.last(), false)
	if err != nil || atBad.Fault == nil {
		return false, err
	}
	atGood, err := try(0, false)
	if err != nil {
		return false, err
	}
	if atGood.Fault != nil {
		return false, errors.New(say.BisectWrongAtBoth(b.out.Good, *atGood.Fault))
	}
	b.tell(atBad.Fault.Reason)
	faults := map[int]*say.BisectFault{b.last(): atBad.Fault}
	found, err := search.First(b.last(), func(commit int, again bool) (bool, error) {
		own, err := try(commit, again)
		if err != nil {
			return false, b.skip(commit, err)
		}
		if commit == 0 || commit == b.last() { // which cannot be skipped
			return own.Fault != nil, nil
		}
		bad, err := own.shares(atBad)
		if err != nil {
			return false, b.skip(commit, err)
		}
		if !again {
			faults[commit] = own.Fault
			b.note(say.BisectStep{Commit: b.commits[commit], Bad: bad})
		}
		return bad, nil
	})
	if err != nil {
		return false, err
	}
	b.conclude(found)
	b.out.Fault = faults[found.To]
	return true, nil
}

// verify verifies the winner at a commit. No stage's key there holds the commit, so the finding is stored here.
func (b *bisection) verify(commit int, again bool) (f fate, err error) {
	study := b.study.Study()
	key := cache.KeyOf(append([]string{
		"fate at", b.commits[commit].Hash, b.out.Good.Hash, b.study.Chosen(), study.Name, study.Text, exec.Machine(), exec.Release,
	}, study.Overrides...))
	if stored, ok := b.opts.Cache.Get(key); ok && !again && !b.opts.Force && json.Unmarshal(stored.Data, &f) == nil {
		return f, nil
	}
	finding, err := b.study.Correct(b.ctx, b.commits[commit], b.out.Good, again)
	if err != nil {
		return f, err
	}
	reason := b.masker.Text(finding.Reason)
	switch {
	case finding.Broken:
		f = fate{Fault: &say.BisectFault{Reason: reason, Detail: b.masker.Text(finding.Detail)}, Manner: mannerOf(finding.Failure)}
	case finding.Unjudged:
		f = fate{Unknown: reason}
	}
	data, err := json.Marshal(f)
	return f, errors.Join(err, b.opts.Cache.Put(key, cache.Entry{Data: data}))
}

// runOnce runs the winner at a commit for one round of the search's case.
func (b *bisection) runOnce(commit int, again bool) (fate, error) {
	h, err := b.sample([]int{commit}, trial{force: again})
	if err != nil {
		return fate{}, err
	}
	s := h.failureOf(0)
	if s == nil {
		return fate{}, nil
	}
	return fate{Fault: &say.BisectFault{Reason: say.BisectFailed(s), Detail: s.Failure.Stderr}, Manner: mannerOf(s.Failure)}, nil
}
