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
}

// A Comparison is the output of a compare stage.
type Comparison struct {
	Remarks
	Pairs []Pair `json:"comparisons"`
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
}
