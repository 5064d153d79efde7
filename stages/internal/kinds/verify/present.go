package verify

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/show/cite"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/templates/protocol"
)

func present(job *exec.Job, s *Settings, v *result.Verification) ([]exhibit.Exhibit, error) {
	proposal, err := exec.Read[result.Proposal](job, result.Candidates)
	if err != nil {
		return nil, err
	}
	inputs := "There is one input for each case."
	if s.Examples > 0 && (proposal.Generator != nil || slices.ContainsFunc(s.Properties, func(p Property) bool { return p.Generator != nil })) {
		inputs = "The inputs are small random ones, then one for each case."
	}
	if proposal.Argument != nil {
		inputs += fmt.Sprintf(" A case's input is tried with %d arguments.", protocol.CaseArguments)
	}
	table := &exhibit.Table{Columns: []exhibit.Column{{Title: "Candidate"}, {Title: "Result"}, {Title: "Inputs passed", Numeric: true}, {Title: "Finding"}}}
	if len(v.Checks) > 0 {
		table.Note = "Checks: " + strings.Join(v.Checks, ", ") + ". " + inputs
	}
	var details []exhibit.Exhibit
	for _, c := range v.Candidates {
		verdict, finding := summary(v, c)
		table.Rows = append(table.Rows, []exhibit.Cell{
			{Text: c.Name, Named: true, Anchor: cite.Row(cite.Checks, c.Name)}, verdict, {Text: unit.Count(c.Right) + " of " + unit.Count(c.Tried)}, {Text: finding},
		})
		details = append(details, explain(c)...)
	}
	exhibits := []exhibit.Exhibit{{Name: "table", Caption: "Verification.", Table: table}}
	if q := qualities(v); q != nil {
		measure := "Overlap"
		if s.Quality != nil {
			measure = "Quality (" + s.Quality.Text + ")"
		} else if s.Recall {
			measure = "Recall"
		}
		exhibits = append(exhibits, exhibit.Exhibit{Name: "quality", Caption: measure + " of the approximate candidates.", Table: q, Folded: len(q.Rows) > 20})
	}
	return append(exhibits, details...), nil
}

func summary(v *result.Verification, c result.Verified) (exhibit.Cell, string) {
	if w := c.Wrong; w != nil {
		return exhibit.Cell{Text: "wrong", Tone: exhibit.Bad}, fmt.Sprintf("Fails %q at %s: %s", w.Check, w.Label(), w.Message)
	}
	var worst *result.VerifiedCase
	for i, own := range c.Cases {
		if own.Failure != nil {
			return exhibit.Cell{Text: "incomplete", Tone: exhibit.Bad}, fmt.Sprintf("No answer at %s: %s", own.Label(), own.Failure.Message)
		}
		if own.Quality != nil && (worst == nil || *own.Quality < *worst.Quality) {
			worst = &c.Cases[i]
		}
	}
	passed := exhibit.Cell{Text: "passed", Tone: exhibit.Good}
	switch {
	case v.Empty != nil:
		return exhibit.Cell{Text: "not verified", Tone: exhibit.Bad}, "All answers were empty at " + v.Empty[0].Label()
	case !v.Vouches(c.Name):
		return exhibit.Cell{Text: "not verified", Tone: exhibit.Bad}, "Some of its answers were not checked"
	case worst != nil && *worst.Quality < v.MinQuality:
		passed = exhibit.Cell{Text: "low quality", Tone: exhibit.Bad}
		fallthrough
	case worst != nil:
		return passed, fmt.Sprintf("Lowest quality %s, at %s", unit.Percent(*worst.Quality), worst.Label())
	case c.Name == v.Oracle:
		return passed, "The oracle"
	}
	return passed, ""
}

