package reason

// The grounds of a decision that has no winner.
var (
	ChoiceRuledOut     = kind("choice-ruled-out")
	NoCandidates       = kind("no-candidates")
	NonePassed         = kind("none-passed")
	NoneMeets          = kind("none-meets")
	TooFewTimed        = kind("too-few-timed") // it has candidates only if others are ruled out on other grounds
	Unopposed          = kind("unopposed")
	NoJudge            = kind("no-judge") // as Disputed
	AllRuledOut        = kind("all-ruled-out")
	OptimizersRuledOut = kind("optimizers-ruled-out")
)

// The grounds for doubting that the winner's time is that of the work.
var (
	NothingVerified = kind("nothing-verified")
	AnswersUnseen   = kind("answers-unseen")
	RateNotKept     = kind("rate-not-kept") // in every case, it leaves no winner
	WorkLeftRunning = kind("work-left-running")
	AnswersKept     = kind("answers-kept")
	LimitUnproven   = kind("limit-unproven") // as TooFewCalls
	LimitInDoubt    = kind("limit-in-doubt")
	PrintedNothing  = kind("printed-nothing")
	InputEdited     = kind("input-edited")
)

// The grounds of a decisive winner. The candidate is its closest rival.
var (
	AheadOverall = kind("ahead-overall")
	MoreCasesWon = kind("more-cases-won") // the figures count the cases won and lost
)

// The grounds for keeping the baseline. The candidate is its closest rival.
var (
	RivalLacks     = kind("rival-lacks")
	RivalUnmatched = kind("rival-unmatched")
	GainTooSmall   = kind("gain-too-small")
	NoRivalAhead   = kind("no-rival-ahead")
	AllUntouched   = kind("all-untouched")  // without a baseline, it leaves no winner
	RestUntouched  = kind("rest-untouched") // likewise, where a requirement is in doubt
)

// The grounds of a tie. The candidate is the rival that the winner did not beat.
var (
	WinnerLacks  = kind("winner-lacks")
	BarNotMet    = kind("bar-not-met")
	Alike        = kind("alike")
	NotSeparated = kind("not-separated")
	Unconfirmed  = kind("unconfirmed") // the figures are far apart, or have no interval
	Overtaken    = kind("overtaken")
	Untested     = kind("untested")
	CasesSplit   = kind("cases-split")
	// With these two no outcome could have passed the test. The text names what is tested.
	TooFewToSeparate = kind("too-few-to-separate")
	TooFewRuns       = kind("too-few-runs")
)

// The grounds of a winner that has no eligible rival.
var (
	OnlyVerified  = kind("only-verified")
	OnlyCandidate = kind("only-candidate")
	OnlyLeft      = kind("only-left")
	OnlyOptimizer = kind("only-optimizer")
)

// The grounds of a decision by rank, beside NotSeparated.
var (
	AheadInAllPairs = kind("ahead-in-all-pairs")
	BehindInAPair   = kind("behind-in-a-pair")
	NoneDiffer      = kind("none-differ")
)

// What adopting the winner will mean.
var (
	ExpectedTime    = kind("expected-time")   // the figures are the time, the number of cases, and p95 if it is known
	ExpectedFigure  = kind("expected-figure") // as ExpectedTime, on an objective other than time
	ExpectedService = kind("expected-service")
	ExpectedLimit   = kind("expected-limit")
	// These three name the closest rival, and have its figure second, if it has one.
	ExpectedMemory = kind("expected-memory")
	ExpectedSetup  = kind("expected-setup")
	ExpectedOutput = kind("expected-output")

	ExpectedQuality = kind("expected-quality")
	ExpectedRank    = kind("expected-rank")
	CoversSizes     = kind("covers-sizes")
	CoversAxes      = kind("covers-axes")
	CoversFunctions = kind("covers-functions")

	// Reading is one figure of a metric, for another finding to rest on.
	Reading = kind("reading")
)

// What was found of a candidate on a requirement.
var (
	WorstFigure = kind("worst-figure") // a second figure is a limit that follows from the baseline
	// The last two figures of these two are the interval, if there is one.
	WorstRatio    = kind("worst-ratio") // the figure, and its ratio to the baseline's
	FigureInDoubt = kind("figure-in-doubt")

	Unmeasured     = kind("unmeasured") // a figure is the number of operations that it needs
	Grows          = kind("grows")      // its figure is the bytes that a call retains
	BaselineLacks  = kind("baseline-lacks")
	PerhapsRenamed = kind("perhaps-renamed") // the cases are those that are gone
	NewBenchFails  = kind("new-bench-fails") // no rival runs it
	IsBaseline     = kind("is-baseline")
	NotMeasured    = kind("not-measured")
	NoSetup        = kind("no-setup")
	IsExact        = kind("is-exact")
	Stated         = kind("stated")
	NotStated      = kind("not-stated")
)
