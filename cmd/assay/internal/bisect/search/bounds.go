package search

import (
	"errors"

	"github.com/assay/assay/stages/result"
)

// bounds narrows a range of commits. It holds those that were skipped.
type bounds map[int]bool

// skips reports that an error says to skip a commit, and notes that.
func (skipped bounds) skips(commit int, err error) bool {
	if errors.Is(err, ErrSkip) {
		skipped[commit] = true
	}
	return errors.Is(err, ErrSkip)
}

// between returns the commit to try next: the middle of the longest stretch that has no skipped one.
// Commits that do not build come in runs, so that is where one is likeliest to.
func (skipped bounds) between(from, to int) (commit int, ok bool) {
	longest, begin := 1, from
	for end := from + 1; end <= to; end++ {
		if end < to && !skipped[end] {
			continue
		}
		if end-begin > longest {
			longest, commit, ok = end-begin, (begin+end)/2, true
		}
		begin = end
	}
	return commit, ok
}

// narrow returns the last commit of which a test does not hold and the first of which it does,
// given two such commits. All between the two that it returns were skipped.
func (skipped bounds) narrow(from, to int, holds func(commit int) (bool, error)) (before, first int, err error) {
	for commit, ok := skipped.between(from, to); ok; commit, ok = skipped.between(from, to) {
		switch past, err := holds(commit); {
		case skipped.skips(commit, err):
		case err != nil:
			return from, to, err
		case past:
			to = commit
		default:
			from = commit
		}
	}
	return from, to, nil
}

// First searches for the commit from which something fails, as it does at last and does not at 0.
// The two commits that it ends on are tried again, since a failure may come and go.
func First(last int, fails func(commit int, again bool) (bool, error)) (r Result, err error) {
	r.From, r.To, err = bounds{}.narrow(0, last, func(commit int) (bool, error) { return fails(commit, false) })
	if err != nil {
		return r, err
	}
	r.Answer = result.CommitFound
	if r.To > r.From+1 {
		r.Answer = result.CommitHidden
	}
	const tries = 3 // so a failure that comes in half of all runs passes for a steady one in 1 search of 64
	for range tries {
		for _, commit := range []int{r.From, r.To} {
			failed, err := fails(commit, true)
			if err != nil && !errors.Is(err, ErrSkip) {
				return r, err
			}
			if err != nil || failed != (commit == r.To) {
				return Result{Answer: result.CannotTell, To: last}, nil
			}
		}
	}
	return r, nil
}
