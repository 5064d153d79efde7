package say

import (
	"slices"
	"strings"

	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/result"
)

// Drivers lists what the decision had to meet, and what it went by. The verdict may be nil.
func (r *Record) Drivers(v *exhibit.Verdict) (drivers []string) {
	if len(r.Verification.Candidates) > 0 {
		drivers = append(drivers, "Its answers must pass the study's checks.")
	}
	if standings := r.Standings; len(standings) > 0 {
		for i, q := range standings[0].Requirements {
			words := "It must meet " + q.Text
			if slices.ContainsFunc(standings, func(s result.Standing) bool { return s.Requirements[i].Worst != nil }) {
				words += " in every case" // a fact has no cases
			}
			drivers = append(drivers, words+".")
		}
	}
	switch {
	case v != nil && v.Objective != "" && (len(r.Objective) > 0 || r.Baseline != ""):
		drivers = append(drivers, "The objective is "+strings.ToLower(v.Objective[:1])+v.Objective[1:])
	case len(r.Ranking.Names) > 0:
		drivers = append(drivers, "A better rank over the test functions is preferred.")
	case len(r.Series) > 0 && len(drivers) > 0:
		drivers = append(drivers, "Within that, faster is better.")
	case len(r.Series) > 0:
		drivers = append(drivers, "Faster is better.")
	}
	if r.Because != "" {
		drivers = append(drivers, "The team has a reason of its own: "+r.teamsReason()+".")
	}
	return drivers
}

// teamsReason is fit to end a sentence.
func (r *Record) teamsReason() string { return strings.TrimRight(strings.TrimSpace(r.Because), ".") }

// WhyChosen completes "Chosen option: X, because".
func (r *Record) WhyChosen() string {
	switch {
	case r.Winner == nil:
		return ""
	case r.Basis == result.Chosen:
		return "the team chose it: " + r.teamsReason()
	case r.Basis == result.Kept:
		return "it is the baseline, and no option that qualifies is shown to be better by enough to switch"
	case r.Basis == result.OnlyEligible:
		return "it is the only option that qualifies"
	case r.Basis == result.Doubtful && slices.ContainsFunc(standingOf(r.Decision, *r.Winner).Requirements, result.Finding.InDoubt):
		return "it comes first, though it is not shown to meet every requirement"
	case r.Basis == result.Doubtful:
		return "it comes first, though its time may not be that of the work"
	case r.Basis == result.Tie && r.Conclusion != nil && r.Conclusion.Gain != nil:
		return "it beats " + r.Baseline + ", which is in use today, and no option that qualifies is shown to be better"
	case tooFewToTest(r.Decision):
		return "it comes first by its figures; there are too few measurements to show that it is the best"
	case r.Basis == result.Tie:
		return "it comes first on a tie-break; the evidence does not show that it is the best"
	case len(r.Ranking.Names) > 0:
		return "it ranks better than each other option that qualifies"
	case r.Basis == result.BetterOn || len(r.Objective) > 1:
		var goals []string
		for _, name := range r.Objective {
			goals = append(goals, MetricName(name))
		}
		return "of the options that qualify it does best on " + strings.Join(goals, ", then ")
	case slices.ContainsFunc(r.Standings, func(s result.Standing) bool { return s.Name == *r.Winner && s.Losses > 0 }):
		return "on balance it is the fastest of the options that qualify, though not in every case"
	}
	return "it is the fastest of the options that qualify"
}
