package main

import (
	"fmt"
	"log"
	"math"
	"slices"
	"strings"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

// A side is a function of pairs.go, under a setting of GOGC if one is given.
type side struct{ function, gogc string }

func (s side) String() string {
	if s.gogc == "" {
		return s.function
	}
	return s.function + " at GOGC=" + s.gogc
}

// A pair is two sides on the inputs of one generator, which are of a Go type.
type pair struct {
	name, generator, input string
	size                   int
	a, b                   side
}

var pairs = []pair{
	{"search of 4,096", "Key", "int", 4096, side{function: "SearchBranchy"}, side{function: "SearchBranchless"}},
	{"search of 32", "Key", "int", 32, side{function: "ShortBinary"}, side{function: "ShortLinear"}},
	{"sort of 16", "Numbers", "[]int", 16, side{function: "SortLibrary"}, side{function: "SortByRank"}},
	{"sort of 1,000", "Numbers", "[]int", 1000, side{function: "SortLibrary"}, side{function: "SortReflecting"}},
	{"filter", "Numbers", "[]int", 1000, side{function: "FilterBranchy"}, side{function: "FilterBranchless"}},
	{"map", "Numbers", "[]int", 300, side{function: "DistinctByMap"}, side{function: "DistinctBySort"}},
	{"URL parser", "Address", "string", 1, side{function: "Parse"}, side{function: "ParseCached"}},
	{"JSON parser", "Orders", "[]byte", 20, side{function: "DecodeWhole"}, side{function: "DecodeTokens"}},
	{"allocating strings", "Numbers", "[]int", 300, side{function: "JoinByAdding"}, side{function: "JoinByBuilder"}},
	{"allocating nodes", "Numbers", "[]int", 2000, side{function: "ListOfNodes"}, side{function: "ListInSlab"}},
	{"GOGC, JSON", "Orders", "[]byte", 200, side{function: "DecodeMaps"}, side{"DecodeMaps", "400"}},
	{"GOGC, nodes", "Numbers", "[]int", 2000, side{function: "ListOfNodes"}, side{"ListOfNodes", "25"}},
}

// production holds Assay, at its defaults, against a long plain loop over fresh inputs.
func production(l *lab) {
	chosen := slices.DeleteFunc(slices.Clone(pairs), func(p pair) bool { return !strings.Contains(p.name, *onlyPairs) })
	if len(chosen) == 0 {
		log.Fatalf("no pair has %q in its name", *onlyPairs)
	}
	l.buildPlain()
	var peaks [][]string
	header("Pair", "Second over first", "Metric", "Assay", "Plain loop (least to most)", "Off by", "Same winner", "Within 15%")
	for i, p := range chosen {
		o := l.assay(l.pairStudy(fmt.Sprint("production", i), p), 1)
		times, cpus := l.plainRatios(p)
		timed := o.Comparisons[0]
		p.row("time", *timed.Ratio, timed.Verdict == result.AFaster || timed.Verdict == result.BFaster, times)
		if p.b.gogc != "" {
			p.row("cpu_time", o.Series[1].Metrics["cpu_time"]/o.Series[0].Metrics["cpu_time"], true, cpus)
		}
		for j, s := range []side{p.a, p.b} {
			ours, theirs := o.Series[j].Metrics["peak_rss"], l.peak(l.plainCommand(p, s)...)
			off := ours/theirs - 1
			peaks = append(peaks, []string{p.name, s.String(), unit.Memory(ours), unit.Memory(theirs), signed(off), verdict(math.Abs(off) <= 0.25)})
		}
	}
	fmt.Println()
	header("Pair", "Candidate", "Assay's `peak_rss`", "The loop as a command", "Off by", "Within 25%")
	for _, cells := range peaks {
		row(cells...)
	}
	fmt.Println()
	l.fewNanoseconds()
}

func signed(share float64) string { return fmt.Sprintf("%+.0f%%", 100*share) }

// row holds Assay's ratio against those of the plain loop. A pair that Assay has not separated has no winner to agree on.
func (p pair) row(metric string, ours float64, separated bool, plain []float64) {
	theirs := stats.Median(plain)
	winner := verdict((ours < 1) == (theirs < 1))
	if !separated {
		winner = verdict(false) + ": none named"
	}
	off := ours/theirs - 1
	row(p.name, p.b.String()+" / "+p.a.String(), "`"+metric+"`", fmt.Sprintf("%.3g", ours),
		fmt.Sprintf("%.3g (%.3g to %.3g)", theirs, slices.Min(plain), slices.Max(plain)), signed(off), winner, verdict(math.Abs(off) <= 0.15))
}

func (l *lab) pairStudy(name string, p pair) string {
	proposal := fmt.Sprintf("generator = %q\n", p.generator)
	for _, s := range []side{p.a, p.b} {
		proposal += fmt.Sprintf("[[candidate]]\nname = %q\nfunc = %q\n", s, s.function)
		if s.gogc != "" {
			proposal += fmt.Sprintf("env = { GOGC = %q }\n", s.gogc)
		}
	}
	l.write(name+"/study.md", "# "+p.name+"\n"+block("toml config", fmt.Sprintf("sizes = [%d]", p.size))+
		block("go source", source("pairs.go"))+block("toml stage=propose", proposal)+deciding)
	return name + "/study.md"
}

func (l *lab) buildPlain() {
	var loops strings.Builder
	for _, p := range pairs {
		for _, s := range []side{p.a, p.b} {
			fmt.Fprintf(&loops, "func init() {\n\tsink := sinkOf(%[1]s)\n"+
				"\tloops[%[1]q] = loop(%[2]s, func(chunk []%[3]s) { for _, in := range chunk { *sink = %[1]s(in) } })\n}\n", s.function, p.generator, p.input)
		}
	}
	l.write("loop/go.mod", "module plain\n\ngo 1.26\n")
	l.write("loop/pairs.go", source("pairs.go"))
	l.write("loop/plain.go", source("plain.go"))
	l.write("loop/loops.go", "package main\n\n"+loops.String())
	l.run("go", "build", "-C", "loop", "-o", "../plain")
}

func (l *lab) plainCommand(p pair, s side) []string {
	argv := []string{l.path("plain"), s.function, fmt.Sprint(p.size), loopTime.String()}
	if s.gogc == "" {
		return argv
	}
	return append([]string{"env", "GOGC=" + s.gogc}, argv...)
}

// plainRatios runs each side in processes of its own, by turns, and returns each turn's ratios of time and of processor time.
func (l *lab) plainRatios(p pair) (times, cpus []float64) {
	sides := []side{p.a, p.b}
	for turn := range *loopTurns {
		var clock, cpu [2]float64
		for _, i := range []int{turn % 2, 1 - turn%2} {
			out, _ := l.run(l.plainCommand(p, sides[i])...)
			must(fmt.Sscan(out, &clock[i], &cpu[i]))
		}
		times, cpus = append(times, clock[1]/clock[0]), append(cpus, cpu[1]/cpu[0])
	}
	return times, cpus
}

// fewNanoseconds holds the time of a tiny function against testing.B, with fresh inputs and with one.
func (l *lab) fewNanoseconds() {
	const generator = "import \"math/rand/v2\"\n\nfunc Input(_ int, _ string, r *rand.Rand) int { return r.Int() }"
	l.write("fresh/study.md", "# Tiny\n"+block("toml config", "sizes = [7]")+block("go source", source("workloads.go"))+block("go source", generator)+
		block("toml stage=propose", "generator = \"Input\"\ncandidate = [{ name = \"Tiny\", func = \"Tiny\" }]")+deciding)
	studies := []string{"fresh/study.md", l.study("tiny", 7, "Tiny")}
	var ours [2][]float64
	var theirs []float64
	for range *loopTurns {
		theirs = append(theirs, l.tinyByGoTest())
		for i, study := range studies {
			ours[i] = append(ours[i], l.assay(study, 0).Series[0].Metrics["time"])
		}
	}
	header("A function of a few nanoseconds", "Assay", "`testing.B`", "Within 2 ns")
	for i, inputs := range []string{"on fresh inputs", "on one input"} {
		got, want := stats.Median(ours[i]), stats.Median(theirs)
		row(inputs, unit.Time(got), unit.Time(want), verdict(math.Abs(got-want) <= 2))
	}
}
