package verify

import (
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/stages/internal/measure/request"
	"github.com/assay/assay/stages/record"
)

// Key identifies the settings in the stage's key.
func (s *Settings) Key() cache.Key { return cache.KeyOf(s.keyed()) }

func (s *Settings) keyed() record.Verifying {
	return record.Verifying{Checks: s.Checks.keyed(), Examples: s.Examples, MinQuality: s.MinQuality, NoFloor: s.NoFloor}
}

// Key identifies the rules.
func (r Rules) Key() cache.Key {
	var keyed []record.Verifying
	for _, s := range r {
		keyed = append(keyed, s.keyed())
	}
	return cache.KeyOf(keyed)
}

func (c Checks) keyed() record.Checks {
	keyed := record.Checks{
		Oracle:    c.Oracle,
		RoundTrip: c.RoundTrip,
		Rules:     record.Equality(c.Rules),
		Recall:    c.Recall,
		Quality:   record.CodeOf(c.Quality),
	}
	for _, p := range c.Properties {
		property := record.Property{Name: p.Name, Code: record.CodeOf(&p.Code), Generator: record.CodeOf(p.Generator), ExactOnly: p.ExactOnly}
		keyed.Properties = append(keyed.Properties, property)
	}
	return keyed
}

func (s sending) keyed() record.Sending {
	return record.Sending{Case: record.CaseOf(s.Case), Requests: request.Keyed(s.Requests)}
}

func sendingsKey(all []sending) cache.Key {
	var keyed []record.Sending
	for _, s := range all {
		keyed = append(keyed, s.keyed())
	}
	return cache.KeyOf(keyed)
}

func (spec examSpec) key() cache.Key {
	keyed := record.Exam{
		Proposal: record.ProposalOf(spec.Proposal),
		Checks:   spec.Checks.keyed(),
		Names:    spec.Names,
		Config:   spec.Config,
		Tools:    spec.Tools,
		Examples: (*record.Examples)(spec.Examples),
	}
	if spec.Case != nil {
		keyed.Case = new(record.CaseOf(*spec.Case))
	}
	if spec.Sending != nil {
		keyed.Sending = new(spec.Sending.keyed())
	}
	return cache.KeyOf(keyed)
}
