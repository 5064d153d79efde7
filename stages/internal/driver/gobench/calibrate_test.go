package gobench

import "testing"

func TestAStallDoesNotEndCalibrationAtAFewCalls(t *testing.T) {
	const call, timer = 0.3, 500
	run := func(calls int, stall float64) benchRun {
		ns := timer + call*float64(calls) + stall
		return benchRun{calls: calls, wall: ns, figures: map[string]float64{"ns/op": ns / float64(calls)}}
	}
	stalled := func(req request) (benchRun, error) { return run(req.Calls, 30e6), nil }
	best := func(calls int) (benchRun, error) { return run(calls, 0), nil }
	last, err := new(Driver).climb(run(1, 0), stalled, best)
	if err != nil || last.call() > 1.01*call {
		t.Errorf("ended with %d calls of %g ns, want %g ns; error: %v", last.calls, last.call(), call, err)
	}
}
