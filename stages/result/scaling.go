package result

// Scaling is the output of a scaling stage.
type Scaling struct {
	Remarks
	Fits       []Fit       `json:"fits"`       // of time
	SpaceFits  []Fit       `json:"space_fits"` // of peak heap, or else peak RSS
	Crossovers []Crossover `json:"crossovers"`
	Rules      []SizeRule  `json:"rules"`
	Alpha      float64     `json:"alpha"` // each interval's confidence is 1 - Alpha
}

// What a Fit is of.
const (
	OfTime = "time"
	OfHeap = "peak heap"
	OfRSS  = "peak RSS"
)

// How measured growth stands to the declared complexity.
const (
	Agrees      = "agrees"
	Better      = "better"  // it grows more slowly over these sizes
	Steeper     = "steeper" // by no more than caches can explain
	Worse       = "worse"
	NotCompared = "not compared"
)

// A Fit is the growth of one candidate on one distribution.
type Fit struct {
	Candidate    string `json:"candidate"`
	Distribution string `json:"distribution"`
	Of           string `json:"of"`
	Sizes        []int  `json:"sizes"` // that were used

	// Model is "1", "log n", "n", "n log n", "n^2", "n^3" or "2^n". Without
	// one, Reason starts with "cannot fit" or "cannot tell".
	Model  *string `json:"model"`
	Reason string  `json:"reason,omitempty"`
	// FixedCost, in nanoseconds or bytes, and Error, the typical relative miss,
	// are those of Model.
	FixedCost *float64 `json:"fixed_cost"`
	Error     *float64 `json:"relative_error"`

	// Exponent is the slope on log-log axes, which a fixed cost flattens.
	Exponent     *float64 `json:"exponent"`
	ExponentLow  *float64 `json:"exponent_low"`
	ExponentHigh *float64 `json:"exponent_high"`

	Declared  string `json:"declared"`
	Agreement string `json:"agreement"`
}

// A Crossover is a size at which two candidates change places. A is the earlier one.
type Crossover struct {
	A            string  `json:"a"`
	B            string  `json:"b"`
	Distribution string  `json:"distribution"`
	Size         float64 `json:"size"`
	SizeLow      float64 `json:"size_low"`
	SizeHigh     float64 `json:"size_high"`
	Below        string  `json:"below"` // the faster on smaller inputs
	Above        string  `json:"above"`
}

// A SizeRule says which candidate is fastest at which sizes of one distribution.
type SizeRule struct {
	Distribution string `json:"distribution"`
	Text         string `json:"text"` // "insertion below about 40, standard above"
}
