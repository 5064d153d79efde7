// Package roster says which candidates a stage measures, and which it spares a case.
package roster

import (
	"cmp"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/result"
)

// A Roster says which candidates a stage measures, and on which cases.
type Roster struct {
	Limits
	Proposal *result.Proposal
	Names    []string // of the active candidates that are not wrong

	failures  map[entry]*result.Failure
	qualities map[entry]*float64
}

type entry struct {
	name string
	result.Case
}

// Read reads the job's candidates, and what verification found, if there was any.
func Read(job *exec.Job) (*Roster, error) {
	p, err := exec.Read[result.Proposal](job, result.Candidates)
	if err != nil {
		return nil, err
	}
	v, err := exec.Read[result.Verification](job, result.Checks)
	if err != nil {
		return nil, err
	}
	r := &Roster{Proposal: p, Names: []string{}, failures: map[entry]*result.Failure{}, qualities: map[entry]*float64{}}
	for i, c := range p.Candidates {
		found := result.Verified{Passed: true}
		if v != nil {
			found = v.Candidates[i]
		}
		if p.IsActive(c.Name) && found.Passed {
			r.Names = append(r.Names, c.Name)
		}
		for _, own := range found.Cases { // a case is there once for each verify stage
			at := entry{c.Name, own.Case}
			r.failures[at], r.qualities[at] = cmp.Or(own.Failure, r.failures[at]), cmp.Or(own.Quality, r.qualities[at])
		}
	}
	return r, nil
}

// Excuse returns why a candidate is not run on a case, or nil.
func (r *Roster) Excuse(name string, c result.Case) *result.Failure {
	if f := r.failures[entry{name, c}]; f != nil {
		return f
	}
	return r.Skip(name, c)
}

// Quality returns that of a candidate's answer in a case, or nil.
func (r *Roster) Quality(name string, c result.Case) *float64 { return r.qualities[entry{name, c}] }
