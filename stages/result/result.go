// Package result holds the outputs that stages hand to one another and to the
// report. They are plain JSON data, and their field names are a stored format.
//
// The package is Assay's own; its Go API may change in any release.
package result

import "math"

// The products that a stage can give or need, and the type that its output
// then decodes into.
const (
	Candidates  = "candidates"         // Proposal
	Checks      = "verification"       // Verification
	Times       = "timings"            // Timings
	Comparisons = "comparisons"        // Comparison
	Choice      = "a decision"         // Decision
	Trials      = "scores"             // Scores
	Ranks       = "ranks"              // Ranking
	Growth      = "growth"             // Scaling
	Output      = "a command's output" // Printed
	Table       = "rows"               // through the kind's Rows function
)

// Finite returns x, or nil if JSON cannot hold it.
func Finite(x float64) *float64 {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return nil
	}
	return &x
}
