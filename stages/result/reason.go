package result

import (
	"math"
	"slices"
)

// A Reason is a caveat, or a ground for ruling a candidate out, as data. Package
// reason lists the kinds and words them; its sentence shows what each field holds.
type Reason struct {
	Kind       string    `json:"kind"`
	Candidates []string  `json:"candidates,omitempty"`
	Cases      []Case    `json:"cases,omitempty"`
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
// of all stages on its first screen. They are stored as package reason words
// them, since an output is part of the keys of later stages.
type Remarks struct {
	Caveats []string `json:"caveats,omitempty"`
}

// Remarked returns the caveats.
func (r Remarks) Remarked() []string { return r.Caveats }
