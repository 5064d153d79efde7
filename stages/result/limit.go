package result

// The answers to whether a figure keeps a limit.
const (
	LimitKept   = "kept"
	LimitBroken = "broken"
	CannotTell  = "cannot_tell"
)

// A Judgement says whether a figure keeps a limit, with the interval on which that was judged.
type Judgement struct {
	Answer string `json:"answer"`
	// Relative says that the limit and the figures are ratios to a baseline. Else they are in the metric's unit.
	Relative bool    `json:"relative,omitempty"`
	Limit    float64 `json:"limit"`
	// Margin, of a limit on worsening, is the ratio that the interval must rule out: twice the change.
	Margin   *float64 `json:"margin,omitempty"`
	Estimate *float64 `json:"estimate"`
	// Low and High are null where the interval is open. Of an exact figure they are the estimate.
	Low  *float64 `json:"low"`
	High *float64 `json:"high"`
	// Rounds is how many the interval rests on. It is 0 of a figure that is not sampled.
	Rounds int `json:"rounds,omitempty"`
	// Enough is about how many rounds would settle a doubt, and Budget the nanoseconds that allow
	// them. They are 0 if there is no doubt, or if no budget within reason would settle it.
	Enough int     `json:"enough_rounds,omitempty"`
	Budget float64 `json:"budget_ns,omitempty"`
}
