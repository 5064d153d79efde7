package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

var (
	repoList = flag.String("repos", "", "a `file` of real commits for the repos section, with a line for each commit: the folder of a git repository, the commit, "+
		"a package, a pattern for -bench, and a regular expression for the benchmarks that the commit claims to speed up by 8% or more")
	repoParts  = flag.String("repo-parts", "figures,comment,gate,idle,bursty", "the parts to run on each of -repos")
	repoTrials = flag.Int("repo-trials", 1, "races for each row of -repos")
)

// A commit is one of somebody's repository, checked out in the lab.
type commit struct {
	*lab
	name, pkg, bench string
	claimed          *regexp.Regexp

	goTest  time.Duration      // of one go test -bench -count 1
	figures map[string]float64 // its ns/op, by benchmark
}

// A score counts what came out right, over all commits.
type score struct{ right, wrong, of int }

// repos holds "assay race --bench" to its targets on real commits, beside one go test -bench. The build cache is warm for both.
func repos(l *lab) {
	if *repoList == "" {
		fmt.Println("Name a list of commits with -repos.")
		return
	}
	var figures, idle, bursty score
	parts := map[string]func(*commit){
		"figures": func(c *commit) { c.agree(&figures) },
		"comment": (*commit).comment,
		"gate":    (*commit).gate,
		"idle":    func(c *commit) { c.claims("idle", &idle) },
		"bursty": func(c *commit) {
			defer bursts()()
			c.claims("beside bursts", &bursty)
		},
	}
	chosen := strings.Split(*repoParts, ",")
	if *repoTrials < 1 || slices.ContainsFunc(chosen, func(name string) bool { return parts[name] == nil }) {
		log.Fatal("-repo-trials is 1 or more, and -repo-parts are of figures, comment, gate, idle and bursty")
	}
	header("What", "Assay", "Peer", "Ratio", "Target")
	for _, c := range l.commits(*repoList) {
		c.runGoTest()
		for _, name := range chosen {
			parts[name](c)
		}
	}
	figures.row("All: ns/op within 10% of `go test`", 90)
	idle.row("All: claims found, idle", 100)
	bursty.row("All: claims found, beside bursts", 80)
}

func (s score) row(what string, percent int) {
	if s.of > 0 {
		met := 100*s.right >= percent*s.of && s.wrong == 0
		found := share(s.right, s.of)
		if s.wrong > 0 {
			found += fmt.Sprintf(", and %d the wrong way", s.wrong)
		}
		row(what, found, "", "", fmt.Sprintf("at least %d%%: %s", percent, verdict(met)))
	}
}

// commits reads a list, and clones each of its repositories. An empty line, or one that starts with #, says nothing.
func (l *lab) commits(list string) (all []*commit) {
	for i, line := range strings.Split(string(must(os.ReadFile(list))), "\n") {
		f := strings.Fields(line)
		if len(f) == 0 || strings.HasPrefix(f[0], "#") {
			continue
		}
		if len(f) != 5 {
			log.Fatalf("%s:%d: write a folder, a commit, a package, a pattern and the claimed benchmarks", list, i+1)
		}
		c := &commit{lab: l, name: filepath.Base(f[0]) + "@" + f[1], pkg: f[2], bench: f[3], claimed: must(regexp.Compile(f[4]))}
		l.run("git", "clone", "--quiet", "--no-checkout", must(filepath.Abs(f[0])), c.name)
		c.git("checkout", "--quiet", "--detach", f[1])
		all = append(all, c)
	}
	return all
}

func (c *commit) git(args ...string) string {
	out, _ := c.run(append([]string{"git", "-C", c.name}, args...)...)
	return out
}

var benchLine = regexp.MustCompile(`(?m)^(Benchmark\S*?)(?:-\d+)?\s+\d+\s+([\d.]+) ns/op`)

func (c *commit) runGoTest() {
	argv := []string{"go", "test", "-C", c.name, c.pkg, "-vet=off", "-run=^$", "-bench=" + c.bench, "-count=1"}
	c.run(append(argv, "-benchtime=1x")...) // fills the build cache
	out, took := c.run(argv...)
	c.goTest, c.figures = took, map[string]float64{}
	for _, m := range benchLine.FindAllStringSubmatch(out, -1) {
		c.figures[m[1]] = must(strconv.ParseFloat(m[2], 64))
	}
}

