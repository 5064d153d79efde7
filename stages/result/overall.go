package result

// An Overall is the test of two candidates on one metric over all the cases that
// count. A is the earlier one.
type Overall struct {
	A         string   `json:"a"`
	B         string   `json:"b"`
	Metric    string   `json:"metric"`
	Ratio     *float64 `json:"ratio"` // B's figure over A's
	RatioLow  *float64 `json:"ratio_low"`
	RatioHigh *float64 `json:"ratio_high"`
	PAdjusted float64  `json:"p_adjusted"`
	Verdict   string   `json:"verdict"`
}

// From returns the test with the named candidate as A.
func (o Overall) From(name string) Overall {
	p := Pair{A: o.A, B: o.B, Ratio: o.Ratio, RatioLow: o.RatioLow, RatioHigh: o.RatioHigh, Verdict: o.Verdict}.From(name)
	return Overall{p.A, p.B, o.Metric, p.Ratio, p.RatioLow, p.RatioHigh, o.PAdjusted, p.Verdict}
}

// A Weight is the share of the calls that one case stands for.
type Weight struct {
	Case
	Share float64 `json:"share"`
}

// The kinds of Flip.
const (
	FlipWeight      = "weight"
	FlipRequirement = "requirement"
	FlipSwitch      = "switch_if"
)

// A Flip is one change that would put a rival level with the winner, or ahead.
type Flip struct {
	Kind  string `json:"kind"`
	Rival string `json:"rival"`
	Case
	// Weight is the share of the calls in Case at which the two draw level.
	Weight *float64 `json:"weight,omitempty"`
	// Requirement is the one that alone keeps the rival out. It has Worst in Case,
	// where Limit is allowed. By is the distance as a share of the limit or, for
	// switch_if, the gain that the rival is sure of.
	Requirement string   `json:"requirement,omitempty"`
	Worst       *float64 `json:"worst,omitempty"`
	Limit       *float64 `json:"limit,omitempty"`
	By          *float64 `json:"by,omitempty"`
	// AheadOn is the metric on which a rival that a requirement keeps out beats the winner.
	AheadOn string `json:"ahead_on,omitempty"`
	// Unconfirmed says that its figure is well ahead, but was measured too little for a test.
	Unconfirmed bool   `json:"unconfirmed,omitempty"`
	Text        string `json:"text"`
}
