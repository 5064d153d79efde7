package gobench

import (
	"testing"
	"time"
)

func TestOnlyTimeThatWasSurelyLostIsExcused(t *testing.T) {
	for _, c := range []struct {
		name string
		account
		timed, want float64
	}{
		{"undisturbed", account{Wall: 100, CPU: 100}, 100, 100},
		{"helped by the collector", account{Wall: 100, CPU: 130, Queued: 20}, 100, 100},
		{"kept from its processor", account{Wall: 400, CPU: 100, Queued: 350}, 400, 100},
		{"asleep", account{Wall: 400, CPU: 100}, 400, 400},
		{"asleep and kept", account{Wall: 400, CPU: 100, Queued: 50}, 400, 350},
		{"perhaps kept only in its set-up", account{Wall: 500, CPU: 200, Queued: 300}, 100, 100},
		{"with an ns/op of its own", account{Wall: 400, CPU: 100, Queued: 300, Stated: true}, 9000, 9000},
		{"with its own, near the clock's", account{Wall: 400, CPU: 100, Queued: 300, Stated: true}, 390, 390},
		{"with no account", account{}, 400, 400},
	} {
		run := benchRun{account: c.account, calls: 10, figures: map[string]float64{"ns/op": c.timed / 10}}
		if got := 10 * run.own(true); got != c.want {
			t.Errorf("%s: got %g, want %g", c.name, got, c.want)
		}
		if got := 10 * run.own(false); got != c.timed {
			t.Errorf("%s: one that is not serial got %g, want %g", c.name, got, c.timed)
		}
	}
}

func TestRivalsAgreeOnABusyMachine(t *testing.T) {
	allocating := &Driver{Setting: Setting{Serial: true, Single: map[string]float64{"allocs/op": 1}}}
	frugal := &Driver{Setting: Setting{Serial: true}}
	Together([]*Driver{allocating, frugal})
	now := time.Now()
	runs := func(n int, a account) {
		for range n {
			now = now.Add(10 * time.Millisecond)
			machine.note(now, a)
		}
	}
	calm, disturbed := account{Wall: 10, CPU: 11}, account{Wall: 30, CPU: 10, Queued: 25}
	runs(100, calm)
	runs(1, disturbed)
	if allocating.heat.solo(0) {
		t.Error("one disturbed run has made a round solo")
	}
	runs(20, disturbed)
	if frugal.heat.solo(0) || !frugal.heat.solo(1) {
		t.Error("want the next round solo, and not the one under way")
	}
	runs(1000, calm)
	if !allocating.heat.solo(1) || allocating.heat.solo(2) {
		t.Error("want the next round back to all processors, and not the one under way")
	}
}

func TestNoRoundIsSoloIfOneRivalHasOtherGoroutines(t *testing.T) {
	for _, other := range []Setting{{Serial: true, Company: true}, {Serial: false}} {
		drivers := []*Driver{{Setting: Setting{Serial: true, Single: map[string]float64{"allocs/op": 1}}}, {Setting: other}}
		Match(drivers)
		Together(drivers)
		if drivers[0].heat != nil {
			t.Errorf("rounds may be solo beside %+v", other)
		}
	}
}
