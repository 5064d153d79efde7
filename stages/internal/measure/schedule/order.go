package schedule

import (
	"slices"
	"time"
)

// An Order says which rounds to add to one case. Whether it goes on depends on counts
// and on the clock alone, never on a ratio, so carrying it out is no look at the data.
type Order struct {
	Goals []Goal
	// Progress is that of the case. Whoever carries out the order records each round in it.
	Progress Progress
	// Budget and MostRounds are the policy's. Together they say how long a round should be.
	Budget     time.Duration
	MostRounds int
}

// A Goal is a number of rounds that two candidates are to have in common, or that one is to have.
type Goal struct {
	A, B   string
	Rounds int
	// Least is how many of those they get even when the Budget is spent.
	Least  int
	Budget time.Duration
	// Wall, if set, ends it like the Budget, once the case has taken so long for each two candidates.
	Wall time.Duration `json:",omitempty"`
}

func (g Goal) open(p Progress) bool {
	if p.Runs[g.A].Failed || p.Runs[g.B].Failed {
		return false
	}
	n := p.shared(g.A, g.B, p.Rounds)
	late := g.Wall > 0 && p.Wall/time.Duration(max(1, len(p.Runs)/2)) > g.Wall
	return n < g.Least || n < g.Rounds && p.account(g.A, g.B) <= g.Budget && !late
}

// Due returns who runs the next round, in the order of names. When nobody does, the order is done.
func (o *Order) Due(names []string) []string {
	due := map[string]bool{}
	for _, g := range o.Goals {
		if known := due[g.A] && (g.B == "" || due[g.B]); !known && g.open(o.Progress) {
			due[g.A], due[g.B] = true, true
		}
	}
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !due[name] })
}

// Ahead returns how many more rounds the order is likely to take, which is at least one.
// It is worth building that many at once.
func (o *Order) Ahead() int {
	var certain, possible int
	for _, g := range o.Goals {
		n := o.Progress.shared(g.A, g.B, o.Progress.Rounds)
		certain, possible = max(certain, g.Least-n), max(possible, g.Rounds-n)
	}
	affordable := 2
	if spent := o.Progress.Spent(); spent > 0 {
		affordable = max(affordable, int(float64(o.Progress.Rounds)*float64(o.Budget-spent)/float64(spent)))
	}
	return max(1, certain, min(possible, affordable))
}

// Done returns the case's progress after the order.
func (o *Order) Done() Progress {
	p := o.Progress.Clone()
	p.Pauses = append(p.Pauses, p.Rounds)
	return p
}
