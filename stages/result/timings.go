package result

import (
	"slices"
	"strings"
)

// The causes of a Failure.
const (
	Crashed     = "crash"    // an exit code, a signal, a panic or a returned error
	TimedOut    = "timeout"  // one call passed the timeout
	OverBudget  = "memory"   // it passed the memory budget
	WrongAnswer = "wrong"    // a timed call gave a wrong answer
	Leftover    = "leftover" // a command left a process running
	Flooded     = "output"   // it passed the limit on output
	Skipped     = "skipped"  // not tried, since a smaller size timed out or ran out of memory
)

// A Failure is a call that gave no answer.
type Failure struct {
	Cause    string `json:"cause"`
	Message  string `json:"message"`       // one line: "exit code 2", "> 1 s"
	Run      int    `json:"run,omitempty"` // which of the candidate's runs in the case, from 1
	ExitCode *int   `json:"exit_code,omitempty"`
	Stderr   string `json:"stderr,omitempty"` // its tail, or a traceback
	Diff     string `json:"diff,omitempty"`   // how a wrong answer differs
	// Unstarted says that the candidate's server never became ready.
	Unstarted bool `json:"unstarted,omitempty"`
}

func (f *Failure) Error() string { return strings.TrimSpace(f.Message + "\n" + f.Stderr) }

// The statuses of a Series.
const (
	OK      = "ok"
	Failed  = "failed"
	Timeout = "timeout"
)

// A Series is one candidate's samples in one case. Only a series with status
// OK has samples or a median.
type Series struct {
	Candidate string `json:"candidate"`
	Case
	Status string `json:"status"`

	Samples []float64 `json:"samples_ns"` // per call; empty when a file gave only a summary
	// Rounds gives each sample's round, or its fork. It is empty for
	// Independent samples.
	Rounds []int `json:"sample_rounds"`

	Median *float64 `json:"median_ns"`
	Q1     *float64 `json:"q1_ns"`
	Q3     *float64 `json:"q3_ns"`
	P95    *float64 `json:"p95_ns"`

	PeakRSS     *int64   `json:"peak_rss_bytes"`
	PeakHeap    *int64   `json:"peak_heap_bytes,omitempty"` // of one call of a function
	OutputBytes *int64   `json:"output_bytes"`
	Quality     *float64 `json:"quality"`

	// Retained is the bytes that each call of a function adds to the live heap. It is 0 if the heap stops growing.
	Retained *float64 `json:"retained_bytes,omitempty"`

	// RoundTimes, if set, has the time of each round. Otherwise that is the mean of
	// the round's samples, so that a cost paid once in many calls counts.
	RoundTimes []float64 `json:"round_times_ns,omitempty"`
	// Checked says that the last answer of each round was held to the verify stage's rules.
	Checked bool `json:"answers_checked,omitempty"`
	// Unchecked names the requests whose bodies under load were held to nothing, since the oracle's own vary.
	Unchecked []string `json:"unchecked_requests,omitempty"`
	// LeavesWork says that its process went on working after calls had returned.
	LeavesWork bool `json:"leaves_work,omitempty"`
	// Repeats says why all calls of a round got one input. It is empty if each got its own.
	Repeats Repeat `json:"input_repeats,omitempty"`
	// Firsts has, where the input repeats, the time of the first call in each process.
	Firsts []float64 `json:"first_calls_ns,omitempty"`
	// StoresOnce says that, where the input repeats, its first call allocates and later ones do not.
	StoresOnce bool `json:"stores_once,omitempty"`
	// Remembers says that it is ahead of a rival on a repeated input, as was timed, but not by their first calls.
	Remembers bool `json:"remembers,omitempty"`
	// Edits names a file that it reads and changes, so that only its first run had the work to do.
	Edits string `json:"edits_in_place,omitempty"`
	// Printed is what a command printed in its untimed run, if the stage asks for that.
	Printed *Streams `json:"printed,omitempty"`
	// Readings holds what was read of each metric that has no field here.
	Readings map[string]Readings `json:"readings,omitempty"`
	// Undeclared has names that the candidate reported and the study does not declare.
	Undeclared []string `json:"undeclared,omitempty"`
	// Metrics has the figure of every metric, with times in nanoseconds and sizes
	// in bytes. It follows from the rest: see timings.Figure.
	Metrics map[string]float64 `json:"metrics,omitempty"`

	// Uncovered is how many calls lie between bursts of cost, if its rounds were too short to hold one.
	Uncovered int `json:"uncovered_period,omitempty"`

	// Unsurveyed says that it keeps state, and that its calls are too slow for a run that would show a rare cost.
	Unsurveyed bool `json:"unsurveyed,omitempty"`

	// Singles has the times of single calls, round by round, where a sample is many calls. It
	// is empty if they are too short for the clock, or their driver cannot time them so.
	Singles []Singles `json:"single_calls,omitempty"`
	// OnlyBatches says that its samples are many calls each, and that it has no Singles. So it has
	// no percentile of calls: Median is that of the samples, and the quartiles and P95 are nil.
	OnlyBatches bool `json:"only_batches,omitempty"`

	// Turns has, under load, one entry for each round. Samples then holds each
	// turn's mean latency, and percentiles come from the turns' histograms.
	Turns []Turn `json:"turns,omitempty"`

	Batch   int      `json:"batch,omitempty"`    // the most calls in one sample
	Setup   *float64 `json:"setup_ns,omitempty"` // median over the rounds
	Failure *Failure `json:"failure,omitempty"`
}

