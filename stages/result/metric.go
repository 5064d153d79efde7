package result

import "encoding/json"

// A Metric describes a figure that is not built in. Package metric reads it.
type Metric struct {
	Name   string `json:"name"`
	Unit   string `json:"unit"`   // of its Readings: "ms", "KB", "%", any other word, or ""
	Better string `json:"better"` // Lower or Higher
	// Assumed says that Better is only the default, for an imported figure.
	Assumed bool `json:"assumed,omitempty"`
}

// The ways in which a metric can be better.
const (
	Lower  = "lower"
	Higher = "higher"
)

// A DeclaredMetric is one that a study adds, with the way to read it.
type DeclaredMetric struct {
	Metric
	Code         *Code `json:"code,omitempty"` // nil if the candidates report it themselves
	PerCandidate bool  `json:"per_candidate,omitempty"`
}

// Readings are the finite values of one metric in one series, in the metric's own
// unit. There is at least one.
type Readings struct {
	Values []float64 `json:"values"`
	// Rounds gives each value's round, or its fork. It is empty for independent values.
	Rounds []int `json:"rounds,omitempty"`
	// Exact says that there is one value, which measuring again would not change.
	Exact bool `json:"exact,omitempty"`
}

// Facts are what the author states of a candidate, each a JSON string, number or
// boolean. Nothing measures them, and no key depends on them.
type Facts map[string]json.RawMessage
