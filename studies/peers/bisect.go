package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

var (
	bisectParts  = flag.String("bisect-parts", "idle,bursty,spread,none,peer", "the parts of the bisect section to run")
	bisectTrials = flag.Int("bisect-trials", 20, "searches for each of the bisect section's parts idle and bursty; spread and none get a quarter")
	bisectShare  = flag.Float64("bisect-touching", 1, "the share of the bisect section's commits that change code which the benchmark runs, and so must be timed")
)

const historyLength = 64

// A history is a generated repository with one benchmark.
type history struct {
	*lab
	dir    string
	hashes []string // from the good end
}

// The benchmark's time is in proportion to steps. Each commit changes one of the two last figures: salt, which it uses, or that in Version.
const ledger = `package ledger

const steps = %d

func Checksum(sum uint64) uint64 {
	for i := range uint64(steps) {
		sum = (sum ^ i) * 1099511628211
	}
	return sum + %d
}

func Version() int { return %d }
`

const ledgerTest = `package ledger

import "testing"

var sink uint64

func BenchmarkChecksum(b *testing.B) {
	for range b.N {
		sink = Checksum(sink)
	}
}
`

// newHistory makes one in which some commits multiply the benchmark's work by a factor.
func (l *lab) newHistory(factors map[int]float64) *history {
	h := &history{lab: l, dir: must(os.MkdirTemp(l.dir, "history"))}
	var stream strings.Builder
	file := func(name, text string) { fmt.Fprintf(&stream, "M 644 inline %s\ndata %d\n%s\n", name, len(text), text) }
	// No figure comes twice, so no trial finds another's code in Go's build cache.
	steps, salt := 20000.0, rand.IntN(1e9)
	for i := range historyLength + 1 {
		if factor, ok := factors[i]; ok {
			steps *= factor
		}
		if rand.Float64() < *bisectShare {
			salt++
		}
		subject := fmt.Sprint("commit ", i)
		fmt.Fprintf(&stream, "commit refs/heads/main\ncommitter peers <peers@example.org> %d +0000\ndata %d\n%s\n", 1_700_000_000+i, len(subject), subject)
		file("go.mod", "module ledger\n\ngo 1.26\n")
		file("ledger_test.go", ledgerTest)
		file("ledger.go", fmt.Sprintf(ledger, int(steps), salt, i))
	}
	h.git("init", "-b", "main")
	load := exec.Command("git", "-C", h.dir, "fast-import", "--quiet")
	load.Stdin = strings.NewReader(stream.String())
	check(load.Run())
	h.git("reset", "--hard")
	h.hashes = strings.Fields(h.git("rev-list", "--reverse", "main"))
	return h
}

func (h *history) git(args ...string) string {
	out, _ := h.run(append([]string{"git", "-C", h.dir}, args...)...)
	return out
}

// A search is what one assay bisect has found.
type search struct {
	FirstBad string `json:"first_bad"`
	Range    []result.Commit

	code int
	took time.Duration
}

func (h *history) bisect(seed int) (s search) {
	cmd := exec.Command(h.path("assay"), "bisect", "--bench=.", "--good="+h.hashes[0], "--json="+h.path("bisect.json"), fmt.Sprint("--set=seed=", seed))
	cmd.Dir = h.dir
	began := time.Now()
	out, err := cmd.CombinedOutput()
	s.took, s.code = time.Since(began), cmd.ProcessState.ExitCode()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited || s.code == 2 {
		log.Fatalf("assay bisect: %v\n%s", err, out)
	}
	check(json.Unmarshal(must(os.ReadFile(h.path("bisect.json"))), &s))
	log.Printf("search %d: exit code %d after %s", seed+1, s.code, unit.Time(float64(s.took)))
	return s
}

