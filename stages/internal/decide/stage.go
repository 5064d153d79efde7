// Package decide is the logic of the select stage: it rules candidates out, ranks
// the rest and picks one. It is pure, and never picks one that is ruled out.
// What it finds is data, which package say words. Its only messages are the faults
// of a study's settings.
package decide

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/data/timings"
	"github.com/assay/assay/stages/internal/kind"
	"github.com/assay/assay/stages/internal/measure/verdict"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
)

// Decide makes the decision of a select stage, with none of its sentences.
func Decide(job *exec.Job, s *Settings) (*result.Decision, error) {
	var faults doc.Faults
	fault := func(path, message string) { faults = append(faults, job.Step.Fault(path, "%s", message)) }
	ranking, err := exec.Read[result.Ranking](job, result.Ranks)
	if err != nil {
		return nil, err
	}
	if ranking != nil {
		scope{names: ranking.Names}.checkName("choose", s.Choose, fault)
		return decideByRank(ranking, s), faults.Err()
	}
	e, err := readEvidence(job, fault)
	if err = cmp.Or(err, faults.Err()); err != nil {
		return nil, err
	}
	return e.decide(), nil
}

func readEvidence(job *exec.Job, fault faulter) (e *evidence, err error) {
	e = new(evidence)
	if e.comparison, err = exec.Read[result.Comparison](job, result.Comparisons); err != nil {
		return nil, err
	}
	if e.timings, err = exec.Read[result.Timings](job, result.Times); err != nil {
		return nil, err
	}
	if e.verification, err = exec.Read[result.Verification](job, result.Checks); err != nil {
		return nil, err
	}
	if e.proposal, err = exec.Read[result.Proposal](job, result.Candidates); err != nil {
		return nil, err
	}
	if e.memory, err = exec.Read[result.Memory](job, result.Footprints); err != nil {
		return nil, err
	}
	e.prepare(job.Step, fault)
	e.checkPercentiles(fault)
	e.checkDirections(fault)
	e.checkSizes(job.Step.Input(result.Times).ID, fault)
	for _, m := range e.objective {
		has := func(m metric.Metric) bool {
			return slices.ContainsFunc(e.entrants, func(c *entrant) bool { return e.readings(c, m) != nil || c.short(m) > 0 })
		}
		if !has(m) && has(metric.Time) && timings.AllHidden(e.timings, m) == nil {
			fault("objective", fmt.Sprintf("no candidate has a figure for %s, so it cannot decide; %s", m.Name, whyMissing(e.timings, job.Step.Input(result.Times).ID)))
		}
	}
	return e, nil
}

// checkSizes refuses to choose among imported benchmarks that did different amounts of work.
func (e *evidence) checkSizes(source string, fault faulter) {
	for _, f := range e.timings.Findings {
		if f.Kind == reason.SizesCompete.Kind {
			fault("", fmt.Sprintf("the candidates are benchmarks at several sizes, so the smallest would win; write %s in stage %s", f.Texts[0], source))
		}
	}
}

// prepare reads the outputs that the evidence holds by a select stage's settings.
func (e *evidence) prepare(step *exec.Step, fault faulter) {
	e.budget, e.method = step.Config.MemoryBudget, methodOf(step.Source(), e.timings.Design)
	e.limits = e.method
	e.terms = kind.Settings[Settings](step).read(e.gather(), fault)
	e.baseline, e.unkept = e.byName[e.Baseline], e.behind()
}

func whyMissing(t *result.Timings, source string) string {
	names := []string{metric.Time.Name}
	for _, m := range timings.Having(t) {
		names = append(names, m.Name)
	}
	if t.Load != nil && t.Load.SLO == nil {
		return "capacity needs an slo in stage " + source + ", and there are " + phrase.List(names)
	}
	return "there are " + phrase.List(names)
}

// A tester is the settings of a compare stage.
type tester interface {
	Method(doc.Config, result.Design) verdict.Method
}

// methodOf returns the way in which a compare stage tests samples of a design.
func methodOf(compare *exec.Step, design result.Design) verdict.Method {
	settings, _ := kind.SettingsAs[tester](compare)
	return settings.Method(compare.Config, design)
}
