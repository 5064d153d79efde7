package main

import (
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

//go:embed testdata
var testdata embed.FS

// A lab is a scratch folder with the programs under comparison.
type lab struct {
	dir        string
	stepsPerMS int // of the compute loop
}

func source(name string) string { return string(must(testdata.ReadFile("testdata/" + name))) }

func newLab() *lab {
	l := &lab{dir: must(os.MkdirTemp("", "peers"))}
	for _, target := range []string{"./cmd/assay", "golang.org/x/perf/cmd/benchstat"} {
		if out, err := exec.Command("go", "build", "-o", l.dir, target).CombinedOutput(); err != nil {
			log.Fatalf("%v; run this from the root of the repository\n%s", err, out)
		}
	}
	for _, name := range []string{"workloads", "sorts"} {
		l.write(name+"/go.mod", "module "+name+"\n\ngo 1.26\n")
		l.write(name+"/"+name+".go", source(name+".go"))
		l.write(name+"/"+name+"_test.go", source(name+"_test.go"))
	}
	l.run("go", "test", "-C", "workloads", "-c", "-o", "../workloads.test")
	l.write("spin.c", source("spin.c"))
	l.run("cc", "-O2", "-o", "spin-a", "spin.c")
	l.run("cc", "-O2", "-o", "spin-b", "spin.c")

	const steps = 1_000_000
	a, _ := l.plain("Compute", steps)
	l.stepsPerMS = int(steps*1e6/stats.Median(a)) / 100 * 100
	return l
}

func (l *lab) path(name string) string { return filepath.Join(l.dir, name) }

func (l *lab) write(name, text string) {
	check(os.MkdirAll(filepath.Dir(l.path(name)), 0o777))
	check(os.WriteFile(l.path(name), []byte(text), 0o666))
}

// run runs a program in the lab, and returns its output and its wall time.
func (l *lab) run(argv ...string) (string, time.Duration) {
	out, _, took := l.runLogged(argv...)
	return out, took
}

func (l *lab) runLogged(argv ...string) (out, progress string, took time.Duration) {
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = l.dir, &stdout, &stderr
	start := time.Now()
	if err := cmd.Run(); err != nil {
		log.Fatalf("%s: %v\n%s%s", strings.Join(argv, " "), err, &stdout, &stderr)
	}
	return stdout.String(), stderr.String(), time.Since(start)
}

// median returns the median wall time of some runs, in nanoseconds.
func (l *lab) median(runs int, argv ...string) float64 {
	times := make([]float64, runs)
	for i := range times {
		_, took := l.run(argv...)
		times[i] = float64(took)
	}
	return stats.Median(times)
}

// peak returns a program's peak RSS in bytes.
func (l *lab) peak(argv ...string) float64 {
	_, usage, err := proc.Profile(context.Background(), proc.Spec{Argv: argv, Dir: l.dir}, proc.Limits{})
	check(err)
	return float64(usage.Peak)
}

func block(info, body string) string { return "```" + info + "\n" + body + "\n```\n" }

var deciding = block("toml stage=benchmark", "") + block("toml stage=compare", "") + block("toml stage=select", "")

// study writes a study of workloads, each a command or the name of a function in workloads.go.
func (l *lab) study(name string, size int, workloads ...string) string {
	return l.studyOf("workloads.go", name, size, workloads...)
}

// studyOf takes the functions from a file, and their input from its Input if it has one.
func (l *lab) studyOf(file, name string, size int, workloads ...string) string {
	var candidates []string
	code, generator := "", ""
	for _, w := range workloads {
		key := "command"
		if !strings.Contains(w, "/") {
			key, code = "func", block("go source", source(file))
		}
		candidates = append(candidates, fmt.Sprintf("{ name = %q, %s = %[1]q }", w, key))
	}
	if strings.Contains(code, "func Input(") {
		generator = "generator = \"Input\"\n"
	}
	l.write(name+"/study.md", "# "+name+"\n"+block("toml config", fmt.Sprintf("sizes = [%d]", size))+code+
		block("toml stage=propose", generator+"candidate = ["+strings.Join(candidates, ", ")+"]")+deciding)
	return name + "/study.md"
}

// An outcome is what one run of a study reported.
type outcome struct {
	Decisive    bool
	Series      []result.Series
	Comparisons []result.Pair
	Stages      []struct {
		Output struct{ Effort []result.Effort }
	}

	measuring float64 // nanoseconds in the rounds
	wall      float64 // of the whole command
}

// assay measures a study afresh. Each seed has link orders and inputs of its own.
func (l *lab) assay(study string, seed int, settings ...string) outcome {
	return l.redo("benchmark", study, seed, settings...)
}

func (l *lab) redo(stage, study string, seed int, settings ...string) outcome {
	argv := []string{"./assay", "run", study, "--format=json", "--redo=" + stage, fmt.Sprint("--set=seed=", seed)}
	for _, s := range settings {
		argv = append(argv, "--set="+s)
	}
	_, took := l.run(argv...)
	o := outcome{wall: float64(took)}
	check(json.Unmarshal(must(os.ReadFile(l.path(strings.TrimSuffix(study, "md")+"report.json"))), &o))
	for _, s := range o.Stages {
		for _, e := range s.Output.Effort {
			o.measuring += e.Spent
		}
	}
	for _, s := range o.Series {
		if s.Failure != nil {
			log.Fatalf("%s: %v", s.Candidate, s.Failure)
		}
	}
	return o
}
