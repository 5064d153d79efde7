package profile

import (
	"errors"
	"slices"
	"time"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/stages/internal/rig"
	"github.com/assay/assay/stages/result"
)

const (
	// Remembering makes a call this many times cheaper, and saves at least these
	// nanoseconds. Warm caches and branch predictors do less.
	rememberedRatio, rememberedSaving = 8, 10e3
	// probes is how many new inputs must all show that.
	probes = 5
)

// Remembers reports whether a candidate answers an input that it has seen far more
// cheaply than a new one, in a process that is warm. It makes calls only if the
// profile and the samples leave room for that.
func Remembers(r *rig.Rig, t *driver.Track, name string, p driver.Profile, samples []float64) (bool, error) {
	c, in := r.Builds.Candidate(name), t.Input(0)
	prober, ok := r.Programs[name].(driver.Prober)
	if !ok || t.Varied || len(samples) == 0 || in.Generator == nil || c.Server != nil {
		return false, nil
	}
	dearest := p.First
	if c.Code.Lang == result.Command { // it may have met the first input while it was verified
		dearest = max(dearest, slices.Max(samples))
	}
	if !farCheaper(slices.Min(samples), dearest) {
		return false, nil
	}
	call, done, err := prober.Probe(t, p, 2*time.Second+time.Duration(20*dearest))
	if err != nil {
		return false, err
	}
	defer done()
	remembers, err := probe(in, call)
	if _, failed := errors.AsType[*result.Failure](err); failed || isFault(err) {
		return false, nil // the inputs cannot vary, or the state does not suit another
	}
	return remembers, err
}

func farCheaper(again, first float64) bool {
	return first > rememberedRatio*again && first-again > rememberedSaving
}

// probe warms a candidate on one input, and then calls it thrice on each of some others.
func probe(in *input.Input, call func(*input.Input) (ns float64, err error)) (bool, error) {
	if _, err := call(in); err != nil {
		return false, err
	}
	next := in.Following(input.Probing)
	for range probes {
		other, err := next()
		var ns [3]float64
		for i := 0; i < len(ns) && err == nil; i++ {
			ns[i], err = call(other)
		}
		if err != nil || !farCheaper(min(ns[1], ns[2]), ns[0]) {
			return false, err
		}
	}
	return true, nil
}

func isFault(err error) bool {
	_, ok := errors.AsType[doc.Fault](err)
	return ok
}
