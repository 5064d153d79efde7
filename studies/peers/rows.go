package main

import (
	"bufio"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/stages/stats"
)

var (
	rowsParts  = flag.String("rows-parts", "start,scale", "the parts of the rows section to run")
	rowsTrials = flag.Int("rows-trials", 3, "runs for each figure of the rows section")
	rowsCount  = flag.Int("rows", 1_000_000, "the rows of the rows section's larger study")
)

// requestsStudy joins requests to a price list, groups them twice, and draws both the groups and the rows themselves.
var requestsStudy = "# What do requests cost?\n" +
	block("toml stage=data id=requests", `file = "requests.csv"`) +
	block("toml stage=data id=price", `file = "price.csv"`) +
	block("sql stage=query id=daily", `select date(at) as day, family, count(*) as requests,
  median(latency_ns) as typical, p95(latency_ns) as slow, sum(latency_ns * usd_hour) / 3.6e12 as usd
from requests join price using (instance) group by 1, 2`) +
	block("toml stage=chart id=trend", "x = \"day\"\ny = \"typical\"\nseries = \"family\"") +
	block("toml stage=chart id=spread", "from = \"requests\"\nkind = \"histogram\"\nx = \"latency_ns\"\nlog_x = true") +
	"There are {{ requests.count }} requests.\n"

func manyRows(l *lab) {
	header("What", "Assay", "Target")
	parts := strings.Split(*rowsParts, ",")
	if slices.Contains(parts, "start") {
		var times []float64
		for range 10 * *rowsTrials {
			times = append(times, l.sqliteStart())
		}
		took := stats.Median(times)
		row("What SQLite's packages add to a start", unit.Time(took), "under 3 ms: "+verdict(took < 3e6))
	}
	if !slices.Contains(parts, "scale") {
		return
	}
	l.write("rows/study.md", requestsStudy)
	l.write("rows/price.csv", "instance,family,usd_hour\n"+repeat(20, "\n", func(i int) string { return fmt.Sprintf("node-%d,family-%d,%.3f", i, i%4, 0.05*float64(i+1)) }))
	run := []string{"./assay", "run", "--quiet", "rows/study.md"}
	var times, peaks [2]float64
	for i, n := range []int{*rowsCount / 10, *rowsCount} {
		writeRequests(l.path("rows/requests.csv"), n)
		var took []float64
		for range *rowsTrials {
			for _, name := range []string{".assay", "study.report.json", "study.report.html"} {
				check(os.RemoveAll(l.path("rows/" + name)))
			}
			took = append(took, l.median(1, run...))
		}
		check(os.RemoveAll(l.path("rows/.assay")))
		times[i], peaks[i] = stats.Median(took), l.peak(run...)
		row(unit.Count(n)+" rows joined, grouped and charted, from an empty cache", unit.Time(times[i])+", "+unit.Memory(peaks[i]),
			"under 10 s and 500MB: "+verdict(times[i] < 10e9 && peaks[i] < 500*unit.MB))
	}
	row("Ten times the rows", fmt.Sprintf("%.1f× the time, %.1f× the memory", times[1]/times[0], peaks[1]/peaks[0]),
		"at most 12×: "+verdict(times[1] <= 12*times[0] && peaks[1] <= 12*peaks[0]))
	page := l.size("rows/study.report.html")
	row("The HTML", unit.Memory(page)+", beside "+unit.Memory(l.size("rows/study.report.json"))+" of JSON", "under 1MB: "+verdict(page < unit.MB))
	row("A cached run", unit.Time(l.median(*rowsTrials, run...)), "")
	row("An audit of the HTML", unit.Time(l.median(1, "./assay", "audit", "rows/study.report.html")), "")
}

// writeRequests writes four weeks of them, with a long tail of slow ones.
func writeRequests(path string, n int) {
	file := must(os.Create(path))
	w := bufio.NewWriter(file)
	r := rand.New(rand.NewPCG(1, 2))
	start, routes := time.Date(2025, 3, 3, 0, 0, 0, 0, time.UTC), []string{"/search", "/login", "/cart", "/checkout", "/items"}
	fmt.Fprintln(w, "at,instance,route,status,latency_ns,cpu_pct")
	for i := range n {
		at, instance := start.Add(28*24*time.Hour/time.Duration(n)*time.Duration(i)), r.IntN(20)
		latency := 4e6 * float64(1+instance%4) * math.Exp(0.6*r.NormFloat64())
		fmt.Fprintf(w, "%s,node-%d,%s,200,%.0f,%.1f\n", at.Format(time.RFC3339), instance, routes[r.IntN(len(routes))], latency, 100*r.Float64())
	}
	check(w.Flush())
	check(file.Close())
}

// sqliteStart returns the nanoseconds that Go spends on initialising the packages that only SQLite needs.
func (l *lab) sqliteStart() (ns float64) {
	_, trace, _ := l.runLogged("env", "GODEBUG=inittrace=1", "./assay", "--help")
	own := []string{"modernc.org/", "database/sql", "go-humanize", "go-strftime", "bigfft", "google/uuid", "go-isatty"}
	for line := range strings.Lines(trace) { // init PACKAGE @0.5 ms, 0.02 ms clock, …
		words := strings.Fields(line)
		if len(words) > 4 && slices.ContainsFunc(own, func(part string) bool { return strings.Contains(words[1], part) }) {
			ns += 1e6 * must(strconv.ParseFloat(words[4], 64))
		}
	}
	return ns
}
