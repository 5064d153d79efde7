package main

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"
	"time"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// plain times A a hundred times and then B, in one process.
func (l *lab) plain(workload string, size int) (a, b []float64) {
	out, _ := l.run("./workloads.test", "-test.run=Plain"+workload, fmt.Sprint("-size=", size))
	var times []float64
	for _, word := range strings.Fields(out)[:200] {
		times = append(times, must(strconv.ParseFloat(word, 64)))
	}
	return times[:100], times[100:]
}

// goTest runs the benchmarks of one name, already compiled.
func (l *lab) goTest(name string, size int, flags ...string) (string, time.Duration) {
	return l.run(append([]string{"./workloads.test", "-test.run=^$", "-test.bench=" + name, fmt.Sprint("-size=", size)}, flags...)...)
}

// tinyByGoTest returns the nanoseconds that testing.B reads for Tiny.
func (l *lab) tinyByGoTest() float64 {
	out, _ := l.goTest("Tiny", 7, "-test.benchtime=200ms")
	return number(`(\S+) ns/op`, out)
}

// benchstatDiffers reports whether benchstat finds the two sides different.
func (l *lab) benchstatDiffers(results string) bool {
	l.write("results.txt", results)
	out, _ := l.run("./benchstat", "-col=/side", "results.txt")
	if !strings.Contains(out, "(p=") {
		check(fmt.Errorf("benchstat made no test:\n%s", out))
	}
	return !strings.Contains(out, "~ (p=")
}

// hyperfine returns each command's times in nanoseconds, and its own wall time.
func (l *lab) hyperfine(args ...string) ([][]float64, time.Duration) {
	_, took := l.run(append([]string{"hyperfine", "--style=none", "--export-json=hyperfine.json"}, args...)...)
	var export struct{ Results []struct{ Times []float64 } }
	check(json.Unmarshal(must(os.ReadFile(l.path("hyperfine.json"))), &export))
	var all [][]float64
	for _, r := range export.Results {
		for i := range r.Times {
			r.Times[i] *= 1e9
		}
		all = append(all, r.Times)
	}
	return all, took
}

// welch returns the p of Welch's test, which hyperfine's own scripts apply.
func welch(a, b []float64) float64 {
	meanA, varA := stat.MeanVariance(a, nil)
	meanB, varB := stat.MeanVariance(b, nil)
	sa, sb := varA/float64(len(a)), varB/float64(len(b))
	freedom := (sa + sb) * (sa + sb) / (sa*sa/float64(len(a)-1) + sb*sb/float64(len(b)-1))
	return 2 * distuv.StudentsT{Sigma: 1, Nu: freedom}.Survival(math.Abs(meanA-meanB)/math.Sqrt(sa+sb))
}
