package benchmark

import (
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/stages/record"
)

// key leaves out what only decides when to stop, and the rules for answers: see stands.
func (spec raceSpec) key() cache.Key {
	benches := map[string]record.Bench{}
	for name, bench := range spec.Benches {
		benches[name] = record.Bench(bench)
	}
	return cache.KeyOf(record.Race{
		Proposal: record.ProposalOf(spec.Proposal),
		Case:     record.CaseOf(spec.Case),
		Names:    spec.Names,
		GCOff:    spec.GCOff,
		Plan:     record.Sampling{Warmup: spec.Plan.Warmup, Repetitions: spec.Plan.Repetitions, Rounds: spec.Plan.Rounds},
		Config:   spec.Config,
		Tools:    spec.Tools,
		Benches:  benches,
	})
}

func (spec onceSpec) key() cache.Key {
	return cache.KeyOf(record.CandidateMetrics{Proposal: record.ProposalOf(spec.Proposal), Names: spec.Names, Tools: spec.Tools})
}
