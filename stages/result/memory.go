package result

// Footprints is the product of a memory stage, which decodes into a Memory.
const Footprints = "memory figures"

// Memory is the output of a memory stage. A nil figure could not be had.
type Memory struct {
	Remarks
	Top     int            `json:"top"`     // how many cases a list of the largest shows
	Methods []MethodMemory `json:"methods"` // the candidates that were run, in the order of the study
	Cases   []CaseMemory   `json:"cases"`   // by case, and within a case in the order of Methods
}

// Resident is the RSS of a process tree over a stretch of time, in bytes.
type Resident struct {
	Peak   *int64 `json:"peak_rss_bytes"`
	P95    *int64 `json:"p95_rss_bytes"`
	Median *int64 `json:"median_rss_bytes"`
	// Trace holds the highest reading of each of equal parts of Span.
	Trace []int64 `json:"trace_bytes"`
	Span  float64 `json:"trace_ns"`
	// Floor is the least that Peak could read, where the method has such a bound.
	Floor int64 `json:"floor_bytes,omitempty"`
	// Untraced says that a command could not be traced, so that processes which
	// ran at the same time add up only as far as sampling saw them.
	Untraced bool `json:"untraced,omitempty"`
}

// MethodMemory is one candidate's cases, taken one after the other.
type MethodMemory struct {
	Candidate string `json:"candidate"`
	Resident
	PeakHeap *int64 `json:"peak_heap_bytes"`
}

// CaseMemory is one call of one candidate. After a failure only its RSS is known,
// as far as the call came.
type CaseMemory struct {
	Candidate string `json:"candidate"`
	Case
	Resident
	PeakHeap   *int64   `json:"peak_heap_bytes"` // most bytes live at once, beyond the input
	AllocBytes *float64 `json:"alloc_bytes"`
	Allocs     *float64 `json:"allocs"`
	Retained   *float64 `json:"retained_bytes,omitempty"` // as in a Series
	Time       *float64 `json:"time_ns"`                  // rough, since the call is watched

	InputShape string   `json:"input_shape"` // "rows:[3,4] n=12", or ""
	InputBytes *int64   `json:"input_bytes"` // as a command would be given it
	Failure    *Failure `json:"failure,omitempty"`
}
