package say

import "github.com/assay/assay/stages/reason"

// onConclusions words the grounds of a decision. Each is a clause of its recommendation.
var onConclusions = wording{
	reason.ChoiceRuledOut.Kind: `the team's choice, {{.Name 0}}, is ruled out, as ` + causes,
	reason.NoCandidates.Kind:   `there are no candidates`,
	reason.NonePassed.Kind:     `no candidate passed verification`,
	reason.NoneMeets.Kind:      `no candidate meets "{{.Setting 0}}"`,
	reason.TooFewTimed.Kind: `too few operations{{if .Candidates}} of {{.Names 0}}{{end}} were timed for a {{.MetricName}}, which needs {{.Count 0}} in each case` +
		`{{if .Candidates}}, and the rest are ruled out on other grounds{{end}}`,
	reason.Unopposed.Kind:          `{{.Name 0}} shares no case with any rival, so they were not compared`,
	reason.NoJudge.Kind:            `{{.Name 0}} and {{.Name 1}} disagree{{.Where}}, and the oracle, {{.Text 0}}, gave no answer there`,
	reason.AllRuledOut.Kind:        `every candidate is ruled out`,
	reason.OptimizersRuledOut.Kind: `every optimizer is ruled out`,

	reason.NothingVerified.Kind: `all answers were empty{{.Where}}, so nothing was verified`,
	reason.AnswersUnseen.Kind:   `some of its answers were never checked`,
	reason.RateNotKept.Kind:     `the generator could not keep the rate{{.Where}}`,
	reason.WorkLeftRunning.Kind: `it leaves work running after it returns, which is not in its time`,
	reason.NoContention.Kind:    `other work on the machine kept the clients from running side by side{{.Where}}, so they hardly contended; measure again when it is idle`,
	reason.AnswersKept.Kind:     `every call got the same input, and by their first calls it is not ahead; ` + toVary,
	reason.LimitUnproven.Kind:   `too few calls were timed to show that it meets "{{.Setting 0}}"{{.Where}}`,
	reason.LimitInDoubt.Kind:    `Assay cannot tell whether it meets "{{.Setting 0}}"{{.Where}}`,
	reason.PrintedNothing.Kind:  `{{.Name 0}} printed nothing where a rival printed something, so it may not have done the work; add a verify stage`,
	reason.InputEdited.Kind:     `{{.Name 0}} changes {{.Text 0}}, so only the first run has the work to do; put the file back in a prepare`,

	// The rest of these two depends on the whole decision: see claim.
	reason.AheadOverall.Kind: `is {{.Better}} than`,
	reason.MoreCasesWon.Kind: `is faster than`,

	reason.RivalLacks.Kind:     `{{.Name 0}} has no {{.MetricName}} figure in {{.Noun 0 "case"}}`,
	reason.RivalUnmatched.Kind: `{{.Name 0}} is not shown to be as good on the first metric of the objective`,
	reason.GainTooSmall.Kind:   `a switch needs {{.Bar 0}}, and {{.Name 0}} is not shown to gain that much`,
	reason.NoRivalAhead.Kind:   `no other eligible option is shown to be {{.Better}}`,
	reason.AllUntouched.Kind:   `every benchmark is untouched, so the candidates cannot differ in any`,
	reason.RestUntouched.Kind:  `the benchmarks that all candidates have are untouched, but Assay cannot tell whether {{.Name 0}} meets "{{.Setting 0}}", as ` + causes,

	reason.WinnerLacks.Kind:  `it was not measured in {{.Noun 0 "case"}} in which {{.Name 0}} was`,
	reason.BarNotMet.Kind:    `{{.Name 0}} beats it, but is not shown to gain enough on the baseline for a switch`,
	reason.Alike.Kind:        `it and {{.Name 0}} are the same` + onMetric + `, to within {{.Share 0}}`,
	reason.NotSeparated.Kind: `it is too close to call against {{.Names 0}}` + onMetric,
	reason.Unconfirmed.Kind:  `the measurements are too few, or vary too much, to confirm its difference from {{.Name 0}}` + onMetric,
	reason.Overtaken.Kind:    `it wins more cases, yet {{.Name 0}} is ahead overall`,
	reason.Untested.Kind:     `it could not be tested against {{.Name 0}}`,
	reason.CasesSplit.Kind:   `{{.Name 0}} is faster in {{.Noun 0 "case"}} and slower in {{.Count 1}}`,

	reason.TooFewToSeparate.Kind: tooFewToSeparate,
	reason.TooFewRuns.Kind:       tooFewToSeparate + `; assay race can measure more`,

	reason.OnlyVerified.Kind:  `the only candidate that passed verification; there are insufficient candidates to compare`,
	reason.OnlyCandidate.Kind: `the only candidate; there are insufficient candidates to compare`,
	reason.OnlyLeft.Kind:      `the only candidate that is not ruled out`,
	reason.OnlyOptimizer.Kind: `the only optimizer that is not ruled out`,

	reason.AheadInAllPairs.Kind: `it beats every other optimizer (largest adjusted p: {{.P 0}})`,
	reason.BehindInAPair.Kind:   `head to head, it loses to {{.Name 0}}`,
	reason.NoneDiffer.Kind:      `the optimizers are too close to call, by Friedman's test`,
}

