package stacks

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/google/pprof/profile"

	"github.com/assay/assay/stages/result"
)

// meanTimes returns the time of each stack in the mean round.
func (r *Recording) meanTimes(slowness []float64) []float64 {
	times := make([]float64, len(r.Stacks))
	for n, round := range r.Rounds {
		for i, w := range round.Time {
			times[i] += w.Amount / slowness[n] / float64(len(r.Rounds))
		}
	}
	return times
}

// wholeStacks bounds what a profile adds to a report. The lighter ones keep only
// their innermost function and the one that pays for it, so no function loses any of its own time.
const wholeStacks = 400

// merged returns the profile of the mean round.
func (r *Recording) merged(slowness []float64) *result.Stacks {
	times, allocated := r.meanTimes(slowness), make([]Weight, len(r.Stacks))
	for _, round := range r.Rounds {
		for i, w := range round.Allocations {
			allocated[i] = allocated[i].plus(w)
		}
	}
	order := make([]int, len(r.Stacks))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int {
		return cmp.Or(cmp.Compare(allocated[j].Amount, allocated[i].Amount), cmp.Compare(times[j], times[i]))
	})
	out, rounds := &result.Stacks{Functions: []result.Place{}, Stacks: []result.Stack{}}, float64(len(r.Rounds))
	functions, known := map[string]int{}, map[string]int{}
	for rank, i := range order {
		var frames []int
		for _, f := range r.kept(r.Stacks[i], rank < wholeStacks) {
			place := f.place()
			place.Name = f.Function
			frames = append(frames, intern(functions, &out.Functions, f.Function, place), f.Line)
		}
		at := intern(known, &out.Stacks, fmt.Sprint(frames), result.Stack{Frames: frames})
		s := &out.Stacks[at]
		s.NS, s.Bytes, s.Objects = rounded(s.NS+times[i]), rounded(s.Bytes+allocated[i].Amount/rounds), rounded(s.Objects+allocated[i].Objects/rounds)
	}
	return out
}

func (r *Recording) kept(s Stack, whole bool) (frames []Frame) {
	payer, _ := toOwnCode(r, s)
	for depth, i := range s.Frames {
		if f := r.Frames[i]; whole || depth == 0 || f == payer && !slices.Contains(frames, f) {
			frames = append(frames, f)
		}
	}
	switch {
	case frames != nil:
		return frames
	case s.Collector:
		return []Frame{{Function: kindNames[result.Collector]}}
	}
	return []Frame{{Function: kindNames[result.Runtime]}}
}

// PprofCalls is the number of calls that a written profile is of. The format has only whole numbers.
const PprofCalls = 1000

// Pprof returns a profile in the format of pprof.
func Pprof(s *result.Stacks) ([]byte, error) {
	p := &profile.Profile{
		SampleType: []*profile.ValueType{
			{Type: "alloc_objects", Unit: "count"}, {Type: "alloc_space", Unit: "bytes"}, {Type: "cpu", Unit: "nanoseconds"},
		},
		DefaultSampleType: "cpu", PeriodType: &profile.ValueType{Type: "cpu", Unit: "nanoseconds"}, Period: 1,
		Comments: []string{fmt.Sprintf("The figures are those of %d calls.", PprofCalls)},
		Mapping:  []*profile.Mapping{{ID: 1, HasFunctions: true, HasFilenames: true, HasLineNumbers: true}},
	}
	for i, f := range s.Functions {
		p.Function = append(p.Function, &profile.Function{ID: uint64(i + 1), Name: f.Name, Filename: f.File, StartLine: int64(f.Line)})
	}
	whole := func(x float64) int64 { return int64(math.Round(x * PprofCalls)) }
	known := map[[2]int]int{}
	for _, stack := range s.Stacks {
		sample := &profile.Sample{Value: []int64{whole(stack.Objects), whole(stack.Bytes), whole(stack.NS)}}
		for frame := range slices.Chunk(stack.Frames, 2) {
			if len(frame) < 2 || frame[0] < 0 || frame[0] >= len(p.Function) {
				return nil, errors.New("the profile is damaged")
			}
			line := profile.Line{Function: p.Function[frame[0]], Line: int64(frame[1])}
			location := &profile.Location{ID: uint64(len(p.Location) + 1), Mapping: p.Mapping[0], Line: []profile.Line{line}}
			at := intern(known, &p.Location, [2]int(frame), location)
			sample.Location = append(sample.Location, p.Location[at])
		}
		p.Sample = append(p.Sample, sample)
	}
	var out bytes.Buffer
	err := p.Write(&out)
	return out.Bytes(), err
}
