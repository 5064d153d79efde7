// Peers runs Assay beside other tools on the same workloads and prints a
// Markdown table for each section. From the root of the repository, on a
// machine that does nothing else:
//
//	go run ./studies/peers [flags] [SECTION...]
//
// It needs hyperfine and a C compiler; the render section also uses Rscript
// with rmarkdown, and quarto, if they are in PATH. The notebook section needs
// Rscript with rmarkdown, codetools and RSQLite. The load section needs nginx,
// wrk and vegeta (go install github.com/tsenart/vegeta/v12@v12.13.0).
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/proc"
)

var (
	studies     = flag.Int("studies", 50, "studies for each of the eight rates of Assay's false winners")
	peerTrials  = flag.Int("peer-trials", 50, "trials for each rate of another tool's")
	powered     = flag.Int("power-studies", 100, "studies for each true difference")
	gateTrials  = flag.Int("gate-trials", 100, "trials for each row of the gates section")
	gateParts   = flag.String("gate-parts", "race,check,record,require,switch_if", "the gates to try; record is a check with no commit at hand")
	gateLoads   = flag.String("gate-loads", "idle,bursty", "the states of the machine in which to try the gates")
	only        = flag.String("workload", "", "the one workload of the false and power sections to run, such as command")
	release     = flag.String("release", "2d0d7bb", "the commit that the cold section races")
	raceParts   = flag.String("race-parts", "commands,unrelated,slower,peer", "the parts of the race section to run")
	raceTrials  = flag.Int("race-trials", 20, "races for each row of the race section")
	benchtime   = flag.Duration("race-benchtime", time.Second, "the -benchtime of the race section's peer; its default is the target's")
	loadParts   = flag.String("load-parts", "stall,identical,capacity,generator,parallel", "the parts of the load section to run")
	loadStudies = flag.Int("load-studies", 100, "studies of identical servers")
	onlyPairs   = flag.String("pairs", "", "the pairs of the production section to run: those with this in their name, such as GOGC")
	loopTurns   = flag.Int("loop-turns", 5, "processes of the plain loop for each candidate of the production section")
	loopTime    = flag.Duration("loop-time", 700*time.Millisecond, "how long each of those runs")
	sortStudy   = flag.String("sort-study", "", "a study of two sorts on eight cases, in place of the built-in one")
)

var sections = []struct {
	name string
	run  func(*lab)
}{
	{"speed", speed}, {"cost", cost}, {"power", power}, {"false", falseWinners}, {"peers-false", peersFalseWinners},
	{"gates", gates}, {"cold", cold}, {"render", rendering}, {"growth", growth}, {"import", importing},
	{"race", racing}, {"repos", repos}, {"untouched", untouched}, {"explain", explaining}, {"bisect", bisecting},
	{"load", loading}, {"production", production}, {"rows", manyRows}, {"notebook", notebook},
}

func main() {
	log.SetFlags(0)
	flag.Parse()
	var names []string
	for _, s := range sections {
		names = append(names, s.name)
	}
	for _, arg := range flag.Args() {
		if !slices.Contains(names, arg) {
			log.Fatalf("no section %q; write %s", arg, strings.Join(names, ", "))
		}
	}
	l := newLab()
	defer os.RemoveAll(l.dir)
	defer proc.Shutdown()
	fmt.Println(exec.Machine())
	for _, s := range sections {
		if flag.NArg() == 0 || slices.Contains(flag.Args(), s.name) {
			fmt.Printf("\n## %s\n\n", s.name)
			s.run(l)
		}
	}
}

func header(cells ...string) {
	row(cells...)
	row(slices.Repeat([]string{"---"}, len(cells))...)
}

func row(cells ...string) { fmt.Println("|", strings.Join(cells, " | "), "|") }

func share(count, of int) string {
	return fmt.Sprintf("%d of %d (%.1f%%)", count, of, 100*float64(count)/float64(of))
}

func verdict(met bool) string {
	if met {
		return "met"
	}
	return "**missed**"
}

// must ends the run on an error: no figure is better than a doubtful one.
func must[T any](v T, err error) T {
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