func qualities(v *result.Verification) *exhibit.Table {
	table := &exhibit.Table{
		Columns: []exhibit.Column{{Title: "Case"}},
		Note:    fmt.Sprintf("Below %s in any case, a candidate cannot be chosen.", unit.Percent(v.MinQuality)),
	}
	if v.NoFloor {
		table.Note = "A candidate that loses quality can be chosen only if the study states a floor, in min_quality or require."
	}
	row := map[result.Case]int{}
	for _, c := range v.Candidates {
		if !slices.ContainsFunc(c.Cases, func(own result.VerifiedCase) bool { return own.Quality != nil }) {
			continue
		}
		table.Columns = append(table.Columns, exhibit.Column{Title: c.Name, Numeric: true})
		for _, own := range c.Cases {
			if _, ok := row[own.Case]; !ok {
				row[own.Case] = len(table.Rows)
				table.Rows = append(table.Rows, append([]exhibit.Cell{{Text: own.Label()}}, make([]exhibit.Cell, len(v.Candidates))...))
			}
			table.Rows[row[own.Case]][len(table.Columns)-1] = qualityCell(own, v.MinQuality)
		}
	}
	if len(table.Rows) == 0 {
		return nil
	}
	for i := range table.Rows {
		table.Rows[i] = table.Rows[i][:len(table.Columns)]
	}
	return table
}

func qualityCell(c result.VerifiedCase, least float64) exhibit.Cell {
	switch {
	case c.Failure != nil:
		return exhibit.Cell{Text: "failed", Tone: exhibit.Bad}
	case c.Quality == nil:
		return exhibit.Cell{Text: "nothing to find", Tone: exhibit.Muted}
	case *c.Quality < least:
		return exhibit.Cell{Text: unit.Percent(*c.Quality) + ", too low", Tone: exhibit.Bad}
	}
	return exhibit.Cell{Text: unit.Percent(*c.Quality)}
}

// explain shows a candidate's counterexample, or else what its first failure wrote.
func explain(c result.Verified) []exhibit.Exhibit {
	var shown []exhibit.Exhibit
	add := func(caption string, style exhibit.Style, body string) {
		if body != "" {
			shown = append(shown, exhibit.Exhibit{Caption: caption, Text: &exhibit.Text{Style: style, Body: body}})
		}
	}
	failed := func(at result.Case, f *result.Failure) {
		add(fmt.Sprintf("%s at %s, run %d: %s", c.Name, at.Label(), f.Run, f.Message), exhibit.Verbatim, f.Stderr)
	}
	if w := c.Wrong; w != nil {
		caption := fmt.Sprintf("The smallest input found on which %s fails (%s, seed %d)", c.Name, w.Label(), w.Seed)
		if w.Name != "" {
			caption = fmt.Sprintf("The input on which %s fails (%s)", c.Name, w.Label())
		}
		add(caption, exhibit.Verbatim, cmp.Or(w.Input, "(empty)"))
		if w.Call > 0 {
			add(fmt.Sprintf("Its argument, in call %d on that input", w.Call), exhibit.Verbatim, cmp.Or(w.Argument, "(empty)"))
		}
		add("How its answer differs", exhibit.Diff, w.Diff)
		if w.Failure != nil {
			failed(w.Case, w.Failure)
		}
	}
	if i := slices.IndexFunc(c.Cases, func(own result.VerifiedCase) bool { return own.Failure != nil }); i >= 0 {
		failed(c.Cases[i].Case, c.Cases[i].Failure)
	}
	return shown
}

func rows(v *result.Verification) result.Rows {
	var all []result.VerifiedCase
	for _, c := range v.Candidates {
		all = append(all, c.Cases...)
	}
	axes := result.Columns(all)
	out := result.Rows{Columns: slices.Concat([]string{"candidate"}, axes, []string{"passed", "quality"})}
	for _, c := range v.Candidates {
		for _, own := range c.Cases {
			passed := strconv.FormatBool(c.Passed && own.Failure == nil)
			out.Cells = append(out.Cells, slices.Concat([]string{c.Name}, own.Cells(axes), []string{passed, result.Cell(own.Quality)}))
		}
	}
	return out
}
