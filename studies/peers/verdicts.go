package main

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"sync"
	"time"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

// bursts keeps each processor busy and idle by turns, for up to 0.2 s at a time.
func bursts() (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var group sync.WaitGroup
	for range runtime.NumCPU() {
		group.Go(func() {
			for ctx.Err() == nil {
				for end := time.Now().Add(rand.N(200 * time.Millisecond)); time.Now().Before(end); {
					continue
				}
				time.Sleep(rand.N(400 * time.Millisecond))
			}
		})
	}
	return func() { cancel(); group.Wait() }
}

const allocations = 3000 // about 0.2 ms

func (l *lab) spin(side string, steps int) string {
	return fmt.Sprintf("%s %d", l.path("spin-"+side), steps)
}

func falseWinners(l *lab) {
	compute, steps := l.stepsPerMS/5, l.stepsPerMS
	a, b := l.spin("a", steps), l.spin("b", steps)
	workloads := []struct {
		size  int
		names []string
	}{
		{compute, []string{"ComputeA", "ComputeB", "Compute102"}},
		{allocations, []string{"AllocateA", "AllocateB", "Allocate102"}},
		{1, []string{a, b, l.spin("b", steps*103/100)}}, // more steps, since its start takes part of its time
	}
	// Assay's studies take the workloads in turn.
	assay := func(candidates int) func(int) bool {
		return func(trial int) bool {
			w := workloads[trial%len(workloads)]
			study := l.study(fmt.Sprint("null", trial%len(workloads), candidates), w.size, w.names[:candidates]...)
			return l.assay(study, trial, "budget="+nullBudget.String()).Decisive
		}
	}
	plain := func(name string, size int) func(int) bool {
		return func(int) bool { return stats.MannWhitney(l.plain(name, size)).P < 0.05 }
	}
	benchstat := func(name string, size int) func(int) bool {
		return func(int) bool {
			out, _ := l.goTest(name, size, "-test.count=10", "-test.benchtime="+(*nullBudget/20).String())
			return l.benchstatDiffers(out)
		}
	}
	hyperfine := func(int) bool {
		times, _ := l.hyperfine("-N", "--warmup=5", "--runs=100", a, b)
		return welch(times[0], times[1]) < 0.05
	}
	header("Method", "Workload", "Idle", "Beside a bursty load")
	for _, m := range []struct {
		method, workload string
		trials           int
		wrong            func(trial int) bool
	}{
		{"Assay", "all three in turn", *studies, assay(2)},
		{"Assay, with a third candidate 2% slower", "all three in turn", *studies, assay(3)},
		{"A then B, Mann-Whitney", "compute", *peerTrials, plain("Compute", compute)},
		{"A then B, Mann-Whitney", "allocating", *peerTrials, plain("Allocate", allocations)},
		{"`go test -count 10`, benchstat", "compute", *peerTrials, benchstat("Compute", compute)},
		{"`go test -count 10`, benchstat", "allocating", *peerTrials, benchstat("Allocate", allocations)},
		{"hyperfine, 100 runs, Welch", "command", *peerTrials, hyperfine},
	} {
		rate := func(first int) string {
			count := 0
			for trial := range m.trials {
				if m.wrong(first + trial) {
					count++
				}
			}
			return share(count, m.trials)
		}
		idle := rate(0)
		stop := bursts()
		loaded := rate(m.trials)
		stop()
		row(m.method, m.workload, idle, loaded)
	}
}

func power(l *lab) {
	header("True difference", "Found in time", "Target", "Wrong way round", "Median measuring time", "Interval covers it")
	for _, c := range []struct {
		percent  int
		within   time.Duration
		target   float64
		settings []string
	}{
		{3, 2 * time.Second, 0.95, nil},
		{1, 5 * time.Second, 0.90, []string{"min_difference=0"}},
	} {
		study := l.study("power", l.stepsPerMS, "ComputeA", fmt.Sprint("Compute", 100+c.percent))
		truth, n := 1+float64(c.percent)/100, *powered
		var found, wrong, covered int
		var times []float64
		for seed := range n {
			o := l.assay(study, seed, c.settings...)
			pair := o.Comparisons[0]
			if times = append(times, o.measuring); pair.Verdict == result.AFaster && o.measuring <= float64(c.within) {
				found++
			}
			if pair.Verdict == result.BFaster {
				wrong++
			}
			if pair.RatioLow == nil || *pair.RatioLow <= truth && truth <= *pair.RatioHigh {
				covered++
			}
		}
		samplingError := 2 * math.Sqrt(0.95*0.05*float64(n))
		row(fmt.Sprintf("%d%% in 1 ms", c.percent), share(found, n),
			fmt.Sprintf("%s within %v: %s", unit.Percent(c.target), c.within, verdict(float64(found) >= c.target*float64(n) && wrong == 0)),
			fmt.Sprint(wrong), unit.Time(stats.Median(times)),
			share(covered, n)+": "+verdict(float64(covered) >= 0.95*float64(n)-samplingError))
	}
}
