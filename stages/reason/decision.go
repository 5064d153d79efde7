package reason

// The grounds for ruling a candidate out.
var (
	Wrong          = kind("wrong")
	WrongWhenTimed = kind("wrong-when-timed")
	// The figure of these three counts the cases in which it failed otherwise.
	Crashed         = kind("crashed")
	TimedOut        = kind("timed-out")
	OutOfMemory     = kind("out-of-memory")
	Skipped         = kind("skipped")
	LowQuality      = kind("low-quality")
	LossNotAccepted = kind("loss-not-accepted")
	OverBudget      = kind("over-budget")
	Misses          = kind("misses")
	NotTimed        = kind("not-timed")
	NoFigure        = kind("no-figure")
	NotRanked       = kind("not-ranked")
	FailedTrial     = kind("failed-trial")
)

// The caveats of a decision. A second candidate is the winner.
var (
	TooFewCandidates = kind("too-few-candidates")
	TooFewVerified   = kind("too-few-verified")
	Unverified       = kind("unverified")
	RuledOut         = kind("ruled-out")
	MoreRuledOut     = kind("more-ruled-out")
	WinnerGrows      = kind("winner-grows")
	OrderUnproven    = kind("order-unproven") // the winner is first; the text names what is tested
	TooFewCalls      = kind("too-few-calls")  // its figures are the calls that were timed and that are needed
	Ahead            = kind("ahead")
	MoreAhead        = kind("more-ahead")
	Lacking          = kind("lacking")
	MoreLacking      = kind("more-lacking")

	// The first candidate of a tie is the winner, and its cause is one of those below.
	Tie         = kind("tie")
	TieUntested = kind("tie-untested")
	TieOfMix    = kind("tie-of-mix")
	ByScore     = kind("by-score")
	ByCoverage  = kind("by-coverage")
	ByMedian    = kind("by-median") // where the cases have no size
	ByLargest   = kind("by-largest")
	ByFigure    = kind("by-figure")
	ByName      = kind("by-name")
	Behind      = kind("behind")
	TieBroken   = kind("tie-broken")
	TieOfRanks  = kind("tie-of-ranks")
)

// The caveats on a limit of which Assay cannot tell. Their last cause may be what would settle it.
var (
	RequirementInDoubt = kind("requirement-in-doubt") // its first cause is what was found
	SwitchInDoubt      = kind("switch-in-doubt")
	MoreBudget         = kind("more-budget")
	MoreRounds         = kind("more-rounds")
)
