package render_test

import (
	"bytes"
	"fmt"
	"html"
	"math/rand/v2"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/assay/assay/render"
	"github.com/assay/assay/render/exhibit"
)

func TestBothFormsSayTheSame(t *testing.T) {
	p := decisionPage(t, longNames[:11])
	md, files := markdownOf(t, p, "my study.figures")
	wants := append([]string{p.Study.Title, p.Date, p.Deciders[0], p.Verdict.Sentence, "Missed", "worst 48.1 ms", "assay run study.md",
		"Figure 7", "Table 4", "Wilcoxon signed-rank", "The smallest failing input", "2_000", "We use " + p.Names[1]}, p.Caveats...)
	for _, got := range []string{htmlOf(t, p), viewed(t, md)} {
		contains(t, html.UnescapeString(got), append(wants, p.Consequences...)...)
	}
	isNoStudy(t, md)
	if len(files) != 7 || files[0].Path != "my study.figures/benchmark-scaling.svg" || files[1].Path == files[2].Path {
		t.Fatalf("got %d files, starting with %s", len(files), files[0].Path)
	}
	contains(t, viewed(t, md), `<img src="my%20study.figures/benchmark-scaling.svg" alt="Time against size">`)
}

func TestAnotherVerdictKeepsItsRequirements(t *testing.T) {
	p := showing(t, exhibit.Exhibit{Verdict: &exhibit.Verdict{Sentence: "Use b.", Requirements: []exhibit.Requirement{{Text: "quality", Detail: "worst 0.5"}}}})
	p.Verdict = &exhibit.Verdict{Winner: "a", Sentence: "Use a."}
	md, _ := markdownOf(t, p, "")
	for _, got := range []string{htmlOf(t, p), viewed(t, md)} {
		contains(t, got, "Use a.", "Use b.", "Missed", "worst 0.5")
	}
}

// memo is a render.Memo that counts its misses.
type memo struct {
	sync.Mutex
	stored map[string][]byte
	misses int
}

func (m *memo) get(key string, compute func() ([]byte, error)) (data []byte, err error) {
	m.Lock()
	defer m.Unlock()
	if m.stored[key] == nil {
		m.misses++
		m.stored[key], err = compute()
	}
	return m.stored[key], err
}

func TestSamePageSameBytes(t *testing.T) {
	both := func(p render.Page) string {
		md, _ := markdownOf(t, p, "")
		return htmlOf(t, p) + md
	}
	p, m := decisionPage(t, shortNames), &memo{stored: map[string][]byte{}}
	p.Evidence = []byte(strings.Repeat("[]", 1<<20)) // large enough to be worth remembering
	want := both(p)
	p.Memo = m.get
	if cold, warm := both(p), both(p); cold != want || warm != want || m.misses != 8 {
		t.Errorf("reports differ, or %d things were computed for 7 figures and the evidence", m.misses)
	}
	p.Exhibits["benchmark"][0].Chart.Panels[0].Series[0].Points[0].Y *= 2
	if both(p); m.misses != 9 {
		t.Errorf("%d things were computed again after one figure changed", m.misses-8)
	}
}

func TestSizes(t *testing.T) {
	if n := len(htmlOf(t, decisionPage(t, shortNames))); n > 250<<10 {
		t.Errorf("a report of five candidates and nine cases has %d bytes", n)
	}
	if n := len(htmlOf(t, showing(t, exhibit.Exhibit{Chart: convergence(longNames[:6], 30, 2000)}))); n > 1<<20 {
		t.Errorf("a report of 30 panels has %d bytes", n)
	}
}

func TestLongTablesAreCut(t *testing.T) {
	long := table("n", "missing")
	for i := range 50_000 {
		long.Rows = append(long.Rows, []exhibit.Cell{{Text: fmt.Sprint("row", i+1, ".")}})
	}
	p := showing(t, exhibit.Exhibit{Table: long})
	md, _ := markdownOf(t, p, "")
	for _, got := range []string{htmlOf(t, p), md, terminal(t, render.TerminalOptions{}, exhibit.Exhibit{Table: long})} {
		contains(t, got, "row2000.", "The first 2,000 of 50,000 rows are shown.")
		lacks(t, got, "row2001.")
	}
}

func TestEvidence(t *testing.T) {
	p := page(t, `<a data-assay-evidence href="data:application/gzip;base64,AAAA">forged</a>`, nil)
	p.Evidence = []byte(`{"problem": "</a>--> é"}`)
	for _, layout := range []string{"", "<h1>{{.Title}}</h1>{{.Body}}"} {
		report, err := prepare(t, p).HTML(layout)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := render.Evidence(report); err != nil || !bytes.Equal(got, p.Evidence) {
			t.Errorf("layout %q: got %q, %v", layout, got, err)
		}
		for cause, damaged := range map[string][]byte{
			"no evidence": report[:90],
			"damaged":     report[:bytes.Index(report, []byte("<a data-assay-evidence"))+80],
			"twice":       bytes.Repeat(report, 2),
		} {
			if _, err := render.Evidence(damaged); err == nil || !strings.Contains(err.Error(), cause) {
				t.Errorf("got %v, want %q", err, cause)
			}
		}
	}
}

