package gobench

import (
	"cmp"
	"fmt"
	"math"

	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/internal/lang/gocode"
	"github.com/assay/assay/stages/internal/stacks"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

// These are the harness's, which says what their fields mean.
type (
	profileRequest struct {
		End  bool
		Rate int
	}
	profileReply struct {
		Data      []byte
		CPU, Idle float64
	}
)

var _ driver.Sampler = (*round)(nil)

// Sample begins with a run, from which the harness learns where the benchmark's set-up ends.
func (r *round) Sample() error {
	run, err := r.run(request{Calls: 1})
	if err != nil {
		return err
	}
	if run.Wall == 0 {
		return &result.Failure{Cause: result.Skipped, Message: "its timer cannot be watched; write its function as func(b *testing.B) in a test file"}
	}
	_, err = r.askProfile(profileRequest{})
	return err
}

func (r *round) Sampled(timed driver.Batch) (stacks.Reading, error) {
	samples, spent, err := r.endProfile()
	if err != nil {
		return stacks.Reading{}, err
	}
	reading := driver.Spent(samples, timed, spent.CPU, spent.Idle)
	reading.Allocations, reading.Allocated, err = r.allocations()
	return reading, err
}

// allocations returns where a call allocates: the difference of a run and one of twice its calls, in which the
// set-up cancels out. It reports false if that is too dear, or holds what was allocated with the timer stopped.
func (r *round) allocations() (samples []stacks.Sample, known bool, err error) {
	const dearSetUp, agreement = 50e6, 0.1
	read, _ := r.Read()
	bytes := read[metric.AllocBytes.Name]
	if bytes == 0 {
		return nil, true, nil
	}
	calls, rate := driver.AllocationPass(r.call, read[metric.Allocs.Name], bytes)
	if one, err := r.run(request{Calls: 1}); err != nil || cmp.Or(one.CPU, one.Wall)-one.timed() > dearSetUp {
		return nil, false, err
	}
	counted := 0.0
	// A profile has all that the process has recorded, so the two runs differ by the third, less twice the second, and the first.
	for i, factor := range []float64{1, -2, 1} {
		if _, err := r.askProfile(profileRequest{Rate: rate}); err != nil {
			return nil, false, err
		}
		if i > 0 {
			run, err := r.run(request{Calls: i * calls})
			if err != nil {
				return nil, false, err
			}
			counted = run.totals["B/op"] - counted
		}
		sofar, _, err := r.endProfile()
		if err != nil {
			return nil, false, err
		}
		samples = append(samples, driver.Scaled(sofar, factor)...)
	}
	samples, recorded := driver.Net(samples)
	return driver.Scaled(samples, 1/float64(calls)), math.Abs(recorded-counted) <= agreement*counted+float64(calls), nil
}

func (r *round) endProfile() ([]stacks.Sample, profileReply, error) {
	rep, err := r.askProfile(profileRequest{End: true})
	if err != nil {
		return nil, rep, err
	}
	samples, err := gocode.Benchmarks{}.ReadProfile(r.site.Job, rep.Data)
	if err != nil {
		return nil, rep, fmt.Errorf("cannot read the profile of %s: %w", r.bench.Name, err)
	}
	return samples, rep, nil
}

func (r *round) askProfile(req profileRequest) (profileReply, error) {
	timed := r.limits
	r.limits = r.site.UntimedLimits()
	rep, err := r.exchange(request{Profile: &req}, new(benchRun))
	r.limits = timed
	switch {
	case err != nil:
		return rep.Profile, r.ended(err)
	case rep.Failure != "": // it may take a profile of its own
		return rep.Profile, &result.Failure{Cause: result.Crashed, Message: r.site.Scrub(rep.Failure)}
	}
	return rep.Profile, nil
}
