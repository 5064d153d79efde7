package result

import (
	"math"
	"slices"
)

// A Reason is a finding as data: a caveat, a ground or a consequence. Package reason
// lists the kinds. Package say words them, and its sentence shows what each field holds.
type Reason struct {
	Kind       string    `json:"kind"`
	Candidates []string  `json:"candidates,omitempty"`
	Cases      []Case    `json:"cases,omitempty"`
	Metric     *Metric   `json:"metric,omitempty"` // a built-in one has only its name
	Figures    []float64 `json:"figures,omitempty"`
	Texts      []string  `json:"texts,omitempty"` // quoted from the study or from a program
	Because    []Reason  `json:"because,omitempty"`
}

// Of returns the reason with its candidates.
func (r Reason) Of(candidates ...string) Reason {
	r.Candidates = candidates
	return r
}

// At returns the reason with its cases.
func (r Reason) At(cases ...Case) Reason {
	r.Cases = cases
	return r
}

// On returns the reason with its metric.
func (r Reason) On(m Metric) Reason {
	r.Metric = &m
	return r
}

// With returns the reason with its figures, brought within what JSON can hold.
func (r Reason) With(figures ...float64) Reason {
	r.Figures = slices.Clone(figures)
	for i, x := range figures {
		if Finite(x) == nil {
			r.Figures[i] = math.Copysign(math.MaxFloat64, x)
		}
	}
	return r
}

// Counting is With for whole numbers.
func (r Reason) Counting(counts ...int) Reason {
	r.Figures = make([]float64, len(counts))
	for i, n := range counts {
		r.Figures[i] = float64(n)
	}
	return r
}

// Quoting returns the reason with its texts.
func (r Reason) Quoting(texts ...string) Reason {
	r.Texts = texts
	return r
}

// For returns the reason with those that it rests on.
func (r Reason) For(because ...Reason) Reason {
	r.Because = because
	return r
}

// Remarks is the part that any output may have. The report gathers the caveats
// of all stages on its first screen.
type Remarks struct {
	// Caveats has the sentence of each finding, for those who read the JSON.
	Caveats []string `json:"caveats,omitempty"`
	// Findings has the caveats as data, in the same order. Stored outputs may have only the sentences.
	Findings []Reason `json:"findings,omitempty"`
}

// Remarked returns the remarks of the output that embeds them.
func (r Remarks) Remarked() Remarks { return r }
