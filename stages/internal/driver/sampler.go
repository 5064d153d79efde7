package driver

import (
	"fmt"
	"slices"

	"github.com/assay/assay/stages/internal/stacks"
)

// A Sampler is a Round that can say where its calls spend their time. That slows
// them, so such a round gives no timing.
type Sampler interface {
	// Sample begins a profile of the calls that Time makes from now on.
	Sample() error
	// Sampled ends it, given the sum of those batches. It may then make further calls, to see what they allocate.
	Sampled(timed Batch) (stacks.Reading, error)
}

// Spent returns the reading of some samples, given what a harness has seen of the calls: the processor's nanoseconds, and
// the share of their time in which they wanted none. If it has seen nothing, the samples must be nanoseconds themselves.
func Spent(samples []stacks.Sample, timed Batch, cpu, idle float64) stacks.Reading {
	if cpu == 0 {
		for _, s := range samples {
			cpu += s.Amount
		}
		if cpu > timed.NS/2 { // the clock is the more exact of the two
			cpu = max(cpu, timed.NS)
		}
		idle = max(0, 1-cpu/timed.NS)
	}
	calls := float64(timed.Calls)
	return stacks.Reading{Time: samples, CPU: cpu / calls, Waiting: idle * timed.NS / calls}
}

// AllocationPass returns how many calls a profile of allocations should have, and the bytes from one record to the next.
// To record an object takes a microsecond or two, so a call that has very many gets only some recorded.
func AllocationPass(ns, objects, bytes float64) (calls, rate int) {
	const brief, mostCalls, mostObjects, fewestRecords = 2e6, 200, 10_000, 5000
	if objects > mostObjects {
		return 1, max(1, int(bytes/fewestRecords))
	}
	return int(max(1, min(mostCalls, brief/max(ns, 1), mostObjects/max(objects, 1)))), 1
}

// Scaled multiplies the weights of samples, in place.
func Scaled(samples []stacks.Sample, factor float64) []stacks.Sample {
	for i := range samples {
		samples[i].Amount *= factor
		samples[i].Objects *= factor
	}
	return samples
}

// Net adds up the samples of each stack, leaves out those that cancel, and returns the sum of all.
func Net(samples []stacks.Sample) (net []stacks.Sample, sum float64) {
	places := map[string]int{}
	for _, s := range samples {
		key := fmt.Sprint(s.Frames)
		if i, ok := places[key]; ok {
			net[i].Amount, net[i].Objects = net[i].Amount+s.Amount, net[i].Objects+s.Objects
		} else {
			places[key], net = len(net), append(net, s)
		}
		sum += s.Amount
	}
	return slices.DeleteFunc(net, func(s stacks.Sample) bool { return s.Amount == 0 }), sum
}
