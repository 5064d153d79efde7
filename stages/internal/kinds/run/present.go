package run

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/data/sheet"
)

const (
	foldedLines = 40 // a longer output starts closed
	shownBytes  = 200 * unit.KB
)

// show puts the figures first, so that the stage's caption and {{ @ID }} are the first one's.
func show(job *exec.Job, s *settings, out *output) (exhibits []exhibit.Exhibit, err error) {
	caption := job.Step.Caption
	for _, p := range out.Figures {
		format, data, err := p.Content()
		if err != nil {
			return nil, fmt.Errorf("the figure %q of %s: %w", p.Name, job.Step.ID, err)
		}
		figure := &exhibit.Picture{Format: format, Data: data}
		exhibits = append(exhibits, exhibit.Exhibit{Name: p.Name, Caption: cmp.Or(caption, captionOf(p.Name, job.Step.ID)), Picture: figure})
		caption = ""
	}
	if !s.Show || strings.TrimSpace(out.Text) == "" {
		return exhibits, nil
	}
	printed, err := showPrinted(job, out, caption)
	return append(exhibits, printed...), err
}

// captionOf reads a file's name as a caption, unless it is only a number, as in figure-2.
func captionOf(file, stage string) string {
	words := []rune(strings.Join(strings.FieldsFunc(file, func(r rune) bool { return r == '_' || r == '-' }), " "))
	if stem := strings.TrimRight(string(words), "0123456789 "); stem == "" || stem == "figure" {
		return "Drawn by " + stage + "."
	}
	words[0] = unicode.ToUpper(words[0])
	return string(words) + "."
}

func showPrinted(job *exec.Job, out *output, caption string) ([]exhibit.Exhibit, error) {
	e := exhibit.Exhibit{Name: "output", Caption: cmp.Or(caption, "Output of "+job.Step.ID+".")}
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
		e.Caption = caption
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
