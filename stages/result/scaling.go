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

// A Sweep is the cases that differ on one numeric axis alone.
type Sweep struct {
	Distribution string `json:"distribution"`
	Axis         string `json:"axis,omitempty"` // "" is size
	Name         string `json:"case,omitempty"`
	AtSize       int    `json:"at_size,omitempty"`
	Axes         Axes   `json:"axes,omitempty"` // the others
}

// Sweep returns the one along an axis that the case is in.
func (c Case) Sweep(axis string) Sweep {
	c = c.Without(axis)
	if axis == SizeAxis {
		axis = ""
	}
	return Sweep{c.Distribution, axis, c.Name, c.Size, c.Axes}
}

// Shared words what the cases share: "random, threads = 4". It may be empty.
func (s Sweep) Shared() string {
	c := Case{Size: s.AtSize, Distribution: s.Distribution, Name: s.Name, Axes: s.Axes}
	switch {
	case s.Axis == "":
		c.Size = 1 // it has sizes, so its distribution counts
	case c.Size > 0:
		return c.Label()
	case c.Distribution == "random":
		c.Distribution = ""
	}
	return c.Qualifier()
}

// Where words Shared to follow a clause, with its leading space.
func (s Sweep) Where() string {
	switch shared := s.Shared(); shared {
	case "":
		return ""
	case s.Distribution, s.Name:
		return " on " + shared + " input"
	default:
		return " (" + shared + ")"
	}
}

// A Fit is the growth of one candidate over one sweep.
type Fit struct {
	Candidate string `json:"candidate"`
	Sweep
	Of     string    `json:"of"`
	Sizes  []int     `json:"sizes"`            // that were used
	Values []float64 `json:"values,omitempty"` // in their place, on another axis

	// Model is "1", "log n", "n", "n log n", "n^2", "n^3" or "2^n". Without
	// one, Reason starts with "cannot fit" or "cannot tell".
	Model  *string `json:"model"`
	Reason string  `json:"reason,omitempty"`
	Untold Reason  `json:"untold,omitzero"` // the same, as data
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
	// If it is Worse, the figure rises WorseBy times more than declared from the
	// size WorseFrom to the largest. Earlier records have neither.
	WorseFrom float64 `json:"worse_from,omitempty"`
	WorseBy   float64 `json:"worse_by,omitempty"`
}

// A Crossover is a size, or a value on the axis of its sweep, at which two candidates change places. A is the earlier one.
type Crossover struct {
	A string `json:"a"`
	B string `json:"b"`
	Sweep
	Size     float64 `json:"size"`
	SizeLow  float64 `json:"size_low"`
	SizeHigh float64 `json:"size_high"`
	Below    string  `json:"below"` // the faster on smaller inputs
	Above    string  `json:"above"`
}

// A SizeRule says which candidate is fastest at which sizes of one sweep.
type SizeRule struct {
	Sweep
	Text string `json:"text"` // "insertion below about 40, standard above"
}
