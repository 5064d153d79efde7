package say

import (
	"math"
	"slices"

	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/metric"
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
		all = append(all, wordOr(r, ofStudy, stored).unmarked())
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
	rival := called(f.Rival)
	switch {
	case f.Kind == result.FlipSwitch && f.By != nil && d.SwitchIf != nil:
		gain := math.Floor(1000**f.By) / 1000
		return fill("{} would replace the baseline if switch_if were {} or less, not {}.", rival, percent(gain), plain(setting(*d.SwitchIf)))
	case f.Kind == result.FlipWeight && f.Weight != nil:
		rest := ", and the rest were spread evenly over the other cases"
		if d.Weights != nil {
			rest = ", not " + setting(shareOf(d, f.Case)) + ", and the other cases kept their proportions"
		}
		share := percent(phrase.Roughly(*f.Weight))
		if phrase.Roughly(*f.Weight) >= 1 {
			share = fill("over {}", percent(0.99))
		}
		mix := fill("{} of all calls were", share)
		if len(d.Objective) > 0 && d.Objective[0] == metric.Throughput.Name { // a mean of rates weighs them by time
			mix = fill("your program spent {} of its running time", share)
		}
		return fill("{} would draw level if {}{}{}.", rival, mix, where(f.Case), plain(rest))
	case f.Kind == result.FlipRequirement && f.AheadOn != "":
		var overall, worst string
		if d.Conclusion != nil && d.Conclusion.Cases > 1 {
			overall, worst = " overall", " in its worst case"
		}
		var by text
		if f.By != nil && *f.By > 0 {
			by = fill(" by {}{}", percent(phrase.Roughly(*f.By)), plain(worst))
		}
		is := map[bool]string{false: "is", true: "looks"}[f.Unconfirmed]
		// "Still" is for one that outdoes a winner which has itself outdone others.
		still := map[bool]string{true: " still"}[d.Decisive && f.Rival != d.Baseline]
		return fill(`{} {} {}{}, but fails the requirement "{}"{}.`, rival, plain(is), better(f.AheadOn), plain(still+overall), plain(f.Requirement), by)
	}
	return quoted(f.Text) // it was stored with too little data
}

// Brief returns the lines that follow a recommendation on a terminal: its price, and why each rival is ruled out.
func Brief(d *result.Decision) (lines []string) {
	if c := d.Conclusion; c != nil {
		if found := price(d, c.Costs, unlinked); found != nil {
			lines = append(lines, priceLabel+": "+found.String())
		}
	}
	for _, c := range caveats(d.Remarks, ofStudy) {
		if c.Kind == reason.RuledOut.Kind || c.Kind == reason.MoreRuledOut.Kind {
			lines = append(lines, Words(c.At())) // where it beats the winner is for the report
		}
	}
	return lines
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
		if replacesBaseline(d) {
			v.Label, v.Tone = "Beats the baseline", exhibit.Good
		}
	default:
		v.Label, v.Tone = "No winner", exhibit.Bad
	}
	if c := d.Conclusion; c != nil && d.Weights == nil && (d.Decisive || d.Basis == result.Tie) {
		// An even mix of the cases is what a reader takes a study without weights to mean.
		evenMixLoses := func(f result.Flip) bool {
			return f.Kind == result.FlipWeight && f.Weight != nil && *f.Weight*float64(c.Cases) < 1
		}
		tieOfMix := func(r result.Reason) bool { return r.Kind == reason.TieOfMix.Kind }
		if c.BySize != nil {
			v.Label, v.Tone = "Depends on size", exhibit.Plain
		} else if slices.ContainsFunc(d.Flips, evenMixLoses) || slices.ContainsFunc(d.Findings, tieOfMix) {
			v.Label, v.Tone = "Depends on the mix", exhibit.Plain
		}
	}
	if d.Winner != nil {
		v.Winner = *d.Winner
	}
	if d.Because != "" {
		v.Notes = []exhibit.VerdictNote{{Label: "The team's reason", Text: d.Because}}
	}
	return v
}

// replacesBaseline reports that the winner has beaten an eligible baseline, which would otherwise have stayed.
func replacesBaseline(d *result.Decision) bool {
	return d.Winner != nil && *d.Winner != d.Baseline && standingOf(d, d.Baseline).Eligible
}

// addLegend ends the notes of a verdict with the author's own.
func addLegend(v *exhibit.Verdict, d *result.Decision) {
	if d.Legend != "" {
		v.Notes = append(v.Notes, exhibit.VerdictNote{Label: "Terms", Text: d.Legend})
	}
}

// tieLabel keeps apart the reasons for which a winner may be no clear one.
func tieLabel(d *result.Decision) string {
	var ground string
	if d.Conclusion != nil {
		ground = d.Conclusion.Ground.Kind
	}
	switch m := d.Margin; {
	case m != nil && m.Ratio != nil && m.RatioLow == nil, tooFewToTest(d), ground == reason.Unconfirmed.Kind:
		return "Too few measurements"
	case ground == reason.NotSeparated.Kind, ground == reason.NoneDiffer.Kind:
		return "Too close to call"
	case ground == reason.Alike.Kind:
		return "Tie"
	}
	return "No clear winner"
}

// tooFewToTest reports that a decision is open for want of measurements, and so is no tie.
func tooFewToTest(d *result.Decision) bool {
	return d.Conclusion != nil && slices.Contains([]string{reason.TooFewToSeparate.Kind, reason.TooFewRuns.Kind}, d.Conclusion.Ground.Kind)
}
