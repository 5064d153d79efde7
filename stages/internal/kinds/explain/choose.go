package explain

import (
	"cmp"
	"math"
	"slices"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/stages/internal/kinds/benchmark"
	"github.com/assay/assay/stages/internal/roster"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

// evidence is what earlier stages have found. All but the roster may be nil.
type evidence struct {
	*roster.Roster
	timings    *result.Timings
	comparison *result.Comparison
	decision   *result.Decision
}

func read(job *exec.Job) (e evidence, err error) {
	var errs [4]error
	e.Roster, errs[0] = roster.Read(job)
	e.timings, errs[1] = exec.Read[result.Timings](job, result.Times)
	e.comparison, errs[2] = exec.Read[result.Comparison](job, result.Comparisons)
	e.decision, errs[3] = exec.Read[result.Decision](job, result.Choice)
	if e.timings != nil && (e.timings.Load != nil || e.timings.Imported) { // their cases are not those of single calls
		e.timings = nil
	}
	return e, cmp.Or(errs[:]...)
}

// choose returns what is to be profiled: one pair, in each of some cases.
func choose(job *exec.Job, s *settings) ([]spec, error) {
	e, err := read(job)
	if err != nil {
		return nil, err
	}
	pair := s.Candidates
	if pair == nil {
		pair = e.contenders()
	}
	if len(pair) < 2 || !slices.Contains(e.Names, pair[0]) || !slices.Contains(e.Names, pair[1]) {
		return nil, nil
	}
	template := spec{
		Names: [2]string(pair), Rounds: s.Rounds, Budget: s.Budget, GCOff: benchmark.CollectorOff(job.Step.Input(result.Times)),
		Config: job.Step.Config.Values([]string{"seed", "vary", "timeout", "memory_budget"}), Tools: job.PartsSum(exec.Local), Sources: sources(job),
	}
	for _, c := range e.Proposal.Candidates {
		if why := refusal(c); why != "" && slices.Contains(template.Names[:], c.Name) {
			return nil, job.Fault("candidates", why)
		}
	}
	specs, err := e.specs(job, template)
	if err != nil {
		return nil, err
	}
	specs = slices.DeleteFunc(specs, func(own spec) bool { return !e.wanted(s, own.Names, own.Case) })
	if s.Cases != widest || len(specs) == 0 {
		return specs, nil
	}
	slices.Reverse(specs) // without times, the largest
	return []spec{slices.MaxFunc(specs, func(x, y spec) int { return cmp.Compare(e.gap(x), e.gap(y)) })}, nil
}

// specs returns one for each case.
func (e evidence) specs(job *exec.Job, own spec) (specs []spec, err error) {
	if !e.Proposal.OfBenches() {
		fixed := input.FixedByName(e.Proposal)
		for _, c := range input.Cases(e.Proposal, job.Step.Config, true) {
			own.Case, own.Proposal = c, input.Only(e.Proposal, fixed[c.Name])
			specs = append(specs, own)
		}
		return specs, nil
	}
	timed, err := benchmark.BenchCases(job.Result(job.Step.Input(result.Times)))
	for _, s := range e.timings.Series {
		if c, ok := timed[s.Case]; ok && s.Candidate == own.Names[0] {
			own.Case, own.Proposal, own.Bench = s.Case, c.Proposal, c
			specs = append(specs, own)
		}
	}
	return specs, err
}

func sources(job *exec.Job) cache.Key {
	var texts []string
	for _, source := range job.Study.Sources {
		texts = append(texts, source.Code)
	}
	return cache.KeyOf(texts)
}

// contenders returns the winner and its baseline or closest rival or, without a decision, the first two that were not found wrong.
func (e evidence) contenders() []string {
	var names []string
	if d := e.decision; d != nil {
		names = append(names, *cmp.Or(d.Winner, new("")), d.Baseline)
		if d.Margin != nil {
			names = append(names, d.Margin.Rival)
		}
		for _, s := range d.Standings {
			names = append(names, s.Name)
		}
	}
	var pair []string
	for _, name := range slices.Concat(names, e.Names) {
		timed := e.timings == nil || slices.ContainsFunc(e.timings.Series, func(s result.Series) bool { return s.Candidate == name && s.Failure == nil })
		if len(pair) < 2 && timed && slices.Contains(e.Names, name) && !slices.Contains(pair, name) {
			pair = append(pair, name)
		}
	}
	return pair
}

func (e evidence) series(name string, c result.Case) *result.Series {
	if e.timings == nil {
		return nil
	}
	i := slices.IndexFunc(e.timings.Series, func(s result.Series) bool { return s.Candidate == name && s.Case == c })
	if i < 0 {
		return nil
	}
	return &e.timings.Series[i]
}

// wanted reports that neither of a pair has failed in a case, and that the settings ask for it.
func (e evidence) wanted(s *settings, pair [2]string, c result.Case) bool {
	for _, name := range pair {
		if timed := e.series(name, c); e.Excuse(name, c) != nil || timed != nil && timed.Failure != nil {
			return false
		}
	}
	return s.Cases != slower || slices.ContainsFunc(e.comparison.Pairs, func(p result.Pair) bool {
		p = p.From(pair[0])
		// A gate may stop as soon as its limit is broken, before the pair has a verdict.
		shown := p.Verdict == result.AFaster || p.Verdict == result.Undecided && p.RatioLow != nil && *p.RatioLow > 1
		return p.A == pair[0] && p.B == pair[1] && p.Case == c && shown
	})
}

// gap returns how far apart a pair's times are, as the logarithm of their ratio, or 0 if it has none.
func (e evidence) gap(s spec) float64 {
	var times [2]float64
	for i, name := range s.Names {
		series := e.series(name, s.Case)
		if series == nil || metric.Time.Of(series) == nil {
			return 0
		}
		times[i] = *metric.Time.Of(series)
	}
	return math.Abs(math.Log(times[1] / times[0]))
}
