package main

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/assay/assay/stages/stats"
)

// cost holds the figures of five allocating functions against those of go test.
// Time is to be within 10%, allocations equal or within 1%, and bytes within 1%.
func cost(l *lab) {
	names := []string{"Concat", "Grow", "Format", "Marshal", "Tree"}
	var candidates []string
	for _, name := range names {
		candidates = append(candidates, fmt.Sprintf("{ name = %q, func = %[1]q }", name))
	}
	l.write("costs/go.mod", "module costs\n\ngo 1.26\n")
	l.write("costs/costs.go", source("costs.go"))
	l.write("costs/costs_test.go", source("costs_test.go"))
	l.write("cost/study.md", "# Cost\n"+block("toml config", "sizes = [500]")+block("go source", source("costs.go"))+
		block("toml stage=propose", "candidate = ["+strings.Join(candidates, ", ")+"]")+deciding)

	// The machine's speed moves by more than the target, so the two take turns.
	const turns = 5
	units, metrics := []string{"ns/op", "B/op", "allocs/op"}, []string{"time", "alloc_bytes", "allocs"}
	ours, theirs := map[string][]float64{}, map[string][]float64{} // by name and unit
	for seed := range turns {
		out, _ := l.run("go", "test", "-C", "costs", "-bench=.", "-benchmem", "-benchtime=300ms")
		for line := range strings.Lines(out) {
			if f := strings.Fields(line); len(f) == 8 && strings.HasPrefix(line, "Benchmark") {
				name, _, _ := strings.Cut(strings.TrimPrefix(f[0], "Benchmark"), "-")
				for i := 2; i < len(f); i += 2 {
					theirs[name+f[i+1]] = append(theirs[name+f[i+1]], must(strconv.ParseFloat(f[i], 64)))
				}
			}
		}
		for _, s := range l.assay("cost/study.md", seed).Series {
			for i, name := range metrics {
				ours[s.Candidate+units[i]] = append(ours[s.Candidate+units[i]], s.Metrics[name])
			}
		}
	}
	header("function", "unit", "Assay", "go test", "difference", "target")
	for _, name := range names {
		for i, unit := range units {
			got, want := stats.Median(ours[name+unit]), stats.Median(theirs[name+unit])
			off, allowed := got/want-1, []float64{0.1, 0.01, 0.01}[i]
			row(name, unit, fmt.Sprintf("%.0f", got), fmt.Sprintf("%.0f", want), fmt.Sprintf("%+.1f%%", 100*off), verdict(math.Abs(off) <= allowed))
		}
	}
}