const tooFewToSeparate = `there are too few {{.Text 0}}s to test it against {{.Name 0}}` + onMetric

// onMetric leaves out time, which is taken for granted, and "on time" would be misread.
const onMetric = `{{if .Metric}}{{if ne .Metric.Name "time"}} on {{.MetricName}}{{end}}{{end}}`

// onOutlook words the consequences of a decision.
var onOutlook = wording{
	reason.ExpectedTime.Kind: `Expect {{.Name 0}} to take about {{.Time 0}} a call{{.Where}}{{if gt (.Figure 1) 1.0}}, its slowest case{{end}}` +
		`{{if gt (len .Figures) 2}}; the 95th percentile is {{.Time 2}}{{if lt (.Figure 2) (.Figure 0)}}, which is less, since a few slow calls raise the mean{{end}}{{end}}.`,
	reason.ExpectedFigure.Kind: `Expect the {{.MetricName}} of {{.Name 0}} to be about {{.Value 0}}{{.Where}}{{if gt (.Figure 1) 1.0}}, its worst case{{end}}.`,
	reason.ExpectedService.Kind: `Expect {{.Name 0}} to serve {{.Beside "throughput" "its load"}}{{.Where}}, ` +
		`with a median latency of {{.Beside "median" "unknown length"}} and a {{.MetricName}} of {{.Time 0}}.`,
	reason.ExpectedLimit.Kind: `It keeps {{.Setting 0}} within {{.Limit 0}} up to about {{.Value 1}}{{.Where}}, on {{.Noun 2 "core"}} that it shared with the load generator.`,

	reason.ExpectedMemory.Kind:  `Its process peaks at {{.Value 0}} of memory` + besideRival + `.`,
	reason.ExpectedSetup.Kind:   `Its set-up takes up to {{.Value 0}}` + besideRival + `; the times leave that out.`,
	reason.ExpectedOutput.Kind:  `Its output is up to {{.Value 0}}` + besideRival + `.`,
	reason.ExpectedQuality.Kind: `Its answers are approximate, with a quality of {{.Percent 0}} at worst{{.Where}}.`,
	reason.ExpectedRank.Kind: `Over {{.Noun 0 "function"}}, {{.Name 0}} has a mean rank of {{.Number 1}} among {{.Noun 2 "optimizer"}}; ` +
		`a rank says how often it is ahead, not by how much.`,

	reason.CoversSizes.Kind: `The evidence covers {{if eq (.Figure 0) (.Figure 1)}}only n = {{else}}sizes from {{.Count 0}} to {{end}}{{.Count 1}}; ` +
		`measure again before relying on it for other sizes.`,
	reason.CoversAxes.Kind:      `It was measured with {{.Axes}}; measure again before relying on it for other values.`,
	reason.CoversFunctions.Kind: `The evidence covers these functions at this budget; run the study again for problems or budgets unlike them.`,

	reason.Reading.Kind: `{{.Value 0}}`,
}

const besideRival = `{{.Where}}{{if .Candidates}}, against {{.Value 1}} for {{.Name 0}}{{end}}`

// onRequirements words what was found of a candidate on a requirement.
var onRequirements = wording{
	reason.WorstFigure.Kind: `{{.Value 0}}{{.Where}}{{if gt (len .Figures) 1}}, where the limit is {{.Value 1}}{{end}}`,
	reason.WorstRatio.Kind: `{{.Value 0}}{{.Where}}, which is {{.Ratio 1}} the baseline's ` +
		`({{if gt (len .Figures) 2}}interval {{.Ratio 2}} to {{.Ratio 3}}{{else}}too few measurements for an interval{{end}})`,
	reason.FigureInDoubt.Kind: `{{.Value 0}}{{.Where}}, ` +
		`{{if gt (len .Figures) 1}}which may be anything from {{.Value 1}} to {{.Value 2}}{{else}}with too few measurements for an interval{{end}}`,
	reason.Unmeasured.Kind:     `no {{.MetricName}} figure{{.Where}}{{if .Figures}}, as it needs {{.Count 0}} timed operations{{end}}`,
	reason.Grows.Kind:          `its memory keeps growing, by {{.Size 0}} a call{{.Where}}`,
	reason.BaselineLacks.Kind:  `the baseline has no {{.MetricName}} figure{{.Where}}`,
	reason.PerhapsRenamed.Kind: `it has lost {{.Labels}}, perhaps renamed with other code`,
	reason.NewBenchFails.Kind:  `{{.Labels}} fails`,
	reason.IsBaseline.Kind:     `it is the baseline`,
	reason.NotMeasured.Kind:    `not measured`,
	reason.NoSetup.Kind:        `it has no set-up`,
	reason.IsExact.Kind:        `{{.Stated "100%"}}, as it is exact`,
	reason.Stated.Kind:         `the study states {{.Setting 0}}`,
	reason.NotStated.Kind:      `no {{.Setting 0}} is stated`,
}
