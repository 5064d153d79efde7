package bisect

import (
	"encoding/json"
	"errors"

	"github.com/assay/assay/cmd/assay/internal/bisect/search"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/stages/say"
)

// A test returns how a study's winner fails at a commit, or nil if it does not. With again, no earlier result is served.
type test func(commit int, again bool) (*say.BisectFault, error)

// findFailure searches for the commit from which a test fails. It reports whether it fails at the bad end, so that there was a search.
func (b *bisection) findFailure(fails test) (searched bool, err error) {
	atBad, err := fails(b.last(), false)
	if err != nil || atBad == nil {
		return false, err
	}
	if atGood, err := fails(0, false); err != nil {
		return false, err
	} else if atGood != nil {
		return false, errors.New(say.BisectWrongAtBoth(b.out.Good, *atGood))
	}
	b.tell(atBad.Reason)
	faults := map[int]*say.BisectFault{b.last(): atBad}
	found, err := search.First(b.last(), func(commit int, again bool) (bool, error) {
		fault, err := fails(commit, again)
		if err != nil {
			return false, b.skip(commit, err)
		}
		if !again {
			faults[commit] = fault
			b.note(say.BisectStep{Commit: b.commits[commit], Bad: fault != nil})
		}
		return fault != nil, nil
	})
	if err != nil {
		return false, err
	}
	b.conclude(found)
	b.out.Fault = faults[found.To]
	return true, nil
}

// wrong verifies the winner at a commit. No stage's key there holds the commit, so the finding is stored here.
func (b *bisection) wrong(commit int, again bool) (fault *say.BisectFault, err error) {
	study := b.study.Study()
	key := cache.KeyOf(append([]string{
		"verified at", b.commits[commit].Hash, b.out.Good.Hash, b.study.Chosen(), study.Name, study.Text, exec.Machine(), exec.Release,
	}, study.Overrides...))
	if stored, ok := b.opts.Cache.Get(key); ok && !again && !b.opts.Force && json.Unmarshal(stored.Data, &fault) == nil {
		return fault, nil
	}
	finding, err := b.study.Correct(b.ctx, b.commits[commit], b.out.Good, again)
	if err != nil {
		return nil, err
	}
	if finding.Broken {
		fault = &say.BisectFault{Reason: b.masker.Text(finding.Reason), Detail: b.masker.Text(finding.Detail)}
	}
	data, err := json.Marshal(fault)
	return fault, errors.Join(err, b.opts.Cache.Put(key, cache.Entry{Data: data}))
}

// fails runs the winner at a commit for one round of the search's case.
func (b *bisection) fails(commit int, again bool) (*say.BisectFault, error) {
	h, err := b.sample([]int{commit}, trial{force: again})
	if err != nil {
		return nil, err
	}
	if s := h.failureOf(0); s != nil {
		return &say.BisectFault{Reason: say.BisectFailed(s), Detail: s.Failure.Stderr}, nil
	}
	return nil, nil
}
