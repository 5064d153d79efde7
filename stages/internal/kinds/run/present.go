package run

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/data/sheet"
)

const (
	foldedLines = 40 // a longer output starts closed
	shownBytes  = 200 * unit.KB
)

func show(job *exec.Job, s *settings, out *output) ([]exhibit.Exhibit, error) {
	if !s.Show || strings.TrimSpace(out.Text) == "" {
		return nil, nil
	}
	e := exhibit.Exhibit{Name: "output", Caption: cmp.Or(job.Step.Caption, "Output of "+job.Step.ID+".")}
	if out.Format == "csv" || out.Format == "json" {
		rows, err := out.rows()
		e.Table, e.Folded = sheet.Show(rows), len(rows.Cells) > foldedLines
		return []exhibit.Exhibit{e}, err
	}
	text := out.Text
	if len(text) > shownBytes {
		text = strings.ToValidUTF8(text[:shownBytes], "")
	}
	e.Text = &exhibit.Text{Style: exhibit.Verbatim, Body: text}
	if e.Folded = out.Format == "text" && strings.Count(text, "\n") >= foldedLines; !e.Folded {
		e.Caption = job.Step.Caption
	}
	if out.Format == "markdown" {
		e.Text.Style = exhibit.Markdown
	}
	if len(text) == len(out.Text) {
		return []exhibit.Exhibit{e}, nil
	}
	note := fmt.Sprintf("That is the first %s of %s; the JSON report has it all.", unit.Size(shownBytes), unit.Size(float64(len(out.Text))))
	return []exhibit.Exhibit{e, {Name: "note", Text: &exhibit.Text{Style: exhibit.Note, Tone: exhibit.Muted, Body: note}}}, nil
}
