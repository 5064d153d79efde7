package race

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/assay/assay/cmd/assay/internal/report"
	"github.com/assay/assay/cmd/assay/internal/summary"
	"github.com/assay/assay/render"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/say"
)

// An Outcome is all that a race found. Its strings are plain text.
type Outcome struct {
	Report *report.Report
	// Answer is that of the limit. Without one it is kept, unless the commands' outputs leave the race in doubt.
	Answer string
	Err    error // why the race is no full answer
	// Explanations has one for each benchmark that is slower, if the request asks for them. say.Cause words one.
	Explanations []result.Explanation

	tables   []*exhibit.Table
	untimed  []summary.Item
	notes    []string
	verdicts []string // a sentence for each table
}

// Print writes a plain account. The caller must make it safe for a terminal.
func (o *Outcome) Print(w io.Writer) error {
	for _, t := range o.tables {
		if err := render.Terminal(w, []exhibit.Exhibit{{Table: t}}, render.TerminalOptions{}); err != nil {
			return err
		}
		fmt.Fprintln(w)
	}
	for _, item := range o.untimed {
		fmt.Fprintf(w, "%-4s  %s\n", item.State, item.Text)
		for line := range strings.Lines(item.Detail) {
			fmt.Fprintf(w, "        %s\n", strings.TrimRight(line, "\n"))
		}
	}
	for _, note := range o.notes {
		fmt.Fprintf(w, "Note: %s\n", note)
	}
	if len(o.untimed)+len(o.notes) > 0 {
		fmt.Fprintln(w)
	}
	_, err := fmt.Fprintln(w, strings.Join(o.verdicts, "\n"))
	return err
}

// Markdown returns a summary for a pull request.
func (o *Outcome) Markdown() []byte {
	page := summary.New(o.Report.Problem, strings.ReplaceAll(strings.Join(o.verdicts, " "), "\n", " "))
	// Failures come first, since a long list is cut.
	failure := func(item summary.Item) bool { return item.State == say.Failed }
	other := func(item summary.Item) bool { return !failure(item) }
	page.List(slices.Concat(slices.DeleteFunc(slices.Clone(o.untimed), other), slices.DeleteFunc(slices.Clone(o.untimed), failure)))
	for _, t := range o.tables {
		page.Table(t, "rows")
	}
	return page.End(o.notes)
}

// addTable adds rows under their titles, without the columns that are empty in
// all of them. The first column, "verdict" and "limit" hold words, the others figures.
func (o *Outcome) addTable(titles []string, rows [][]string) {
	t := &exhibit.Table{Rows: make([][]exhibit.Cell, len(rows))}
	for i, title := range titles {
		if !slices.ContainsFunc(rows, func(row []string) bool { return row[i] != "" }) {
			continue
		}
		t.Columns = append(t.Columns, exhibit.Column{Title: title, Numeric: i > 0 && title != "verdict" && title != "limit"})
		for j, row := range rows {
			t.Rows[j] = append(t.Rows[j], exhibit.Cell{Text: row[i]})
		}
	}
	if len(rows) > 0 {
		o.tables = append(o.tables, t)
	}
}

func (o *Outcome) list(line say.Untimed) {
	if item := summary.Item(line); !slices.Contains(o.untimed, item) {
		o.untimed = append(o.untimed, item)
	}
}

func (o *Outcome) answer(answer string) { o.Answer = result.Worst(o.Answer, answer) }

func (o *Outcome) conclude(sentence string) { o.verdicts = append(o.verdicts, sentence) }
