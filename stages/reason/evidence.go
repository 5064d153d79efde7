package reason

// Each caveat is one whole, short sentence or two, and says what to do where
// something can be done. These limit what the evidence shows.

// Of verifying.
var (
	NoChecks     = kind("no-checks", `The candidates were only run: nothing checks their answers. Give verify an oracle, a round trip or properties.`)
	Unfair       = kind("unfair", `The study may be unfair to {{.Names 0}}. {{.Text 0}}`)
	OracleWrong  = kind("oracle-wrong", `The oracle, {{.Name 0}}, failed its own checks, so the other answers were not compared with it. Mend it, or name another.`)
	OracleSilent = kind("oracle-silent", `The oracle, {{.Name 0}}, gave no answer for {{if .Raw 0}}small inputs{{if .Cases}}; {{end}}{{end}}{{.Labels}}, `+
		`so no answer there was compared with it.`)
	Refused   = kind("refused", `{{.Raw 0}} small inputs, up to size {{.Raw 1}}, were not checked, since the generator or every candidate refused them.`)
	NoQuality = kind("no-quality", `Quality is unknown for {{.Labels}}: there was nothing to find, or no right answer to hold it against.`)
	AllEmpty  = kind("all-empty", `Nothing was verified{{.Where}}: all inputs and answers were empty. `+
		`{{with .Text 0}}The generator wrote to stderr: {{.}}{{else}}Check that the generator gives an input.{{end}}`)
	LeftOut = kind("left-out", `The answers were not verified for {{.Labels}}, which this verify stage's own sizes or distributions leave out.`)
)

// Of measuring.
var (
	Mixed = kind("mixed", `A command's time includes its start and the reading of its input; a function's does not.`)
	Noisy = kind("noisy", `The machine looks noisy: times that should agree spread by up to {{.Whole 0}}{{.Where}}, which hides small differences. `+
		`Close other programs or use a quieter machine, and measure again.`)
	Drifted          = kind("drifted", drifted+`Interleaving keeps the ratios fair, but let the machine cool down or settle before you quote the times.`)
	DriftedUnmatched = kind("drifted-unmatched", drifted+`That can pass for a difference between candidates; measure again with a longer warm-up, or interleaved.`)
	TwoModes         = kind("two-modes", `The times of {{.Names 0}} fall into two modes, up to {{.Ratio 0}} apart{{.Where}}, so a median describes only one. `+
		`Look for garbage collection, a cache or inputs of two kinds, and read p95 too.`)
	Uncovered = kind("uncovered", `The time of {{.Names 0}} may be too low{{.Where}}: a cost comes once in about {{.Count 0}} calls, and the budget allows no round that long. `+
		`Raise budget and measure again with --redo.`)
	LeavesWork = kind("leaves-work", `The time of {{.Names 0}} is too low{{.Where}}: work goes on in another thread or goroutine after a call returns, and is not timed. `+
		`Make the call wait for it.`)
	Remembers = kind("remembers", `{{.Name 0}} seems to remember its answers{{.Where}}: a repeated input costs it far less than a new one, and the repeats were timed. `+
		`Set vary = "call" in the config to give every call a new input.`)
	EditsInPlace = kind("edits-in-place", `{{.Name 0}} changes {{.Text 0}}, which it also reads, so only its first run has the work to do. `+
		`Give the candidates a prepare that puts the file back.`)
	CoarseClock  = kind("coarse-clock", `The times of {{.Names 0}} are at the clock's resolution{{.Where}}, so small differences cannot show. Give each call more work.`)
	Untraced     = kind("untraced", `{{.Names 0}} could not be traced, so Peak RSS may miss a short peak that several processes reach together.`)
	RSSFloor     = kind("rss-floor", `Peak RSS cannot read below {{.Memory 0}} on this machine, so {{.Names 0}} may use less than is shown.`)
	PythonAllocs = kind("python-allocs", `Python's bytes and allocations per call are lower bounds: tracemalloc does not count what a call has freed.`)
)

// Of testing.B benchmarks.
var (
	NoSuchBench  = kind("no-such-bench", `Not compared, since {{.Names 0}} {{if eq (len .Candidates) 1}}has{{else}}have{{end}} no such benchmark: {{.Labels}}.`)
	SkippedBench = kind("skipped-bench", `Not compared, since {{.Names 0}} called b.Skip: {{.Labels}}.`)
)

// Of a study's own metrics. A text is a metric's name.
var (
	NotFinite   = kind("not-finite", noFigure+`a reading was NaN or infinite.`)
	NotReported = kind("not-reported", noFigure+`it takes a command that writes "{{.Text 0}}" and a finite number to $ASSAY_METRICS in every run.`)
	Undeclared  = kind("undeclared", `What {{.Names 0}} wrote to $ASSAY_METRICS as {{.List}} was ignored. To keep a figure, declare a [[metric]] with its name and no func or command.`)
)

