package record

import (
	"time"

	"github.com/assay/assay/exec/cache"
)

// A Race is the key of a benchmark's unit: one case with all its candidates.
// What only decides when to stop is no part of it.
type Race struct {
	Proposal Proposal
	Case     Case
	Names    []string // of the candidates that are timed
	GCOff    bool
	Plan     Sampling
	Config   map[string]string
	Tools    cache.Key
	Benches  map[string]Bench `json:",omitempty"` // by candidate
	// Periods has the calls between bursts that surveys have found, by candidate.
	Periods map[string]float64 `json:",omitempty"`
	Survey  string             `json:",omitempty"` // the candidate, if the unit is a survey
	Listen  bool               `json:",omitempty"`
}

// Sampling holds what a study has fixed about its samples. Nil and 0 are left to Assay.
type Sampling struct {
	Warmup      *int
	Repetitions *int
	Rounds      int
}

// A Bench is a testing.B benchmark that a candidate runs.
type Bench struct {
	Package string
	Name    string
	Skipped bool `json:",omitempty"`
	Failed  bool `json:",omitempty"`
}

// CandidateMetrics is the key of the unit that reads the metrics of the candidates themselves.
type CandidateMetrics struct {
	Proposal Proposal
	Names    []string
	Tools    cache.Key
}

// A Load is the key of a load stage's unit: one case at one level of load, or one
// search for capacity, with all its candidates.
type Load struct {
	Proposal Proposal
	Case     Case
	Base     Case // without the axis of load
	Names    []string
	Turn     Turn
	WarmUp   time.Duration
	Requests []Request `json:",omitempty"`
	SLO      *SLO      `json:",omitempty"`
	Plan     Sampling
	Config   map[string]string
	Tools    cache.Key
	Oracle   string   `json:",omitempty"`
	Rules    Equality `json:",omitzero"`
	Varying  []string `json:",omitempty"`
}

// A Turn is the load that a candidate is put under.
type Turn struct {
	Rate        float64       `json:"rate,omitempty"`
	Clients     int           `json:"clients,omitempty"`
	Duration    time.Duration `json:"duration_ns"`
	Timeout     time.Duration `json:"timeout_ns"`
	MaxInFlight int           `json:"max_in_flight,omitempty"`
}

// An SLO is the limit within which capacity is sought.
type SLO struct {
	Metric string  `json:"metric"`
	Limit  float64 `json:"limit_ns"`
}

// A Request is one that a server is sent.
type Request struct {
	Path     string            `json:"path"`
	Method   string            `json:"method,omitempty"`
	Headers  map[string]string `json:"headers,omitempty"`
	Body     string            `json:"body,omitempty"`
	BodyFile string            `json:"body_file,omitempty"`
	Status   int               `json:"status,omitempty"`
	Weight   *float64          `json:"weight,omitempty"`
	Digest   string            `json:"digest,omitempty"` // of the body's file
	Contains string            `json:"contains,omitempty"`
}

// A Footprint is the key of a memory stage's unit: one call of one candidate.
type Footprint struct {
	Proposal Proposal
	Case     Case
	Name     string // of the candidate; "" is the description of the input
	Config   map[string]string
	Tools    cache.Key
}
