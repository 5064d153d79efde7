// Package report owns the JSON report: its schema, how it is put together from
// the stages' results, and how it is read back.
package report

import (
	"encoding/json"
	"slices"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/stages/result"
)

// Format is the version of the schema. Fields may be added within a format;
// none is ever renamed or given another meaning.
const Format = 1

// Version is Assay's own.
const Version = exec.Release

// A Report holds everything needed to draw a study's reports again.
type Report struct {
	Summary
	Candidates        []Candidate      `json:"candidates"`
	Series            []result.Series  `json:"series"`
	Comparisons       []result.Pair    `json:"comparisons"`
	MetricComparisons []result.Pair    `json:"metric_comparisons"`
	Overall           []result.Overall `json:"overall"`
	Stages            []Stage          `json:"stages"`
}

// A Summary is the part of a report that is not a list of results.
type Summary struct {
	Format         int           `json:"format"`
	Problem        string        `json:"problem"`
	Status         string        `json:"status"`
	Date           string        `json:"date"`
	Winner         *string       `json:"winner"`
	Decisive       bool          `json:"decisive"`
	Basis          string        `json:"basis"`
	Best           *string       `json:"best"`
	Objective      []string      `json:"objective"`
	Baseline       string        `json:"baseline,omitempty"`
	Because        string        `json:"because,omitempty"`
	Flips          []result.Flip `json:"flips"`
	Recommendation string        `json:"recommendation"`
	Caveats        []string      `json:"caveats"`
	Consequences   []string      `json:"consequences"`
	// Decision is the outcome that a study without select states. Recommendation repeats it.
	Decision string `json:"decision,omitempty"`
	// PairsOf is set if the report has only the pairs of these candidates; see Results.Abridge.
	PairsOf []string `json:"pairs_of,omitempty"`
	// Gate is set by assay race --fail-if-worse.
	Gate *result.Gate `json:"gate,omitempty"`

	Provenance Provenance `json:"provenance"`
	Study      Study      `json:"study"`
}

// Provenance says where the evidence comes from. It names no user, host or
// absolute path.
type Provenance struct {
	Assay string `json:"assay"`
	// Others lists the other releases that made some of the stages' outputs.
	Others   []string `json:"other_releases,omitempty"`
	Machines []string `json:"machines"`
	Tools    []string `json:"tools"`
	Commit   string   `json:"commit"` // checked out when the newest work was done
	Command  string   `json:"command"`
	// Builds says how each candidate was built, by name.
	Builds map[string]cache.Build `json:"builds,omitempty"`
}

// Study is the source of a report.
type Study struct {
	File      string   `json:"file"` // without its folder
	Overrides []string `json:"overrides"`
	Text      string   `json:"text"`
	Seal      string   `json:"seal,omitempty"`
}

// With returns the recorded overrides followed by more, which prevail.
func (s Study) With(more []string) []string {
	kept := slices.DeleteFunc(slices.Clone(s.Overrides), func(o string) bool { return slices.Contains(more, o) })
	return append(kept, more...)
}

// A Candidate is one option, in brief.
type Candidate struct {
	Name             string       `json:"name"`
	ComplexityTime   string       `json:"complexity_time"`
	ComplexitySpace  string       `json:"complexity_space"`
	Correctness      string       `json:"correctness"`
	PropertiesPassed bool         `json:"properties_passed"` // false if nothing verified it
	MemoryMB         *float64     `json:"memory_mb"`         // its largest peak RSS
	Facts            result.Facts `json:"facts,omitempty"`
}

// A Stage is one stage's result.
type Stage struct {
	StageHead
	Output json.RawMessage `json:"output"`
}

// A StageHead is all of a Stage but its output.
type StageHead struct {
	ID   string    `json:"id"`
	Kind string    `json:"kind"`
	Key  cache.Key `json:"key"`
	// Assay is the release that made the output, unless that also wrote the report.
	Assay string `json:"assay,omitempty"`
	// The rest, but for the seal, is left out for a stage that only computes on other stages' outputs.
	Parts []exec.Part `json:"parts,omitempty"` // what it depends on in the study and its files
	Tools []string    `json:"tools,omitempty"`
	Stamp cache.Stamp `json:"made,omitzero"`
	// Reads lists further files of the project that its work was seen to read.
	Reads []exec.Part `json:"reads,omitempty"`
	// Unobserved says why not all that it read is known.
	Unobserved string `json:"unobserved,omitempty"`
	// Seal is a checksum of the output and of the above.
	Seal string `json:"seal,omitempty"`
}
