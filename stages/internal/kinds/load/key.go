package load

import (
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/stages/internal/measure/request"
	"github.com/assay/assay/stages/record"
)

// key leaves out what only decides when to stop.
func (spec caseSpec) key() cache.Key {
	turn := spec.Turn
	return cache.KeyOf(record.Load{
		Proposal: record.ProposalOf(spec.Proposal),
		Case:     record.CaseOf(spec.Case),
		Base:     record.CaseOf(spec.Base),
		Names:    spec.Names,
		Turn:     record.Turn{Rate: turn.Rate, Clients: turn.Clients, Duration: turn.Duration, Timeout: turn.Timeout, MaxInFlight: turn.MaxInFlight},
		WarmUp:   spec.WarmUp,
		Requests: request.Keyed(spec.Requests),
		SLO:      (*record.SLO)(spec.SLO),
		Plan:     record.Sampling{Rounds: spec.Rounds},
		Config:   spec.Config,
		Tools:    spec.Tools,
		Oracle:   spec.Oracle,
		Rules:    record.Equality(spec.Rules),
		Varying:  spec.Varying,
	})
}
