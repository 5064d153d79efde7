package say

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/stages/metric"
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

// Options returns each candidate with its pros and cons.
func (r *Record) Options() []Option {
	options := make([]Option, len(r.Candidates))
	memory, output := r.largest(metric.PeakRSS), r.largest(metric.OutputBytes)
	tested := r.tested()
	for i, c := range r.Candidates {
		o := &options[i]
		o.Name, o.Description, o.Chosen = c.Name, c.Description, r.Winner != nil && *r.Winner == c.Name
		r.addRole(o)
		for _, name := range tested {
			r.addMetric(o, name)
		}
		r.addRank(o)
		r.addStanding(o)
		r.addChecks(o)
		o.addAmount(memory, "its memory peaks at", unit.Memory, true)
		o.addAmount(output, "its output is up to", unit.Size, false)
		r.addGrowth(o)
		o.addFacts(c.Facts)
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
		o.Neutral = append(o.Neutral, "it is the baseline")
	}
}

func (o *Option) addFacts(facts result.Facts) {
	for _, name := range slices.Sorted(maps.Keys(facts)) {
		value := string(facts[name])
		_ = json.Unmarshal(facts[name], &value) // a number or a boolean stays as written
		o.Neutral = append(o.Neutral, fmt.Sprintf("the author states its %s as %s", name, value))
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
			switch {
			case q.InDoubt():
				o.Neutral = append(o.Neutral, fmt.Sprintf("Assay cannot tell whether it meets %s: %s", q.Text, detail(q)))
			case q.Met && q.Worst == nil:
				o.Good = append(o.Good, "it meets "+q.Text)
			case q.Met:
				o.Good = append(o.Good, fmt.Sprintf("it meets %s, at worst with %s", q.Text, detail(q)))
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
		case worst != nil:
			o.Neutral = append(o.Neutral, "it is approximate, though its quality was 100% in every case")
		case v.Name == r.Verification.Oracle:
			o.Neutral = append(o.Neutral, "it is the reference that the others were checked against")
		case v.Tried > 0 && v.Right == v.Tried:
			o.Good = append(o.Good, "it passed the checks on every input tried ("+unit.Count(v.Tried)+")")
		}
	}
}

func (r *Record) addRank(o *Option) {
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
		case better == o.Name:
			o.Good = append(o.Good, "it ranks better than "+worse)
		case worse == o.Name:
			o.Bad = append(o.Bad, "it ranks worse than "+better)
		}
	}
}

// largest returns each candidate's largest figure. One that failed somewhere is
// left out, since it may lack the very case that is largest.
func (r *Record) largest(m metric.Metric) map[string]float64 {
	most := map[string]float64{}
	for _, s := range r.Series {
		if x := m.Of(&s); x != nil {
			most[s.Candidate] = max(most[s.Candidate], *x)
		}
	}
	for _, s := range r.Series {
		if s.Status != result.OK {
			delete(most, s.Candidate)
		}
	}
	return most
}

// addAmount judges a figure of which less is better. No test stands behind it,
// so only a wide gap counts for or against.
func (o *Option) addAmount(amounts map[string]float64, what string, format func(float64) string, evenIfAlike bool) {
	const wide = 1.5
	own, ok := amounts[o.Name]
	if !ok {
		return
	}
	least := "" // among the others
	for name, x := range amounts {
		if name != o.Name && (least == "" || cmp.Or(cmp.Compare(x, amounts[least]), cmp.Compare(name, least)) < 0) {
			least = name
		}
	}
	words := what + " " + format(own)
	against := fmt.Sprintf("%s, against %s for %s", words, format(amounts[least]), least)
	switch {
	case least != "" && own*wide < amounts[least]:
		o.Good = append(o.Good, against)
	case least != "" && own > wide*amounts[least]:
		o.Bad = append(o.Bad, against)
	case evenIfAlike:
		o.Neutral = append(o.Neutral, words)
	}
}

func (r *Record) addGrowth(o *Option) {
	for _, fit := range r.Growth {
		if fit.Candidate != o.Name || fit.Model == nil {
			continue
		}
		words := "its time grows as O(" + *fit.Model + ")"
		if fit.Axis != "" {
			words += ", where n is " + fit.Axis
		}
		words += fit.Where()
		if fit.Agreement == result.Worse {
			o.Bad = append(o.Bad, words+", worse than the declared "+fit.Declared)
		} else {
			o.Neutral = append(o.Neutral, words)
		}
	}
}
