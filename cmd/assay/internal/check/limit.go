package check

import (
	"slices"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/say"
)

// DefaultTolerance lies halfway between no change and the 10% that a check
// never passes, so noise must go as far for a false alarm as for a miss.
const DefaultTolerance = 0.05

// SampleForRecord has a plan's next run sample until a check could hold the winner of some
// results to the default tolerance. It reports whether that takes more rounds.
func SampleForRecord(plan *exec.Plan, results []*exec.Result) (bool, error) {
	choice := lastChoice(plan)
	if choice == nil || choice.Input(result.Comparisons) == nil {
		return false, nil
	}
	e, err := evidenceOf(plan, results, choice)
	if err != nil || e.decision.Winner == nil || e.timings.Design != result.Sequential {
		return false, err
	}
	chosen := *e.decision.Winner
	gate := stages.Gate{Share: DefaultTolerance, Metrics: metricsOf(e.decision, chosen), Subject: stages.NextRecord{Chosen: chosen}}
	if gate.Hold(choice.Input(result.Comparisons).Config, e.timings).Answer == result.LimitKept {
		return false, nil
	}
	stages.SampleFor(gate, choice.Input(result.Comparisons))
	return true, nil
}

// metricsOf lists those that a decision rests on: the objective's, which is time
// unless one is stated, and then those that are required of the chosen candidate.
func metricsOf(d *result.Decision, chosen string) []string {
	names := slices.Clone(d.Objective)
	if len(names) == 0 {
		names = []string{metric.Time.Name}
	}
	if own := first(d.Standings, func(s result.Standing) bool { return s.Name == chosen }); own != nil {
		for _, r := range own.Requirements {
			if r.Metric != "" && !slices.Contains(names, r.Metric) { // a fact has none
				names = append(names, r.Metric)
			}
		}
	}
	return names
}

// held lists the metrics that the decision rests on, in the record or now. One whose direction is unknown cannot be said to worsen.
func (c *checker) held() []string {
	names := metricsOf(c.record.decision, c.chosen)
	for _, name := range metricsOf(c.now.decision, c.chosen) {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return slices.DeleteFunc(names, c.now.timings.Undirected)
}

// recordGate returns the tolerance on some metrics, as it is held against the record.
func (c *checker) recordGate(metrics []string) stages.Gate {
	elsewhere := !c.now.timings.Imported && !slices.Contains(c.recorded.Provenance.Machines, exec.Machine())
	return stages.Gate{Share: c.Tolerance, Metrics: metrics, Subject: stages.Record{
		Chosen: c.chosen, Timings: c.record.timings, Outdated: c.record.outdated != "" || c.now.timings.Imported, Elsewhere: elsewhere,
	}}
}

// holdRecord adds the findings on some metrics, as the record shows them.
func (c *checker) holdRecord(metrics []string) {
	gate := c.recordGate(metrics).Hold(c.comparing().Config, c.now.timings)
	c.addGate(gate, "")
	if c.now.timings.Imported {
		return
	}
	for _, name := range metrics {
		c.addUnseen(name, gate)
	}
	c.noteCoverage(gate)
}

// addUnseen adds a doubt if a sampled metric could not be held in a case of the record.
func (c *checker) addUnseen(name string, gate *result.Gate) {
	m, err := metric.Named(name, c.now.timings.Metrics)
	if err != nil { // the study has dropped it
		return
	}
	why := say.RecordedAlone
	if c.record.outdated != "" {
		why = c.record.outdated
	}
	for _, now := range c.now.series(c.chosen) {
		then := c.record.seriesAt(c.chosen, now.Case)
		_, _, exact := m.Exact(now)
		held := slices.ContainsFunc(gate.Held, func(h result.Held) bool { return h.Metric == m.Name && h.Case == now.Case })
		if then != nil && !held && !exact && m.Of(now) != nil && (m.OfSamples() || m.Of(then) != nil) {
			if m.Disturbed(now) || m.Disturbed(then) {
				why = say.LoadDisturbed
			}
			c.out.add(Finding{Name: say.ClaimMetric(m.Name), InDoubt: true, Reason: say.Unseen(c.chosen, m.Name, why, c.Tolerance)})
			return
		}
	}
}

// addGate gives the outcome a finding for all that a gate held, and a row for each ratio.
// Commit names that of the earlier self, or is "" against the record.
func (c *checker) addGate(gate *result.Gate, commit string) {
	for _, h := range gate.Held {
		if h.Against == "" || commit != "" && (!h.Relative || h.Rounds == 0 || h.Estimate == nil) {
			c.out.add(c.figure(gate, h, commit))
			continue
		}
		ratio := say.CheckedRatio{Check: c.words(), Held: h, Commit: commit}
		f := Finding{Name: ratio.Claim(), tabled: true}
		switch h.Answer {
		case result.LimitBroken:
			f.Broken, f.Reason = true, ratio.Sentence()
		case result.CannotTell:
			f.InDoubt, f.Reason = true, ratio.Sentence()+" "+settle(gate, h, commit == "")
		}
		c.out.add(f)
		if c.out.Ratios == nil {
			c.out.Ratios = ratio.Table()
		}
		c.out.Ratios.Rows = append(c.out.Ratios.Rows, ratio.Row())
	}
}

// figure returns the finding on a figure that is exact or needs no rival.
func (c *checker) figure(gate *result.Gate, h result.Held, commit string) Finding {
	f := Finding{Name: say.ClaimFigure(h)}
	readOnce := h.Rounds == 0 && h.Low != nil && h.High != nil
	switch {
	case h.Answer == result.LimitKept:
	case h.Answer == result.LimitBroken:
		f.Broken, f.Reason = true, c.words().Figure(h, commit)
	case !readOnce:
		f.InDoubt, f.Reason = true, c.words().Figure(h, commit)+" "+settle(gate, h, h.Against == "")
	case h.Now > h.Before*(1+c.Tolerance): // of all such figures, less is better
		f.InDoubt, f.Reason = true, c.words().RoughRise(h)
	default:
		f.Skipped, f.Reason = true, say.ReadOnce(h) // no check against a record could ever pass if this were a doubt too
	}
	return f
}

func settle(gate *result.Gate, h result.Held, ofRecord bool) string {
	if ofRecord && h.Enough == 0 {
		return say.RecordCoarse
	}
	return say.Settle(gate.Fixed, h.Judgement)
}
