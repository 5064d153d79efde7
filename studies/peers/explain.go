package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

var (
	explainParts  = flag.String("explain-parts", "function,whole,identical", "the parts of the explain section: a planted 20% of the function's time, of the whole call's, or none")
	explainTrials = flag.Int("explain-trials", 100, "trials for each row of the explain section")
	explainBudget = flag.Duration("explain-budget", 5*time.Second, "the profiling time of each; its default is the stage's")
)

// The slowdown is planted in one function of a copy of compress/flate, as a loop whose length the candidate's params give.
const (
	plantedIn   = "flate.(*compressor).deflate"
	plantedHead = "func (d *compressor) deflate() {\n"
	plantedLoop = "\tx := planted\n\tfor range Steps {\n\t\tx = x*6364136223846793005 + 1442695040888963407\n\t}\n\tplanted, Steps = x, 0\n"
)

// explaining holds the explain stage to its targets. Each of -explain-parts runs alone.
func explaining(l *lab) {
	parts := strings.Split(*explainParts, ",")
	if *explainTrials < 1 || slices.ContainsFunc(parts, func(p string) bool { return !slices.Contains([]string{"function", "whole", "identical"}, p) }) {
		log.Fatal("-explain-trials is 1 or more, and -explain-parts are of function, whole and identical")
	}
	l.copyFlate()
	// A loop that dwarfs the noise gives the time of a step, and the other side that of the function and of the call.
	const long = 1_000_000
	first := l.explain(long, 0)
	f := first.Functions[0]
	if f.Name != plantedIn {
		log.Fatalf("a loop of %d steps was found in %s", long, f.Name)
	}
	step := f.Difference / long
	fmt.Printf("%s takes %s of a call's %s. Each trial profiles for %v.\n\n", plantedIn, unit.Time(f.A), unit.Time(first.ANS), *explainBudget)
	header("What", "Assay", "`pprof -top -diff_base`", "Target")
	for _, part := range parts {
		switch part {
		case "function":
			l.plantedRow("the function's", int(0.2*f.A/step))
		case "whole":
			l.plantedRow("the whole call's", int(0.2*first.ANS/step))
		default:
			l.identicalRow()
		}
	}
}

func (l *lab) copyFlate() {
	root, _ := l.run("go", "env", "GOROOT")
	for _, path := range must(filepath.Glob(filepath.Join(strings.TrimSpace(root), "src/compress/flate/*.go"))) {
		if !strings.HasSuffix(path, "_test.go") {
			text := string(must(os.ReadFile(path)))
			l.write("explain/flate/"+filepath.Base(path), strings.Replace(text, plantedHead, plantedHead+plantedLoop, 1))
		}
	}
	l.write("explain/flate/planted.go", "package flate\n\nvar Steps int\nvar planted uint64\n")
	l.write("explain/go.mod", "module example.org/explain\n\ngo 1.26\n")
}

// explain profiles the library with a loop of so many steps against one of none. The variable gives the second link orders of its own.
func (l *lab) explain(steps, seed int) result.Explanation {
	candidates := `generator = "Text"
candidate = [
  { name = "a", func = "Compress", params = { steps = 0 } },
  { name = "b", func = "Compress", params = { steps = ` + strconv.Itoa(steps) + ` }, env = { SIDE = "b" } },
]`
	l.write("explain/study.md", "# Explain\n"+block("toml config", fmt.Sprintf("sizes = [16_000]\nseed = %d", seed))+block("go source", source("compress.go"))+
		block("toml stage=propose", candidates)+block("toml stage=explain", fmt.Sprintf("top = 1000\nbudget = %q", *explainBudget)))
	l.run("./assay", "run", "explain/study.md", "--format=json")
	var report struct {
		Stages []struct{ Output json.RawMessage }
	}
	check(json.Unmarshal(must(os.ReadFile(l.path("explain/study.report.json"))), &report))
	var e result.Explanation
	if check(json.Unmarshal(report.Stages[1].Output, &e)); len(e.Functions) == 0 {
		log.Fatal(e.Sentence)
	}
	return e
}

// pprofTop returns the first entry of the difference of the latest two profiles, and its share of the first's time in percent.
func (l *lab) pprofTop() (name string, percent float64) {
	l.run("./assay", "export", "explain/study.md", "--format=pprof", "-o", "explain/profiles")
	out, _ := l.run("go", "tool", "pprof", "-top", "-diff_base=explain/profiles/a.pprof", "explain/profiles/b.pprof")
	_, table, _ := strings.Cut(out, "cum%\n")
	fields := strings.Fields(table)
	if len(fields) < 6 {
		return "", 0
	}
	return fields[5], must(strconv.ParseFloat(strings.TrimSuffix(fields[1], "%"), 64))
}

func (l *lab) plantedRow(of string, steps int) {
	ours, theirs := 0, 0
	for trial := range *explainTrials {
		e := l.explain(steps, trial+1)
		top, _ := l.pprofTop()
		if e.Cause != nil && e.Cause.Name == plantedIn && e.Functions[0].Name == plantedIn {
			ours++
		}
		if strings.HasSuffix(top, plantedIn) {
			theirs++
		}
		log.Printf("20%% of %s time, %d of %d so far: %s", of, ours, trial+1, e.Sentence)
	}
	row("20% of "+of+" time, planted in one function: it is named first", share(ours, *explainTrials), share(theirs, *explainTrials),
		"at least 90%: "+verdict(10*ours >= 9**explainTrials))
}

func (l *lab) identicalRow() {
	ours, theirs := 0, 0
	var sizes []float64
	var top string
	for trial := range *explainTrials {
		if slices.ContainsFunc(l.explain(0, trial+1).Functions, func(f result.TimeDifference) bool { return f.Significant }) {
			ours++
		}
		var percent float64
		if top, percent = l.pprofTop(); top != "" {
			theirs++
		}
		sizes = append(sizes, math.Abs(percent))
		log.Printf("identical code, %d of %d so far; pprof has %s first, at %.1f%%", ours, trial+1, top, percent)
	}
	peer := fmt.Sprintf("%s; the top entry is a median %.1f%% of the time, and was last `%s`", share(theirs, *explainTrials), stats.Median(sizes), top)
	row("Identical code: any function is named", share(ours, *explainTrials), peer, "at most 5%: "+verdict(20*ours <= *explainTrials))
}
