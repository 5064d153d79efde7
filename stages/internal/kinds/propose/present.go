package propose

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/lang/languages"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/result"
)

func present(_ *exec.Job, _ *Settings, p *result.Proposal) ([]exhibit.Exhibit, error) {
	exhibits := []exhibit.Exhibit{{Name: "candidates", Caption: "The candidates.", Table: candidates(p.Candidates)}}
	if p.Argument != nil {
		exhibits[0].Table.Note = "Each call gets an argument that " + p.Argument.Text + " draws from the input."
	}
	if len(p.Metrics) > 0 {
		exhibits = append(exhibits, exhibit.Exhibit{Name: "metrics", Caption: "The study's own metrics.", Table: metrics(p.Metrics)})
	}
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
	column("Variant", "The work tree", variantOf)
	column("Answer", "", func(c result.Candidate) string {
		if c.Approximate {
			return "approximate"
		}
		return "exact"
	})
	column("Declared time", "Undeclared", func(c result.Candidate) string { return c.Time })
	column("Declared space", "Undeclared", func(c result.Candidate) string { return c.Space })
	column("Facts (stated, not measured)", "None", facts)
	return table
}

func facts(c result.Candidate) string {
	var stated []string
	for _, name := range slices.Sorted(maps.Keys(c.Facts)) {
		text := string(c.Facts[name])
		_ = json.Unmarshal(c.Facts[name], &text) // a string loses its quotes; the rest stays as it is
		stated = append(stated, name+": "+text)
	}
	return strings.Join(stated, "; ")
}

func metrics(declared []result.DeclaredMetric) *exhibit.Table {
	table := &exhibit.Table{Columns: []exhibit.Column{{Title: "Metric"}, {Title: "Better"}, {Title: "Unit"}, {Title: "Read by"}, {Title: "Per"}}}
	for _, m := range declared {
		by, per := "the candidate itself", "round"
		if m.Code != nil {
			by = runs(result.Candidate{Code: *m.Code})
		}
		if m.PerCandidate {
			per = "candidate"
		}
		table.Rows = append(table.Rows, []exhibit.Cell{{Text: m.Name}, {Text: m.Better}, {Text: m.Unit}, {Text: by}, {Text: per}})
	}
	return table
}

// spaced writes a JSON object's members so that a line can break between them.
var spaced = strings.NewReplacer(`,"`, `, "`, `":`, `": `)

func runs(c result.Candidate) string {
	text := c.Code.Text
	switch language, builtin := languages.Named(c.Code.Lang); {
	case builtin:
		text += " (" + language.Title() + ")"
	case c.Code.Lang == result.Command:
	case c.Code.Lang == "":
		text = "a server, started by: " + c.Lines()
	case c.Code.Packages() != "":
		text = "go test -bench " + text + " " + c.Code.Packages()
	default:
		text += " (" + c.Code.Line() + ")"
	}
	if c.Server != nil && c.Code.Lang != "" {
		text += ", a client of " + c.Server.Command.Text
	}
	if c.Params != "" {
		text += " with " + spaced.Replace(c.Params[1:len(c.Params)-1])
	}
	if c.ExitCodes != nil {
		text += ", which may exit with " + strings.ReplaceAll(strings.Trim(fmt.Sprint(c.ExitCodes), "[]"), " ", " or ")
	}
	if c.Setup != nil {
		text += ", after " + c.Setup.Text
	}
	if c.Prepare != nil {
		text += "; before each call, untimed: " + c.Prepare.Text
	}
	if c.Teardown != nil {
		text += "; after each call, untimed: " + c.Teardown.Text
	}
	return text
}

func cases(fixed []result.FixedCase) *exhibit.Table {
	table := &exhibit.Table{Columns: []exhibit.Column{{Title: "Case"}, {Title: "Size", Numeric: true}, {Title: "Input"}, {Title: "Expected"}, {Title: "Use"}}}
	for _, f := range fixed {
		use := "verified and timed"
		expected := brief(f.Expected)
		if f.ExpectError {
			expected = "an error"
		}
		if f.VerifyOnly {
			use = "verified only"
		}
		table.Rows = append(table.Rows, []exhibit.Cell{{Text: f.Name}, {Text: unit.Count(f.Size)}, {Text: brief(&f.Input)}, {Text: expected}, {Text: use}})
	}
	return table
}

func brief(d *result.Datum) string {
	if d == nil {
		return ""
	}
	return cmp.Or(d.File, phrase.Shorten(d.Inline, 60))
}
