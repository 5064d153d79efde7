package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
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

// A workload has two separate copies of one source, and another that takes 3% longer.
type workload struct {
	name, file   string
	size         int
	a, b, slower string
}

func (l *lab) workloads() []workload {
	// A command's start takes part of its time, so 3% of the whole is more than 3% of its steps.
	steps := 2 * l.stepsPerMS
	times, _ := l.hyperfine("-N", "--warmup=5", "--runs=200", l.spin("a", 0), l.spin("a", steps))
	start, whole := stats.Median(times[0]), stats.Median(times[1])
	longer := func(by float64) string { return l.spin("b", steps+int(by*float64(steps)*whole/(whole-start))) }
	return slices.DeleteFunc([]workload{
		{"compute loop", "workloads.go", l.stepsPerMS, "ComputeA", "ComputeB", "Compute103"},
		{"sorting", "sorting.go", 1, "SortA", "SortB", "Sort103"},
		{"JSON decoding", "decoding.go", 1, "DecodeA", "DecodeB", "Decode103"},
		{"command", "", 1, l.spin("a", steps), l.spin("b", steps), longer(0.03)},
	}, func(w workload) bool { return *only != "" && w.name != *only })
}

// rate counts the trials from first on that come out wrong.
func rate(first, trials int, wrong func(trial int) bool) string {
	count := 0
	for trial := range trials {
		if wrong(first + trial) {
			count++
		}
	}
	return share(count, trials)
}

// idleAndLoaded prints a row of two rates.
func idleAndLoaded(method, workload string, trials int, wrong func(trial int) bool) {
	idle := rate(0, trials, wrong)
	stop := bursts()
	defer stop()
	row(method, workload, idle, rate(trials, trials, wrong))
}

func falseWinners(l *lab) {
	header("Method", "Workload", "Idle", "Beside a bursty load")
	var covered, all int
	for i, w := range l.workloads() {
		study := l.studyOf(w.file, fmt.Sprint("null", i), w.size, w.a, w.b)
		idleAndLoaded("Assay", w.name, *studies, func(trial int) bool {
			o := l.assay(study, trial)
			if all++; covers(o.Comparisons[0], 1) {
				covered++
			}
			return o.Decisive
		})
	}
	fmt.Printf("\nThe 95%% interval held 1 in %s.\n", share(covered, all))
}

// peersFalseWinners gives each of the other methods 400 ms.
func peersFalseWinners(l *lab) {
	header("Method", "Workload", "Idle", "Beside a bursty load")
	for _, w := range []struct {
		name, function string
		size           int
	}{{"compute loop", "Compute", l.stepsPerMS / 5}, {"allocating", "Allocate", allocations}} {
		idleAndLoaded("A then B, Mann-Whitney", w.name, *peerTrials, func(int) bool { return stats.MannWhitney(l.plain(w.function, w.size)).P < 0.05 })
		idleAndLoaded("`go test -count 10`, benchstat", w.name, *peerTrials, func(int) bool {
			out, _ := l.goTest(w.function, w.size, "-test.count=10", "-test.benchtime=20ms")
			return l.benchstatDiffers(out)
		})
	}
	idleAndLoaded("hyperfine, 100 runs, Welch", "command", *peerTrials, func(int) bool {
		times, _ := l.hyperfine("-N", "--warmup=5", "--runs=100", l.spin("a", l.stepsPerMS), l.spin("b", l.stepsPerMS))
		return welch(times[0], times[1]) < 0.05
	})
}

func covers(p result.Pair, truth float64) bool {
	return p.RatioLow == nil || *p.RatioLow <= truth && truth <= *p.RatioHigh
}

func power(l *lab) {
	header("Workload", "True difference", "Found", "Within 2 s", "Wrong way round", "Median measuring time", "Interval covers it", "Target")
	for i, w := range l.workloads() {
		f := l.find(l.studyOf(w.file, fmt.Sprint("power", i), w.size, w.a, w.slower), 1.03)
		f.row(w.name, "3%", "90% within 2 s: "+verdict(10*f.soon >= 9**powered && f.wrong == 0))
	}
	if *only != "" && *only != "compute loop" {
		return
	}
	f := l.find(l.study("fine", l.stepsPerMS, "ComputeA", "Compute101"), 1.01, "min_difference=0")
	f.row("compute loop", "1%", "median 1.5 s: "+verdict(stats.Median(f.times) <= 1.5e9 && f.wrong == 0))
}

// findings count what studies said of a pair whose second is the slower.
type findings struct {
	found, soon, wrong, covered int
	times                       []float64
}

func (l *lab) find(study string, truth float64, settings ...string) (f findings) {
	for seed := range *powered {
		o := l.assay(study, seed, settings...)
		f.times = append(f.times, o.measuring)
		switch o.Comparisons[0].Verdict {
		case result.AFaster:
			if f.found++; o.measuring <= float64(2*time.Second) {
				f.soon++
			}
		case result.BFaster:
			f.wrong++
		}
		if covers(o.Comparisons[0], truth) {
			f.covered++
		}
	}
	return f
}

func (f findings) row(workload, difference, target string) {
	n := len(f.times)
	row(workload, difference, share(f.found, n), share(f.soon, n), fmt.Sprint(f.wrong), unit.Time(stats.Median(f.times)), share(f.covered, n), target)
}
