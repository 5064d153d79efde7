package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

// A gatehouse is a git repository with one command, whose work is the number in the file "steps".
// A command needs no link, so a trial costs little more than its rounds.
type gatehouse struct {
	*lab
	steps      int     // at the commit
	startSteps float64 // what the command's start costs, in steps
}

// A gate makes one trial of a work tree that takes some multiple of the commit's time, and gives its answer.
type gate func(multiple float64, seed int) string

// gates holds race, check, require and switch_if to their targets, at the default budget.
func gates(l *lab) {
	h := newGatehouse(l)
	byName := map[string]gate{"race": h.race, "check": h.check, "record": h.checkRecord, "require": h.require, "switch_if": h.switchIf}
	parts, loads := strings.Split(*gateParts, ","), strings.Split(*gateLoads, ",")
	unknownPart := slices.ContainsFunc(parts, func(name string) bool { return byName[name] == nil })
	unknownLoad := slices.ContainsFunc(loads, func(name string) bool { return name != "idle" && name != "bursty" })
	if *gateTrials < 1 || unknownPart || unknownLoad {
		log.Fatal("-gate-trials is 1 or more, -gate-parts are of race, check, record, require and switch_if, and -gate-loads of idle and bursty")
	}
	header("Gate", "Machine", "What", "Trials", "Target", "A trial takes")
	for _, load := range loads {
		stop, mostDoubts := func() {}, 5
		if load == "bursty" {
			stop, mostDoubts = bursts(), 20
		}
		for _, name := range parts {
			if name == "switch_if" {
				gain := try(byName[name], 0.7)
				gain.row(name, load, "a true gain of 30% replaces the baseline", result.LimitKept, 95, 100)
				continue
			}
			same := try(byName[name], 1)
			same.row(name, load, "identical code fails", result.LimitBroken, 0, 1)
			same.row(name, load, "cannot tell on identical code", result.CannotTell, 0, mostDoubts)
			try(byName[name], 1.1).row(name, load, "a true 10% passes", result.LimitKept, 0, 1)
		}
		stop()
	}
}

// A tally counts the answers of some trials.
type tally struct {
	answers map[string]int
	each    time.Duration
}

func try(g gate, multiple float64) tally {
	answers, began := map[string]int{}, time.Now()
	for seed := range *gateTrials {
		answers[g(multiple, seed+1)]++
	}
	return tally{answers, time.Since(began) / time.Duration(*gateTrials)}
}

// row prints how often an answer came. Its target is from least to most in 100.
func (t tally) row(name, load, what, answer string, least, most int) {
	n, target := t.answers[answer], fmt.Sprintf("at most %d%%", most)
	if least > 0 {
		target = fmt.Sprintf("at least %d%%", least)
	}
	met := least**gateTrials <= 100*n && 100*n <= most**gateTrials
	row(name, load, what, share(n, *gateTrials), target+": "+verdict(met), unit.Time(float64(t.each)))
}

const gatedCommand = "./spin steps"

func newGatehouse(l *lab) *gatehouse {
	h := &gatehouse{lab: l, steps: 2 * l.stepsPerMS}
	l.write("gated.c", source("gated.c"))
	l.write("gated/.gitignore", ".assay\n*.report.*\n")
	l.run("cc", "-O2", "-o", "gated/spin", "gated.c")

	// The start takes part of the time, so 10% of the whole is more than 10% of the steps.
	l.write("none", "0")
	l.write("all", fmt.Sprint(h.steps))
	times, _ := l.hyperfine("-N", "--warmup=5", "--runs=200", "gated/spin none", "gated/spin all")
	start, whole := stats.Median(times[0]), stats.Median(times[1])
	h.startSteps = float64(h.steps) * start / (whole - start)

	h.set(1)
	l.write("gated/twice", fmt.Sprint(2*h.steps))
	l.write("gated/base", fmt.Sprint(h.steps))
	study := func(name, rival, choice string) {
		candidates := fmt.Sprintf("candidate = [{ name = \"ours\", command = %q }, { name = \"rival\", command = \"./spin %s\" }]", gatedCommand, rival)
		l.write("gated/"+name, "# Gated\n"+block("toml stage=propose", candidates)+
			block("toml stage=benchmark", "")+block("toml stage=compare", "")+block("toml stage=select", choice))
	}
	study("check.md", "twice", "")
	study("require.md", "base", "baseline = \"rival\"\nrequire = [\"time <= 1.05 * baseline\"]")
	study("switch.md", "base", "baseline = \"rival\"\nswitch_if = \"20%\"")
	git := []string{"git", "-C", "gated", "-c", "user.name=peers", "-c", "user.email=peers@example.org", "-c", "commit.gpgsign=false"}
	for _, args := range [][]string{{"init"}, {"add", "."}, {"commit", "-m", "base"}} {
		l.run(slices.Concat(git, args)...)
	}
	// Git does not hold this study, so a check of it has no commit to race.
	study("record.md", "twice", "")
	return h
}

