package main

import (
	"fmt"
	"math"
	"os"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

func ratioRow(what string, ours, theirs float64, peer string, most float64) {
	row(what, unit.Time(ours), unit.Time(theirs)+", "+peer, unit.Number(ours/theirs), fmt.Sprintf("at most %s: %s", unit.Number(most), verdict(ours/theirs <= most)))
}

// settle returns the median time that a study measures for. One that ends
// without the right verdict counts as never settled.
func (l *lab) settle(study string) (measuring, wall float64) {
	var spent, walls []float64
	l.assay(study, 0) // makes the links
	for range 11 {
		o := l.assay(study, 0)
		if o.Comparisons[0].Verdict != result.AFaster {
			o.measuring = math.Inf(1)
		}
		spent, walls = append(spent, o.measuring), append(walls, o.wall)
	}
	return stats.Median(spent), stats.Median(walls)
}

func speed(l *lab) {
	header("What", "Assay", "Peer", "Ratio", "Target")

	ours, wall := l.settle(l.study("double", l.stepsPerMS/10, "ComputeA", "Compute200"))
	_, theirs := l.goTest("Double", l.stepsPerMS/10, "-test.count=10")
	ratioRow("Settling 0.1 against 0.2 ms (whole run "+unit.Time(wall)+")", ours, float64(theirs), "`go test -count 10`", 1.0/50)

	five, ten := l.spin("a", l.stepsPerMS*45/10), l.spin("b", l.stepsPerMS*95/10)
	ours, wall = l.settle(l.study("commands", 1, five, ten))
	_, theirs = l.hyperfine(five, ten)
	ratioRow("Settling commands of 5 and 10 ms (whole run "+unit.Time(wall)+")", ours, float64(theirs), "hyperfine", 1.0/10)

	// Each reading alternates with its peer's, since the machine drifts.
	var assayTrue, peerTrue, assayTiny, peerTiny []float64
	for range 7 {
		times, _ := l.hyperfine("-N", "--warmup=5", "--runs=300", "/bin/true")
		peerTrue = append(peerTrue, stats.Median(times[0]))
		assayTrue = append(assayTrue, *l.assay(l.study("true", 1, "/bin/true"), 0, "repetitions=300").Series[0].Median)
		peerTiny = append(peerTiny, l.tinyByGoTest())
		assayTiny = append(assayTiny, *l.assay(l.study("tiny", 7, "Tiny"), 0).Series[0].Median)
	}
	ratioRow("The time read for `/bin/true`", stats.Median(assayTrue), stats.Median(peerTrue), "`hyperfine -N`", 1.05)
	tiny, peer := stats.Median(assayTiny), stats.Median(peerTiny)
	row("The time read for a tiny function", unit.Time(tiny), unit.Time(peer)+", `testing.B`", unit.Number(tiny/peer), "within 1 ns: "+verdict(math.Abs(tiny-peer) <= 1))

	l.write("sort/study.md", sortText())
	var cold []float64
	for range 3 {
		check(os.RemoveAll(l.path("sort/.assay")))
		cold = append(cold, l.median(1, "./assay", "run", "sort/study.md"))
	}
	ratioRow("Two sorts on eight cases, from an empty cache", stats.Median(cold),
		l.median(1, "go", "test", "-C", "sorts", "-bench", ".", "-count", "1"), "`go test -bench . -count 1`", 1)
}

func sortText() string {
	if *sortStudy != "" {
		return string(must(os.ReadFile(*sortStudy)))
	}
	return "# Sorts\n" + block("toml config", `sizes = [10, 100, 1000, 10000]`+"\n"+`distributions = ["random", "sorted"]`) +
		block("go source", source("sorts.go")) +
		block("toml stage=propose", `generator = "Make"`+"\n"+`candidate = [{ name = "library", func = "Library" }, { name = "insert", func = "Insert" }]`) +
		block("toml stage=verify", `oracle = "library"`) + deciding
}
