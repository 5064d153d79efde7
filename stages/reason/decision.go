package reason

// The grounds for ruling a candidate out. Each completes "it ...".
var (
	Wrong          = kind("wrong", `failed verification{{if .Cases}}{{if not .Texts}} with a wrong answer{{end}}{{.Example}}{{range .Texts}}: {{.}}{{end}}{{end}}`)
	WrongWhenTimed = kind("wrong-when-timed", `gave a wrong answer while it was timed{{.Where}}; {{.Text 0}}`)
	// The figure of these three counts the cases in which it failed otherwise.
	Crashed     = kind("crashed", `failed`+failure)
	TimedOut    = kind("timed-out", `timed out`+failure)
	OutOfMemory = kind("out-of-memory", `passed the memory budget`+failure)
	Skipped     = kind("skipped", `was skipped{{.Where}}`)
	LowQuality  = kind("low-quality", `has a quality as low as {{.Percent 0}}{{.First}}, where min_quality is {{.Percent 1}}{{with .Rest}}, and falls short{{.}} too{{end}}`)
	OverBudget  = kind("over-budget", `takes up to {{.Memory 0}}{{.Where}}, over the memory budget of {{.Text 0}}`)
	Misses      = kind("misses", `misses "{{.Text 0}}": {{.Text 1}}`)
	NotTimed    = kind("not-timed", `was not timed`)
	NoFigure    = kind("no-figure", `has no {{.Text 0}} figure, which the objective needs`)
	NotRanked   = kind("not-ranked", `was not ranked`)
	FailedTrial = kind("failed-trial", `failed in {{.Noun 0 "trial"}}`)
)

const failure = `{{.Where}}: {{.Text 0}}{{if .Raw 0}}, and failed in {{.Noun 0 "more case"}}{{end}}`

// The caveats of a decision. A second candidate is the winner, and a text
// is "faster" or its like on another metric.
var (
	TooFewCandidates = kind("too-few-candidates", insufficient+`the study has {{.Raw 0}}.`)
	TooFewVerified   = kind("too-few-verified", insufficient+`{{.Raw 0}} of {{.Raw 1}} passed verification.`)
	Unverified       = kind("unverified", `None of the candidates was verified, so the decision assumes that all give right answers.`)
	RuledOut         = kind("ruled-out", `{{.Name 0}} is ruled out: {{range $i, $_ := .Because}}{{if $i}}; {{end}}it {{$.Cause $i}}{{end}}.`+
		`{{if .Cases}} It is {{.Text 0}} than {{.Name 1}}{{.Where}}.{{end}}`)
	MoreRuledOut  = kind("more-ruled-out", `Also ruled out: {{.Names 0}}.`)
	BetterAssumed = kind("better-assumed", `Lower is taken to be better for {{.Text 0}}, since its file does not say. If more is better, this decision is upside down: `+
		`give the import a [[metric]] table with its name and better.`)
	Ahead       = kind("ahead", `{{.Name 0}} is {{.Text 0}} than {{.Name 1}}{{.Where}}.`)
	MoreAhead   = kind("more-ahead", `Also {{.Text 0}} in some cases: {{.Names 0}}.`)
	Lacking     = kind("lacking", `{{.Name 0}} has no measurement{{.Where}}, so it was not compared there.`)
	MoreLacking = kind("more-lacking", `Also lacking cases: {{.Names 0}}.`)

	// The first candidate of a tie is the winner, and its cause is one of those below.
	Tie         = kind("tie", tie+`so let simplicity or the expected input decide.`)
	TieUntested = kind("tie-untested", tie+`and there are too few measurements to say that they are alike.`)
	ByScore     = kind("by-score", `by its score over all candidates`)
	ByCoverage  = kind("by-coverage", `because it lacks fewer cases`)
	ByLargest   = kind("by-largest", `by its lower median at the largest size`)
	ByFigure    = kind("by-figure", `by a lead in {{.Text 0}} that is too slight to matter, or may be chance`)
	ByName      = kind("by-name", `by its name`)
	Behind      = kind("behind", `{{.Name 1}} wins more cases, but {{.Name 0}} is ahead over all of them. Set objective to decide by that, and weights to say which cases matter.`)
	TieBroken   = kind("tie-broken", `The evidence does not separate {{.Name 0}} from {{.Names 1}} on {{.Text 0}}, so {{.Text 1}} decided; it does not show that they are alike.`)
	TieOfRanks  = kind("tie-of-ranks", `This is a tie: the tests do not put {{.Name 0}} ahead of every rival. Add functions, since each counts once however many seeds it has.`)
)

const (
	insufficient = `There are insufficient candidates for a comparison, which takes two: `
	tie          = `This is a tie with {{.Names 1}}: {{.Name 0}} comes first only {{.Cause 0}}, `
)
