package report

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"mvdan.cc/sh/v3/syntax"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages"
	"github.com/assay/assay/stages/result"
)

// Results are those of a plan's stages, in order. A pending one has no output.
type Results []*exec.Result

// Main returns the finished stage whose product the report leads with: the one
// that the decision rests on, or without a decision the last. It may be nil.
func (rs Results) Main(product string) *exec.Result {
	last := func(product string) *exec.Result {
		for _, r := range slices.Backward(rs) {
			if r.Output != nil && slices.Contains(r.Step.Gives, product) {
				return r
			}
		}
		return nil
	}
	choice := last(result.Choice)
	if choice == nil || product == result.Choice {
		return last(product)
	}
	for step := choice.Step; step != nil; step = step.Source() {
		if input := step.Input(product); input != nil {
			return choice.Job.Result(input)
		}
	}
	return nil
}

// Output decodes the output of the Main stage for a product. It is the zero
// value if there is none.
func Output[T any](rs Results, product string) (*T, error) {
	if r := rs.Main(product); r != nil {
		return exec.Decode[T](r)
	}
	return new(T), nil
}

// Assemble puts a report together.
func Assemble(study *doc.Study, rs Results) (*Report, error) {
	r := &Report{Summary: Summary{
		Format: Format, Problem: study.Title, Status: study.Config.ADR.Status, Caveats: []string{},
		Study: Study{File: filepath.Base(study.Path), Overrides: append([]string{}, study.Overrides...), Text: study.Text},
	}}
	for _, done := range rs {
		done.Rewrite(study.Locate) // outputs are cached without the study's lines
	}
	r.Study.Seal = r.Study.seal(Version)
	r.addStages(study, rs)
	decision, err := Output[result.Decision](rs, result.Choice)
	if err != nil {
		return nil, err
	}
	r.Winner, r.Decisive, r.Basis = decision.Winner, decision.Decisive, cmp.Or(decision.Basis, result.NoWinner)
	r.Recommendation, r.Consequences = decision.Recommendation, append([]string{}, decision.Consequences...)
	r.Best, r.Objective, r.Baseline, r.Because = decision.Best, append([]string{}, decision.Objective...), decision.Baseline, decision.Because
	r.Overall, r.Flips = append([]result.Overall{}, decision.Overall...), append([]result.Flip{}, decision.Flips...)
	if err := r.state(study, rs); err != nil {
		return nil, err
	}
	r.addCaveats(decision.Caveats)
	for _, done := range rs {
		caveats, err := stages.Caveats(done)
		if err != nil {
			return nil, err
		}
		r.addCaveats(caveats)
	}
	comparison, err := Output[result.Comparison](rs, result.Comparisons)
	if err != nil {
		return nil, err
	}
	r.Comparisons, r.MetricComparisons = comparison.Pairs, comparison.MetricPairs
	r.PairsOf = comparison.PairsOf
	return r, r.addCandidates(rs)
}

func (r *Report) addCaveats(caveats []string) {
	for _, c := range caveats {
		if !slices.Contains(r.Caveats, c) {
			r.Caveats = append(r.Caveats, c)
		}
	}
}

func (r *Report) addStages(study *doc.Study, rs Results) {
	r.Provenance = Provenance{Assay: Version, Command: command(study), Builds: rs.builds()}
	var newest time.Time
	var machines, tools, others []string
	for _, done := range rs {
		if done.Output == nil {
			continue
		}
		s := Stage{StageHead{ID: done.Step.ID, Kind: done.Step.Kind, Key: done.Key, Assay: done.Release}, done.Output}
		if done.Step.Def.Mode != exec.Pure {
			s.Parts, s.Tools, s.Stamp = exec.Portable(done.Parts), done.Tools, done.Stamp
			s.Reads, s.Unobserved = done.Reads, done.Unobserved
		}
		s.Seal = s.seal(done.Step.Def, s.Output)
		if s.Assay != "" {
			others = append(others, s.Assay)
		}
		r.Stages, tools = append(r.Stages, s), append(tools, s.Tools...)
		if s.Stamp.Machine != "" {
			machines = append(machines, s.Stamp.Machine)
		}
		if s.Stamp.Time.After(newest) {
			newest, r.Provenance.Commit = s.Stamp.Time, s.Stamp.Commit
		}
	}
	r.Provenance.Machines, r.Provenance.Tools = distinct(machines), distinct(tools)
	r.Provenance.Others = distinct(others)
	r.Date = study.Config.ADR.Date
	if r.Date == "" && !newest.IsZero() {
		r.Date = newest.Format(time.DateOnly)
	}
}

func distinct(list []string) []string {
	slices.Sort(list)
	return append([]string{}, slices.Compact(list)...)
}

func command(study *doc.Study) string {
	words := []string{"assay", "run", filepath.Base(study.Path)}
	for _, o := range study.Overrides {
		words = append(words, "--set", o)
	}
	for i, word := range words {
		if quoted, err := syntax.Quote(word, syntax.LangPOSIX); err == nil {
			words[i] = quoted
		}
	}
	return strings.Join(words, " ")
}

// addCandidates takes them from the proposal or, without one, from whatever
// was imported or ranked.
func (r *Report) addCandidates(rs Results) error {
	proposal, err1 := Output[result.Proposal](rs, result.Candidates)
	verification, err2 := Output[result.Verification](rs, result.Checks)
	timings, err3 := Output[result.Timings](rs, result.Times)
	ranking, err4 := Output[result.Ranking](rs, result.Ranks)
	if err := cmp.Or(err1, err2, err3, err4); err != nil {
		return err
	}
	r.Series = slices.Clone(timings.Series)
	for i := range r.Series { // histograms are most of a report, so only their stage has them
		r.Series[i].Turns = nil
	}
	declared := proposal.Candidates
	if len(declared) == 0 {
		for _, name := range slices.Concat(timings.Names, ranking.Names) {
			declared = append(declared, result.Candidate{Name: name})
		}
	}
	passed, peak := map[string]bool{}, map[string]*float64{}
	for _, v := range verification.Candidates {
		passed[v.Name] = v.Passed && verification.Vouches(v.Name)
	}
	for _, s := range timings.Series {
		passed[s.Candidate] = passed[s.Candidate] && !s.Wrong()
		if s.PeakRSS == nil {
			continue
		}
		if mb := float64(*s.PeakRSS) / unit.MB; peak[s.Candidate] == nil || mb > *peak[s.Candidate] {
			peak[s.Candidate] = &mb
		}
	}
	for _, c := range declared {
		correctness := "exact"
		if c.Approximate {
			correctness = "approximate"
		}
		r.Candidates = append(r.Candidates, Candidate{c.Name, c.Time, c.Space, correctness, passed[c.Name], peak[c.Name], c.Facts})
	}
	return nil
}
