package say

import (
	"fmt"
	"strings"
	"time"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

// Answer says in a word or two how something stands to a limit.
func Answer(answer string) string { return strings.ReplaceAll(answer, "_", " ") }

// HeldChange spells the change that was judged, or is "" if a figure was zero.
func HeldChange(h result.Held) string {
	if !h.Relative || h.Estimate == nil {
		return ""
	}
	return Change(*h.Estimate)
}

// HeldInterval spells the interval on which a change was judged.
func HeldInterval(h result.Held) string {
	switch {
	case !h.Relative:
		return ""
	case h.Low == nil || h.High == nil:
		return "too few runs"
	}
	return Change(*h.Low) + " to " + Change(*h.High)
}

// HeldFigure spells a figure of the metric that was held.
func HeldFigure(h result.Held, x float64) string {
	if m, err := metric.Named(h.Metric, nil); err == nil {
		return m.Unit.Format(x)
	}
	return unit.Number(x)
}

// In names a metric after a subject, unless it is time: " in allocs".
func In(name string) string {
	if name == metric.Time.Name {
		return ""
	}
	return " in " + name
}

// CannotTell says what could be seen of a limit in doubt.
func CannotTell(subject string, h result.Held, share float64) string {
	seen := "there are too few runs for an interval"
	switch {
	case h.Low == nil || h.High == nil:
	case h.Relative:
		seen = fmt.Sprintf("the change is between %s and %s", Change(*h.Low), Change(*h.High))
	default:
		seen = fmt.Sprintf("it was %s, and is between %s and %s", HeldFigure(h, h.Before), HeldFigure(h, *h.Low), HeldFigure(h, *h.High))
	}
	return fmt.Sprintf("Cannot tell whether %s is within %s%s: %s.", subject, unit.Percent(share), In(h.Metric), seen)
}

// Settle says what would settle some doubts. With fixed, the number of rounds was fixed.
func Settle(fixed bool, doubts ...result.Judgement) string {
	if fixed {
		return "The number of runs is fixed; without --runs and repetitions, Assay samples until it can tell."
	}
	var budget float64
	for _, j := range doubts {
		if j.Budget == 0 {
			return "No budget within reason would settle it; use a quieter machine, or a wider limit."
		}
		budget = max(budget, j.Budget)
	}
	return fmt.Sprintf("--set budget=%s should settle it.", unit.Duration(time.Duration(budget)))
}

// Worsened says by how much a subject has broken a limit. Before and now are spelled already.
func Worsened(subject string, h result.Held, before, now string, share float64) string {
	by := ""
	if h.Relative && h.Estimate != nil {
		by = " by " + strings.TrimLeft(Change(*h.Estimate), "+-")
	}
	return fmt.Sprintf("%s has worsened%s%s, from %s to %s; the tolerance is %s.", subject, In(h.Metric), by, before, now, unit.Percent(share))
}

// What a check says where a record cannot show a change.
const (
	RecordedAlone = "no rival was timed beside it both in the record and now"
	LoadDisturbed = "the generator of load was behind, or the clients were starved"
	RecordCoarse  = "The record is too coarse to settle it. " + recordAgain
	recordAgain   = "Use --against to race it against a commit, or record the study again with assay adr."
)

// Unseen says why a record shows nothing of a metric.
func Unseen(subject, metricName, why string, share float64) string {
	return fmt.Sprintf("Cannot tell whether %s is within %s%s: %s. %s", subject, unit.Percent(share), In(metricName), why, recordAgain)
}

// ReadOnce says that a figure is too rough for a tolerance.
func ReadOnce(h result.Held) string {
	return fmt.Sprintf("It was %s and is %s, but is read only once, so a small rise may not show.", HeldFigure(h, h.Before), HeldFigure(h, h.Now))
}

// RequirementInDoubt says what could be seen of a requirement, and what would settle it.
func RequirementInDoubt(name string, f result.Finding, fixed bool) string {
	return fmt.Sprintf("Cannot tell whether %s meets %q: %s. %s", name, f.Text, f.Detail, Settle(fixed, *f.Judged))
}

// RacedCommit says why a check has raced a commit that nobody named.
func RacedCommit(name, commit string) string {
	return fmt.Sprintf("Commit %s has the code that the record measured, so today's %s was raced against that version of it.", commit, name)
}

// NotRaced says why a check has fallen back on the recorded ratios.
func NotRaced(commit string, err error) string {
	return fmt.Sprintf("The recorded ratios are held, since the record's commit %s could not be raced: %v", commit, err)
}

// WhenKept gives the rule by which a limit on worsening is kept, since its interval may reach past it.
func WhenKept(share float64) string {
	return fmt.Sprintf("The limit of %s is kept if the change is within it, and the interval rules out %s.", unit.Percent(share), unit.Percent(2*share))
}

// NotLookedAt says that a candidate has passed verification only because nothing judged its answers.
func NotLookedAt(name string) string {
	return fmt.Sprintf("Not all the answers of %s were looked at; the caveats of assay run say why.", name)
}
