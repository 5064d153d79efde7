package say

import (
	"math"
	"slices"

	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
)

// Decision gives a decision that was just made the sentences of its findings, for
// those who read the JSON.
func Decision(d *result.Decision) {
	findings := d.Findings
	d.Remarks = result.Remarks{}
	Remark(&d.Remarks, findings...)
	for i := range d.Standings {
		s := &d.Standings[i]
		for j, f := range s.Requirements {
			s.Requirements[j].Detail = detail(f).String()
		}
		for j, ground := range s.Grounds {
			s.Reasons = append(s.Reasons, Words(ground))
			if ground.Kind == reason.Misses.Kind { // its second text is the detail
				s.Grounds[j] = ground.Quoting(ground.Texts[0], Words(ground.Because[0]))
			}
		}
	}
	for i, f := range d.Flips {
		d.Flips[i].Text = flip(d, f).String()
	}
	for _, r := range d.Conclusion.Outlook {
		d.Consequences = append(d.Consequences, Words(r))
	}
	d.Recommendation = recommendation(d, unlinked).String()
}

func unlinked(*result.Gap) string { return "" }

// detail words a candidate's result on a requirement.
func detail(f result.Finding) text { return wordOr(f.Found, ofStudy, f.Detail) }

func consequences(d *result.Decision) (all []text) {
	for i, stored := range d.Consequences {
		var r result.Reason
		if c := d.Conclusion; c != nil && len(c.Outlook) == len(d.Consequences) {
			r = c.Outlook[i]
		}
		all = append(all, wordOr(r, ofStudy, stored))
	}
	return all
}

// standingOf returns that of a candidate, or else an empty one.
func standingOf(d *result.Decision, name string) result.Standing {
	if i := slices.IndexFunc(d.Standings, func(s result.Standing) bool { return s.Name == name }); i >= 0 {
		return d.Standings[i]
	}
	return result.Standing{}
}

// flip words one thing that would change a decision.
func flip(d *result.Decision, f result.Flip) text {
	rival := plain(f.Rival)
	switch {
	case f.Kind == result.FlipSwitch && f.By != nil && d.SwitchIf != nil:
		gain := math.Floor(1000**f.By) / 1000
		return fill("{} would replace the baseline if switch_if were {} or less, not {}.", rival, percent(gain), percent(*d.SwitchIf))
	case f.Kind == result.FlipWeight && f.Weight != nil:
		now := plain(", with the other cases in equal parts")
		if d.Weights != nil {
			now = fill("; it has {}", percent(shareOf(d, f.Case)))
		}
		return fill("{} draws level when the case {} has {} of the calls{}.", rival, place(f.Label(), f.Case), percent(*f.Weight), now)
	case f.Kind == result.FlipRequirement && f.AheadOn != "":
		var by, missed text
		if f.By != nil {
			by = fill(" by {}", percent(*f.By))
		}
		for _, found := range standingOf(d, f.Rival).Requirements {
			if found.Text == f.Requirement {
				missed = detail(found)
			}
		}
		return fill("{} is {}, and only {} keeps it out, which it misses{}: {}.", rival, better(f.AheadOn), quoted(f.Requirement), by, missed)
	}
	return quoted(f.Text) // it was stored with too little data
}

// shareOf returns the share of the calls that the study gives a case.
func shareOf(d *result.Decision, c result.Case) float64 {
	if i := slices.IndexFunc(d.Weights, func(w result.Weight) bool { return w.Case == c }); i >= 0 {
		return d.Weights[i].Share
	}
	return 0
}

// headline gives a decision its label and its tone.
func headline(d *result.Decision) *exhibit.Verdict {
	v := &exhibit.Verdict{Tone: exhibit.Warning}
	switch d.Basis {
	case result.Faster, result.BetterOn:
		v.Label, v.Tone = "Decisive", exhibit.Good
	case result.Kept:
		v.Label, v.Tone = "Baseline kept", exhibit.Plain
	case result.Chosen:
		v.Label, v.Tone = "The team's choice", exhibit.Plain
	case result.Doubtful:
		v.Label = "In doubt"
	case result.OnlyEligible:
		v.Label = "Only one eligible"
	case result.Tie:
		v.Label = tieLabel(d)
	default:
		v.Label, v.Tone = "No winner", exhibit.Bad
	}
	if d.Winner != nil {
		v.Winner = *d.Winner
	}
	if d.Because != "" {
		v.Notes = []exhibit.VerdictNote{{Label: "The team's reason", Text: d.Because}}
	}
	return v
}

func tieLabel(d *result.Decision) string {
	switch m := d.Margin; {
	case m != nil && m.Ratio != nil && m.RatioLow == nil, tooFewToTest(d):
		return "Too few measurements"
	case d.WorstCase != nil:
		return "No clear winner"
	}
	return "Tie"
}

// tooFewToTest reports that a decision is open for want of measurements, and so is no tie.
func tooFewToTest(d *result.Decision) bool {
	return d.Conclusion != nil && slices.Contains([]string{reason.TooFewToSeparate.Kind, reason.TooFewRuns.Kind}, d.Conclusion.Ground.Kind)
}
