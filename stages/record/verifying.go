package record

import (
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/stages/result"
)

// An Exam is the key of a verify stage's unit. It has one of Case, Examples and Sending.
type Exam struct {
	Proposal Proposal
	Checks   Checks
	Names    []string // of the candidates that are tried
	Config   map[string]string
	Tools    cache.Key
	Case     *Case
	Examples *Examples
	Sending  *Sending `json:",omitempty"`
}

// Verifying is what a key holds of a verify stage's settings.
type Verifying struct {
	Checks
	Examples   int
	MinQuality float64
	NoFloor    bool `json:",omitempty"`
}

// Checks say what a right answer is.
type Checks struct {
	Oracle     string
	RoundTrip  bool
	Properties []Property
	Rules      Equality
	Recall     bool
	Quality    *Code
}

// A Property must hold for every input and its answer.
type Property struct {
	Name      string
	Code      *Code
	Generator *Code
	ExactOnly bool
}

// Equality says when two answers are the same.
type Equality struct {
	Tolerance float64
	Unordered bool
	JSON      bool `json:",omitempty"`
}

// Examples describes the small random inputs.
type Examples struct {
	Count         int
	Largest       int
	Optional      int
	Distributions []string
	Axes          []result.Axes `json:",omitempty"`
}

// A Sending is what the servers are asked in one case.
type Sending struct {
	Case     Case
	Requests []Request
}
