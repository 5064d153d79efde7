package say

import (
	"fmt"
	"slices"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/stages/result"
)

// An Option is a candidate with its pros and cons. Each completes "Good, because".
type Option struct {
	Name, Description  string
	Chosen             bool
	Good, Neutral, Bad []string
}

// A Record is the outputs that a filed decision rests on. Those that a study lacks are empty, not nil.
type Record struct {
	*result.Decision
	Candidates   []result.Candidate // in the order of the study
	Verification *result.Verification
	Series       []result.Series
	Comparison   *result.Comparison
	Ranking      *result.Ranking
	Growth       []result.Fit // of time
}

// Options returns each candidate with the pros and cons that bear on the decision. Figures that do not are in the report.
func (r *Record) Options() []Option {
	options := make([]Option, len(r.Candidates))
	for i, c := range r.Candidates {
		o := &options[i]
		o.Name, o.Description, o.Chosen = c.Name, c.Description, r.Winner != nil && *r.Winner == c.Name
		r.addRole(o)
		rival := r.rivalOf(c.Name)
		r.addObjective(o, rival)
		r.addRank(o, rival)
		r.addCosts(o)
		r.addStanding(o)
		r.addChecks(o)
		r.addGrowth(o)
	}
	return options
}

func (r *Record) addRole(o *Option) {
	if o.Chosen && r.Basis == result.Chosen {
		o.Good = append(o.Good, "the team chose it: "+r.teamsReason())
	}
	if !o.Chosen && r.Best != nil && *r.Best == o.Name {
		o.Neutral = append(o.Neutral, "the measurements alone put it first")
	}
	if o.Name == r.Baseline {
		o.Neutral = append(o.Neutral, "it is in use today")
	}
}

func (r *Record) addStanding(o *Option) {
	for _, s := range r.Standings {
		if s.Name != o.Name {
			continue
		}
		var reasons []string
		for _, words := range s.Reasons {
			reasons = append(reasons, "it is ruled out: it "+words)
		}
		o.Bad = append(reasons, o.Bad...)
		for _, q := range s.Requirements {
			if q.InDoubt() {
				o.Neutral = append(o.Neutral, fmt.Sprintf("Assay cannot tell whether it meets %s: %s", q.Text, detail(q)))
			}
		}
	}
}

func (r *Record) addChecks(o *Option) {
	for _, v := range r.Verification.Candidates {
		if v.Name != o.Name {
			continue
		}
		var worst *result.VerifiedCase
		for _, c := range v.Cases {
			if c.Quality != nil && (worst == nil || *c.Quality < *worst.Quality) {
				worst = &c
			}
		}
		switch {
		case !v.Passed && len(r.Standings) == 0:
			o.Bad = append(o.Bad, "it failed verification")
		case !v.Passed, !r.Verification.Vouches(v.Name):
		case slices.ContainsFunc(r.Series, func(s result.Series) bool { return s.Candidate == v.Name && s.Wrong() }):
		case worst != nil && *worst.Quality < 1:
			o.Bad = append(o.Bad, fmt.Sprintf("its answers are approximate, with a quality of %s at worst (%s)", unit.Percent(*worst.Quality), worst.Label()))
		}
	}
}

func (r *Record) addRank(o *Option, rival string) {
	rank, ok := r.Ranking.Ranks[o.Name]
	if !ok {
		return
	}
	o.Neutral = append(o.Neutral, fmt.Sprintf("its mean rank is %s among %d, where 1 is best", unit.Number(rank), len(r.Ranking.Names)))
	for _, p := range r.Ranking.Pairs {
		better, worse := p.A, p.B
		if p.Verdict == result.BFaster {
			better, worse = worse, better
		}
		switch {
		case p.Verdict == result.Undecided:
		case better == o.Name && worse == rival:
			o.Good = append(o.Good, "it ranks better than "+worse)
		case worse == o.Name && better == rival:
			o.Bad = append(o.Bad, "it ranks worse than "+better)
		}
	}
}

// addGrowth names the first fit that is worse than the option declares.
func (r *Record) addGrowth(o *Option) {
	for _, fit := range r.Growth {
		if fit.Candidate == o.Name && fit.Model != nil && fit.Agreement == result.Worse {
			o.Bad = append(o.Bad, fmt.Sprintf("its time grows as O(%s)%s, worse than the declared %s", *fit.Model, fit.Where(), fit.Declared))
			return
		}
	}
}
