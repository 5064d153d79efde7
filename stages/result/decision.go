package result

// The verdicts of a Pair. On any metric, the first two name the better one.
const (
	AFaster    = "a"
	BFaster    = "b"
	Equivalent = "equivalent"
	Undecided  = "undecided"
)

// A Pair is the test of two candidates in one case. A is the earlier one.
type Pair struct {
	A string `json:"a"`
	B string `json:"b"`
	Case
	Metric    string   `json:"metric,omitempty"` // "" is time
	U         float64  `json:"u"`                // pairs of samples in which A took longer, ties as half
	Effect    float64  `json:"effect"`           // 1 - 2U/(n1 n2)
	Ratio     *float64 `json:"ratio"`            // B's figure over A's
	RatioLow  *float64 `json:"ratio_low"`
	RatioHigh *float64 `json:"ratio_high"`
	P         float64  `json:"p_value"`
	PAdjusted float64  `json:"p_adjusted"`
	Verdict   string   `json:"verdict"`

	// Units counts what was tested on each side: rounds, forks or samples.
	Units [2]int `json:"units"`
	// PairedEffect is the matched-pairs rank-biserial of the rounds, if any.
	PairedEffect *float64 `json:"paired_effect,omitempty"`
}

// Faster returns the candidate that the verdict names, or "".
func (p Pair) Faster() string {
	switch p.Verdict {
	case AFaster:
		return p.A
	case BFaster:
		return p.B
	}
	return ""
}

// From returns the pair with the named candidate as A, so that its ratio is the
// other's time over that one's. A pair that is turned has no U or PairedEffect.
func (p Pair) From(name string) Pair {
	if p.B != name {
		return p
	}
	inverse := func(x *float64) *float64 {
		if x == nil {
			return nil
		}
		return Finite(1 / *x)
	}
	turned := Pair{
		A: p.B, B: p.A, Case: p.Case, Metric: p.Metric, Effect: -p.Effect,
		Ratio: inverse(p.Ratio), RatioLow: inverse(p.RatioHigh), RatioHigh: inverse(p.RatioLow),
		P: p.P, PAdjusted: p.PAdjusted, Verdict: p.Verdict, Units: [2]int{p.Units[1], p.Units[0]},
	}
	switch p.Verdict {
	case AFaster:
		turned.Verdict = BFaster
	case BFaster:
		turned.Verdict = AFaster
	}
	return turned
}

// A Comparison is the output of a compare stage.
type Comparison struct {
	Remarks
	Pairs []Pair `json:"comparisons"` // on time
	// MetricPairs has those on the other metrics, one metric after another.
	MetricPairs []Pair `json:"metric_comparisons,omitempty"`
	Named       bool   `json:"metrics_named,omitempty"` // the study named those metrics

	// PairsOf is set in the report of a large study, which has only the pairs that hold one of
	// these candidates. Tested then counts all the pairs on time.
	PairsOf []string `json:"pairs_of,omitempty"`
	Tested  int      `json:"pairs_tested,omitempty"`

	Alpha         float64 `json:"alpha"` // each interval's confidence is 1 - Alpha
	MinDifference float64 `json:"min_difference"`
}

// The bases of a Decision.
const (
	Faster       = "faster"
	BetterOn     = "better" // as Faster, on another metric
	Kept         = "baseline"
	Chosen       = "chosen"
	OnlyEligible = "only-eligible"
	Tie          = "tie"
	Doubtful     = "doubtful" // it comes first, but its time may not be that of the work, or it may miss a requirement
	NoWinner     = "none"
)

// A Decision is the output of a select stage.
type Decision struct {
	Remarks
	Winner         *string  `json:"winner"`
	Decisive       bool     `json:"decisive"`
	Basis          string   `json:"basis"`
	Recommendation string   `json:"recommendation"`
	Consequences   []string `json:"consequences"`
	// Conclusion has those two as data. A stored decision may have only the sentences.
	Conclusion *Conclusion `json:"conclusion,omitempty"`

	// Best is the candidate that the evidence puts first. It is not the Winner if
	// the baseline is kept, or the team chose another.
	Best *string `json:"best"`
	// Objective lists the metrics that decide, in order. It is empty if the cases
	// won and lost do.
	Objective []string `json:"objective"`
	Weights   []Weight `json:"weights,omitempty"` // of the cases that have any, if the study gives them
	Baseline  string   `json:"baseline,omitempty"`
	SwitchIf  *float64 `json:"switch_if,omitempty"` // set with a Baseline
	Because   string   `json:"because,omitempty"`   // the team's reason for its own choice
	Legend    string   `json:"legend,omitempty"`    // the author's, on what the names in the decision stand for
	// Overall has each pair's test on each metric of the objective, or on time.
	Overall []Overall `json:"overall"`
	// Price is the Winner, as B, against the Best, if that is another.
	Price *Overall `json:"price"`
	// WorstCase is where an eligible rival beats the winner by most, if anywhere.
	WorstCase *Margin `json:"worst_case"`
	Flips     []Flip  `json:"flips"`

	// Margin is the comparison that Recommendation quotes, or nil. With an
	// objective it is over all cases, and so has none.
	Margin *Margin `json:"margin"`
	// Standings has every candidate: the eligible ones first, best first.
	Standings []Standing `json:"standings"`
}

// A Margin is the winner's distance from its closest rival in one case.
type Margin struct {
	Rival string `json:"rival"`
	Case
	Ratio     *float64 `json:"ratio"` // the rival's figure over the winner's
	RatioLow  *float64 `json:"ratio_low"`
	RatioHigh *float64 `json:"ratio_high"`
}

// A Standing is what a decision found about one candidate.
type Standing struct {
	Name     string   `json:"name"`
	Eligible bool     `json:"eligible"`
	Reasons  []string `json:"reasons"`           // why not; each completes "it ..."
	Grounds  []Reason `json:"grounds,omitempty"` // the same, as data

	// Wins and Losses count verdicts against the other eligible candidates.
	Wins     int      `json:"wins"`
	Losses   int      `json:"losses"`
	Score    int      `json:"score"`
	Missing  int      `json:"missing_cases"`       // timed cases in which it has no time
	MeanRank *float64 `json:"mean_rank,omitempty"` // of an optimizer

	// Metrics has each metric's figure over all the cases that count.
	Metrics map[string]float64 `json:"metrics,omitempty"`

	Requirements []Finding `json:"requirements"` // in the order of the study
}

// A Finding is one candidate's result on one requirement.
type Finding struct {
	Text string `json:"text"` // as the author wrote it
	Met  bool   `json:"met"`  // it is shown to be kept; see InDoubt
	// Judged is the judgement of Case, if the requirement is on a figure that was measured.
	Judged *Judgement `json:"judged,omitempty"`
	// Metric names the metric that it limits, or is empty for a fact.
	Metric string `json:"metric,omitempty"`
	// Worst is the figure nearest to missing the limit or furthest past it, in
	// nanoseconds, bytes or as a share. It is nil when Case has no figure.
	Worst *float64 `json:"worst"`
	Limit *float64 `json:"limit,omitempty"` // that Worst was held against
	Case
	Detail string `json:"detail"`         // the figure and its case, in words
	Found  Reason `json:"found,omitzero"` // the same, as data
}

// InDoubt reports that the requirement is neither met nor missed. That rules no one out.
func (f Finding) InDoubt() bool { return f.Judged != nil && f.Judged.Answer == CannotTell }

// Missed reports that the requirement is broken, or that the figure or the fact for it is lacking.
func (f Finding) Missed() bool { return !f.Met && !f.InDoubt() }
