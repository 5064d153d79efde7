package say

import "github.com/assay/assay/stages/reason"

// onCandidates words the grounds for ruling out, each of which completes "it ...",
// and the caveats of a decision.
var onCandidates = wording{
	reason.Wrong.Kind:           `failed verification{{if .Cases}}{{if not .Texts}} with a wrong answer{{end}}{{.Example}}{{if .Texts}}: {{.Text 0}}{{end}}{{end}}`,
	reason.WrongWhenTimed.Kind:  `gave a wrong answer while it was timed{{.Where}}; {{.Text 0}}`,
	reason.Crashed.Kind:         `failed` + failure,
	reason.TimedOut.Kind:        `timed out` + failure,
	reason.OutOfMemory.Kind:     `passed the memory budget` + failure,
	reason.Skipped.Kind:         `was skipped{{.Where}}`,
	reason.LowQuality.Kind:      `has a quality as low as {{.Percent 0}}{{.First}}, where min_quality is {{.Share 1}}{{if gt (len .Cases) 1}}, and falls short{{.Rest}} too{{end}}`,
	reason.LossNotAccepted.Kind: `has a quality as low as {{.Percent 0}}{{.Where}}, and the study accepts no loss (to accept one, set min_quality in verify)`,
	reason.OverBudget.Kind:      `takes up to {{.Memory 0}}{{.Where}}, over the memory budget of {{.Setting 0}}`,
	reason.Misses.Kind:          `fails the requirement "{{.Setting 0}}": {{if .Because}}{{.Cause 0}}{{else}}{{.Text 1}}{{end}}`,
	reason.NotTimed.Kind:        `was not timed`,
	reason.NoFigure.Kind:        `has no {{.Spelt 0}} figure, which the objective needs`,
	reason.NotRanked.Kind:       `was not ranked`,
	reason.FailedTrial.Kind:     `failed in {{.Noun 0 "trial"}}`,

	reason.TooFewCandidates.Kind: insufficient + `the study has {{.Raw 0}}.`,
	reason.TooFewVerified.Kind:   insufficient + `{{.Raw 0}} of {{.Raw 1}} passed verification.`,
	reason.Unverified.Kind:       `None of the candidates was verified, so the decision assumes that all give right answers.`,
	reason.RuledOut.Kind: `{{.Name 0}} is ruled out: ` + causes + `.` +
		`{{if .Cases}} It is {{.Better}} than {{.Name 1}}{{.Where}}.{{end}}`,
	reason.WinnerGrows.Kind:   `The memory of {{.Name 0}} keeps growing, by {{.Size 0}} a call{{.Where}}. A limit on peak_rss would rule it out.`,
	reason.MoreRuledOut.Kind:  `Also ruled out: {{.Names 0}}.`,
	reason.OrderUnproven.Kind: `{{.Name 0}} comes first by its figures alone: there are too few {{.Text 0}}s to show that it is ahead of {{.Names 1}}, or that they are alike.`,
	reason.TooFewCalls.Kind: `{{.Name 0}} is not shown to meet "{{.Setting 0}}"{{.Where}}: {{.Raw 0}} calls were timed singly, and that takes {{.Raw 1}}. ` +
		`Raise repetitions, or use a lower percentile.`,
	reason.RequirementInDoubt.Kind: `Assay cannot tell whether {{.Name 0}} meets "{{.Setting 0}}": {{.Cause 0}}.{{if gt (len .Because) 1}} {{.Cause 1}}{{end}}`,
	reason.SwitchInDoubt.Kind:      `Assay cannot tell whether {{.Name 0}} is {{.Better}} by the {{.Setting 0}} that a switch needs.{{if .Because}} {{.Cause 0}}{{end}}`,
	reason.MoreBudget.Kind:         `A config with budget = "{{.Setting 0}}" should settle it.`,
	reason.MoreRounds.Kind:         `About {{.Text 0}} rounds should settle it.`,

	reason.Ahead.Kind:       `{{.Name 0}} is {{.Better}} than {{.Name 1}}{{.Where}}.`,
	reason.MoreAhead.Kind:   `Also {{.Better}} in some cases: {{.Names 0}}.`,
	reason.Lacking.Kind:     `{{.Name 0}} has no measurement{{.Where}}, so it was not compared there.`,
	reason.MoreLacking.Kind: `Also lacking cases: {{.Names 0}}.`,
	reason.Tie.Kind:         `{{.Name 0}} comes before {{.Names 1}} only {{.Cause 0}}. Any difference is small, so you may choose on other grounds, such as simplicity.`,
	reason.TieUntested.Kind: `{{.Name 0}} comes before {{.Names 1}} only {{.Cause 0}}. The measurements show neither that it is better nor that they are the same.`,
	reason.TieOfMix.Kind:    `{{.Name 0}} and {{.Name 1}} each lead by far in some cases, and are about level by the geometric mean. So your mix of cases decides, and the study gives no weights for it.`,
	reason.ByScore.Kind:     `by its score over all candidates`,
	reason.ByCoverage.Kind:  `because it lacks fewer cases`,
	reason.ByMedian.Kind:    `by its lower median`,
	reason.ByLargest.Kind:   `by its lower median at the largest size`,
	reason.ByFigure.Kind:    `by a slight lead on {{.Spelt 0}}`,
	reason.ByName.Kind:      `by its name`,
	reason.Behind.Kind:      `{{.Name 1}} wins more cases, but {{.Name 0}} is ahead over all of them. Remove objective to decide by that, and set weights to say which cases matter.`,
	reason.TieBroken.Kind:   `On {{.Spelt 0}}, the measurements cannot tell {{.Name 0}} from {{.Names 1}}, so {{.Spelt 1}} decided. That does not show that they are the same on {{.Spelt 0}}.`,
	reason.TieOfRanks.Kind:  `Only more test functions could settle whether {{.Name 0}} is the best. Running the same ones again would not settle it.`,
}

const causes = `{{range $i, $_ := .Because}}{{if $i}}; {{end}}it {{$.Cause $i}}{{end}}`

const failure = `{{.Where}}: {{.Text 0}}{{if .Figure 0}}, and failed in {{.Noun 0 "more case"}}{{end}}`

const insufficient = `There are insufficient candidates for a comparison, which takes two: `
