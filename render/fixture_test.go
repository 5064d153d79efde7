package render_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/render"
	"github.com/assay/assay/render/exhibit"
)

// page returns a page of the study in text, in which ”' stands for a fence.
func page(t testing.TB, text string, exhibits map[string][]exhibit.Exhibit) render.Page {
	t.Helper()
	path := filepath.Join(t.TempDir(), "study.md")
	if err := os.WriteFile(path, []byte(strings.ReplaceAll(text, "'''", "```")), 0o644); err != nil {
		t.Fatal(err)
	}
	study, faults, err := doc.Load(path, nil)
	if err != nil || len(faults) > 0 {
		t.Fatal(err, faults)
	}
	return render.Page{Study: study, Exhibits: exhibits, Values: make([]string, len(study.Refs))}
}

// showing returns a page with one stage, "run", that shows the exhibits.
func showing(t testing.TB, exhibits ...exhibit.Exhibit) render.Page {
	return page(t, "# Title\n\n'''toml stage=run\n'''\n\nThe end.\n", map[string][]exhibit.Exhibit{"run": exhibits})
}

func prepare(t testing.TB, p render.Page) *render.Report {
	t.Helper()
	r, err := render.Prepare(p)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func htmlOf(t testing.TB, p render.Page) string {
	t.Helper()
	html, err := prepare(t, p).HTML("")
	if err != nil {
		t.Fatal(err)
	}
	return string(html)
}

func markdownOf(t testing.TB, p render.Page, figureDir string) (string, []render.File) {
	t.Helper()
	md, files, err := prepare(t, p).Markdown(render.MarkdownOptions{FigureDir: figureDir})
	if err != nil {
		t.Fatal(err)
	}
	return string(md), files
}

const decisionStudy = `# Which index finds near-duplicate vectors fastest?

Each upload is compared with the batch it came in. A batch is a Vec<T> of up to two thousand
vectors, and the answer must come within **100 ms**.[^1] Any made-up figure will do here.

[^1]: Measured at the 95th percentile.

'''toml config
sizes = [100, 500, 2_000]
distributions = ["random", "clustered", "adversarial"] # the last defeats hashing
'''

## Options

'''go source
// Dot returns the inner product of a and b.
func Dot(a, b []float64) (sum float64) {
	for i := range a {
		sum += a[i] * b[i] // never "fused" on amd64, so that every candidate rounds alike and answers can be compared exactly
	}
	return sum + 0.0
}
'''

'''toml stage=propose
generator = "Vectors"
'''

## Evidence

{{ @benchmark.scaling }} shows how time grows, and {{ @compare.tests }} tests each pair.

'''toml stage=verify
'''

'''toml stage=benchmark
'''

'''toml stage=compare
'''

## Decision

'''toml stage=select
require = ["p95 < 100ms"]
'''

We use {{ select.winner }}.
`

var (
	shortNames = []string{"brute_force", "projection", "lsh", "kd-tree", "ball tree"}
	longNames  = func() (names []string) {
		for i := range 9 {
			names = append(names, fmt.Sprintf("%02d hyperplane hashing with twelve bits, six tables and a cap", i))
		}
		return append(names, strings.Repeat("W", 60), strings.Repeat("快速排序", 8), "<b>&\"x\"\x1b[31m|*_`")
	}()
)

// decisionPage is a report of nine cases with made-up figures.
func decisionPage(t testing.TB, names []string) render.Page {
	distributions, sizes := []string{"random", "clustered", "adversarial"}, []float64{100, 500, 2000}
	cost := func(who, dist int, n float64) float64 {
		return (30 + 190*float64(who)) * math.Pow(n, 2-0.3*math.Sqrt(float64(who))+0.03*float64(dist*who%4))
	}
	candidates := table("Candidate", "Idea", "Time", "Correctness")
	timings := table("Case", "Candidate", "#Median", "#IQR", "#p95", "#Peak RSS")
	tests := table("Case", "A", "B", "#Ratio", "#95% interval", "#U", "#Effect", "#Adjusted p", "Verdict")
	tests.Note = "Wilcoxon signed-rank on 20 rounds, with Holm's correction over the whole study."
	scaling := &exhibit.Chart{Alt: "Time against size", X: exhibit.Axis{Label: "Size", Log: true}, Y: exhibit.Axis{Label: "Median time", Log: true, Unit: exhibit.Nanoseconds}}
	ratios := &exhibit.Chart{
		Alt: "Time relative to the winner", X: exhibit.Axis{Label: "Time relative to " + names[1], Log: true, Unit: exhibit.Ratio},
		Rules: []exhibit.Rule{{At: 1, Band: &exhibit.Range{Low: 0.97, High: 1.03}, Label: "as fast"}},
	}
	memory := &exhibit.Chart{Alt: "Peak memory", X: exhibit.Axis{Label: "Peak RSS", Unit: exhibit.Bytes}, Rules: []exhibit.Rule{{At: 64 * unit.MB, Label: "budget"}}}
	boxes := &exhibit.Chart{Alt: "Spread of times", X: exhibit.Axis{Unit: exhibit.Nanoseconds}}
	scatter := &exhibit.Chart{Alt: "Recall against time", Panels: []exhibit.Panel{{Rules: []exhibit.Rule{{At: 0.9, Horizontal: true, Label: "required"}, {At: 3e7, Label: "crossover"}}}},
		X: exhibit.Axis{Label: "Time", Unit: exhibit.Nanoseconds}, Y: exhibit.Axis{Label: "Recall", Unit: exhibit.Share}}
	ranks := &exhibit.Ranks{Names: names, Bars: [][2]int{{0, 2}, {2, len(names) - 1}}}
	for i, name := range names {
		named, v := exhibit.Cell{Text: name, Named: true}, cost(i, 0, 2000)
		candidates.Rows = append(candidates.Rows, []exhibit.Cell{named, {Text: "Compares only the vectors that fall close together on a random line"}, {Text: "O(n log n)"}, {Text: "exact", Tone: exhibit.Good}})
		memory.Rows = append(memory.Rows, exhibit.Row{Label: name, Name: name, Value: float64(7+11*i) * unit.MB, Bar: true})
		boxes.Rows = append(boxes.Rows, exhibit.Row{Label: name, Name: name, Value: v, Box: around(v, 1.1), Interval: around(v, 1.3)})
		scatter.Panels[0].Series = append(scatter.Panels[0].Series, exhibit.Series{Name: name, Mark: exhibit.Points, Points: []exhibit.Point{{X: v, Y: 1 - 0.04*float64(i)}}})
		ranks.Means = append(ranks.Means, 1.4+0.7*float64(i))
	}
	for d, dist := range distributions {
		panel := exhibit.Panel{Title: dist}
		for i, name := range names {
			s := exhibit.Series{Name: name}
			for _, n := range sizes {
				s.Points = append(s.Points, exhibit.Point{X: n, Y: cost(i, d, n), Band: around(cost(i, d, n), 1.15)})
			}
			panel.Series = append(panel.Series, s)
		}
		scaling.Panels = append(scaling.Panels, panel)
		for _, n := range sizes {
			label := exhibit.Cell{Text: fmt.Sprintf("n = %s, %s", unit.Number(n), dist)}
			for i, name := range names {
				v := cost(i, d, n)
				timings.Rows = append(timings.Rows, []exhibit.Cell{label, {Text: name, Named: true}, {Text: unit.Time(v)}, {Text: unit.Time(v / 20)}, {Text: unit.Time(v * 1.1)}, {Text: "12.3MB"}})
				if ratio := v / cost(1, d, n); i != 1 {
					ratios.Rows = append(ratios.Rows, exhibit.Row{Group: label.Text, Label: name, Name: name, Value: ratio, Interval: around(ratio, 1.08), Hollow: math.Abs(ratio-1) < 0.1})
				}
				for _, other := range names[i+1 : min(i+5, len(names))] {
					tests.Rows = append(tests.Rows, []exhibit.Cell{label, {Text: name, Named: true}, {Text: other, Named: true}, {Text: "1.25×"}, {Text: "1.21 to 1.30"}, {Text: "342"}, {Text: "0.73"}, {Text: "0.0002"}, {Text: "undecided", Tone: exhibit.Muted}})
				}
			}
		}
	}
	ratios.Rows[0].Interval.High = math.Inf(1)
	verdict := &exhibit.Verdict{
		Winner: names[1], Label: "Decisive", Tone: exhibit.Good,
		Sentence:     "Use " + names[1] + ": at the largest size it is 3.4× faster than " + names[0] + " (95% interval 3.2× to 3.6×), and it won 7 of 9 cases.",
		Requirements: []exhibit.Requirement{{Text: "p95 < 100ms", Met: true, Detail: "worst 48.1 ms, at n = 2,000, adversarial"}, {Text: "peak_rss < 16MB", Detail: "worst 18.0MB, at n = 2,000, random"}},
	}
	p := page(t, decisionStudy, map[string][]exhibit.Exhibit{
		"propose": {{Caption: "The candidates", Table: candidates}},
		"verify": {
			{Text: &exhibit.Text{Style: exhibit.Note, Tone: exhibit.Bad, Body: names[2] + " gave a wrong answer at n = 3, seed 17."}},
			{Caption: "The smallest failing input", Text: &exhibit.Text{Style: exhibit.Diff, Body: "  []int{\n- \t1,\n+ \t2,\n  }"}},
		},
		"benchmark": {
			{Name: "scaling", Caption: "Median time against size. Bands span the middle half of the samples.", Chart: scaling},
			{Caption: "Timings", Table: timings, Folded: true}, {Caption: "Peak memory", Chart: memory},
			{Caption: "Spread at the largest size", Chart: boxes}, {Caption: "Recall against time", Chart: scatter},
			{Caption: "Convergence", Chart: convergence(names, 2, 400)},
		},
		"compare": {
			{Caption: "Time relative to the winner, with 95% intervals", Chart: ratios}, {Name: "tests", Caption: "Every pair in every case", Table: tests, Folded: true},
			{Caption: "Mean ranks. A bar joins those that no test separates.", Chart: &exhibit.Chart{Alt: "Mean ranks", Ranks: ranks}},
		},
		"select": {{Verdict: verdict}, {Caption: "Timings at the smallest size", Table: &exhibit.Table{Columns: timings.Columns, Rows: timings.Rows[:len(names)]}}},
	})
	p.Status, p.Date, p.Deciders, p.Verdict, p.Names = "proposed", "2026-03-14", []string{"Search team"}, verdict, names
	p.Values[len(p.Values)-1] = names[1]
	for i := range 7 {
		p.Caveats = append(p.Caveats, fmt.Sprintf("%s is faster at n = %d on adversarial input, by 1.4× (95%% interval 1.3× to 1.5×).", names[i%len(names)], 100*(i+1)))
	}
	p.Consequences = []string{"Small batches get slower by 0.2 ms.", "Memory grows with the batch."}
	p.Provenance = []render.Fact{{Label: "Machine", Value: "linux/amd64, 2 cores"}, {Label: "Key of benchmark", Value: strings.Repeat("9f", 32), Code: true}, {Label: "Reproduce", Value: "assay run study.md", Code: true}}
	p.Evidence = []byte(`{"format": 1}`)
	return p
}

// convergence is an optimizer's chart: a falling banded curve for each name in each panel.
func convergence(names []string, panels, points int) *exhibit.Chart {
	random := rand.New(rand.NewPCG(1, 2))
	c := &exhibit.Chart{Alt: "Error against cost", X: exhibit.Axis{Label: "Evaluations", Log: true}, Y: exhibit.Axis{Label: "Distance to the optimum", Log: true, Free: true}}
	for f := range panels {
		panel := exhibit.Panel{Title: fmt.Sprintf("f%d Rosenbrock, rotated, 10-D", f+1)}
		for i, name := range names {
			s, y := exhibit.Series{Name: name, Mark: exhibit.Steps}, 1e3
			for n := range points {
				y *= math.Exp(-random.ExpFloat64() * float64(3+4*i) / float64(points))
				s.Points = append(s.Points, exhibit.Point{X: math.Pow(1e5, float64(n)/float64(points-1)), Y: y, Band: around(y, 2+3*random.Float64())})
			}
			panel.Series = append(panel.Series, s)
		}
		c.Panels = append(c.Panels, panel)
	}
	return c
}

func around(v, factor float64) *exhibit.Range {
	return &exhibit.Range{Low: v / factor, High: v * factor}
}

// table returns an empty table. A title that begins with "#" is a column of numbers.
func table(titles ...string) *exhibit.Table {
	t := &exhibit.Table{}
	for _, title := range titles {
		title, numeric := strings.CutPrefix(title, "#")
		t.Columns = append(t.Columns, exhibit.Column{Title: title, Numeric: numeric})
	}
	return t
}

// degenerateCharts draws each awkward set of values in every kind of chart, on both kinds of axis.
func degenerateCharts() (exhibits []exhibit.Exhibit) {
	nan, inf := math.NaN(), math.Inf(1)
	units := []exhibit.Unit{exhibit.Number, exhibit.Nanoseconds, exhibit.Bytes, exhibit.Share, exhibit.Ratio}
	for n, values := range [][]float64{
		{}, {42}, {42, 42, 42}, {1, 1}, {0.5, 0.5}, {0}, {0, -1, 5}, {nan}, {nan, inf, -inf, 3}, {101e6, 100e6},
		{1e-300, 1e300}, {-math.MaxFloat64, math.MaxFloat64}, {5e-324, 1e-320}, {1e15, 1e15 + 1}, {1, 1 + 1e-9}, {-3, -3}, {1e-5, 3e-5},
	} {
		for _, log := range []bool{false, true} {
			axis := exhibit.Axis{Label: "Value", Log: log, Unit: units[n%len(units)]}
			series, rows := exhibit.Series{Name: "a"}, &exhibit.Chart{X: axis}
			for i, v := range values {
				series.Points = append(series.Points, exhibit.Point{X: v, Y: v, Band: &exhibit.Range{Low: values[0], High: v}})
				rows.Rows = append(rows.Rows, exhibit.Row{Label: "a", Value: v, Bar: i == 0, Interval: &exhibit.Range{Low: v, High: values[0]}})
				rows.Rules = append(rows.Rules, exhibit.Rule{At: v, Label: "limit"})
			}
			caption := fmt.Sprint(values, " log=", log)
			rules := []exhibit.Rule{{At: nan, Label: "none"}}
			exhibits = append(exhibits,
				exhibit.Exhibit{Caption: caption, Chart: &exhibit.Chart{X: axis, Y: axis, Panels: []exhibit.Panel{{Series: []exhibit.Series{series}, Rules: rules}}}},
				exhibit.Exhibit{Caption: caption, Chart: rows})
			if !log {
				ranks := &exhibit.Ranks{Names: []string{"a", "b"}, Means: values, Bars: [][2]int{{0, 1}, {-1, 9}}}
				exhibits = append(exhibits, exhibit.Exhibit{Caption: caption, Chart: &exhibit.Chart{Ranks: ranks}})
			}
		}
	}
	return exhibits
}