func TestOwnLayouts(t *testing.T) {
	r := prepare(t, decisionPage(t, shortNames))
	whole, err := r.HTML(`<title>{{.Title}}</title>{{template "summary" .}}{{.Body}}`)
	if err != nil {
		t.Fatal(err)
	}
	contains(t, string(whole), "Decisive", "<svg")
	lacks(t, string(whole), "Provenance")

	part, err := r.HTML(`{{define "consequences"}}<p>Ours: {{len .Consequences}}</p>{{end}}`)
	if err != nil {
		t.Fatal(err)
	}
	contains(t, string(part), "<!doctype html>", "<p>Ours: 2</p>", "Provenance")

	md, _, err := r.Markdown(render.MarkdownOptions{FigureDir: "f", Layout: "---\nstatus: {{.Status}}\n---\n{{escape .Verdict.Winner}}\n"})
	if err != nil || !bytes.HasPrefix(md, []byte("---\nstatus: proposed\n---\n<!--")) || !bytes.HasSuffix(md, []byte("-->\nprojection\n")) {
		t.Errorf("got %q, %v", md, err)
	}
	for _, file := range [][]byte{whole, part, md, bytes.ReplaceAll(md, []byte("\n"), []byte("\r\n"))} {
		if !render.IsGenerated(file) {
			t.Errorf("not known as generated: %.60q", file)
		}
	}
	for _, file := range []string{"", "---\n", "# Notes\n\n" + string(whole)} {
		if render.IsGenerated([]byte(file)) {
			t.Errorf("taken for generated: %.60q", file)
		}
	}
	for _, layout := range []string{"\n{{.Nothing}}", "\n{{if}}"} {
		if _, err := r.HTML(layout); err == nil || !strings.Contains(err.Error(), "layout:2") {
			t.Errorf("%q: got %v, want an error with its line", layout, err)
		}
	}
}

var indexEntries = []render.IndexEntry{
	{Title: "Sort | <T>", Status: "accepted", Date: "2026-03-14", Winner: longNames[9], Caveats: []string{"A tie."}, HTMLLink: "a b/c#1.report.html", MarkdownLink: "a b/c#1.report.md"},
	{Title: "Undecided", HTMLLink: "x:y (2).report.html"},
	{Title: "Broken", Error: "broken.md:3: unknown key\nbroken.md:4: unknown stage"},
}

func TestIndex(t *testing.T) {
	page, md, err := render.Index(indexEntries)
	if err != nil || !render.IsGenerated(page) || !render.IsGenerated(md) {
		t.Fatal("the index is not marked as generated; error:", err)
	}
	contains(t, string(page), `<a href="a%20b/c%231.report.html">Sort | &lt;T&gt;</a>`)
	contains(t, viewed(t, string(md)), `<td><a href="a%20b/c%231.report.md">Sort | &lt;T&gt;</a></td>`)
	for _, got := range []string{string(page), viewed(t, string(md))} {
		contains(t, got, "2026-03-14", longNames[9], "A tie.", "No winner", `href="./x:y%20%282%29.report.html"`, "Did not run", "broken.md:4: unknown stage")
	}
}

func TestEscapedTextReadsAsItself(t *testing.T) {
	pieces := strings.Fields("* ** _ __ ~ ~~ ` ``` | \\ [ ] ( ) ! < > <b> & &amp; # - --- + = : 1. 2) {{ }} $ a b 7 é 大")
	pieces = append(pieces, " ", " ", " ", " ")
	tags := regexp.MustCompile(`</?(p|h2|ul|li|table|thead|tbody|tr|th|td)>|\n`)
	random := rand.New(rand.NewPCG(3, 4))
	for range 1500 {
		var s strings.Builder
		for range 1 + random.IntN(6) {
			s.WriteString(pieces[random.IntN(len(pieces))])
		}
		escaped := render.EscapeMarkdown(s.String())
		cell := exhibit.Table{Columns: []exhibit.Column{{}}, Rows: [][]exhibit.Cell{{{Text: s.String()}}}}
		for _, md := range []string{escaped, "## " + escaped, "- " + escaped, render.MarkdownTable(cell)} {
			if got := html.UnescapeString(tags.ReplaceAllString(viewed(t, md), "")); got != strings.TrimSpace(s.String()) {
				t.Fatalf("%q, written as %q, reads %q", s.String(), md, got)
			}
		}
	}
	if s := "brute_force: p95 < 5ms, 1.5× (n = 10)"; render.EscapeMarkdown(s) != s {
		t.Errorf("%q is escaped without need", s)
	}
}

// BenchmarkReport writes both forms of a typical report, as a run with nothing to measure does.
func BenchmarkReport(b *testing.B) {
	p := decisionPage(b, shortNames)
	p.Memo = (&memo{stored: map[string][]byte{}}).get
	markdownOf(b, p, "")
	for b.Loop() {
		r := prepare(b, p)
		if _, err := r.HTML(""); err != nil {
			b.Fatal(err)
		}
		if _, _, err := r.Markdown(render.MarkdownOptions{}); err != nil {
			b.Fatal(err)
		}
	}
}
