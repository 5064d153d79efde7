package bisect

import (
	"bytes"
	"encoding/json"

	"github.com/assay/assay/exec/mask"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/say"
)

// An Outcome is all that a search found.
type Outcome struct {
	say.Bisection
	explanation *result.Explanation
	masker      *mask.Masker
}

// Text returns a plain account. The caller must make it safe for a terminal.
func (o *Outcome) Text() string { return o.masker.Text(o.Account()) }

// A record is an outcome as --json writes it.
type record struct {
	// FirstBad is null unless one commit was found.
	FirstBad *string `json:"first_bad"`
	// The ratio is that over the range or, without one, between the two ends.
	Ratio     *float64 `json:"ratio"`
	RatioLow  *float64 `json:"ratio_low"`
	RatioHigh *float64 `json:"ratio_high"`
	Steps     int      `json:"steps"`

	Answer  string           `json:"answer"`
	Good    string           `json:"good"`
	Bad     string           `json:"bad"`
	Metric  string           `json:"metric,omitempty"`
	Case    string           `json:"case,omitempty"`
	Failure string           `json:"failure,omitempty"`
	Range   []result.Commit  `json:"range"` // oldest first
	Log     []say.BisectStep `json:"log"`

	Explanation *result.Explanation `json:"explanation,omitempty"`
}

// IsRecord reports whether a file holds what JSON returns.
func IsRecord(data []byte) bool { return bytes.HasPrefix(data, []byte("{\n  \"first_bad\": ")) }

// JSON returns the outcome for programs.
func (o *Outcome) JSON() ([]byte, error) {
	r := record{
		Steps: len(o.Steps), Answer: o.Answer, Good: o.Good.Hash, Bad: o.Bad.Hash, Explanation: o.explanation,
		Range: append([]result.Commit{}, o.Range...), Log: append([]say.BisectStep{}, o.Steps...),
	}
	if o.Answer == result.CommitFound {
		r.FirstBad = &o.Range[0].Hash
	}
	if o.Fault != nil {
		r.Failure = o.Fault.Reason
	}
	if c := o.Change; c != nil {
		r.Metric, r.Case = c.Metric, c.Label()
		if c.Relative {
			r.Ratio, r.RatioLow, r.RatioHigh = c.Estimate, c.Low, c.High
		}
	}
	data, err := json.MarshalIndent(r, "", "  ")
	return append(o.masker.JSON(data), '\n'), err
}
