package main

import (
	"encoding/json"
	"fmt"
	"log"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

// A shop is a git repository with a package of 20 benchmarks. Its branches
// "unrelated" and "slower" are each one commit ahead of "base".
type shop struct {
	*lab
	walls []float64 // of the races so far
	last  outcome
}

// racing holds "assay race" to its targets. Each of -race-parts runs alone.
func racing(l *lab) {
	s := &shop{lab: l}
	parts := map[string]func(){"commands": l.raceCommands, "unrelated": s.unrelated, "slower": s.slower, "peer": s.peer}
	chosen := strings.Split(*raceParts, ",")
	if *raceTrials < 1 || slices.ContainsFunc(chosen, func(name string) bool { return parts[name] == nil }) {
		log.Fatal("-race-trials is 1 or more, and -race-parts are of commands, unrelated, slower and peer")
	}
	s.create()
	header("What", "Assay", "Peer", "Ratio", "Target")
	for _, name := range chosen {
		parts[name]()
	}
}

func (l *lab) raceCommands() {
	five, ten := l.spin("a", l.stepsPerMS*45/10), l.spin("b", l.stepsPerMS*95/10)
	var walls []float64
	for range *raceTrials {
		out, took := l.run("./assay", "race", five, ten)
		if walls = append(walls, float64(took)); !strings.Contains(out, "'"+five+"' is faster") {
			walls[len(walls)-1] = math.Inf(1)
		}
	}
	_, theirs := l.hyperfine(five, ten)
	ratioRow("Commands of 5 and 10 ms, whole command", stats.Median(walls), float64(theirs), "hyperfine", 1.0/5)
}

func (s *shop) git(args ...string) {
	s.run(append([]string{"git", "-C", "shop", "-c", "user.name=peers", "-c", "user.email=peers@example.org", "-c", "commit.gpgsign=false"}, args...)...)
}

func (s *shop) create() {
	s.write("shop/go.mod", "module shop\n\ngo 1.26\n")
	s.write("shop/shop_test.go", source("shop_test.go"))
	s.write("shop/shop.go", source("shop.go"))
	s.git("init", "-b", "base")
	s.git("add", ".")
	s.git("commit", "-m", "base")
	for _, edit := range [][3]string{
		{"unrelated", `return "hello, " + name`, "if name == \"\" {\n\t\tname = \"stranger\"\n\t}\n\treturn \"good day, \" + name + \"!\""},
		{"slower", "range 2000", "range 2100"},
	} {
		s.git("checkout", "-b", edit[0], "base")
		s.write("shop/shop.go", strings.Replace(source("shop.go"), edit[1], edit[2], 1))
		s.git("commit", "-am", edit[0])
	}
}

// race races a branch against the base, and returns the benchmarks that are called different.
func (s *shop) race(branch string, seed int) (different []result.Pair) {
	s.git("checkout", branch)
	_, took := s.run("env", "-C", "shop", "../assay", "race", "--bench=.", "--package=./...", "--ref=base", "--all", "--json=../race.json", fmt.Sprint("--set=seed=", seed))
	s.walls, s.last = append(s.walls, float64(took)), outcome{}
	check(json.Unmarshal(must(os.ReadFile(s.path("race.json"))), &s.last))
	if n := len(s.last.Comparisons); n != 20 {
		log.Fatalf("%d of the 20 benchmarks were compared", n)
	}
	var names []string
	for _, p := range s.last.Comparisons {
		if p.Faster() != "" {
			different, names = append(different, p), append(names, fmt.Sprintf("%s %+.1f%%", p.Label(), 100*(*p.Ratio-1)))
		}
	}
	log.Printf("%s, race %d: %s; different: %v", branch, seed+1, unit.Time(float64(took)), names)
	return different
}

func (s *shop) unrelated() {
	alarms := 0
	for seed := range *raceTrials {
		alarms += min(1, len(s.race("unrelated", seed)))
	}
	row("An unrelated commit: races that call any of 20 different", share(alarms, *raceTrials), "", "", "at most 5%: "+verdict(20*alarms <= *raceTrials))
}

func (s *shop) slower() {
	found := 0
	for seed := range *raceTrials {
		if d := s.race("slower", seed); len(d) == 1 && strings.Contains(d[0].Label(), "Checksum") && d[0].Verdict == result.AFaster {
			found++
		}
	}
	row("A true 5% in one of 20: races that find it and no other", share(found, *raceTrials), "", "", "at least 95%: "+verdict(20*found >= 19**raceTrials))
}

// peer runs go test once on each side of the unrelated commit, which takes about
// eight minutes, and holds the races' time and figures against it.
func (s *shop) peer() {
	if s.walls == nil {
		s.race("unrelated", 0)
	}
	var theirs time.Duration
	for _, branch := range []string{"base", "unrelated"} {
		s.git("checkout", branch)
		out, took := s.run("go", "test", "-C", "shop", "-run=^$", "-bench=.", "-benchmem", "-count=10", fmt.Sprint("-benchtime=", *benchtime))
		s.write(branch+".txt", out)
		if theirs += took; branch == "base" {
			s.agreement(out)
		}
	}
	out, took := s.run("./benchstat", "-filter=.unit:ns/op", "base.txt", "unrelated.txt")
	row("The unrelated commit: benchmarks that benchstat calls different, in one run", "", share(strings.Count(out, "% (p="), 20), "", "")
	ratioRow("20 benchmarks, whole command", stats.Median(s.walls), float64(theirs+took), fmt.Sprintf("`go test -count 10 -benchtime %s` twice and benchstat", *benchtime), 1.0/4)
}

// agreement holds the last race's figures for the base against those of go test.
func (s *shop) agreement(goTest string) {
	theirs := map[[2]string][]float64{} // by name and unit
	for line := range strings.Lines(goTest) {
		if f := strings.Fields(line); strings.HasPrefix(line, "Benchmark") {
			name, _, _ := strings.Cut(strings.TrimPrefix(f[0], "Benchmark"), "-")
			for i := 2; i+1 < len(f); i += 2 {
				key := [2]string{name, f[i+1]}
				theirs[key] = append(theirs[key], must(strconv.ParseFloat(f[i], 64)))
			}
		}
	}
	for _, m := range []struct {
		unit, metric, target string
		allowed              float64
	}{{"ns/op", "time", "within 10%", 0.1}, {"B/op", "alloc_bytes", "equal", 0}, {"allocs/op", "allocs", "equal", 0}} {
		var off []string
		for _, series := range s.last.Series {
			if series.Candidate != "base" {
				continue
			}
			name := strings.TrimPrefix(series.Name, "Benchmark")
			got, ok := series.Metrics[m.metric]
			if want := stats.Median(theirs[[2]string{name, m.unit}]); !ok || !(math.Abs(got-want) <= m.allowed*want) {
				off = append(off, fmt.Sprintf("%s %.6g against %.6g", name, got, want))
			}
		}
		row(m.unit+": benchmarks that agree with `go test`", share(20-len(off), 20), strings.Join(off, "; "), "", m.target+": "+verdict(off == nil))
	}
}
