package result

// Causes is the product of an explain stage. It decodes into Explanations.
const Causes = "profiles"

// Explanations is the output of an explain stage. It has the first case at its top.
type Explanations struct {
	Explanation
	Others []Explanation `json:"other_cases,omitempty"`
	// Alpha is the chance that any interval of a table misses, so each is wider than 1 - Alpha alone would make it.
	Alpha float64 `json:"alpha"`
}

// All returns those of all cases, of which there may be none.
func (e *Explanations) All() []Explanation {
	if e.Finding == NothingToExplain {
		return nil
	}
	return append([]Explanation{e.Explanation}, e.Others...)
}

// What an Explanation has found.
const (
	InOnePlace       = "located"     // the Cause differs
	NoCommonCode     = "apart"       // so only the Costs say anything
	SpreadOut        = "spread"      // the totals differ, and no one function is shown to
	NoDifference     = "none"        // nor do the totals
	NotProfiled      = "failed"      // see the Failure
	NothingToExplain = "unexplained" // no case has both candidates' times, or is one of those asked for
)

// An Explanation says where two candidates differ in one case. Its figures are per call, and its differences are B's less A's.
type Explanation struct {
	A string `json:"a"`
	B string `json:"b"`
	Case
	Rounds int `json:"rounds"`

	Finding string `json:"finding"`
	// Cause is the row of Functions that accounts for most of the difference, and Share that part of it.
	Cause *TimeDifference `json:"cause,omitempty"`
	Share float64         `json:"share,omitempty"`
	// CauseAllocates is its row of Allocations, if that is significant.
	CauseAllocates *AllocationDifference `json:"cause_allocates,omitempty"`
	// Waits lists the candidates that use no processor for most of their time.
	Waits    []string `json:"waits,omitempty"`
	Sentence string   `json:"sentence"`
	// Failure is that of the candidate Failed.
	Failure *Failure `json:"failure,omitempty"`
	Failed  string   `json:"failed,omitempty"`

	// ANS and BNS are the sums of all rows: the processor's time on all threads, and the time spent waiting.
	ANS float64 `json:"a_ns"`
	BNS float64 `json:"b_ns"`
	// Functions and Allocations have the largest differences first.
	Functions   []TimeDifference       `json:"functions"`
	Allocations []AllocationDifference `json:"allocations"`
	// ACosts and BCosts have each side's largest costs, with the functions of libraries as rows of their own.
	ACosts []Cost `json:"a_costs"`
	BCosts []Cost `json:"b_costs"`

	AProfile *Stacks `json:"a_profile,omitempty"`
	BProfile *Stacks `json:"b_profile,omitempty"`
}

// The kinds of a Place that is no function.
const (
	Collector      = "collector"
	Waiting        = "waiting"
	Runtime        = "runtime" // work that no function's stack shows, such as the scheduler's
	OtherFunctions = "other"   // those that are too small to be tested one by one
)

// A Place is what a row of an Explanation is about: a function, or else the Kind.
type Place struct {
	Name string `json:"name"`
	File string `json:"file"`
	Line int    `json:"line"` // where the function begins
	Kind string `json:"kind,omitempty"`
}

// A TimeDifference is a place's time on both sides, with all that it calls outside the user's own code.
type TimeDifference struct {
	Place
	A           float64 `json:"a_ns"`
	B           float64 `json:"b_ns"`
	Difference  float64 `json:"difference_ns"`
	Low         float64 `json:"low_ns"`
	High        float64 `json:"high_ns"`
	Significant bool    `json:"significant"` // the interval leaves out 0
}

// An AllocationDifference is like a TimeDifference, for allocated bytes.
type AllocationDifference struct {
	Place
	A           float64 `json:"a_bytes"`
	B           float64 `json:"b_bytes"`
	Difference  float64 `json:"difference_bytes"`
	Low         float64 `json:"low_bytes"`
	High        float64 `json:"high_bytes"`
	Significant bool    `json:"significant"`
	AObjects    float64 `json:"a_objects"`
	BObjects    float64 `json:"b_objects"`
}

// A Cost is a place's time on one side.
type Cost struct {
	Place
	NS float64 `json:"ns"`
}

// Stacks is one side's profile over all rounds.
type Stacks struct {
	Functions []Place `json:"functions"`
	Stacks    []Stack `json:"stacks"`
}

// A Stack is a chain of calls, with what its innermost function costs.
type Stack struct {
	// Frames has, from the innermost call outwards, an index of Functions and then a line.
	Frames  []int   `json:"frames"`
	NS      float64 `json:"ns,omitempty"`
	Bytes   float64 `json:"bytes,omitempty"`
	Objects float64 `json:"objects,omitempty"`
}
