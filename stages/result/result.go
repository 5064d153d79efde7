// Package result holds the outputs that stages hand to one another and to the
// report. They are plain JSON data, and their field names are a stored format.
//
// The package is Assay's own; its Go API may change in any release.
package result

import (
	"math"

	"github.com/assay/assay/doc/unit"
)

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

// Remarks is the part that any output may have. The report gathers the caveats
// of all stages on its first screen, so each is one whole, short sentence or
// two, and says what to do where something can be done.
type Remarks struct {
	Caveats []string `json:"caveats,omitempty"`
}

// Remarked returns the caveats.
func (r Remarks) Remarked() []string { return r.Caveats }

// A Case is one size with one distribution, or a fixed input with a name.
type Case struct {
	Size         int    `json:"size"`
	Distribution string `json:"distribution"`
	Name         string `json:"case"`
}

// Label words a case: "n = 1,000, random", or its name.
func (c Case) Label() string {
	size := "n = " + unit.Count(c.Size)
	switch {
	case c.Name != "":
		return c.Name
	case c == Case{}:
		return "all samples"
	case c.Distribution == "":
		return size
	}
	return size + ", " + c.Distribution
}

// Finite returns x, or nil if JSON cannot hold it.
func Finite(x float64) *float64 {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return nil
	}
	return &x
}
