package say

import "github.com/assay/assay/stages/reason"

// toVary says what to add so that each call gets its own input, by the result.Repeat in a reason's first text.
const toVary = `{{$why := index .Texts 0}}{{if eq $why "setup"}}add an argument, which gives each call its own query` +
	`{{else if eq $why "constant"}}make the generator, or the argument, use its seed{{else if eq $why "fixed"}}add a generator, and mark the fixed case verify_only` +
	`{{else}}add a generator{{end}}`

// onEvidence words the caveats that limit what the evidence shows. Each is one whole,
// short sentence or two, and says what would help where something can. One that a sound study
// may well have says so as a fact, since a reviewer takes an order for something left undone.
var onEvidence = wording{
	reason.NoChecks.Kind:    `The candidates were only run: nothing checks their answers. Give verify an oracle, a round trip or properties.`,
	reason.Unfair.Kind:      `The study may be unfair to {{.Names 0}}. {{.Text 0}}`,
	reason.OracleWrong.Kind: `The oracle, {{.Name 0}}, failed its own checks, so the other answers were not compared with it. Mend it, or name another.`,
	reason.OracleSilent.Kind: `The oracle, {{.Name 0}}, gave no answer for {{if .Figure 0}}small inputs{{if .Cases}}; {{end}}{{end}}{{.Labels}}, ` +
		`so no answer there was compared with it.`,
	reason.Refused.Kind:   `{{.Raw 0}} small inputs, up to size {{.Raw 1}}, were not checked, since the generator or every candidate refused them.`,
	reason.NoQuality.Kind: `Quality was not scored for {{.Labels}}: the reference answer has nothing to look for there.`,
	reason.AllEmpty.Kind: `Nothing was verified{{.Where}}: all inputs and answers were empty. ` +
		`{{if index .Texts 0}}The generator wrote to stderr: {{.Text 0}}{{else}}Check that the generator gives an input.{{end}}`,
	reason.NoAnswers.Kind: `Nothing was verified: every answer was empty. If the work is on files, name an oracle, and give each candidate ` +
		`a prepare that puts them back, or a decode that prints the result.`,
	reason.Disputed.Kind: `{{.Name 0}} and {{.Name 1}} give different answers{{.Where}}, where the oracle, {{.Text 0}}, gave none. Mend it, or name another.`,
	reason.FileUnmatched.Kind: `{{.Name 0}} is not verified: it writes nothing that is the same as {{.Text 0}} of {{.Name 1}}, and need not be wrong for that. ` +
		`Give each candidate a decode that prints what counts, or check the files with a property.`,
	reason.NeverScored.Kind:  `{{.Name 0}} is not verified: it is approximate, and has a quality in no case. Write a function for quality, or a property.`,
	reason.Unwitnessed.Kind:  `{{.Name 0}} is not verified{{.Where}}: there is no answer of the oracle, {{.Text 0}}, or of a rival to hold it against. Mend the oracle, or add a property.`,
	reason.MuteOracle.Kind:   `{{.Name 0}} is not verified: the oracle, {{.Text 0}}, gave no answer to any input. Mend the oracle, or add a property.`,
	reason.BodiesUnread.Kind: `{{.Name 0}} is not verified: nothing checks its body for {{.Text 0}}. Name an oracle, or give the request a contains.`,
	reason.LeftOut.Kind:      `The answers were not verified for {{.Labels}}, which this verify stage's own sizes or distributions leave out.`,

	reason.Mixed.Kind: `A command's time includes its start and the reading of its input; a function's does not.`,
	reason.Noisy.Kind: `The machine looks noisy: repeated timings of the same work vary by up to {{.Whole 0}}{{.Where}}. ` +
		`The statistics already allow for that; a quieter machine would give more exact figures.`,
	reason.Drifted.Kind:          drifted + `Interleaving keeps the ratios fair, but let the machine cool down or settle before you quote the times.`,
	reason.DriftedUnmatched.Kind: drifted + `That can pass for a difference between candidates; measure again with a longer warm-up, or interleaved.`,
	reason.TwoModes.Kind: `The times of {{.Names 0}} fall into a fast and a slow group, up to {{.Ratio 0}} apart{{.Where}}, so no one figure is typical. ` +
		`Garbage collection, a cache, inputs of two kinds or a busy machine can cause that.`,
	reason.Uncovered.Kind: `The time of {{.Names 0}} may be too low{{.Where}}: a cost comes once in about {{.Count 0}} calls, and the budget allows no round that long. ` +
		`Raise {{if .ByFlags}}` + moreTime + `{{else}}budget{{end}}.`,
	reason.LeavesWork.Kind: `The time of {{.Names 0}} is too low{{.Where}}: work goes on in another thread or goroutine after a call returns, and is not timed. ` +
		`Make the call wait for it.`,
	reason.Unsurveyed.Kind: `The time of {{.Names 0}} may be too low{{.Where}}: it keeps state, and the budget allows no run of 100 calls, ` +
		`in which a cost that comes only now and then would show. Raise {{if .ByFlags}}` + moreTime + `{{else}}budget{{end}}.`,
	reason.OneInput.Kind: `Each round timed one input again and again, as vary = "round" asks. On inputs that it has not seen, a candidate may be slower.`,
	reason.Remembers.Kind: `{{.Name 0}} may be ahead only because every call got the same input{{.Where}}: by their first calls, it is not. ` +
		`To time new inputs, ` + toVary + `.`,
	reason.EditsInPlace.Kind: `{{.Name 0}} changes {{.Text 0}}, which it also reads, so only its first run has the work to do. ` +
		`Give {{if .ByFlags}}a --prepare{{else}}the candidates a prepare{{end}} that puts the file back.`,
	reason.CoarseClock.Kind:  `The times of {{.Names 0}} are at the clock's resolution{{.Where}}, so small differences cannot show. Give each call more work.`,
	reason.Untraced.Kind:     `{{.Names 0}} could not be traced, so Peak RSS may miss a short peak that several processes reach together.`,
	reason.RSSFloor.Kind:     `Peak RSS cannot read below {{.Memory 0}} on this machine, so {{.Names 0}} may use less than is shown.`,
	reason.PythonAllocs.Kind: `Python's bytes and allocations per call are lower bounds: tracemalloc does not count what a call has freed.`,

	reason.NoSuchBench.Kind:  `Not compared, since {{.Names 0}} {{if eq (len .Candidates) 1}}has{{else}}have{{end}} no such benchmark: {{.Labels}}.`,
	reason.SkippedBench.Kind: `Not compared, since {{.Names 0}} called b.Skip: {{.Labels}}.`,
	reason.Untouched.Kind:    `Untouched, and so not timed and in no overall figure: {{.Labels}}. All candidates run the same code on the same data there.`,
	reason.LentTests.Kind:    `The earlier commit uses your current test files for what it lacks: {{.Labels}}.`,
	reason.RenamedBench.Kind: `{{.Labels}} is compared with {{.Text 0}} of {{.Name 0}}, whose code is the same but for names and strings.`,

	reason.NotFinite.Kind:   noFigure + `a reading was NaN or infinite.`,
	reason.NotReported.Kind: noFigure + `it takes a command that writes "{{.Text 0}}" and a finite number to $ASSAY_METRICS in every run.`,
	reason.Undeclared.Kind:  `What {{.Names 0}} wrote to $ASSAY_METRICS as {{.List}} was ignored. To keep a figure, declare a [[metric]] with its name and no func or command.`,

	reason.NotInterleaved.Kind: `The samples were imported and not interleaved, so a change in the machine's speed between runs can pass for a difference.`,
	reason.RoundsAssumed.Kind:  `The samples were imported and not interleaved by Assay; rows with one round are taken to have been measured together.`,
	reason.LookAlikes.Kind:     `The imported names {{.Printed "%.60q" 0}} and {{.Printed "%.60q" 1}} differ only in letter case, and are kept apart.`,
	reason.OnlySummaries.Kind:  `{{.Count 0}} of {{.Count 1}} imported series have only a summary, so they are shown and never tested. Save the raw samples to compare them.`,
	reason.Unmatched.Kind:      `{{.Count 0}} of {{.Count 1}} imported series did not match and were left out, such as {{.Printed "%.100s" 0}}.`,
	reason.OtherMachines.Kind:  `The results come from different machines ({{.Printed "%.80s" 0}} and {{.Printed "%.80s" 1}}), which may account for a difference.`,
	reason.OtherProcs.Kind:     `The files were made with different values of GOMAXPROCS, which may account for a difference.`,
	reason.OtherThreads.Kind:   `The benchmarks ran with different numbers of threads. A time is that of one operation in one thread; to compare the work of all threads, use the metric throughput.`,
	reason.RunCutShort.Kind:    `The run of go test in {{.Printed "%.100s" 0}} was cut short, so the benchmarks after that point are missing.`,
	reason.Garbled.Kind:        `Some results in {{.Printed "%.100s" 0}} could not be told from what the benchmarks printed, and were left out.`,
	reason.NoExitCodes.Kind:    `hyperfine's CSV does not show whether a command failed.`,
	reason.MeanForMedian.Kind:  `JMH gave only its score, a mean, which is shown in place of the median.`,
	reason.DebugBuild.Kind:     `Google Benchmark was built for debugging, which may have changed the timings.`,
	reason.Untimed.Kind:        `Some results have no ns/op and were left out.`,
	reason.FigureLeftOut.Kind:  `The figure {{.Printed "%.60q" 0}} was left out: {{.Text 1}}.`,
	reason.FigureTooMany.Kind:  `The figure {{.Printed "%.60q" 0}} was left out: an import keeps at most {{.Raw 0}} figures, each with a short name.`,
	reason.NotExact.Kind:       `The file calls {{.Printed "%.60s" 0}} exact, but its values differ, so they are tested as samples.`,
	reason.RunTwice.Kind:       `{{.Printed "%.100s" 0}} has the very same text as another file, so the two are taken for one run and counted once.`,
	reason.FewRuns.Kind: `The samples of one run of a tool share the state of the machine, so each run counts as one value. ` +
		`Use assay race to settle a difference, or run the candidates in turn five times or more and import every run.`,
	reason.OutcomeUnknown.Kind: `pytest-benchmark does not record whether a test passed: one that failed after it was timed looks like any other, ` +
		`and one whose timed code raised is missing. Check that pytest passed.`,
	reason.Unsplit.Kind: `Benchmarks with different values of {{.Printed "%.60s" 0}} are compared as candidates. ` +
		`If they do different work, split the names with the import's size or pattern.`,
	reason.SizesCompete.Kind: `Benchmarks at several sizes are compared as candidates. To make the size a case, write {{.Text 0}} in the import stage.`,

	reason.TooFewImported.Kind: tooFew + `More can be imported.`,
	reason.TooFewInBudget.Kind: tooFew + `{{if .ByFlags}}Raise ` + moreTime + `{{else}}A larger budget would give more{{end}}.`,
	reason.TooFewRounds.Kind:   tooFew + `{{if .ByFlags}}Raise --runs{{else}}Higher rounds and repetitions would give more{{end}}.`,
	reason.Stricter.Kind: `Sampling stopped under looser settings than these, which leave {{.Noun 0 "comparison"}} undecided{{.Where}}. ` +
		`assay run would sample further.`,
	reason.Unfinished.Kind: `Sampling ended with {{.Count 0}} of {{.Noun 1 "comparison"}} undecided{{.Where}}. ` +
		`{{if .ByFlags}}To settle {{.Agree 0 "it" "them"}}, raise ` + moreTime + `{{else}}A larger budget may settle {{.Agree 0 "it" "them"}}{{end}}.`,
	reason.Spared.Kind: `Sampling went only as far as the decision needed, and left {{.Noun 0 "comparison"}} within single cases undecided{{.Where}}. ` +
		`With {{if .ByFlags}}--runs{{else}}rounds and repetitions set{{end}}, every candidate would get the same rounds.`,
	reason.Belied.Kind: `Most runs of {{.Names 0}} are the faster ones{{.Where}}, but a few are so slow that its mean is the higher, so there is no verdict. ` +
		`Set repetitions high enough for each round to hold such a run.`,
	reason.NoSharedCase.Kind:  `No two candidates have samples in the same case, so nothing was tested.`,
	reason.NoSharedRound.Kind: `Some candidates have no round in common, so Mann-Whitney compares them unpaired. Give samples that were taken together the same round.`,
	reason.TestReplaced.Kind:  `Mann-Whitney's p is not valid when sampling stops on a decision, so the sequential signed-rank test took its place. Set repetitions to use it.`,

	reason.GrowsWorse.Kind: `The {{.Text 0}} of {{.Name 0}} grows worse than its declared {{.Text 1}}{{if index .Texts 3}} on {{.Text 3}} input{{end}}{{if index .Texts 2}}, like {{.Text 2}}{{end}}: ` +
		`from n = {{.Number 0}} to {{.Count 1}} it rises {{if gt (.Figure 3) 1.0}}up to {{end}}{{.Factor 2}} more than that allows. Check the code or the claim before using it on larger inputs.`,
	reason.Crowded.Kind: `Crossovers were not sought among {{.Noun 0 "candidate"}}; keep to {{.Raw 1}}.`,

	reason.TrialsFailed.Kind:  `{{.Count 0}} of {{.Count 1}} trials failed, first {{.Text 0}}: {{.Text 1}}.`,
	reason.TrialsStarved.Kind: `{{.Count 0}} of the trials made fewer than {{.Raw 1}} evaluations, first {{.Text 0}}. Raise budget_cu, or use budget_iter.`,
	reason.BelowOptimum.Kind:  `A trial reached {{.Raw 0}} on {{.Text 0}}, below its stated optimum of {{.Raw 1}}. Correct or remove the optimum.`,
	reason.LastDigits.Kind: `{{.Name 0}} and {{.Name 1}} both solved some test functions to within {{.Stated "1e-8"}}, so which ranks first on those means little: {{.List}}. ` +
		`A ranking after fewer evaluations (the setting at_iter) would show which gets there sooner.`,
	reason.NothingRanked.Kind:     `Nothing is ranked: no function has a score from every optimizer.`,
	reason.FunctionsUnranked.Kind: `The ranking leaves out {{.List}}, where not every optimizer has a score.`,
	reason.Unscored.Kind:          `The ranking leaves out {{.Names 0}}, which {{.Agree 0 "has" "have"}} no score.`,
	reason.TooFewFunctions.Kind:   `With only {{.Noun 0 "function"}}, no test can ever separate two of these optimizers: that takes at least {{.Raw 1}} functions.`,
	reason.FewFunctions.Kind:      `The ranking rests on only {{.Noun 0 "function"}}; use at least {{.Raw 1}}.`,
	reason.NoOptimum.Kind:         `The optimum of {{.List}} is not known, so the best value seen stands in for it in the target. Give an optimum or a target.`,
	reason.NoScoreYet.Kind:        `{{.Count 0}} of the trials had no score yet{{.Cause 0}}, and {{.Agree 0 "is" "are"}} left out.`,
	reason.PastBudget.Kind:        `The scores{{.Cause 0}} are those at the end of the trials, whose budget is smaller.`,
	reason.EndedSooner.Kind:       `Some trials ended before {{.Noun 0 "evaluation"}}, and count with their last score.`,
	reason.TimedScores.Kind:       `The scores{{.Cause 0}} depend on timing, and a trial that ended sooner counts with its last score. Use at_iter, or set budget_cu.`,
	reason.Thinned.Kind:           `The recorded curves were thinned for other rank settings, so scores and costs here may lag the true ones. Run the study where its traces are cached.`,

	reason.GeneratorBehind.Kind: `Assay's own load generator could not keep the rate{{.Where}} (operations a second), so there is no verdict on latency or throughput there. ` +
		`That takes a lower rate, or a machine with more free cores.`,
	reason.Starved.Kind: `Other work on the machine kept the clients of {{.Names 0}} from running side by side{{.Where}}, ` +
		`so those turns are no evidence about contention. Measure again when the machine is idle.`,
	reason.FailedOperations.Kind: `{{.Name 0}} failed {{.Count 0}} of {{.Count 1}} operations{{.Where}}{{if index .Texts 0}}. The first error: {{.Text 0}}{{end}}.`,
	reason.ProcessorFull.Kind:    `The processor was full{{.Where}}, and the generator took up to {{.Whole 0}} of it, so {{.Names 0}} may do better on a machine of its own.`,
	reason.TooFewOperations.Kind: `There is no {{.Text 0}} of {{.Names 0}}{{.Where}}: it needs {{.Count 0}} timed operations. Raise duration, or use a lower percentile.`,
	reason.TailBelied.Kind: `{{.Names 0}} is ahead in most rounds{{.Where}}, but far behind over all operations, so there is no verdict. ` +
		`Raise duration until every turn holds its stalls.`,
	reason.ShortOfOperations.Kind: `has no {{.Spelt 0}} figure, which needs {{.Count 0}} timed operations`,

	reason.BodiesVary.Kind: `Under load the oracle gave no one body for {{.List}}, so no server's was checked. ` +
		`Give the request a contains, with text that every right body has.`,
	reason.CapacityCapped.Kind: `Capacity is only a lower bound{{.Where}}: in some rounds Assay's own load generator reached its limit before a candidate did, ` +
		`and no candidate counts for more than that rate. Use a machine with more free cores.`,

	// These follow a clause, so each has its leading space.
	reason.AtCost.Kind:       ` at {{.Number 0}} CU`,
	reason.AtEvaluation.Kind: ` after {{.Noun 0 "evaluation"}}`,
	reason.AtEnd.Kind:        `{{""}}`,
}

const noFigure = `{{.Names 0}} {{if eq (len .Candidates) 1}}has{{else}}have{{end}} no figure for {{.Text 0}}{{.Where}}: `

const drifted = `Times drifted by up to {{.Whole 0}} during measuring{{.Where}}. `

const tooFew = `Some comparisons{{.Where}} have too few {{.Text 1}}s for a verdict of their own: it takes {{.Raw 0}} for each candidate, and there {{.Agree 1 "is" "are"}} at most {{.Raw 1}}. `

const moreTime = `the time for each with --set budget=30s`
