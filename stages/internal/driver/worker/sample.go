package worker

import (
	"cmp"
	"fmt"

	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/internal/lang"
	"github.com/assay/assay/stages/internal/lang/languages"
	"github.com/assay/assay/stages/internal/stacks"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/templates/protocol"
)

var _ driver.Sampler = (*round)(nil)

func (r *round) Sample() error {
	_, err := r.worker.Ask(protocol.Request{Op: "profile"})
	return err
}

func (r *round) Sampled(timed driver.Batch) (stacks.Reading, error) {
	samples, rep, err := r.endProfile()
	if err != nil {
		return stacks.Reading{}, err
	}
	reading := driver.Spent(samples, timed, float64(*cmp.Or(rep.CPU, new(int64))), rep.Idle)
	if !r.can.NetAllocs {
		reading.Allocated = true
		reading.Allocations, err = r.allocations()
	}
	return reading, err
}

// allocations makes a few calls to see where they allocate.
func (r *round) allocations() ([]stacks.Sample, error) {
	calls, _ := driver.AllocationPass(r.wall, 0, 0)
	if !r.used.HasCounts() {
		if _, err := r.Time(calls, driver.Counted); err != nil {
			return nil, err
		}
	}
	used := r.used.PerCall()
	bytes := used[metric.AllocBytes.Name]
	if bytes == 0 {
		return nil, nil
	}
	calls, rate := driver.AllocationPass(r.wall, used[metric.Allocs.Name], bytes)
	// A profile has all that the process has recorded, and a runtime records a stray allocation whenever its rate changes.
	before, err := r.allocatedBy(0, rate)
	if err != nil {
		return nil, err
	}
	after, err := r.allocatedBy(calls, rate)
	samples, _ := driver.Net(append(after, driver.Scaled(before, -1)...))
	return driver.Scaled(samples, 1/float64(calls)), err
}

// allocatedBy returns the profile of allocations after so many more calls.
func (r *round) allocatedBy(calls, rate int) ([]stacks.Sample, error) {
	if _, err := r.worker.Ask(protocol.Request{Op: "profile", Size: rate}); err != nil {
		return nil, err
	}
	for left := calls; left > 0; {
		b, err := r.Time(left, driver.Plain)
		if err != nil {
			return nil, err
		}
		left -= b.Calls
	}
	samples, _, err := r.endProfile()
	return samples, err
}

func (r *round) endProfile() ([]stacks.Sample, protocol.Reply, error) {
	profiler, ok := languages.Of(r.c.Code.Lang).(lang.Profiler)
	if !ok {
		return nil, protocol.Reply{}, fmt.Errorf("the worker of %q takes no profile", r.c.Name)
	}
	rep, err := r.worker.Ask(protocol.Request{Op: "profiled"})
	if err != nil {
		return nil, rep, err
	}
	samples, err := profiler.ReadProfile(r.site.Job, rep.Data)
	if err != nil {
		return nil, rep, fmt.Errorf("cannot read the profile of %q: %w", r.c.Name, err)
	}
	return samples, rep, nil
}
