package check

import (
	"cmp"
	"slices"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages"
	"github.com/assay/assay/stages/say"
)

// renames maps a name that is gone from a study to the one that took its place.
type renames map[string]string

// renamed pairs each name that is gone with a new one of the same recipe. A name
// that is still in use stays with its bearer, whatever that now runs.
func renamed(was, now []stages.Entrant) renames {
	without := func(all, others []stages.Entrant) []stages.Entrant {
		return slices.DeleteFunc(slices.Clone(all), func(e stages.Entrant) bool {
			return slices.ContainsFunc(others, func(o stages.Entrant) bool { return o.Name == e.Name })
		})
	}
	to, fresh := renames{}, without(now, was)
	for _, gone := range without(was, now) {
		if i := slices.IndexFunc(fresh, func(e stages.Entrant) bool { return e.Recipe == gone.Recipe }); i >= 0 {
			to[gone.Name] = fresh[i].Name
			fresh = slices.Delete(fresh, i, i+1)
		}
	}
	return to
}

func (to renames) apply(names ...*string) {
	for _, name := range names {
		*name = cmp.Or(to[*name], *name)
	}
}

// omit drops the changes to a key in which a renamed candidate shows as one that
// is gone and one that is new.
func (to renames) omit(changes []exec.Change) []exec.Change {
	return slices.DeleteFunc(changes, func(change exec.Change) bool {
		for was, now := range to {
			gone := exec.Change{Part: exec.CandidatePart(was), How: exec.Removed}
			fresh := exec.Change{Part: exec.CandidatePart(now), How: exec.Added}
			if change == gone || change == fresh {
				return true
			}
		}
		return false
	})
}

// followRenames gives the record today's names, wherever a check reads one.
func (c *checker) followRenames() {
	choice, e := lastChoice(c.plan), c.record
	if choice == nil {
		return
	}
	to := renamed(e.entrants, stages.Entrants(choice))
	var said [][2]string
	for _, was := range e.entrants {
		now, ok := to[was.Name]
		if !ok {
			continue
		}
		said = append(said, [2]string{was.Name, now})
		if rank, ranked := e.ranking.Ranks[was.Name]; ranked {
			e.ranking.Ranks[now] = rank
		}
	}
	if c.renames = to; said == nil {
		return
	}
	c.out.note(say.RenamedSinceRecord(said))
	to.apply(&c.chosen, &c.out.Chosen, &e.decision.Baseline)
	for i := range e.proposal.Candidates {
		to.apply(&e.proposal.Candidates[i].Name)
	}
	for i := range e.verification.Candidates {
		to.apply(&e.verification.Candidates[i].Name)
	}
	for i := range e.timings.Series {
		to.apply(&e.timings.Series[i].Candidate)
	}
	for i := range e.comparison.Pairs {
		to.apply(&e.comparison.Pairs[i].A, &e.comparison.Pairs[i].B)
	}
	for i := range e.ranking.Pairs {
		to.apply(&e.ranking.Pairs[i].A, &e.ranking.Pairs[i].B)
	}
	for i := range e.decision.Standings {
		to.apply(&e.decision.Standings[i].Name)
	}
	for i := range e.decision.Overall {
		to.apply(&e.decision.Overall[i].A, &e.decision.Overall[i].B)
	}
}
