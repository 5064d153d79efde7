package result

import "slices"

// A Verification is the output of a verify stage.
type Verification struct {
	Remarks
	Oracle     string     `json:"oracle"`
	Checks     []string   `json:"checks"` // the names of the checks, in order
	MinQuality float64    `json:"min_quality"`
	Candidates []Verified `json:"candidates"` // in the order of the study
	// Empty lists the cases in which nothing was verified, since all answers were empty: to an empty input, or to every input.
	Empty []Case `json:"empty,omitempty"`
	// NoFloor says that MinQuality is only the default, so this stage accepts no loss of quality.
	NoFloor bool `json:"no_floor,omitempty"`
	// Disputes has each pair of rivals that disagree in a case in which the oracle failed.
	Disputes []Reason `json:"disputes,omitempty"`
	// Unverified says why some answers were never judged. The first candidate of each gave them.
	Unverified []Reason `json:"unverified,omitempty"`
}

// Vouches reports that a candidate's answers were all looked at.
func (v *Verification) Vouches(name string) bool {
	return v.Empty == nil && !slices.ContainsFunc(v.Unverified, func(r Reason) bool { return r.Candidates[0] == name })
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
