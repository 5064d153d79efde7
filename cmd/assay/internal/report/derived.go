package report

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/assay/assay/stages"
	"github.com/assay/assay/stages/result"
)

// A derivation is what a pure stage gives that a record may quote, apart from tests and words.
type derivation struct {
	// Of a query or a table. Many rows are packed.
	Rows   json.RawMessage `json:"rows"`
	Packed []byte          `json:"tsv_gz"`

	// Of a decision.
	Baseline  string          `json:"baseline"`
	SwitchIf  *float64        `json:"switch_if"`
	Weights   []result.Weight `json:"weights"`
	Standings []struct {
		Requirements []struct {
			Text string `json:"text"`
		} `json:"requirements"`
	} `json:"standings"`
}

// derivesAs reports whether the queries, tables and decisions that both reports have
// give the same rows, and go by the same rules.
func (r *Report) derivesAs(other *Report) bool {
	for _, ours := range r.Stages {
		if !slices.Contains([]string{"query", "table", "select"}, ours.Kind) {
			continue
		}
		at := slices.IndexFunc(other.Stages, func(s Stage) bool { return s.ID == ours.ID && s.Kind == ours.Kind })
		if at >= 0 && !derivationOf(ours).equals(derivationOf(other.Stages[at])) {
			return false
		}
	}
	return true
}

func derivationOf(s Stage) (d derivation) {
	_ = json.Unmarshal(s.Output, &d) // what does not fit is left out on both sides
	return d
}

func (d derivation) equals(other derivation) bool {
	return bytes.Equal(d.Rows, other.Rows) &&
		(bytes.Equal(d.Packed, other.Packed) || stages.SamePackedRows(d.Packed, other.Packed)) &&
		d.Baseline == other.Baseline && isSame(d.SwitchIf, other.SwitchIf) &&
		slices.Equal(d.Weights, other.Weights) && slices.Equal(d.requirements(), other.requirements())
}

// requirements returns the text of each, once and sorted.
func (d derivation) requirements() (texts []string) {
	for _, standing := range d.Standings {
		for _, requirement := range standing.Requirements {
			texts = append(texts, requirement.Text)
		}
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}