// set makes the work tree take a multiple of the commit's time.
func (h *gatehouse) set(multiple float64) {
	h.write("gated/steps", fmt.Sprint(h.steps+int((multiple-1)*(float64(h.steps)+h.startSteps))))
}

// answer runs Assay in the repository, and reads its exit code.
func (h *gatehouse) answer(seed int, args ...string) string {
	cmd := exec.Command(h.path("assay"), append(args, fmt.Sprint("--set=seed=", seed))...)
	cmd.Dir = h.path("gated")
	out, err := cmd.CombinedOutput()
	answer, ok := map[int]string{0: result.LimitKept, 1: result.LimitBroken, 3: result.CannotTell}[cmd.ProcessState.ExitCode()]
	if !ok {
		log.Fatalf("assay %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return answer
}

func (h *gatehouse) race(multiple float64, seed int) string {
	h.set(multiple)
	return h.answer(seed, "race", gatedCommand, "--ref=HEAD", "--fail-if-worse=5%")
}

// check has the coarsest kind of record, against a rival that takes twice as long, and its commit at hand.
func (h *gatehouse) check(multiple float64, seed int) string {
	h.set(1)
	h.answer(seed, "run", "check.md", "--format=json")
	h.set(multiple)
	return h.answer(seed, "check", "check.md")
}

// checkRecord has only what adr has filed.
func (h *gatehouse) checkRecord(multiple float64, seed int) string {
	h.set(1)
	h.answer(seed, "adr", "record.md", "--dir=../records")
	h.answer(seed, "run", "record.md", "--format=json") // which has the same rounds
	h.set(multiple)
	defer os.RemoveAll(h.path("gated/.assay")) // so that each trial has a record of its own
	defer os.RemoveAll(h.path("gated/record.report.json"))
	defer os.RemoveAll(h.path("records"))
	return h.answer(seed, "check", "record.md")
}

// decide measures a study afresh, and returns its decision.
func (h *gatehouse) decide(name string, multiple float64, seed int) result.Decision {
	h.set(multiple)
	h.answer(seed, "run", name+".md", "--format=json", "--redo=benchmark")
	var report struct {
		Stages []struct{ Output json.RawMessage }
	}
	check(json.Unmarshal(must(os.ReadFile(h.path("gated/"+name+".report.json"))), &report))
	var d result.Decision
	check(json.Unmarshal(report.Stages[len(report.Stages)-1].Output, &d))
	return d
}

func (h *gatehouse) require(multiple float64, seed int) string {
	standings := h.decide("require", multiple, seed).Standings
	ours := standings[slices.IndexFunc(standings, func(s result.Standing) bool { return s.Name == "ours" })]
	return ours.Requirements[0].Judged.Answer
}

// switchIf answers "kept" if the baseline is replaced.
func (h *gatehouse) switchIf(multiple float64, seed int) string {
	if d := h.decide("switch", multiple, seed); d.Winner != nil && *d.Winner == "ours" {
		return result.LimitKept
	}
	return result.LimitBroken
}
