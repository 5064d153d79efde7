package main

import (
	"encoding/json"
	"fmt"
	"log"
	"math"
	"net"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/assay/assay/stages/stats"
)

// loading holds the load stage against servers of known behaviour, and against other generators.
func loading(l *lab) {
	parts := map[string]func(){"stall": l.stall, "identical": l.identical, "capacity": l.capacity, "generator": l.generator, "parallel": l.parallel}
	names := strings.Split(*loadParts, ",")
	if i := slices.IndexFunc(names, func(name string) bool { return parts[name] == nil }); i >= 0 {
		log.Fatalf("no part %q; -help lists those of -load-parts", names[i])
	}
	l.write("server.go", source("server.go"))
	l.write("nginx.sh", source("nginx.sh"))
	l.run("go", "build", "-o", "server", "server.go")
	header("What", "Assay", "Beside it", "Target", "")
	for _, name := range names {
		parts[name]()
	}
}

// serverStudy writes a study of servers, each a command, under a load stage's settings.
func (l *lab) serverStudy(name, settings string, commands ...string) string {
	candidates := ""
	for i, command := range commands {
		candidates += fmt.Sprintf("[[candidate]]\nname = \"server %d\"\nserver = { command = %q }\n", i+1, command)
	}
	text := "# " + name + "\n" + block("toml stage=propose", candidates) + block("toml stage=load", settings+"\n[[request]]\npath = \"/\"")
	if len(commands) > 1 {
		text += block("toml stage=compare", "") + block("toml stage=select", "")
	}
	l.write(name+"/study.md", text)
	return name + "/study.md"
}

// figure measures a study of one candidate, and returns a metric of its first case.
func (l *lab) figure(metric, study string, seed int, settings ...string) float64 {
	value, ok := l.redo("load", study, seed, settings...).Series[0].Metrics[metric]
	if !ok {
		log.Fatalf("%s gave no %s", study, metric)
	}
	return value
}

// against starts a server for another tool, and returns what that tool prints, given its URL.
func (l *lab) against(server string, tool func(url string) string) string {
	listener := must(net.Listen("tcp4", "127.0.0.1:0"))
	address := listener.Addr().String()
	check(listener.Close())
	cmd := exec.Command("sh", "-c", "exec "+server)
	cmd.Dir, cmd.Stderr, cmd.Env = l.dir, os.Stderr, append(os.Environ(), "ASSAY_PORT="+strings.TrimPrefix(address, "127.0.0.1:"))
	check(cmd.Start())
	defer func() {
		check(cmd.Process.Signal(syscall.SIGTERM)) // a background job ignores SIGINT
		_ = cmd.Wait()
	}()
	for range 500 {
		if conn, err := net.Dial("tcp4", address); err == nil {
			check(conn.Close())
			return tool("http://" + address + "/")
		}
		time.Sleep(10 * time.Millisecond)
	}
	log.Fatalf("%s did not listen", server)
	return ""
}

func (l *lab) wrk(server string, args ...string) string {
	must(exec.LookPath("wrk"))
	return l.against(server, func(url string) string {
		out, _ := l.run(slices.Concat([]string{"wrk", "-t1"}, args, []string{url})...)
		return out
	})
}

// captured returns what the pattern's group matches in a tool's output.
func captured(pattern, out string) string {
	match := regexp.MustCompile(pattern).FindStringSubmatch(out)
	if match == nil {
		log.Fatalf("no %s in:\n%s", pattern, out)
	}
	return match[1]
}

func number(pattern, out string) float64 { return must(strconv.ParseFloat(captured(pattern, out), 64)) }

func (l *lab) stall() {
	server := l.path("server") + " stall"
	p99 := l.figure("p99", l.serverStudy("stall", "rates = [500]\nduration = \"2s\"", server), 1, "rounds=3", "repetitions=3") / 1e6
	theirs := captured(`99%\s+(\S+)`, l.wrk(server, "-c10", "-d6s", "--latency"))
	row("p99 of a server that stalls for 200 ms once a second, at 500 a second", fmt.Sprintf("%.0f ms", p99),
		"wrk, 10 connections: "+theirs, "170 to 230 ms", verdict(170 <= p99 && p99 <= 230))
}

