package check

import (
	"fmt"
	"slices"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/render/exhibit"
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
			c.out.add(Finding{Name: "keeps its " + m.Name, InDoubt: true, Reason: say.Unseen(c.chosen, m.Name, why, c.Tolerance)})
			return
		}
	}
}

// addGate gives the outcome a finding for all that a gate held, and a row for each ratio.
// Commit names that of the earlier self, or is "" against the record.
func (c *checker) addGate(gate *result.Gate, commit string) {
	for _, h := range gate.Held {
		rival, before, now := h.Against, times(h.Before), times(h.Now)
		switch {
		case h.Against == "":
			c.addFigure(gate, h, "in the record")
			continue
		case commit != "" && (!h.Relative || h.Rounds == 0 || h.Estimate == nil):
			c.addFigure(gate, h, "at "+commit)
			continue
		case commit != "":
			rival, before, now = "itself at "+commit, times(1), times(*h.Estimate)
		}
		subject := fmt.Sprintf("ratio of %s to %s at %s", c.chosen, rival, h.Label())
		f := Finding{Name: fmt.Sprintf("keeps its ratio to %s%s at %s", rival, say.In(h.Metric), h.Label()), tabled: true}
		switch h.Answer {
		case result.LimitBroken:
			f.Broken, f.Reason = true, say.Worsened("The "+subject, h, before, now, c.Tolerance)
		case result.CannotTell:
			f.InDoubt, f.Reason = true, say.CannotTell("the "+subject, h, c.Tolerance)+" "+settle(gate, h, commit == "")
		}
		c.out.add(f)
		c.addRow(h, rival, before, now)
	}
}

// addFigure adds the finding on a figure that is exact or needs no rival.
func (c *checker) addFigure(gate *result.Gate, h result.Held, since string) {
	f := Finding{Name: fmt.Sprintf("keeps its %s at %s", h.Metric, h.Label())}
	subject := c.chosen + " at " + h.Label()
	switch {
	case h.Answer == result.CannotTell && h.Rounds == 0 && h.Low != nil && h.High != nil:
		f.Skipped, f.Reason = true, say.ReadOnce(h) // no check could ever pass if this were a doubt
	case h.Answer == result.LimitBroken:
		f.Broken, f.Reason = true, say.Worsened(subject, h, say.HeldFigure(h, h.Before)+" "+since, say.HeldFigure(h, h.Now), c.Tolerance)
	case h.Answer == result.CannotTell:
		f.InDoubt, f.Reason = true, say.CannotTell(subject, h, c.Tolerance)+" "+settle(gate, h, h.Against == "")
	}
	c.out.add(f)
}

func settle(gate *result.Gate, h result.Held, ofRecord bool) string {
	if ofRecord && h.Enough == 0 {
		return say.RecordCoarse
	}
	return say.Settle(gate.Fixed, h.Judgement)
}

func (c *checker) addRow(h result.Held, rival, before, now string) {
	if c.out.Ratios == nil {
		c.out.Ratios = &exhibit.Table{Note: say.RatioTable(c.chosen, c.Tolerance), Columns: []exhibit.Column{
			{Title: "Against"}, {Title: "Case"}, {Title: "Before", Numeric: true}, {Title: "Now", Numeric: true},
			{Title: "Change", Numeric: true}, {Title: "Interval", Numeric: true}, {Title: "Tolerance"},
		}}
	}
	if h.Metric != metric.Time.Name {
		rival = h.Metric + " of " + rival
	}
	answer := exhibit.Cell{Text: say.Answer(h.Answer)}
	switch h.Answer {
	case result.LimitBroken:
		answer.Tone = exhibit.Bad
	case result.CannotTell:
		answer.Tone = exhibit.Warning
	}
	c.out.Ratios.Rows = append(c.out.Ratios.Rows, []exhibit.Cell{
		{Text: rival}, {Text: h.Label()}, {Text: before}, {Text: now}, {Text: say.HeldChange(h)}, {Text: say.HeldInterval(h)}, answer,
	})
}

func times(ratio float64) string { return unit.Number(ratio) + "×" }
