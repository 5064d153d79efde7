package reason

// These caveats limit what the evidence shows.

// Of verifying.
var (
	NoChecks     = kind("no-checks")
	Unfair       = kind("unfair")
	OracleWrong  = kind("oracle-wrong")
	OracleSilent = kind("oracle-silent")
	Refused      = kind("refused")
	NoQuality    = kind("no-quality")
	AllEmpty     = kind("all-empty")
	LeftOut      = kind("left-out")
	NoAnswers    = kind("no-answers")
	Disputed     = kind("disputed") // its text names the oracle
	// The first candidate of these is not verified.
	FileUnmatched = kind("file-unmatched")
	NeverScored   = kind("never-scored")
	Unwitnessed   = kind("unwitnessed") // its text names the oracle
	MuteOracle    = kind("mute-oracle") // likewise
	BodiesUnread  = kind("bodies-unread")
)

// Of measuring.
var (
	Mixed            = kind("mixed")
	Noisy            = kind("noisy")
	Drifted          = kind("drifted")
	DriftedUnmatched = kind("drifted-unmatched")
	TwoModes         = kind("two-modes")
	Uncovered        = kind("uncovered")
	Unsurveyed       = kind("unsurveyed")
	OneInput         = kind("one-input")
	LeavesWork       = kind("leaves-work")
	Remembers        = kind("remembers")
	EditsInPlace     = kind("edits-in-place")
	CoarseClock      = kind("coarse-clock")
	Untraced         = kind("untraced")
	RSSFloor         = kind("rss-floor")
	PythonAllocs     = kind("python-allocs")
)

// Of testing.B benchmarks.
var (
	NoSuchBench   = kind("no-such-bench")
	SkippedBench  = kind("skipped-bench")
	TestsNotRun   = kind("tests-not-run") // the text is the last line that TestMain printed
	NameChanges   = kind("name-changes")
	ReportsNoTime = kind("reports-no-time") // each text is the unit of a figure
	Untouched     = kind("untouched")
	LentTests     = kind("lent-tests")
	RenamedBench  = kind("renamed-bench") // the text is its name in the candidate
)

// Of a study's own metrics. A text is a metric's name.
var (
	NotFinite   = kind("not-finite")
	NotReported = kind("not-reported")
	Undeclared  = kind("undeclared")
)

// Of importing.
var (
	NotInterleaved = kind("not-interleaved")
	RoundsAssumed  = kind("rounds-assumed")
	LookAlikes     = kind("look-alikes")
	OnlySummaries  = kind("only-summaries")
	Unmatched      = kind("unmatched")
	OtherMachines  = kind("other-machines")
	OtherProcs     = kind("other-procs")
	OtherThreads   = kind("other-threads")
	RunCutShort    = kind("run-cut-short")
	Garbled        = kind("garbled")
	NoExitCodes    = kind("no-exit-codes")
	MeanForMedian  = kind("mean-for-median")
	DebugBuild     = kind("debug-build")
	Untimed        = kind("untimed")
	FigureLeftOut  = kind("figure-left-out")
	FigureTooMany  = kind("figure-too-many")
	NotExact       = kind("not-exact")
	RunTwice       = kind("run-twice")
	FewRuns        = kind("few-runs")
	OutcomeUnknown = kind("outcome-unknown")
	Unsplit        = kind("unsplit")
)

// Of comparing. The first text is the id of the stage that gave the samples, and
// the second names what is tested.
var (
	TooFewImported = kind("too-few-imported")
	TooFewInBudget = kind("too-few-in-budget")
	TooFewRounds   = kind("too-few-rounds")
	Stricter       = kind("stricter")
	Unfinished     = kind("unfinished")
	Spared         = kind("spared")
	Belied         = kind("belied")
	NoSharedCase   = kind("no-shared-case")
	NoSharedRound  = kind("no-shared-round")
	TestReplaced   = kind("test-replaced")
)

// Of scaling. The texts of GrowsWorse are the figure, the declared complexity,
// the model that fits or "", and the distributions or "". Its last figure counts those.
var (
	GrowsWorse = kind("grows-worse")
	Crowded    = kind("crowded")
)

// Of optimizers. A list is of functions.
var (
	TrialsFailed      = kind("trials-failed")
	TrialsStarved     = kind("trials-starved")
	BelowOptimum      = kind("below-optimum")
	LastDigits        = kind("last-digits")
	NothingRanked     = kind("nothing-ranked")
	FunctionsUnranked = kind("functions-unranked")
	Unscored          = kind("unscored")
	TooFewFunctions   = kind("too-few-functions")
	FewFunctions      = kind("few-functions")
	NoOptimum         = kind("no-optimum")
	NoScoreYet        = kind("no-score-yet")
	PastBudget        = kind("past-budget")
	EndedSooner       = kind("ended-sooner")
	TimedScores       = kind("timed-scores")
	Thinned           = kind("thinned")
)

// When the scores of optimizers are taken, for a caveat to rest on.
var (
	AtCost       = kind("at-cost")
	AtEvaluation = kind("at-evaluation")
	AtEnd        = kind("at-end")
)
