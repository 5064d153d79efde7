package benchmark

import (
	"errors"
	"slices"
	"strings"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/driver/gobench"
	"github.com/assay/assay/stages/internal/rig"
	"github.com/assay/assay/stages/result"
)

// kin is what earlier commits have in place of the benchmarks that only the last candidate has.
type kin struct {
	// found is that of the lineup, as if each candidate had them under their present names.
	found    [][]gobench.Bench
	formerly map[namesake]gobench.Bench
	// lent has the benchmarks that the commits run with the work tree's test files.
	lent map[gobench.Bench]*lineup
}

// A namesake is one candidate's counterpart of a benchmark of the last.
type namesake struct {
	candidate string
	gobench.Bench
}

// findKin seeks each new benchmark at the earlier commits: first under another name, and then with today's test files.
func (st *stage) findKin(l *lineup, skipUntouched bool) (*kin, error) {
	k := &kin{formerly: map[namesake]gobench.Bench{}, lent: map[gobench.Bench]*lineup{}}
	for _, benches := range l.found {
		k.found = append(k.found, slices.Clone(benches))
	}
	candidates := l.proposal.Candidates
	if !gobench.Versions(candidates) {
		return k, nil
	}
	last := len(candidates) - 1
	var fresh []gobench.Bench
	for i := range last {
		if err := st.findRenamed(l, k, i); err != nil {
			return nil, err
		}
		fresh = append(fresh, beyond(l.found[last], k.found[i])...)
	}
	inWorkTree := func(c result.Candidate) bool { return c.Variant.Ref == "" }
	if len(fresh) == 0 || slices.IndexFunc(candidates, inWorkTree) != last {
		return k, nil
	}
	lent, err := st.lend(l.proposal, fresh, skipUntouched)
	for _, b := range fresh {
		lacks := func(benches []gobench.Bench) bool { return !slices.Contains(benches, b) }
		if own := lent[b.Package]; own != nil && !slices.ContainsFunc(own.found, lacks) {
			k.lent[b] = own
			for i := range last {
				if lacks(k.found[i]) {
					k.found[i] = append(k.found[i], b)
				}
			}
		}
	}
	return k, err
}

// beyond returns those of some benchmarks that run, and of which others have no trace.
func beyond(benches, others []gobench.Bench) []gobench.Bench {
	known := map[gobench.Bench]bool{}
	var stopped []gobench.Bench
	for _, b := range others {
		known[gobench.Bench{Package: b.Package, Name: b.Name}] = true
		if b.Failed || b.Skipped {
			stopped = append(stopped, b)
		}
	}
	return slices.DeleteFunc(slices.Clone(benches), func(b gobench.Bench) bool {
		return b.Failed || b.Skipped || known[b] || slices.ContainsFunc(stopped, func(parent gobench.Bench) bool {
			return parent.Package == b.Package && strings.HasPrefix(b.Name, parent.Name+"/")
		})
	})
}

// findRenamed gives the benchmarks of one candidate the names that they have in the last.
func (st *stage) findRenamed(l *lineup, k *kin, i int) error {
	names, last := namesOf(l.proposal), len(l.found)-1
	gone, fresh := beyond(l.found[i], l.found[last]), beyond(l.found[last], l.found[i])
	if len(gone) == 0 || len(fresh) == 0 {
		return nil
	}
	pairs, err := within(st, "finding renamed benchmarks", l.proposal, "renamed since "+names[i], func(r *rig.Rig) ([]gobench.Renaming, error) {
		return gobench.FindRenamed(r.Builds, names[i], names[last], gone, fresh)
	})
	for _, pair := range pairs {
		if at := slices.Index(k.found[i], pair.Was); at >= 0 {
			k.found[i][at], k.formerly[namesake{names[i], pair.Is}] = pair.Is, pair.Was
		}
	}
	return err
}

// lend lines up the packages of some benchmarks with the work tree's test files at every commit.
// It returns those that compile so, by import path.
func (st *stage) lend(p *result.Proposal, benches []gobench.Bench, skipUntouched bool) (map[string]*lineup, error) {
	names := namesOf(p)
	folders, err := within(st, "finding the packages of new benchmarks", p, "folders", func(r *rig.Rig) (map[string]string, error) {
		return gobench.Folders(r.Builds, names[len(names)-1])
	})
	if err != nil {
		return nil, err
	}
	lent := map[string]*lineup{}
	for _, b := range benches {
		if _, tried := lent[b.Package]; tried {
			continue
		}
		own := *p
		own.Candidates = slices.Clone(p.Candidates)
		for i := range own.Candidates {
			c := &own.Candidates[i]
			c.Code.Lang = result.Bench + folders[b.Package]
			if c.Variant.Ref != "" {
				c.Variant.Tests = folders[b.Package]
			}
		}
		if lent[b.Package], err = st.tryLineUp(&own, skipUntouched); err != nil {
			return nil, err
		}
	}
	return lent, nil
}

// tryLineUp is lineUp for tests that need not compile. It gives nil if they do not, which is kept like any result.
func (st *stage) tryLineUp(p *result.Proposal, skipUntouched bool) (*lineup, error) {
	st.job.Meter.Expect(1)
	compiles, err := exec.Unit(st.job, "trying today's tests on the earlier code", st.keyOf(p, "compiles"), func() (bool, error) {
		_, err := rig.With(st.job, p, nil, func(r *rig.Rig) (struct{}, error) { return struct{}{}, gobench.Compile(r.Builds, namesOf(p)) })
		return err == nil, nil
	})
	if err != nil || !compiles {
		return nil, err
	}
	l, err := st.lineUp(p, skipUntouched)
	if _, theirs := errors.AsType[doc.Fault](err); theirs { // as when TestMain needs what the earlier code lacks
		return nil, nil
	}
	return l, err
}
