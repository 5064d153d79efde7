package result

// A Gate is what a limit on worsening has found, over all that it holds.
type Gate struct {
	Answer string  `json:"answer"` // broken if any is, else cannot_tell if any is, else kept
	Share  float64 `json:"share"`  // by which a figure may worsen; 0.05 is 5%
	// Fixed says that the number of rounds was fixed, so that no budget adds any.
	Fixed bool   `json:"fixed_rounds,omitempty"`
	Held  []Held `json:"held"`
}

// Held is one metric of a candidate in one case, held to a limit on worsening.
type Held struct {
	Candidate string `json:"candidate"`
	// Against is the candidate's earlier self, or the rival to which its ratio was recorded.
	// It is empty if the figure is held against its own in a record.
	Against string `json:"against"`
	Metric  string `json:"metric"`
	Case
	// Before and Now are the two figures or, against a record, the two ratios to the rival.
	Before float64 `json:"before"`
	Now    float64 `json:"now"`
	Judgement
}

// Worst returns the graver of two answers. A broken limit outweighs a doubt, and that a kept limit.
func Worst(a, b string) string {
	if a == LimitBroken || b == LimitKept {
		return a
	}
	return b
}