const noFigure = `{{.Names 0}} {{if eq (len .Candidates) 1}}has{{else}}have{{end}} no figure for {{.Text 0}}{{.Where}}: `

const drifted = `Times drifted by up to {{.Whole 0}} during measuring{{.Where}}. `

// Of importing.
var (
	NotInterleaved = kind("not-interleaved", `The samples were imported and not interleaved, so a change in the machine's speed between runs can pass for a difference.`)
	RoundsAssumed  = kind("rounds-assumed", `The samples were imported and not interleaved by Assay; rows with one round are taken to have been measured together.`)
	LookAlikes     = kind("look-alikes", `The imported names {{printf "%.60q and %.60q" (.Text 0) (.Text 1)}} differ only in letter case, and are kept apart.`)
	OnlySummaries  = kind("only-summaries", `{{.Count 0}} of {{.Count 1}} imported series have only a summary, so they are shown and never tested. Save the raw samples to compare them.`)
	Unmatched      = kind("unmatched", `{{.Count 0}} of {{.Count 1}} imported series did not match and were left out, such as {{printf "%.100s" (.Text 0)}}.`)
	OtherMachines  = kind("other-machines", `The results come from different machines ({{printf "%.80s and %.80s" (.Text 0) (.Text 1)}}), which may account for a difference.`)
	OtherProcs     = kind("other-procs", `The files were made with different values of GOMAXPROCS, which may account for a difference.`)
	OtherThreads   = kind("other-threads", `The benchmarks ran with different numbers of threads. A time is that of one operation in one thread; to compare the work of all threads, use the metric throughput.`)
	RunCutShort    = kind("run-cut-short", `The run of go test in {{printf "%.100s" (.Text 0)}} was cut short, so the benchmarks after that point are missing.`)
	Garbled        = kind("garbled", `Some results in {{printf "%.100s" (.Text 0)}} could not be told from what the benchmarks printed, and were left out.`)
	NoExitCodes    = kind("no-exit-codes", `hyperfine's CSV does not show whether a command failed.`)
	MeanForMedian  = kind("mean-for-median", `JMH gave only its score, a mean, which is shown in place of the median.`)
	DebugBuild     = kind("debug-build", `Google Benchmark was built for debugging, which may have changed the timings.`)
	Untimed        = kind("untimed", `Some results have no ns/op and were left out.`)
	FigureLeftOut  = kind("figure-left-out", `The figure {{printf "%.60q" (.Text 0)}} was left out: {{.Text 1}}.`)
	NotExact       = kind("not-exact", `The file calls {{printf "%.60s" (.Text 0)}} exact, but its values differ, so they are tested as samples.`)
	RunTwice       = kind("run-twice", `Two files have the very same result for {{printf "%.100s" (.Text 0)}}, so they are taken for one run and counted once.`)
	FewRuns        = kind("few-runs", `The samples of one run come from one process and are not independent, so each file counts as one value, a fork. `+
		`Run the benchmarks five times or more, and import all the files.`)
	OneProcess = kind("one-process", `The repetitions of {{.Text 0}} share a process and are tested as independent, so a p-value can be too small. `+
		`To rule that out, start the program anew for each repetition.`)
	OutcomeUnknown = kind("outcome-unknown", `pytest-benchmark does not record whether a test passed: one that failed after it was timed looks like any other, `+
		`and one whose timed code raised is missing. Check that pytest passed.`)
	Unsplit = kind("unsplit", `Benchmarks with different values of {{printf "%.60s" (.Text 0)}} are compared as candidates. `+
		`If they do different work, split the names with the import's size or pattern.`)
)