// bisecting holds "assay bisect" to its targets. Each of -bisect-parts runs alone.
func bisecting(l *lab) {
	var walls []float64 // of the searches on an idle machine
	parts := map[string]func(){
		"idle": func() { walls = l.planted("idle", *bisectTrials) },
		"bursty": func() {
			defer bursts()()
			l.planted("beside a load", *bisectTrials)
		},
		"spread": l.spreadChange,
		"none":   l.noChange,
		"peer": func() {
			if walls == nil {
				walls = l.planted("idle", 1)
			}
			l.gitBisect(stats.Median(walls))
		},
	}
	chosen := strings.Split(*bisectParts, ",")
	if *bisectTrials < 1 || slices.ContainsFunc(chosen, func(name string) bool { return parts[name] == nil }) {
		log.Fatal("-bisect-trials is 1 or more, and -bisect-parts are of idle, bursty, spread, none and peer")
	}
	header("What", "Assay", "Peer", "Ratio", "Target")
	for _, name := range chosen {
		parts[name]()
	}
}

func (l *lab) planted(machine string, trials int) (walls []float64) {
	right, wrong := 0, 0
	for seed := range trials {
		culprit := 1 + rand.IntN(historyLength)
		h := l.newHistory(map[int]float64{culprit: 1.1})
		s := h.bisect(seed)
		if s.code == 0 && s.FirstBad == h.hashes[culprit] {
			right++
		} else if s.code == 0 {
			wrong++
		}
		walls = append(walls, float64(s.took))
	}
	row("A planted 10% among 64 commits, "+machine+": the right commit", share(right, trials), "", "", "at least 95%: "+verdict(20*right >= 19*trials))
	row("The same: a wrong commit with exit code 0", share(wrong, trials), "", "", "none: "+verdict(wrong == 0))
	return walls
}

func (l *lab) spreadChange() {
	trials, told, held, length := max(1, *bisectTrials/4), 0, 0, 0
	for seed := range trials {
		first, factors := 1+rand.IntN(historyLength-9), map[int]float64{}
		for i := range 10 {
			factors[first+i] = 1.01
		}
		h := l.newHistory(factors)
		s := h.bisect(seed)
		if s.code == 3 && len(s.Range) > 0 {
			told++
		}
		length += len(s.Range)
		for _, c := range s.Range {
			if slices.Contains(h.hashes[first:first+10], c.Hash) {
				held++
			}
		}
	}
	what := fmt.Sprintf("Ten commits of 1%%: exit code 3 with a range (on average of %.1f commits, with %.1f of the ten)", float64(length)/float64(trials), float64(held)/float64(trials))
	row(what, share(told, trials), "", "", "all: "+verdict(told == trials))
}

func (l *lab) noChange() {
	trials, told := max(1, *bisectTrials/4), 0
	for seed := range trials {
		if l.newHistory(nil).bisect(seed).code == 1 {
			told++
		}
	}
	row("No change: exit code 1", share(told, trials), "", "", "all: "+verdict(told == trials))
}

// bisectStep calls a commit bad if benchstat finds it slower than the good end by half of the planted change.
const bisectStep = `go test -run '^$' -bench . -count 10 > ../new.txt || exit 125
../benchstat -format csv ../old.txt ../new.txt 2> /dev/null | awk -F, '/^Checksum/ && $6 + 0 > 5 { exit 1 }'
`

// gitBisect runs the peer once, which takes about a minute and a half.
func (l *lab) gitBisect(ours float64) {
	culprit := 1 + rand.IntN(historyLength)
	h := l.newHistory(map[int]float64{culprit: 1.1})
	l.write("step.sh", bisectStep)
	began := time.Now()
	h.git("checkout", h.hashes[0])
	old, _ := l.run("go", "test", "-C", h.dir, "-run=^$", "-bench=.", "-count=10")
	l.write("old.txt", old)
	h.git("bisect", "start", "main", h.hashes[0])
	h.git("bisect", "run", "sh", l.path("step.sh"))
	theirs := time.Since(began)
	peer := "`git bisect run` with `go test -count 10` and benchstat"
	if strings.TrimSpace(h.git("rev-parse", "refs/bisect/bad")) != h.hashes[culprit] {
		peer += ", which named a wrong commit"
	}
	ratioRow("A search of 64 commits, whole command", ours, float64(theirs), peer, 1.0/5)
}
