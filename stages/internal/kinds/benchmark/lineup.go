package benchmark

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/stages/internal/driver/gobench"
	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/stages/internal/rig"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/say"
)

// A lineup is the testing.B benchmarks that each candidate of a proposal has.
type lineup struct {
	proposal *result.Proposal
	found    [][]gobench.Bench // in the order of the candidates
	same     []gobench.Bench   // those that need no timing
	late     []gobench.Late
}

// lateness returns how long the last candidate's benchmark is known to run before it comes to changed code, or 0.
func (l *lineup) lateness(benches map[string]gobench.Bench) (longest time.Duration) {
	last := benches[l.proposal.Candidates[len(l.found)-1].Name]
	for _, late := range l.late {
		if late.Bench == last {
			longest = max(longest, late.After)
		}
	}
	return longest
}

// findBenches returns the cases to time, where the candidates are testing.B benchmarks.
func (st *stage) findBenches(skipUntouched bool) (cases []result.Case, err error) {
	p := input.Only(st.roster.Proposal, nil)
	own, err := st.lineUp(p, skipUntouched)
	if err != nil {
		return nil, err
	}
	kin, err := st.findKin(own, skipUntouched)
	if err != nil {
		return nil, err
	}
	for i, c := range slices.Backward(p.Candidates) {
		if len(kin.found[i]) == 0 {
			return nil, st.job.Study.FaultNaming(c.Code.Text, st.job.Step.Input(result.Candidates).Stage,
				fmt.Sprintf("%q has no benchmark that matches %q in %s; \"go test -list Benchmark %[3]s\" shows what there is", c.Name, c.Code.Text, c.Code.Packages()))
		}
	}
	var matches []match
	matches, st.listed.Unmatched = matchBenches(p.Candidates, kin.found)
	last := p.Candidates[len(p.Candidates)-1].Name
	if gone, _ := st.listed.Replaced(last); len(matches) == 0 && (gone == nil || !gobench.Versions(p.Candidates)) {
		return nil, st.job.Fault("", "no benchmark is run by every candidate, so nothing can be compared. "+say.Words(unmatched(&st.listed)[0]))
	}
	st.benches = map[result.Case]entry{}
	for _, m := range matches {
		b, e := m.benches[last], entry{own, m.benches}
		if lent := kin.lent[b]; lent != nil {
			e.lineup, st.listed.Lent = lent, append(st.listed.Lent, m.Case)
		}
		for _, c := range p.Candidates {
			if was, ok := kin.formerly[namesake{c.Name, b}]; ok && e.lineup == own {
				e.benches[c.Name] = was
				st.listed.Renamed = append(st.listed.Renamed, result.Renamed{Case: m.Case, Candidate: c.Name, Was: was.Name})
			}
		}
		if slices.Contains(e.same, b) { // one that fails is there as Failed, and so is raced
			st.listed.Untouched = append(st.listed.Untouched, m.Case)
		} else {
			cases, st.benches[m.Case] = append(cases, m.Case), e
		}
	}
	return cases, nil
}

// An entry is what is run in one case.
type entry struct {
	*lineup
	benches map[string]gobench.Bench // by candidate
}

// lineUp finds the benchmarks of each candidate. A package that is the same in all is built and run only for the last.
func (st *stage) lineUp(p *result.Proposal, skipUntouched bool) (l *lineup, err error) {
	l = &lineup{proposal: p, found: make([][]gobench.Bench, len(p.Candidates))}
	var survey gobench.Survey
	sought := p.Candidates
	if last := len(sought) - 1; skipUntouched && gobench.Versions(sought) {
		survey, err = within(st, "finding what has changed", p, "untouched", func(r *rig.Rig) (gobench.Survey, error) {
			return gobench.FindUntouched(r.Builds, namesOf(p))
		})
		if err != nil {
			return nil, err
		}
		sought = sought[:last]
		l.found[last], l.same, l.late = survey.Found, survey.Same, survey.Late
	}
	for i, c := range sought {
		if len(survey.Settled) > 0 {
			c.Code.Lang = result.Bench + strings.Join(survey.Rest[c.Name], " ")
		}
		if c.Code.Packages() != "" {
			if l.found[i], err = st.find(p, c); err != nil {
				return nil, err
			}
		}
		l.found[i] = withSettled(l.found[i], survey)
	}
	return l, nil
}

// find finds the benchmarks of a candidate, which stands in for its namesake in a proposal.
func (st *stage) find(p *result.Proposal, c result.Candidate) ([]gobench.Bench, error) {
	own := *p
	own.Candidates = slices.Clone(p.Candidates)
	own.Candidates[slices.Index(namesOf(p), c.Name)] = c
	key := []cache.Key{gobench.FindKey(c), st.job.PartsSum(exec.Local)}
	if c.Variant.Tests != "" { // which are those of the work tree
		key = append(key, gobench.FindKey(p.Candidates[len(p.Candidates)-1]))
	}
	st.job.Meter.Expect(1)
	return exec.Unit(st.job, "finding the benchmarks of "+c.Name, cache.KeyOf(key), func() ([]gobench.Bench, error) {
		return rig.With(st.job, &own, nil, func(r *rig.Rig) ([]gobench.Bench, error) { return gobench.Find(r.Builds, c.Name) })
	})
}

// within does some work on all the candidates of a proposal, as a unit that a topic tells from others.
func within[T any](st *stage, label string, p *result.Proposal, topic string, do func(*rig.Rig) (T, error)) (T, error) {
	st.job.Meter.Expect(1)
	return exec.Unit(st.job, label, st.keyOf(p, topic), func() (T, error) { return rig.With(st.job, p, nil, do) })
}

func (st *stage) keyOf(p *result.Proposal, topic string) cache.Key {
	key := []cache.Key{cache.KeyOf(topic), st.job.PartsSum(exec.Local)}
	for _, c := range p.Candidates {
		key = append(key, gobench.FindKey(c), cache.KeyOf(c.Name))
	}
	return cache.KeyOf(key)
}

// withSettled adds the benchmarks of the packages that a candidate was spared, each package in its place.
func withSettled(own []gobench.Bench, survey gobench.Survey) []gobench.Bench {
	if len(survey.Settled) == 0 {
		return own
	}
	place := map[string]int{}
	for i, b := range survey.Found {
		place[b.Package] = i
		if slices.Contains(survey.Settled, b.Package) {
			own = append(own, b)
		}
	}
	slices.SortStableFunc(own, func(a, b gobench.Bench) int { return cmp.Compare(place[a.Package], place[b.Package]) })
	return own
}

func namesOf(p *result.Proposal) (names []string) {
	for _, c := range p.Candidates {
		names = append(names, c.Name)
	}
	return names
}
