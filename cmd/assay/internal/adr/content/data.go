// Package content is what a record says: the options with their pros and cons, the
// outcome, and the bundle of reports beside it. It follows from a study and its
// results alone, and knows nothing of other records or of a person's edits.
package content

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/assay/assay/cmd/assay/internal/adr/paths"
	"github.com/assay/assay/cmd/assay/internal/pipeline"
	"github.com/assay/assay/render"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/say"
)

// Data is what a template is given. Users' templates name its fields, so they
// are a contract: see doc/manual/adr.md. Strings are plain text unless noted.
type Data struct {
	Number                    int
	ID                        string // the number as the file's name has it
	Title, Name, Status, Date string
	Deciders                  []string
	Supersedes                []string // Markdown links

	Context string // Markdown
	Drivers []string
	Options []say.Option
	Chosen  *say.Option // nil without a winner

	Winner, Basis, Because string
	Decision               string           // the outcome that a study without select states, or ""
	Verdict                *exhibit.Verdict // nil if the study decides nothing
	Caveats, Consequences  []string

	OptionsTable string // Markdown: the options against the criteria
	Table        string // Markdown
	Cases        int    // the rows of Table
	Figures      []Figure
	Links        Links
	Check        string // the command that tests the decision again, or ""
	Audit        string
	Provenance   []render.Fact
}

// A Figure is one chart.
type Figure struct{ Name, Label, Caption, Alt, Link string }

// Links are destinations relative to the record, ready for a Markdown link.
type Links struct{ Study, HTML, Markdown, JSON string }

// LeadFigures returns the charts that a record has room for: the one that shows why an option won, or else two.
func (d *Data) LeadFigures() []Figure {
	room := 2
	if d.Winner != "" {
		room = 1
	}
	return d.Figures[:min(len(d.Figures), room)]
}

func (b Bundle) data(rec *pipeline.Record, page render.Page, figures []render.Figure) (*Data, error) {
	r := rec.Report
	f, err := readFindings(rec)
	if err != nil {
		return nil, err
	}
	d := &Data{
		Title: r.Problem, Name: b.Study.Name, Status: r.Status, Date: r.Date, Deciders: page.Deciders,
		Drivers: f.Drivers(page.Verdict), Options: f.Options(), Basis: r.Basis, Because: f.WhyChosen(), Verdict: page.Verdict,
		Decision: r.Decision, Caveats: r.Caveats, Consequences: r.Consequences, Table: f.table(), Cases: f.cases(),
		Links: Links{
			Study: paths.Link(paths.Relative(b.Dir, b.Study.Path)), HTML: b.link(b.Report(pipeline.HTML)),
			Markdown: b.link(b.Report(pipeline.Markdown)), JSON: b.link(b.Report(pipeline.JSON)),
		},
		Provenance: slices.DeleteFunc(slices.Clone(page.Provenance), func(f render.Fact) bool { return f.Key }),
	}
	if v := page.Verdict; v != nil && v.Options != nil {
		options := *v.Options
		if r.Decision == "" {
			options.Note = "" // on how to read it, which the report has
		}
		d.OptionsTable = strings.TrimSpace(render.MarkdownTable(options))
	}
	root := paths.RepositoryRoot(b.Dir)
	filed := quoted(paths.Relative(root, b.Path(b.Report(pipeline.JSON))))
	d.Audit = "assay audit " + filed
	if i := slices.IndexFunc(d.Options, func(o say.Option) bool { return o.Chosen }); i >= 0 {
		d.Chosen, d.Winner = &d.Options[i], d.Options[i].Name
		d.Check = "assay check " + quoted(paths.Relative(root, b.Study.Path)) + " --report " + filed
	}
	for _, f := range figures {
		d.Figures = append(d.Figures, Figure{f.Name, f.Label, f.Caption, f.Alt, b.link(path.Join(FigureFolder, f.File))})
	}
	if d.Decision != "" {
		d.state(page)
	}
	d.Context, err = b.context(page.Values, d.Links)
	return d, err
}

func quoted(word string) string {
	if q, err := syntax.Quote(word, syntax.LangPOSIX); err == nil {
		return q
	}
	return word
}

func (f *findings) cases() int {
	seen := map[result.Case]bool{}
	for _, s := range f.Series {
		seen[s.Case] = true
	}
	return len(seen)
}

// table returns the objective or else the time, a row for each case.
func (f *findings) table() string {
	const maxCases, maxNames = 24, 8
	if len(f.Series) == 0 {
		return ""
	}
	t := exhibit.Table{Columns: []exhibit.Column{{Title: "Median time"}}}
	if slices.ContainsFunc(f.Series, func(s result.Series) bool { return len(s.Rounds) > 0 }) {
		t.Columns[0].Title = "Time per call"
	}
	shown := metric.Time
	if len(f.Objective) > 0 && f.Objective[0] != metric.Time.Name {
		if m, err := metric.Named(f.Objective[0], f.timings.Metrics); err == nil {
			shown, t.Columns[0].Title = m, render.Capitalize(say.MetricName(m.Name))
		}
	}
	column, row := map[string]int{}, map[result.Case]int{}
	for _, s := range f.Series {
		if column[s.Candidate] == 0 {
			column[s.Candidate], t.Columns = len(t.Columns), append(t.Columns, exhibit.Column{Title: s.Candidate, Numeric: true})
		}
		if row[s.Case] == 0 {
			row[s.Case] = len(row) + 1
		}
	}
	if len(row) > maxCases || len(column) > maxNames {
		return fmt.Sprintf("The times of %d options in %d cases are in the full report.", len(column), len(row))
	}
	t.Rows = make([][]exhibit.Cell, len(row))
	for at, i := range row {
		t.Rows[i-1] = append([]exhibit.Cell{{Text: at.Label()}}, slices.Repeat([]exhibit.Cell{{Text: "not measured"}}, len(column))...)
	}
	for _, s := range f.timings.Series {
		text := s.Status
		if x := shown.Of(&s); x != nil {
			text = shown.Unit.Format(*x)
		} else if shown.Short(&s) > 0 {
			text = "too few operations"
		}
		t.Rows[row[s.Case]-1][column[s.Candidate]].Text = text
	}
	return strings.TrimSpace(render.MarkdownTable(t))
}
