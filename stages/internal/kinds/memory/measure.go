package memory

import (
	"errors"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/stages/internal/profile"
	"github.com/assay/assay/stages/internal/rig"
	"github.com/assay/assay/stages/record"
	"github.com/assay/assay/stages/result"
)

// A callSpec names one call to watch. All of it must be in its key.
type callSpec struct {
	// Proposal has every candidate: those of one language share a program, whose
	// size is in the RSS of each.
	Proposal *result.Proposal
	Case     result.Case
	Name     string // of the candidate; "" asks for a description of the input
	Config   map[string]string
	Tools    cache.Key
}

func (call callSpec) key() cache.Key {
	return cache.KeyOf(record.Footprint{
		Proposal: record.ProposalOf(call.Proposal),
		Case:     record.CaseOf(call.Case),
		Name:     call.Name,
		Config:   call.Config,
		Tools:    call.Tools,
	})
}

// A reading is what one unit found.
type reading struct {
	Samples     []int64 // of RSS, evenly spaced; the highest is the true peak
	Span        float64 // nanoseconds that they cover
	Floor       int64
	Unavailable string
	Untraced    bool `json:",omitempty"`

	PeakHeap                           *int64
	AllocBytes, Allocs, Retained, Time *float64
	Failure                            *result.Failure

	Shape string // of the input
	Bytes *int64
}

func measure(job *exec.Job, call callSpec) (reading, error) {
	return rig.With(job, call.Proposal, nil, func(code *rig.Rig) (reading, error) {
		in := code.Inputs.Input(call.Case, 0)
		if call.Name == "" {
			return describe(in)
		}
		repeats, err := code.Repeats(call.Case)
		if err != nil {
			return reading{}, err
		}
		p, err := profile.Steady(code, call.Name, code.Track(call.Case, false, repeats))
		r := sampled(p.Usage)
		if f, ok := errors.AsType[*result.Failure](err); ok {
			r.Failure = f
			return r, nil
		}
		r.PeakHeap, r.AllocBytes, r.Allocs, r.Retained, r.Time = p.PeakHeap, p.AllocBytes, p.Allocs, p.Retained, &p.Estimate
		return r, err
	})
}

func describe(in *input.Input) (reading, error) {
	v, err := in.Value()
	if _, ok := errors.AsType[doc.Fault](err); ok {
		return reading{}, nil // not every input is data, and the candidates will meet a broken generator
	}
	return reading{Shape: shapeOf(v), Bytes: new(int64(len(v.Data)))}, err
}

// sampled puts the kernel's peak in the place of the highest sample. The peak
// did occur, though it may have fallen between two looks.
func sampled(u proc.Usage) reading {
	r := reading{Floor: u.Floor, Unavailable: u.Unavailable, Untraced: u.Untraced}
	if u.Peak == 0 {
		return r
	}
	r.Samples, r.Span = make([]int64, max(1, len(u.Samples))), 1
	highest := 0
	for i, s := range u.Samples {
		r.Samples[i], r.Span = min(s.RSS, u.Peak), max(r.Span, float64(s.At))
		if r.Samples[i] >= r.Samples[highest] {
			highest = i
		}
	}
	r.Samples[highest] = u.Peak
	return r
}
