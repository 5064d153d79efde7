package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/stages/stats"
)

func (l *lab) size(name string) float64 { return float64(must(os.Stat(l.path(name))).Size()) }

// rendering times studies/duplicates with all its work cached. The study is
// edited in a copy beside it, which shares its module and its cache.
func rendering(l *lab) {
	original := must(filepath.Abs("studies/duplicates/study.md"))
	study, text := filepath.Join(filepath.Dir(original), ".peers.md"), must(os.ReadFile(original))
	check(os.WriteFile(study, text, 0o666))
	defer os.Remove(study)
	run := []string{"./assay", "run", study, "-o", "out"}
	l.run(run...)
	unchanged := l.median(21, run...)
	filing := []string{"./assay", "adr", study, "--dir", "decisions"}
	l.run(filing...)
	filed, cached := l.median(21, filing...), l.median(21, run...) // filing may have added rounds
	var edited []float64
	for i := range 21 {
		check(os.WriteFile(study, fmt.Appendf(text[:len(text):len(text)], "\nEdit %d.\n", rand.Int()+i), 0o666))
		edited = append(edited, l.median(1, run...))
	}

	header("What", "Time", "HTML", "Against knitr")
	l.write("small.Rmd", source("small.Rmd"))
	l.write("other.qmd", source("small.Rmd"))
	knitr := l.renderer("knitr, a small cached document", "small.html", "Rscript", "-e", `rmarkdown::render("small.Rmd", quiet = TRUE)`)
	l.renderer("Quarto, the same", "other.html", "quarto", "render", "other.qmd", "--quiet", "-M", "embed-resources:true")
	html := l.size("out/.peers.report.html")
	for i, ours := range []float64{unchanged, stats.Median(edited)} {
		against := "knitr is not installed"
		if knitr > 0 {
			against = fmt.Sprintf("%s× faster; 40× %s", unit.Number(knitr/ours), verdict(knitr/ours >= 40))
		}
		row("Assay, `studies/duplicates`, "+[]string{"nothing changed", "prose changed"}[i], unit.Time(ours),
			unit.Memory(html)+"; under 250KB "+verdict(html < 250*unit.KB), against)
	}
	row("`assay adr` of it, nothing to update", unit.Time(filed), "",
		fmt.Sprintf("%s× a cached run; at most 2× %s", unit.Number(filed/cached), verdict(filed <= 2*cached)))
}

func (l *lab) renderer(what, output string, argv ...string) float64 {
	if _, err := exec.LookPath(argv[0]); err != nil {
		row(what, "not installed", "", "")
		return 0
	}
	l.run(argv...)
	took := l.median(5, argv...)
	row(what, unit.Time(took), unit.Memory(l.size(output)), "")
	return took
}

func repeat(n int, separator string, item func(i int) string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = item(i)
	}
	return strings.Join(items, separator)
}

// samples writes Go benchmark results: two candidates at ten sizes.
func samples(n int) string {
	r := rand.New(rand.NewPCG(1, 2))
	return repeat(n, "", func(i int) string {
		series := i * 20 / n
		size, side := 10<<(series/2), series%2
		return fmt.Sprintf("BenchmarkWork/side=%c/size=%d-2\t1000\t%.1f ns/op\n", 'a'+side, size, float64(size*(10+side))*(1+r.ExpFloat64()/20))
	})
}

func importStudy(file string) string {
	return "# Import\n" + block("toml stage=import", fmt.Sprintf("file = %q\npattern = 'side=(?P<candidate>\\w+)/size=(?P<size>\\d+)'", file)) +
		block("toml stage=compare", "") + block("toml stage=select", "")
}

// growth shows what ten times as much costs, apart from the measuring itself.
func growth(l *lab) {
	commands := func(cases, candidates int) string {
		return "# Growth\n" + block("toml config", "repetitions = 1\nwarmup = 0\nsizes = ["+repeat(cases, ",", func(i int) string { return fmt.Sprint(i + 1) })+"]") +
			block("toml stage=propose", repeat(candidates, "\n", func(i int) string { return fmt.Sprintf("[[candidate]]\nname = \"c%d\"\ncommand = \"true\"", i) })) + deciding
	}
	header("Ten times the", "From", "Time", "Peak RSS")
	for _, c := range []struct {
		what  string
		n     int
		force bool
		study func(n int) string
	}{
		{"cached cases", 1000, false, func(n int) string { return commands(n, 2) }},
		{"candidates (a hundred times the pairs)", 10, false, func(n int) string { return commands(3, n) }},
		{"cached stages", 50, false, func(n int) string {
			return repeat(n, "", func(i int) string {
				return block(fmt.Sprint("toml stage=run id=s", i), fmt.Sprintf(`command = "echo %d"`, i))
			})
		}},
		{"imported rows, not cached", 100_000, true, func(n int) string {
			l.write("growth/rows.txt", samples(n))
			return importStudy("rows.txt")
		}},
	} {
		var times, peaks [2]float64
		for i, n := range []int{c.n, 10 * c.n} {
			l.write("growth/study.md", c.study(n))
			run := []string{"./assay", "run", "--quiet", "growth/study.md", fmt.Sprint("--force=", c.force)}
			l.run(run...)
			times[i], peaks[i] = l.median(3, run...), l.peak(run...)
		}
		row(c.what, unit.Count(c.n), fmt.Sprintf("%s to %s (%.1f×)", unit.Time(times[0]), unit.Time(times[1]), times[1]/times[0]),
			fmt.Sprintf("%s to %s (%.1f×)", unit.Memory(peaks[0]), unit.Memory(peaks[1]), peaks[1]/peaks[0]))
	}
	var sizes [2]float64
	for i, n := range []int{50, 200} {
		l.write("growth/study.md", commands(3, n))
		l.run("./assay", "run", "--quiet", "growth/study.md")
		sizes[i] = l.size("growth/study.report.json")
	}
	fmt.Printf("\nThe JSON report of 50 candidates has %s, and that of 200 has %s (%.1f×); under 5MB: %s.\n",
		unit.Memory(sizes[0]), unit.Memory(sizes[1]), sizes[1]/sizes[0], verdict(sizes[1] < 5*unit.MB))
}

func importing(l *lab) {
	l.write("million/rows.txt", samples(1_000_000))
	l.write("million/study.md", importStudy("rows.txt"))
	run, peer := []string{"./assay", "run", "million/study.md"}, []string{"./benchstat", "-col=/side", "million/rows.txt"}
	var ours, theirs []float64
	empty := func() { check(os.RemoveAll(l.path("million/.assay"))) }
	for range 5 {
		empty()
		ours, theirs = append(ours, l.median(1, run...)), append(theirs, l.median(1, peer...))
	}
	header("What", "Assay", "Peer", "Ratio", "Target")
	ratioRow("Importing and comparing a million samples, all three reports", stats.Median(ours), stats.Median(theirs), "benchstat", 1)
	empty()
	peak, peerPeak := l.peak(run...), l.peak(peer...)
	row("Its peak RSS", unit.Memory(peak), unit.Memory(peerPeak)+", benchstat", unit.Number(peak/peerPeak), "under 300MB: "+verdict(peak < 300*unit.MB))
}
