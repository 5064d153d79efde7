package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/stages/stats"
)

var (
	notebookTrials = flag.Int("notebook-trials", 7, "runs of each tool for each row of the notebook section")
	notebookParts  = flag.String("notebook-parts", "cold,edit", "the rows of the notebook section")
	notebookRows   = flag.Int("notebook-rows", 10_000, "rows of data in the notebook section")
)

// notebookQueries are six of the ten cells, the same for both tools. Two more read the data, and two draw.
var notebookQueries = []struct{ id, sql string }{
	{"by_host", "select host, kind, avg(cpu) as cpu, max(rps) as peak from usage group by host, kind order by host"},
	{"by_hour", "select hour, avg(rps) as rps from usage group by hour order by hour"},
	{"by_kind", "select kind, count(*) as hosts, avg(cpu) as cpu, sum(peak) as peak from by_host group by kind order by kind"},
	{"busiest", "select host, hour, cpu from usage order by cpu desc, host, hour limit 10"},
	{"cost", "select kind, hosts * usd_hour * 730 as usd_month from by_kind join price using (kind) order by 2"},
	{"total", "select round(sum(usd_month)) as usd_month from cost"},
}

// notebook runs one analysis in Assay and in knitr, whose SQL goes to SQLite too. The edit
// is of the cell "cost", which a query and a chart read.
func notebook(l *lab) {
	r, kinds := rand.New(rand.NewPCG(1, 2)), []string{"small", "medium", "large"}
	l.write("notebook/usage.csv", "host,kind,hour,rps,cpu\n"+repeat(*notebookRows, "", func(i int) string {
		return fmt.Sprintf("host-%d,%s,%d,%d,%.1f\n", i%20, kinds[i%20%3], i/20%24, 500+r.IntN(500), 100*r.Float64())
	}))
	l.write("notebook/price.csv", "kind,usd_hour\nsmall,0.05\nmedium,0.1\nlarge,0.21\n")
	ours := []string{"./assay", "run", "notebook/study.md"}
	theirs := []string{"Rscript", "-e", `rmarkdown::render("notebook/study.Rmd", quiet = TRUE)`}
	write := func(hours int, cached bool) {
		l.write("notebook/study.md", withHours(assayNotebook(), hours))
		l.write("notebook/study.Rmd", withHours(knitrNotebook(cached), hours))
	}
	// trials runs the two in turn, and returns the row's cells and the stages that Assay ran last.
	trials := func(prepare func(trial int)) (cells, ran []string) {
		var a, b []float64
		for trial := range *notebookTrials {
			prepare(trial)
			_, progress, took := l.runLogged(ours...)
			_, other := l.run(theirs...)
			a, b, ran = append(a, float64(took)), append(b, float64(other)), stagesDone(progress)
			l.sameTotal()
		}
		ratio := stats.Median(b) / stats.Median(a)
		return []string{unit.Time(stats.Median(a)), unit.Time(stats.Median(b)), unit.Number(ratio) + "×", verdict(ratio >= 5)}, ran
	}

	header("Ten cells", "Assay", "knitr", "Ratio", "5× as fast", "Assay ran")
	if slices.Contains(strings.Split(*notebookParts, ","), "cold") {
		write(730, false) // knitr is spared writing its cache
		cells, ran := trials(func(int) { check(os.RemoveAll(l.path("notebook/.assay"))) })
		row(slices.Concat([]string{"from an empty cache"}, cells, []string{fmt.Sprint(len(ran), " cells")})...)
	}
	if slices.Contains(strings.Split(*notebookParts, ","), "edit") {
		write(730, true)
		l.run(ours...)
		l.run(theirs...)
		cells, ran := trials(func(trial int) { write(731+trial, true) })
		only := verdict(slices.Equal(ran, []string{"cost", "total", "costs"}))
		row(slices.Concat([]string{"after an edit of one cell, both caches on"}, cells, []string{strings.Join(ran, ", ") + "; only its readers: " + only})...)
	}
}

func withHours(text string, hours int) string {
	return strings.Replace(text, "* 730", fmt.Sprint("* ", hours), 1)
}

func stagesDone(progress string) (ids []string) {
	for line := range strings.Lines(progress) {
		if id, _, done := strings.Cut(line, ": done in "); done {
			ids = append(ids, id)
		}
	}
	return ids
}

// sameTotal ends the run unless both pages state the same result.
func (l *lab) sameTotal() {
	total := func(page string) string {
		return regexp.MustCompile(`The\s+total\s+is\s+\d+\.`).FindString(string(must(os.ReadFile(l.path("notebook/" + page)))))
	}
	if ours, theirs := total("study.report.html"), total("study.html"); ours == "" || ours != theirs {
		check(fmt.Errorf("Assay says %q and knitr %q", ours, theirs)) //nolint:staticcheck // a name
	}
}

func assayNotebook() string {
	text := "# Fleet\n\n" + block("toml stage=data id=usage", "file = 'usage.csv'\nshow = false") + block("toml stage=data id=price", "file = 'price.csv'\nshow = false")
	for _, q := range notebookQueries {
		text += block("sql stage=query id="+q.id, q.sql)
	}
	return text + block("toml stage=chart id=day", "from = 'by_hour'\nx = 'hour'\ny = 'rps'") +
		block("toml stage=chart id=costs", "from = 'cost'\nkind = 'bar'\nx = 'kind'\ny = 'usd_month'") +
		"\nThe total is {{ total.rows[0].usd_month }}.\n"
}

// knitrNotebook keeps its tables in a file, so that a cached chunk's table is there for those that run.
func knitrNotebook(cached bool) string {
	database := map[bool]string{false: ":memory:", true: "tables.sqlite"}[cached]
	text := "---\ntitle: Fleet\noutput:\n  html_document:\n    theme: null\n    mathjax: null\n---\n\n" +
		block("{r setup, include=FALSE}", fmt.Sprintf(`knitr::opts_chunk$set(cache = %s)
db <- DBI::dbConnect(RSQLite::SQLite(), %q)
keep <- function(name, rows) { DBI::dbWriteTable(db, name, rows, overwrite = TRUE); rows }`, strings.ToUpper(fmt.Sprint(cached)), database))
	ids := []string{"usage", "price"}
	for _, id := range ids {
		text += block("{r "+id+"}", fmt.Sprintf(`invisible(keep("%s", read.csv("%[1]s.csv")))`, id))
	}
	for _, q := range notebookQueries {
		reads := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return !slices.Contains(strings.Fields(q.sql), id) })
		text += block(fmt.Sprintf(`{r %s, dependson=c("%s")}`, q.id, strings.Join(reads, `", "`)),
			fmt.Sprintf("%s <- keep(%[1]q, DBI::dbGetQuery(db, %q))\nknitr::kable(%[1]s)", q.id, q.sql))
		ids = append(ids, q.id)
	}
	return text + block(`{r day, dependson="by_hour"}`, `plot(by_hour, type = "b")`) +
		block(`{r costs, dependson="cost"}`, "barplot(cost$usd_month, names.arg = cost$kind, horiz = TRUE)") +
		"\nThe total is `r format(total$usd_month, scientific = FALSE)`.\n"
}
