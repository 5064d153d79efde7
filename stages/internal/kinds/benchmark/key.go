package benchmark

import (
	"maps"

	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/stages/internal/driver/gobench"
	"github.com/assay/assay/stages/record"
)

// key leaves out what only decides when to stop, the rules for answers and the budget: see stands.
func (spec caseSpec) key() cache.Key {
	periods := map[string]float64{}
	for name, pace := range spec.Surveyed {
		periods[name] = pace.Period
	}
	if spec.Late > 0 { // by how much is a matter of chance
		spec.Config = maps.Clone(spec.Config)
		spec.Config["changed code"] = "reached late"
	}
	return cache.KeyOf(record.Race{
		Proposal: record.ProposalOf(spec.Proposal),
		Case:     record.CaseOf(spec.Case),
		Names:    spec.Names,
		GCOff:    spec.GCOff,
		Plan:     record.Sampling{Warmup: spec.Rules.Warmup, Repetitions: spec.Rules.Repetitions, Rounds: spec.Rules.Rounds},
		Config:   spec.Config,
		Tools:    spec.Tools,
		Benches:  BenchKeys(spec.Benches),
		Periods:  periods,
		Survey:   spec.Survey,
		Listen:   spec.Listen,
	})
}

// BenchKeys returns each candidate's benchmark as a key holds it.
func BenchKeys(benches map[string]gobench.Bench) map[string]record.Bench {
	keys := map[string]record.Bench{}
	for name, bench := range benches {
		keys[name] = record.Bench{Package: bench.Package, Name: bench.Name}
	}
	return keys
}

// surveyKey ties a survey to the calibration of its case. Only that visit sees which files the
// candidate reads, so a survey holds for just as long as it does.
func (spec caseSpec) surveyKey(n notes) cache.Key {
	pace := n.Candidates[spec.Survey].Pace
	return cache.KeyOf([]cache.Key{spec.key(), cache.KeyOf([]float64{pace.First, pace.Call, pace.Wall})})
}

func (spec onceSpec) key() cache.Key {
	return cache.KeyOf(record.CandidateMetrics{Proposal: record.ProposalOf(spec.Proposal), Names: spec.Names, Tools: spec.Tools})
}