// race returns a race's report and exit code.
func (c *commit) race(seed int, args ...string) (o outcome, code int) {
	report := c.path("race.json")
	args = append([]string{"race", "--bench=" + c.bench, "--package=" + c.pkg, "--json=" + report, fmt.Sprint("--set=seed=", seed)}, args...)
	cmd := exec.Command(c.path("assay"), args...)
	cmd.Dir = c.path(c.name)
	began := time.Now()
	out, err := cmd.CombinedOutput()
	o.wall, code = float64(time.Since(began)), cmd.ProcessState.ExitCode()
	if !slices.Contains([]int{0, 1, 3}, code) {
		log.Fatalf("%s: assay %s: %v\n%s", c.name, strings.Join(args, " "), err, out)
	}
	check(json.Unmarshal(must(os.ReadFile(report)), &o))
	return o, code
}

// agree holds the figures of a race against those that go test has just given.
func (c *commit) agree(total *score) {
	o, _ := c.race(0)
	var off []string
	for _, s := range o.Series {
		if got, want := s.Metrics["time"], c.figures[s.Name]; !(math.Abs(got-want) <= want/10) {
			off = append(off, fmt.Sprintf("%s %s against %s", s.Name, unit.Time(got), unit.Time(want)))
		}
	}
	total.right, total.of = total.right+len(o.Series)-len(off), total.of+len(o.Series)
	row(c.name+": ns/op within 10% of `go test`", share(len(o.Series)-len(off), len(o.Series)), strings.Join(off, "; "), "", "")
}

// timed returns the median time of the gate against a ref. A race that does not end as it should counts as endless.
func (c *commit) timed(ref string, right func(outcome, int) bool) float64 {
	c.race(0, "--ref="+ref, "--runs=2") // fills the build cache
	var walls []float64
	for seed := range *repoTrials {
		o, code := c.race(seed, "--ref="+ref, "--fail-if-worse=5%")
		log.Printf("%s against %s: exit code %d after %s, with %d series", c.name, ref, code, unit.Time(o.wall), len(o.Series))
		if !right(o, code) {
			o.wall = math.Inf(1)
		}
		walls = append(walls, o.wall)
	}
	return stats.Median(walls)
}

func (c *commit) peer() string { return fmt.Sprintf("`go test` of %d benchmarks", len(c.figures)) }

// comment moves every line of the package's first file down by one.
func (c *commit) comment() {
	first, _ := c.run("go", "list", "-C", c.name, "-f={{.Dir}}/{{index .GoFiles 0}}", c.pkg)
	file, _, _ := strings.Cut(first, "\n")
	check(os.WriteFile(file, append([]byte("// A comment.\n\n"), must(os.ReadFile(file))...), 0o666))
	defer c.git("checkout", "--", ".")
	took := c.timed("HEAD", func(o outcome, code int) bool { return code == 0 && len(o.Series) == 0 })
	ratioRow(c.name+": a comment leaves all untouched", took, float64(c.goTest), c.peer(), 1.0/5)
}

func (c *commit) gate() {
	took := c.timed("HEAD~", func(_ outcome, code int) bool { return code <= 1 })
	ratioRow(c.name+": the gate ends with 0 or 1", took, float64(c.goTest), c.peer(), 1)
}

// claims races the commit against its parent. A claimed benchmark that is not compared counts as missed.
func (c *commit) claims(machine string, total *score) {
	var own score
	var missed []string
	var walls []float64
	for seed := range *repoTrials {
		o, _ := c.race(seed, "--ref=HEAD~")
		walls = append(walls, o.wall)
		for name := range c.figures {
			if !c.claimed.MatchString(name) {
				continue
			}
			own.of++
			switch i := slices.IndexFunc(o.Comparisons, func(p result.Pair) bool { return p.Name == name }); {
			case i < 0 || o.Comparisons[i].Ratio == nil:
				missed = append(missed, name+" not compared")
			case o.Comparisons[i].Faster() == "work tree":
				own.right++
			default:
				p := o.Comparisons[i].From("HEAD~")
				missed = append(missed, fmt.Sprintf("%s %+.1f%%", name, 100*(*p.Ratio-1)))
				if p.Faster() != "" {
					own.wrong++
				}
			}
		}
	}
	total.right, total.wrong, total.of = total.right+own.right, total.wrong+own.wrong, total.of+own.of
	slices.Sort(missed)
	row(c.name+": claims found, "+machine, share(own.right, own.of)+" in "+unit.Time(stats.Median(walls)), strings.Join(missed, "; "), "", "")
}