func (l *lab) identical() {
	server := l.path("server") + " plain"
	study := l.serverStudy("identical", "rates = [4000]\nduration = \"50ms\"", server, server)
	winners, judged := 0, 0
	for seed := range *loadStudies {
		o := l.redo("load", study, seed, "budget=2s")
		if o.Decisive {
			winners++
		}
		if len(o.Comparisons) > 0 && o.Comparisons[0].RatioLow != nil {
			judged++
		}
	}
	// A study without an interval could name no winner, and so shows nothing.
	row("a decisive winner between identical servers", share(winners, *loadStudies), fmt.Sprintf("%d had an interval", judged),
		"at most 5%", verdict(judged > 0 && 20*winners <= judged))
}

func (l *lab) capacity() {
	const truth = 4 / 0.005
	study := l.serverStudy("capacity", "rates = [200]\nduration = \"500ms\"\nslo = \"p99 < 20ms\"", l.path("server")+" workers")
	found := l.figure("capacity", study, 1, "rounds=3", "repetitions=3")
	row("capacity of four workers of 5 ms", fmt.Sprintf("%.0f a second", found), fmt.Sprintf("%.0f, by design", truth),
		"within 15%", verdict(math.Abs(found/truth-1) <= 0.15))
}

func (l *lab) generator() {
	must(exec.LookPath("vegeta"))
	server := "sh " + l.path("nginx.sh")
	study := l.serverStudy("generator", "clients = [16]\nduration = \"1s\"", server)
	var ours, vegeta, wrk []float64
	for seed := range 3 {
		ours = append(ours, l.figure("throughput", study, seed, "rounds=2", "repetitions=2"))
		var report struct{ Throughput float64 }
		check(json.Unmarshal([]byte(l.against(server, func(url string) string {
			l.write("targets", "GET "+url+"\n")
			l.run("vegeta", "attack", "-targets=targets", "-rate=0", "-workers=16", "-max-workers=16", "-duration=2s", "-output=vegeta.bin")
			out, _ := l.run("vegeta", "report", "-type=json", "vegeta.bin")
			return out
		})), &report))
		vegeta = append(vegeta, report.Throughput)
		wrk = append(wrk, number(`Requests/sec:\s+(\S+)`, l.wrk(server, "-c16", "-d2s")))
	}
	a, v := stats.Median(ours), stats.Median(vegeta)
	row("requests a second against nginx, 16 connections", fmt.Sprintf("%.0f (%.2f of vegeta's)", a, a/v),
		fmt.Sprintf("vegeta %.0f, wrk %.0f", v, stats.Median(wrk)), "at least vegeta's", verdict(a >= v))
}

func (l *lab) parallel() {
	l.write("short/go.mod", "module short\n\ngo 1.26\n")
	l.write("short/short.go", source("short.go"))
	l.write("short/short_test.go", source("short_test.go"))
	l.run("go", "test", "-C", "short", "-c", "-o", "../short.test")
	perOp := func(steps, clients int) float64 {
		out, _ := l.run("./short.test", "-test.bench=.", "-test.benchtime=500ms", fmt.Sprint("-test.cpu=", clients), fmt.Sprint("-steps=", steps))
		return number(`(\S+) ns/op`, out)
	}
	steps := 50
	for range 2 { // the time is not quite proportional
		steps = max(1, int(float64(steps)*50/perOp(steps, 1)))
	}
	l.write("parallel/study.md", "# parallel\n"+block("toml config", fmt.Sprintf("sizes = [%d]", steps))+block("go source", source("short.go"))+
		block("toml stage=propose", `candidate = [{ name = "short", func = "Short" }]`)+block("toml stage=load", "clients = [2]\nduration = \"250ms\""))
	var ours, theirs []float64
	for seed := range 5 {
		ours = append(ours, l.figure("throughput", "parallel/study.md", seed, "rounds=2", "repetitions=2"))
		theirs = append(theirs, 1e9/perOp(steps, 2))
	}
	a, b := stats.Median(ours), stats.Median(theirs)
	row(fmt.Sprintf("throughput of an operation of %.0f ns, from 2 clients", perOp(steps, 1)), fmt.Sprintf("%.1f million a second (%.2f of the peer's)", a/1e6, a/b),
		fmt.Sprintf("`b.RunParallel` %.1f million", b/1e6), "within 15%", verdict(math.Abs(a/b-1) <= 0.15))
}