// Of comparing. The first text is the id of the stage that gave the samples, and
// the second names what is tested.
var (
	TooFewImported = kind("too-few-imported", tooFew+`Measure more and import them again.`)
	TooFewInBudget = kind("too-few-in-budget", tooFew+`Raise budget and run again with --redo {{.Text 0}}.`)
	TooFewRounds   = kind("too-few-rounds", tooFew+`Raise rounds and repetitions.`)
	Stricter       = kind("stricter", `Sampling stopped under looser settings than these, which leave {{.Noun 0 "comparison"}} undecided{{.Where}}. `+
		`To sample further, use assay run --redo {{.Text 0}}.`)
	Unfinished = kind("unfinished", `Sampling ended with {{.Count 0}} of {{.Noun 1 "comparison"}} undecided{{.Where}}. `+
		`If so small a difference matters, raise budget and run again with --redo {{.Text 0}}.`)
	Spared = kind("spared", `Sampling went only as far as the decision needed, and left {{.Noun 0 "comparison"}} undecided{{.Where}}. To sample each for itself, set budget.`)
	Belied = kind("belied", `Most runs of {{.Names 0}} are the faster ones{{.Where}}, but a few are so slow that its mean is the higher, so there is no verdict. `+
		`Set repetitions high enough for each round to hold such a run.`)
	NoSharedCase  = kind("no-shared-case", `No two candidates have samples in the same case, so nothing was tested.`)
	NoSharedRound = kind("no-shared-round", `Some candidates have no round in common, so Mann-Whitney compares them unpaired. Give samples that were taken together the same round.`)
	TestReplaced  = kind("test-replaced", `Mann-Whitney's p is not valid when sampling stops on a decision, so the sequential signed-rank test took its place. Set repetitions to use it.`)
)

const tooFew = `There are too few {{.Text 1}}s to ever decide{{.Where}}: it takes {{.Raw 0}} for each candidate, and there {{.Agree 1 "is" "are"}} at most {{.Raw 1}}. `

// Of scaling. The texts of GrowsWorse are the figure, the declared complexity,
// the model that fits or "", and the distributions or "". Its last figure counts those.
var (
	GrowsWorse = kind("grows-worse", `The {{.Text 0}} of {{.Name 0}} grows worse than its declared {{.Text 1}}{{with .Text 3}} on {{.}} input{{end}}{{with .Text 2}}, like {{.}}{{end}}: `+
		`from n = {{.Number 0}} to {{.Count 1}} it rises {{if gt (.Raw 3) 1.0}}up to {{end}}{{.Number 2}}× more than that allows. Check the code or the claim before using it on larger inputs.`)
	Crowded = kind("crowded", `Crossovers were not sought among {{.Noun 0 "candidate"}}; keep to {{.Raw 1}}.`)
)

// Of optimizers. A list is of functions.
var (
	TrialsFailed  = kind("trials-failed", `{{.Count 0}} of {{.Count 1}} trials failed, first {{.Text 0}}: {{.Text 1}}.`)
	TrialsStarved = kind("trials-starved", `{{.Count 0}} of the trials made fewer than {{.Raw 1}} evaluations, first {{.Text 0}}. Raise budget_cu, or use budget_iter.`)
	BelowOptimum  = kind("below-optimum", `A trial reached {{.Raw 0}} on {{.Text 0}}, below its stated optimum of {{.Raw 1}}. Correct or remove the optimum.`)
	LowerAssumed  = kind("lower-assumed", `Lower scores are taken to be better. If more is better, as with throughput or accuracy, `+
		`this ranking is upside down: set higher_is_better to true, or to false to confirm it.`)
	LastDigits = kind("last-digits", `On {{.List}}, {{.Name 0}} and {{.Name 1}} both came within 1e-8 of the optimum, so their order there rests on the last digits. `+
		`To see which gets there first, set at_iter or at_cu.`)
	NothingRanked     = kind("nothing-ranked", `Nothing is ranked: no function has a score from every optimizer.`)
	FunctionsUnranked = kind("functions-unranked", `The ranking leaves out {{.List}}, where not every optimizer has a score.`)
	Unscored          = kind("unscored", `The ranking leaves out {{.Names 0}}, which {{.Agree 0 "has" "have"}} no score.`)
	TooFewFunctions   = kind("too-few-functions", `With only {{.Noun 0 "function"}}, no test can ever separate two of these optimizers: that takes at least {{.Raw 1}} functions.`)
	FewFunctions      = kind("few-functions", `The ranking rests on only {{.Noun 0 "function"}}; use at least {{.Raw 1}}.`)
	NoOptimum         = kind("no-optimum", `The optimum of {{.List}} is not known, so the best value seen stands in for it in the target. Give an optimum or a target.`)
	NoScoreYet        = kind("no-score-yet", `{{.Count 0}} of the trials had no score yet{{.Text 0}}, and {{.Agree 0 "is" "are"}} left out.`)
	PastBudget        = kind("past-budget", `The scores{{.Text 0}} are those at the end of the trials, whose budget is smaller.`)
	EndedSooner       = kind("ended-sooner", `Some trials ended before {{.Noun 0 "evaluation"}}, and count with their last score.`)
	TimedScores       = kind("timed-scores", `The scores{{.Text 0}} depend on timing, and a trial that ended sooner counts with its last score. Use at_iter, or set budget_cu.`)
	Thinned           = kind("thinned", `The recorded curves were thinned for other rank settings, so scores and costs here may lag the true ones. Run the study where its traces are cached.`)
)
