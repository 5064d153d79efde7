package content

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/assay/assay/cmd/assay/internal/pipeline"
	"github.com/assay/assay/cmd/assay/internal/report"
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

// findings are the outputs that a decision rests on; those a study lacks are empty.
type findings struct {
	*report.Report
	proposal     *result.Proposal
	verification *result.Verification
	timings      *result.Timings
	decision     *result.Decision
	ranking      *result.Ranking
	growth       []result.Fit
}

func readFindings(rec *pipeline.Record) (*findings, error) {
	f := &findings{Report: rec.Report}
	var errs [6]error
	f.proposal, errs[0] = report.Output[result.Proposal](rec.Results, result.Candidates)
	f.verification, errs[1] = report.Output[result.Verification](rec.Results, result.Checks)
	f.decision, errs[2] = report.Output[result.Decision](rec.Results, result.Choice)
	f.ranking, errs[3] = report.Output[result.Ranking](rec.Results, result.Ranks)
	f.timings, errs[5] = report.Output[result.Timings](rec.Results, result.Times)
	// A decision does not read growth, so it is found by the timings that they share.
	for _, r := range rec.Results {
		if times := rec.Results.Main(result.Times); times != nil && slices.Contains(r.Step.Gives, result.Growth) && r.Step.Input(result.Times) == times.Step {
			var scaling *result.Scaling
			if scaling, errs[4] = report.Output[result.Scaling](report.Results{r}, result.Growth); errs[4] == nil {
				f.growth = scaling.Fits
			}
		}
	}
	return f, cmp.Or(errs[:]...)
}

func (f *findings) options() []Option {
	options := make([]Option, len(f.Candidates))
	memory, output := f.largest(metric.PeakRSS), f.largest(metric.OutputBytes)
	tested := f.tested()
	for i, c := range f.Candidates {
		o := &options[i]
		o.Name, o.Chosen = c.Name, f.Winner != nil && *f.Winner == c.Name
		if i < len(f.proposal.Candidates) {
			o.Description = f.proposal.Candidates[i].Description
		}
		f.addRole(o)
		for _, name := range tested {
			f.addMetric(o, name)
		}
		f.addRank(o)
		f.addStanding(o)
		f.addChecks(o)
		o.addAmount(memory, "its memory peaks at", unit.Memory, true)
		o.addAmount(output, "its output is up to", unit.Size, false)
		f.addGrowth(o)
		o.addFacts(c.Facts)
	}
	return options
}

func (f *findings) addRole(o *Option) {
	if o.Chosen && f.Basis == result.Chosen {
		o.Good = append(o.Good, "the team chose it: "+f.reason())
	}
	if !o.Chosen && f.Best != nil && *f.Best == o.Name {
		o.Neutral = append(o.Neutral, "the measurements alone put it first")
	}
	if o.Name == f.Baseline {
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

func (f *findings) addStanding(o *Option) {
	for _, s := range f.decision.Standings {
		if s.Name != o.Name {
			continue
		}
		var reasons []string
		for _, reason := range s.Reasons {
			reasons = append(reasons, "it is ruled out: it "+reason)
		}
		o.Bad = append(reasons, o.Bad...)
		for _, q := range s.Requirements {
			if q.Met && q.Worst == nil {
				o.Good = append(o.Good, "it meets "+q.Text)
			} else if q.Met {
				o.Good = append(o.Good, fmt.Sprintf("it meets %s, at worst with %s", q.Text, q.Detail))
			}
		}
	}
}

func (f *findings) addChecks(o *Option) {
	for _, v := range f.verification.Candidates {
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
		case !v.Passed && len(f.decision.Standings) == 0:
			o.Bad = append(o.Bad, "it failed verification")
		case !v.Passed, f.verification.Empty != nil:
		case slices.ContainsFunc(f.Series, func(s result.Series) bool { return s.Candidate == v.Name && s.Wrong() }):
		case worst != nil && *worst.Quality < 1:
			o.Bad = append(o.Bad, fmt.Sprintf("its answers are approximate, with a quality of %s at worst (%s)", unit.Percent(*worst.Quality), worst.Label()))
		case worst != nil:
			o.Neutral = append(o.Neutral, "it is approximate, though its quality was 100% in every case")
		case v.Name == f.verification.Oracle:
			o.Neutral = append(o.Neutral, "it is the reference that the others were checked against")
		case v.Tried > 0 && v.Right == v.Tried:
			o.Good = append(o.Good, "it passed the checks on every input tried ("+unit.Count(v.Tried)+")")
		}
	}
}

func (f *findings) addRank(o *Option) {
	rank, ok := f.ranking.Ranks[o.Name]
	if !ok {
		return
	}
	o.Neutral = append(o.Neutral, fmt.Sprintf("its mean rank is %s among %d, where 1 is best", unit.Number(rank), len(f.ranking.Names)))
	for _, p := range f.ranking.Pairs {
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
func (f *findings) largest(m metric.Metric) map[string]float64 {
	most := map[string]float64{}
	for _, s := range f.Series {
		if x := m.Of(&s); x != nil {
			most[s.Candidate] = max(most[s.Candidate], *x)
		}
	}
	for _, s := range f.Series {
		if s.Status != result.OK {
			delete(most, s.Candidate)
		}
	}
	return most
}

// addAmount judges a figure of which less is better. No test stands behind it,
// so only a wide gap counts for or against.
func (o *Option) addAmount(amounts map[string]float64, words string, format func(float64) string, evenIfAlike bool) {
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
	text := words + " " + format(own)
	against := fmt.Sprintf("%s, against %s for %s", text, format(amounts[least]), least)
	switch {
	case least != "" && own*wide < amounts[least]:
		o.Good = append(o.Good, against)
	case least != "" && own > wide*amounts[least]:
		o.Bad = append(o.Bad, against)
	case evenIfAlike:
		o.Neutral = append(o.Neutral, text)
	}
}

func (f *findings) addGrowth(o *Option) {
	for _, fit := range f.growth {
		if fit.Candidate != o.Name || fit.Model == nil {
			continue
		}
		text := "its time grows as O(" + *fit.Model + ")"
		if fit.Axis != "" {
			text += ", where n is " + fit.Axis
		}
		text += fit.Where()
		if fit.Agreement == result.Worse {
			o.Bad = append(o.Bad, text+", worse than the declared "+fit.Declared)
		} else {
			o.Neutral = append(o.Neutral, text)
		}
	}
}
