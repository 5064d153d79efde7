package propose

import (
	"cmp"
	"slices"
	"strings"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/measure/harness"
	"github.com/assay/assay/stages/result"
)

func present(_ *exec.Job, _ *Settings, p *result.Proposal) ([]exhibit.Exhibit, error) {
	exhibits := []exhibit.Exhibit{{Name: "candidates", Caption: "The candidates.", Table: candidates(p.Candidates)}}
	if len(p.Fixed) > 0 {
		exhibits = append(exhibits, exhibit.Exhibit{Name: "cases", Caption: "The fixed cases.", Table: cases(p.Fixed), Folded: len(p.Fixed) > 8})
	}
	return exhibits, nil
}

func candidates(cs []result.Candidate) *exhibit.Table {
	table := &exhibit.Table{Columns: []exhibit.Column{{Title: "Candidate"}}}
	for _, c := range cs {
		table.Rows = append(table.Rows, []exhibit.Cell{{Text: c.Name, Named: true}})
	}
	// A column appears only if some candidate fills it.
	column := func(title, otherwise string, text func(result.Candidate) string) {
		if !slices.ContainsFunc(cs, func(c result.Candidate) bool { return text(c) != "" }) {
			return
		}
		table.Columns = append(table.Columns, exhibit.Column{Title: title})
		for i, c := range cs {
			cell := exhibit.Cell{Text: cmp.Or(text(c), otherwise)}
			if text(c) == "" {
				cell.Tone = exhibit.Muted
			}
			table.Rows[i] = append(table.Rows[i], cell)
		}
	}
	column("Description", "", func(c result.Candidate) string { return c.Description })
	column("Runs", "", runs)
	column("Answer", "", func(c result.Candidate) string {
		if c.Approximate {
			return "approximate"
		}
		return "exact"
	})
	column("Declared time", "Undeclared", func(c result.Candidate) string { return c.Time })
	column("Declared space", "Undeclared", func(c result.Candidate) string { return c.Space })
	return table
}

// spaced writes a JSON object's members so that a line can break between them.
var spaced = strings.NewReplacer(`,"`, `, "`, `":`, `": `)

func runs(c result.Candidate) string {
	text := c.Code.Text
	switch c.Code.Lang {
	case result.Go:
		text += " (Go)"
	case result.Python:
		text += " (Python)"
	case result.Command:
	default:
		text += " (" + c.Code.Line() + ")"
	}
	if c.Params != "" {
		text += " with " + spaced.Replace(c.Params[1:len(c.Params)-1])
	}
	if c.Setup != nil {
		text += ", after " + c.Setup.Text
	}
	return text
}

func cases(fixed []result.FixedCase) *exhibit.Table {
	table := &exhibit.Table{Columns: []exhibit.Column{{Title: "Case"}, {Title: "Size", Numeric: true}, {Title: "Input"}, {Title: "Expected"}, {Title: "Use"}}}
	for _, f := range fixed {
		use := "verified and timed"
		if f.VerifyOnly {
			use = "verified only"
		}
		table.Rows = append(table.Rows, []exhibit.Cell{{Text: f.Name}, {Text: unit.Count(f.Size)}, {Text: brief(&f.Input)}, {Text: brief(f.Expected)}, {Text: use}})
	}
	return table
}

func brief(d *result.Datum) string {
	if d == nil {
		return ""
	}
	return cmp.Or(d.File, harness.Shorten(d.Inline, 60))
}
