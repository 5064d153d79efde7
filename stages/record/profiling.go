package record

import "github.com/assay/assay/exec/cache"

// Profiling is the key of the profiles of two candidates in one case.
type Profiling struct {
	Proposal Proposal
	Case     Case
	Names    [2]string
	Benches  map[string]Bench `json:",omitempty"`
	GCOff    bool             `json:",omitempty"`
	Rounds   int
	Budget   int64 // nanoseconds
	Config   map[string]string
	Tools    cache.Key
	// Sources identifies the study's blocks to the letter, since a profile has their lines.
	Sources cache.Key
}
