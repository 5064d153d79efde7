package result

// A Verification is the output of a verify stage.
type Verification struct {
	Remarks
	Oracle     string     `json:"oracle"`
	Checks     []string   `json:"checks"` // the names of the checks, in order
	MinQuality float64    `json:"min_quality"`
	Candidates []Verified `json:"candidates"` // in the order of the study
	// Empty lists the cases whose generated input and answers were all empty, so that nothing was verified.
	Empty []Case `json:"empty,omitempty"`
}

// Verified is what checking found out about one candidate.
type Verified struct {
	Name string `json:"name"`
	// Passed says that it gave no wrong answer and did not crash on a small
	// input. Only such a candidate is timed. It still cannot be chosen if it
	// has a Failure, or a quality below MinQuality, in one of its Cases.
	Passed bool `json:"passed"`
	Tried  int  `json:"tried"` // inputs that it was given
	Right  int  `json:"right"` // inputs on which it passed every check

	Wrong *Counterexample `json:"wrong,omitempty"` // set unless Passed
	Cases []VerifiedCase  `json:"cases"`
}

// A VerifiedCase is one candidate's result on one case's input.
type VerifiedCase struct {
	Case
	Quality *float64 `json:"quality"` // nil for an exact candidate, or when there was nothing to find
	Failure *Failure `json:"failure,omitempty"`
	// Digest is that of the answer, for an oracle that is a command and so may stop working.
	Digest string `json:"digest,omitempty"`
}

// A Counterexample is the smallest input found on which a candidate is wrong.
type Counterexample struct {
	Case
	Seed    uint32   `json:"seed"`
	Check   string   `json:"check"`
	Message string   `json:"message"`        // one line
	Input   string   `json:"input"`          // shortened if long
	Hint    string   `json:"hint,omitempty"` // a sentence on how the study may be at fault instead
	Diff    string   `json:"diff,omitempty"`
	Failure *Failure `json:"failure,omitempty"`

	// In a study with an argument: that of the call, shortened if long, and which call on the input's state it was, from 1.
	Argument string `json:"argument,omitempty"`
	Call     int    `json:"call,omitempty"`
}