// Streams stands for what one run of a command wrote to its two streams.
type Streams struct {
	Sum    string `json:"stdout_sha256"`
	Stderr string `json:"stderr,omitempty"` // its tail
}

// Silent reports that a command was listened to, and wrote nothing to stdout.
func (s Series) Silent() bool { return s.Printed != nil && s.OutputBytes != nil && *s.OutputBytes == 0 }

// Wrong reports that a timed call gave a wrong answer.
func (s Series) Wrong() bool { return s.Failure != nil && s.Failure.Cause == WrongAnswer }

// Grows reports that its live heap was still growing when the memory pass gave up.
func (s Series) Grows() bool { return s.Retained != nil && *s.Retained > 0 }

// Undirected reports that nothing says which way is better for a metric.
func (t *Timings) Undirected(metric string) bool {
	return slices.ContainsFunc(t.Metrics, func(m Metric) bool { return m.Name == metric && m.Assumed })
}

// Behind reports that in some turn the generator could not keep the rate.
func (s Series) Behind() bool {
	return slices.ContainsFunc(s.Turns, func(t Turn) bool { return t.Behind })
}

// Starved reports that in some turn the clients were kept from running side by side.
func (s Series) Starved() bool {
	return slices.ContainsFunc(s.Turns, func(t Turn) bool { return t.Starved })
}

// A Design says how samples were taken, and so how they may be tested.
type Design string

// The designs.
const (
	Paired      Design = "rounds"      // interleaved in a number of rounds fixed beforehand
	Sequential  Design = "sequential"  // interleaved in rounds until decided
	Forks       Design = "forks"       // grouped by process, not paired
	Independent Design = "independent" // neither grouped nor paired
)

// Interleaved reports that samples with one round were taken together.
func (d Design) Interleaved() bool { return d == Paired || d == Sequential }

// Timings is the output of a benchmark or load stage, and of an import of timings.
type Timings struct {
	Remarks
	Design Design `json:"design"`
	// Names lists the candidates that were timed, in the order of the study.
	Names []string `json:"names"`
	// Series holds the cases in order, and within a case the candidates in
	// the order of Names. An imported candidate may lack a case.
	Series   []Series `json:"series"`
	Imported bool     `json:"imported,omitempty"`
	// Metrics describes those of the series' Readings that are not built in.
	Metrics []Metric `json:"metrics,omitempty"`
	// Effort has an entry for each case that Assay measured.
	Effort []Effort `json:"effort,omitempty"`
	// Unmatched has the testing.B benchmarks that not every candidate runs. They have no series.
	Unmatched []Unmatched `json:"unmatched,omitempty"`
	// Untouched has the testing.B benchmarks in which all candidates run the same code on the same data. They have no series.
	Untouched []Case `json:"untouched,omitempty"`
	// Renamed has those that a candidate runs under another name.
	Renamed []Renamed `json:"renamed,omitempty"`
	// Lent has those that earlier commits run with the work tree's test files, as they lack them.
	Lent []Case `json:"lent_tests,omitempty"`
	// Load is set by a load stage.
	Load *Load `json:"load,omitempty"`
}

// Unmatched is a case with the candidates that lack its benchmark, and those that skip it.
type Unmatched struct {
	Case
	Lacking  []string `json:"lacking,omitempty"`
	Skipping []string `json:"skipping,omitempty"`
	Failing  []string `json:"failing,omitempty"` // of those that have it
	// Excuses says, by candidate, why one is Skipping though it has not called b.Skip.
	Excuses map[string]Reason `json:"excuses,omitempty"`
}

// Effort says what measuring one case took.
type Effort struct {
	Case
	Rounds int     `json:"rounds"`
	Spent  float64 `json:"spent_ns"` // wall time of the rounds, builds aside
	// Settled says that sampling stopped because every pair was decided. If a pair is
	// undecided all the same, it is judged by stricter settings than it was sampled for.
	Settled bool `json:"settled"`
	// Spared says that close pairs were left open, as the decision did not need them.
	Spared bool `json:"brief,omitempty"`
	// Stopped names the candidates whose pairs were left open, as they could not be chosen.
	Stopped []string `json:"stopped,omitempty"`
}

// Unit names what a test of the design takes for one value.
func (d Design) Unit() string {
	switch {
	case d.Interleaved():
		return "round"
	case d == Forks:
		return "run"
	}
	return "sample"
}
