package result

// The verdicts of a Pair.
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
	U         float64  `json:"u"`      // pairs of samples in which A took longer, ties as half
	Effect    float64  `json:"effect"` // 1 - 2U/(n1 n2)
	Ratio     *float64 `json:"ratio"`  // B's time over A's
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
		A: p.B, B: p.A, Case: p.Case, Effect: -p.Effect,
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
	Pairs []Pair `json:"comparisons"`

	Alpha         float64 `json:"alpha"` // each interval's confidence is 1 - Alpha
	MinDifference float64 `json:"min_difference"`
}

// The bases of a Decision.
const (
	Faster       = "faster"
	OnlyEligible = "only-eligible"
	Tie          = "tie"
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

	// Margin is the comparison that Recommendation quotes, or nil.
	Margin *Margin `json:"margin"`
	// Standings has every candidate: the eligible ones first, best first.
	Standings []Standing `json:"standings"`
}

// A Margin is the winner's distance from its closest rival in one case.
type Margin struct {
	Rival string `json:"rival"`
	Case
	Ratio     *float64 `json:"ratio"` // the rival's time over the winner's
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

	Requirements []Finding `json:"requirements"` // in the order of the study
}

// A Finding is one candidate's result on one requirement.
type Finding struct {
	Text string `json:"text"` // as the author wrote it
	Met  bool   `json:"met"`
	// Worst is the figure nearest to missing the limit or furthest past it, in
	// nanoseconds, bytes or as a share. It is nil when Case has no figure.
	Worst *float64 `json:"worst"`
	Case
	Detail string `json:"detail"` // the figure and its case, in words
}
