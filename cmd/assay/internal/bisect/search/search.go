// Package search finds the commit that made something worse. It knows commits by their
// numbers, from 0 at the good end, and asks a Lab for all that it learns of them. It starts
// no process and reads no clock, so its rates are tested on simulated samples.
//
// A step may err, and so steps are cheap. What names a commit is a race of its own against
// its parent, which must show most of the whole change.
package search

import (
	"errors"
	"maps"
	"slices"

	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

// A Lab measures commits.
type Lab interface {
	// Race times some commits in the same rounds, and returns the change from each to the next.
	Race(Race) ([]Change, error)
	// Untouched reports that a commit runs the same code as one that has been raced.
	Untouched(raced, commit int) (bool, error)
	// Placed is told where each commit stands. Like is the commit whose times stand for it, which may be itself.
	Placed(commit, like int, p Position)
}

// A Race is what a Lab is asked to time.
type Race struct {
	Commits []int // oldest first
	// Each Attempt has rounds of its own.
	Attempt int
	// Enough ends the race before its budget is spent. It is first asked after the rounds of a Glance.
	Enough func([]Change) bool
	Glance int
	// Decisive says that an answer rests on the race, so that it deserves a larger budget than a step.
	Decisive bool
}

// The rounds of a glance. Each costs a link of every new commit, which is most of a search's time,
// so the later rounds of a step use the same links.
const (
	// ShortGlance serves where a later race would find an error out.
	ShortGlance = 5
	// longGlance has all its rounds within its interval. They are all on one side by chance in 1 of 256 races.
	longGlance = 8
)

// ErrSkip, within an error, says that the commit which was asked about cannot be judged.
var ErrSkip = errors.New("skipped")

// A Result is the range that a search has come down to: the commits after From, up to To.
type Result struct {
	Answer   string // see result.CommitFound
	From, To int
	Change   Change // over the range
	// Whole is the change between the ends, from all the races that had both.
	Whole float64
	// Attempt is that of the race which has found the commit.
	Attempt int
}

// A placing is what is known of a commit.
type placing struct {
	Position
	like int // see Lab.Placed
}

type search struct {
	Lab
	bounds
	last   int
	placed map[int]placing
	totals []float64
	// timesAll says that a commit was wrongly taken for untouched, so no more are.
	timesAll bool
}

// mostAttempts bounds how often a search goes back on a step, or repeats a race that could not tell.
const mostAttempts = 3

// Run searches the commits from 0 to last, given the change between them, which is Worse.
func Run(lab Lab, last int, ends Change) (Result, error) {
	s := &search{Lab: lab, bounds: bounds{}, last: last, totals: []float64{ends.Estimate}}
	s.placed = map[int]placing{0: {Position{Rest: ends}, 0}, last: {Position{Rise: ends}, last}}
	for attempt := 1; ; attempt++ {
		from, to, err := s.crossing()
		if err != nil {
			return Result{}, err
		}
		r, err := s.confirm(from, to, attempt)
		if err != nil || r.Answer == result.CommitFound || r.Answer == result.CommitHidden {
			return r, err
		}
		if attempt < mostAttempts {
			erred, err := s.review(attempt, from, to)
			if err != nil {
				return r, err
			} else if erred || r.Answer == result.CannotTell {
				continue
			}
		}
		return s.widen(r)
	}
}

// whole returns the change between the ends. The race that began the search was
// stopped for being large, so the later ones have their say.
func (s *search) whole() float64 { return max(stats.Median(s.totals), Least/2) }

// crossing returns the last commit that resembles the good end, and the first that resembles the bad one.
func (s *search) crossing() (from, to int, err error) {
	from, to = 0, s.last
	undone := false // a worsening that was taken back has been passed over
	for {
		commit, ok := s.between(from, to)
		if !ok {
			return from, to, nil
		}
		p, err := s.place(commit)
		switch {
		case s.skips(commit, err):
		case err != nil:
			return from, to, err
		case !p.Bad():
			from = commit
		case p.beyond() && !undone:
			// If all is well again where that ends, it is not what the bad end suffers from.
			_, after, err := s.narrow(commit, to, s.where(func(p Position) bool { return !p.beyond() }))
			if err != nil {
				return from, to, err
			}
			if s.placed[after].Bad() {
				to, undone = commit, true
			} else {
				from = after
			}
		default:
			to = commit
		}
	}
}

// where returns the test of a commit's position.
func (s *search) where(holds func(Position) bool) func(int) (bool, error) {
	return func(commit int) (bool, error) {
		p, err := s.place(commit)
		return holds(p), err
	}
}

// place returns where a commit stands. It is raced only if it differs from the nearest known ones on both sides.
func (s *search) place(commit int) (Position, error) {
	if known, ok := s.placed[commit]; ok {
		return known.Position, nil
	}
	order := slices.Sorted(maps.Keys(s.placed))
	next, _ := slices.BinarySearch(order, commit)
	for _, neighbour := range order[next-1 : next+1] {
		if s.timesAll {
			break
		}
		known := s.placed[neighbour]
		if same, err := s.Untouched(known.like, commit); err != nil {
			return Position{}, err
		} else if same {
			s.placed[commit] = known
			s.Placed(commit, known.like, known.Position)
			return known.Position, nil
		}
	}
	p, err := s.step(commit, 0)
	if err == nil {
		s.placed[commit] = placing{p, commit}
	}
	return p, err
}

// step races a commit against both ends.
func (s *search) step(commit, attempt int) (Position, error) {
	changes, err := s.Race(Race{Commits: []int{0, commit, s.last}, Attempt: attempt, Glance: ShortGlance, Enough: func(c []Change) bool {
		p := Position{c[0], c[1]}
		return p.clear() || p.Between()
	}})
	if err != nil {
		return Position{}, err
	}
	p := Position{changes[0], changes[1]}
	s.totals = append(s.totals, p.total())
	s.Placed(commit, commit, p)
	return p, nil
}

// confirm races the two commits to which the steps have led. The later is to blame if it has
// over half of the whole change, and its interval rules out less than a quarter.
func (s *search) confirm(from, to, attempt int) (Result, error) {
	whole := s.whole()
	changes, err := s.Race(Race{Commits: []int{from, to}, Attempt: attempt, Glance: longGlance, Decisive: true, Enough: func(c []Change) bool {
		return c[0].Low > whole/3 && c[0].Estimate > whole*2/3 || c[0].Low > whole/2 || c[0].High < whole/2
	}})
	if err != nil {
		return Result{}, err
	}
	r := Result{From: from, To: to, Change: changes[0], Whole: whole, Attempt: attempt}
	switch most := r.Change.Estimate > whole/2 && r.Change.Low > whole/4; {
	case most && to == from+1:
		r.Answer = result.CommitFound
	case most:
		r.Answer = result.CommitHidden
	case r.Change.High < whole/2:
		r.Answer = result.ChangeSpread
	default:
		r.Answer = result.CannotTell
	}
	return r, nil
}

// review races again the commits on which the steps have ended, where any step that erred leaves
// them. It reports whether one now clearly resembles the other end, and forgets what followed from that.
func (s *search) review(attempt int, commits ...int) (erred bool, err error) {
	for _, commit := range commits {
		was := s.placed[commit]
		if commit == 0 || commit == s.last || was.like == commit && was.Between() {
			continue
		}
		now, err := s.step(commit, attempt)
		if s.skips(commit, err) {
			return true, nil
		} else if err != nil {
			return false, err
		}
		if now.Bad() == was.Bad() || !now.clear() {
			continue
		}
		s.timesAll = s.timesAll || was.like != commit
		maps.DeleteFunc(s.placed, func(other int, p placing) bool {
			return other != 0 && other != s.last && (p.like == was.like || s.timesAll && p.like != other)
		})
		s.placed[commit] = placing{now, commit}
		return true, nil
	}
	return false, nil
}

// widen gives a search that has named no commit the range over which the change comes about:
// from the last commit that stands at the good end to the first that stands at the bad one.
// Noise takes a commit away from its end more often than towards it, so the range errs on the wide side.
func (s *search) widen(r Result) (Result, error) {
	near := r.Whole / 16
	from, _, err := s.narrow(0, r.To, s.where(func(p Position) bool { return p.Rise.Estimate > near }))
	if err != nil {
		return r, err
	}
	_, to, err := s.narrow(r.From, s.last, s.where(func(p Position) bool { return p.Rest.Estimate < near }))
	if err != nil || from == r.From && to == r.To {
		r.Answer = result.CannotTell
		return r, err
	}
	changes, err := s.Race(Race{Commits: []int{from, to}, Glance: longGlance, Decisive: true, Enough: func(c []Change) bool { return c[0].Low > 0 }})
	if err != nil {
		return r, err
	}
	r.From, r.To, r.Change = from, to, changes[0]
	if r.Change.Low <= 0 {
		r.Answer = result.CannotTell
	}
	return r, nil
}
