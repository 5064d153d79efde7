package say

import (
	"fmt"
	"strings"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

// A Check words what a check finds of the chosen candidate.
type Check struct {
	Chosen    string
	Tolerance float64
}

// Headline answers a whole check.
func (c Check) Headline(answer string) string {
	switch answer {
	case result.LimitBroken:
		return fmt.Sprintf("The decision for %s does not hold.", c.Chosen)
	case result.CannotTell:
		return fmt.Sprintf("Cannot tell whether the decision for %s holds.", c.Chosen)
	}
	return fmt.Sprintf("The decision for %s holds.", c.Chosen)
}

// OnlyVerified answers a check that has timed nothing and found no fault. With judged, the answers were looked at.
func (c Check) OnlyVerified(judged bool) string {
	if judged {
		return fmt.Sprintf("The chosen candidate, %s, still passes verification. Nothing was timed, so it met fewer inputs than in a full check.", c.Chosen)
	}
	return fmt.Sprintf("The chosen candidate, %s, still runs, but is not verified. Nothing was timed.", c.Chosen)
}

// A Claim is what must be true of the chosen candidate. It completes "it ...", and is the same from run to run.
type Claim string

// The claims that name nothing.
const (
	ClaimPresent  Claim = "is in the study"
	ClaimVerified Claim = "passes verification"
	ClaimRuns     Claim = "runs within its limits"
	ClaimCertain  Claim = "is measured beyond doubt"
)

// ClaimMeets is that it meets a requirement.
func ClaimMeets(requirement string) Claim { return Claim("meets " + requirement) }

// ClaimUnbeaten is that a rival does not beat it.
func ClaimUnbeaten(rival string) Claim { return Claim("is not beaten by " + rival) }

// ClaimPrice is that a rival's lead has not grown.
func ClaimPrice(rival string) Claim { return Claim("keeps its price against " + rival) }

// ClaimFinishes is that it can be raced against its earlier self in a case.
func ClaimFinishes(at result.Case) Claim { return Claim("finishes the race at " + at.Label()) }

// ClaimMetric is that a metric has not worsened in any case.
func ClaimMetric(name string) Claim { return Claim("keeps its " + name) }

// ClaimFigure is that a figure has not worsened.
func ClaimFigure(h result.Held) Claim {
	return Claim(fmt.Sprintf("keeps its %s at %s", h.Metric, h.Label()))
}

// Holds says that a claim is true.
func (c Claim) Holds() string { return "It " + string(c) + "." }

// Unknown says that a claim was not tested, and why.
func (c Claim) Unknown(why string) string { return "Whether it " + string(c) + " is unknown. " + why }

// Why a claim was not tested.
const (
	NoVerifyStage  = "The study has no verify stage."
	WeightsChanged = "The weights have changed since the record."
)

// Gone says that no candidate has the name.
func (c Check) Gone() string { return c.Chosen + " is no longer among the candidates." }

// NowWrong says how a candidate has failed verification. The detail has the input, and a diff or a traceback.
func NowWrong(name string, w *result.Counterexample) (reason, detail string) {
	if w == nil {
		return name + " fails verification.", ""
	}
	verb, trace := "is wrong", ""
	if w.Failure != nil {
		verb, trace = "fails", w.Failure.Stderr
	}
	return fmt.Sprintf("%s now %s at %s (check: %s, seed %d): %s", name, verb, w.Label(), w.Check, w.Seed, w.Message),
		strings.TrimSpace("input: " + w.Input + "\n" + w.Diff + trace)
}

// Fails says that it fails in a case.
func (c Check) Fails(at result.Case, f *result.Failure) string {
	return fmt.Sprintf("%s now fails at %s: %s", c.Chosen, at.Label(), f.Message)
}

// Poor says that its quality in a case is below the least.
func (c Check) Poor(at result.Case, quality, least float64) string {
	return fmt.Sprintf("%s now has a quality of %s at %s, where min_quality is %s.", c.Chosen, unit.Percent(quality), at.Label(), unit.Percent(least))
}

// Dissent says that it is the oracle, and that a rival has come to disagree. With changed, its own code has.
func (c Check) Dissent(rival string, at result.Case, changed bool) string {
	if changed {
		return fmt.Sprintf("%s is the oracle, has changed, and no longer agrees with %s at %s.", c.Chosen, rival, at.Label())
	}
	return fmt.Sprintf("%s is the oracle, and no longer agrees with %s at %s. The code of neither has changed, so look at what they read: either may be wrong.",
		c.Chosen, rival, at.Label())
}

// Misses says that it breaks a requirement.
func (c Check) Misses(f result.Finding) string {
	return fmt.Sprintf("%s now misses %q: %s.", c.Chosen, f.Text, f.Detail)
}

// NowRuledOut gives the grounds on which a candidate can no longer be chosen.
func NowRuledOut(name string, grounds []result.Reason) string {
	var reasons []string
	for _, r := range grounds {
		reasons = append(reasons, Words(r))
	}
	return fmt.Sprintf("%s is now ruled out: it %s.", name, strings.Join(reasons, "; it "))
}

func multiple(ratio float64) string { return unit.Number(ratio) + "×" }

// BeatenOverall says that it has lost the test over all cases, in which it is A.
func (c Check) BeatenOverall(o result.Overall) string {
	reason := fmt.Sprintf("%s is now decisively beaten by %s on %s over all cases", c.Chosen, o.B, o.Metric)
	if o.Ratio != nil {
		reason += fmt.Sprintf(", where its figure is %s the rival's", multiple(1 / *o.Ratio))
	}
	return reason + "."
}

// Outcounted says that it loses more cases than it wins, and quotes one in which it is A.
func (c Check) Outcounted(p result.Pair, lost, won int) string {
	reason := fmt.Sprintf("%s is now decisively beaten by %s (cases lost: %d, won: %d)", c.Chosen, p.B, lost, won)
	if p.Ratio != nil {
		reason += fmt.Sprintf("; at %s it takes %s as long", p.Label(), multiple(1 / *p.Ratio))
	}
	return reason + "."
}

// Outranked says that a rival optimizer is ranked ahead.
func (c Check) Outranked(rival string, ranks map[string]float64) string {
	return fmt.Sprintf("%s is now decisively beaten by %s, with a mean rank of %s against %s.", c.Chosen, rival, unit.Number(ranks[c.Chosen]), unit.Number(ranks[rival]))
}

// Price says what has become of a rival's lead, whose two factors h has. It is broken or in doubt.
func (c Check) Price(h result.Held) string {
	if h.Answer != result.LimitBroken {
		return CannotTell("the price of "+c.Chosen+" against "+h.Against, h, c.Tolerance)
	}
	return fmt.Sprintf("The price of %s has risen by %.1f%%: %s was %s better on %s, and is now %s better; the tolerance is %s.",
		c.Chosen, 100*(*h.Estimate-1), h.Against, multiple(h.Before), h.Metric, multiple(h.Now), unit.Percent(c.Tolerance))
}

// Figure says how one of its figures stands, which is broken or in doubt. It was held against its own at a commit or, with none, in the record.
func (c Check) Figure(h result.Held, commit string) string {
	subject, since := c.Chosen+phrase.At(h.Case), " in the record"
	if h.Answer != result.LimitBroken {
		return CannotTell(subject, h, c.Tolerance)
	}
	if commit != "" {
		since = " at commit " + commit
	}
	return Worsened(subject, h, HeldFigure(h, h.Before)+since, HeldFigure(h, h.Now), c.Tolerance)
}

// RoughRise says that a figure which was read only once has risen past the tolerance.
func (c Check) RoughRise(h result.Held) string {
	return fmt.Sprintf("Cannot tell whether %s%s is within %s%s: it was %s and is %s, but one reading is too rough for that. "+
		"With --against, a benchmark stage reads it in every round.",
		c.Chosen, phrase.At(h.Case), unit.Percent(c.Tolerance), In(h.Metric), HeldFigure(h, h.Before), HeldFigure(h, h.Now))
}

// A CheckedRatio is one of its ratios: to a rival or, if there is a commit, to its own code there.
type CheckedRatio struct {
	Check
	result.Held
	Commit string
}

// parts gives what it is held against, and its two figures or its two ratios.
func (r CheckedRatio) parts() (rival, before, now string) {
	if r.Commit != "" {
		return "itself at " + r.Commit, HeldFigure(r.Held, r.Before), HeldFigure(r.Held, r.Now)
	}
	return r.Against, multiple(r.Before), multiple(r.Now)
}

// Claim is that the ratio has not worsened.
func (r CheckedRatio) Claim() Claim {
	rival, _, _ := r.parts()
	return Claim(fmt.Sprintf("keeps its ratio to %s%s at %s", rival, In(r.Metric), r.Label()))
}

// Sentence says how the ratio stands, which is broken or in doubt.
func (r CheckedRatio) Sentence() string {
	if r.Commit != "" {
		return r.Figure(r.Held, r.Commit)
	}
	rival, before, now := r.parts()
	subject := fmt.Sprintf("ratio of %s to %s at %s", r.Chosen, rival, r.Label())
	if r.Answer == result.LimitBroken {
		return Worsened("The "+subject, r.Held, before, now, r.Tolerance)
	}
	return CannotTell("the "+subject, r.Held, r.Tolerance)
}

// Table returns the table for ratios like this one, without rows.
func (r CheckedRatio) Table() *exhibit.Table {
	figures := fmt.Sprintf("Each ratio is the time of %s, or the metric named, over the other's.", r.Chosen)
	if r.Commit != "" {
		figures = fmt.Sprintf("Each figure is the time of %s, or the metric named. The change is computed run by run, so it can differ from that of the two figures.", r.Chosen)
	}
	return &exhibit.Table{Note: figures + " " + WhenKept(r.Tolerance), Columns: []exhibit.Column{
		{Title: "Against"}, {Title: "Case"}, {Title: "Before", Numeric: true}, {Title: "Now", Numeric: true},
		{Title: "Change", Numeric: true}, {Title: "Interval", Numeric: true}, {Title: "Tolerance"},
	}}
}

// Row returns the ratio's row of that table.
func (r CheckedRatio) Row() []exhibit.Cell {
	rival, before, now := r.parts()
	if r.Metric != metric.Time.Name {
		rival += ", in " + r.Metric
	}
	answer := exhibit.Cell{Text: Answer(r.Answer)}
	switch r.Answer {
	case result.LimitBroken:
		answer.Tone = exhibit.Bad
	case result.CannotTell:
		answer.Tone = exhibit.Warning
	}
	return []exhibit.Cell{
		{Text: rival}, {Text: r.Label()}, {Text: before}, {Text: now}, {Text: HeldChange(r.Held)}, {Text: HeldInterval(r.Held)}, answer,
	}
}

// NothingToRace says why its self at a commit has no time in a case: the failure or, with none, that it lacks the case.
func NothingToRace(commit string, at result.Case, f *result.Failure) string {
	if f == nil {
		return fmt.Sprintf("At %s it does not run %s, so there is nothing to race there.", commit, at.Label())
	}
	return fmt.Sprintf("At %s it failed at %s, so there is nothing to race there: %s", commit, at.Label(), f.Error())
}
