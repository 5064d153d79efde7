package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/render/internal/plain"
	"github.com/assay/assay/render/internal/prose"
)

// foldLines is the most lines of source that a report shows unasked.
const foldLines = 24

// A block is what a report shows in place of a live fence. The "code" part of
// an HTML layout is given one, so its exported names are a contract.
type block struct {
	Title      string // of the code
	lang, code string // code is "" if the fence is empty
	Settings   bool   // the code is the study's or a stage's settings
	echo       bool   // the author wants it shown, however long
	items      []*item
}

func (b block) Lines() int { return strings.Count(b.code, "\n") + 1 }

func (b block) Folded() bool { return b.Settings || b.Lines() > foldLines && !b.echo }

func edit(span doc.Span, with string) prose.Edit {
	return prose.Edit{Start: span.Start, End: span.End, With: with}
}

// parse reads the study's prose, with values in place of references and slots
// in place of blocks, and then the Markdown among the exhibits.
func (r *Report) parse(targets map[int]*item) error {
	study := r.page.Study
	edits := r.placeBlocks()
	for _, span := range study.Hidden {
		edits = append(edits, edit(span, ""))
	}
	for i, ref := range study.Refs {
		switch {
		case ref.Exhibit && targets[i] == nil:
			edits = append(edits, edit(ref.Span, "…"))
		case ref.Exhibit && ref.Formula:
			edits = append(edits, edit(ref.Span, `\text{`+targets[i].label+"}"))
		case ref.Exhibit:
			edits = append(edits, edit(ref.Span, fmt.Sprintf("[%s](#%s)", targets[i].label, targets[i].id)))
		case i >= len(r.page.Values):
			return doc.Fault{File: study.Path, Line: ref.Line, Message: "this reference has no value"}
		default:
			edits = append(edits, edit(ref.Span, EscapeValue(ref, r.page.Values[i])))
		}
	}
	r.folio.Reserve(consequencesID)
	r.folio.Reserve(provenanceID)
	title := "# " + EscapeMarkdown(study.Title)
	if study.Anchor != "" {
		title += " {#" + study.Anchor + "}"
	}
	r.titleID = r.folio.Parse(title).Headings[0].ID
	r.prose = r.folio.Parse(prose.Apply(study.Text, edits, plain.Block))
	if r.prose.Slots() < len(r.blocks) {
		return doc.Fault{File: study.Path, Message: "a block lies inside a comment, a footnote or another fence; put a blank line before it, and close what is open"}
	}
	for _, it := range r.items {
		if it.Text != nil && it.Text.Style == exhibit.Markdown {
			it.markdown = r.parseOutput(it.Text.Body)
		}
	}
	return nil
}

// parseOutput reads Markdown that a program wrote. It returns nil for a text
// that must be shown verbatim: one too deeply nested, or one that leaves a fence
// open, which would swallow the rest of the report.
func (r *Report) parseOutput(body string) *prose.Text {
	body = plain.Block(body)
	if !prose.Tractable(body) {
		return nil
	}
	if text := r.folio.Parse(body + "\n\n" + prose.Slot(0) + "\n"); text.Slots() == 1 {
		return text
	}
	return nil
}

// placeBlocks lists the study's blocks and returns the slot of each.
func (r *Report) placeBlocks() (edits []prose.Edit) {
	study := r.page.Study
	add := func(span doc.Span, b block) {
		fence := study.Text[span.Start:span.End]
		slot := fence[:max(strings.IndexAny(fence, "`~"), 0)] + prose.Slot(len(r.blocks))
		if strings.HasSuffix(fence, "\n") {
			slot += "\n"
		}
		b.Title, b.code = plain.Line(b.Title), strings.Trim(plain.Block(b.code), "\n")
		r.blocks, edits = append(r.blocks, b), append(edits, edit(span, slot))
	}
	if span := study.ConfigSpan; span != nil {
		var code strings.Builder
		code.WriteString(fenceBody(study.Text[span.Start:span.End]))
		if len(study.Decision.Refs) > 0 {
			code.WriteString("\n# Each {{ … }} stands for a result of the study. The decision at the top has them filled in.")
		}
		for _, override := range study.Overrides {
			code.WriteString("\n# Overridden on the command line: " + plain.Line(override))
		}
		add(*span, block{Title: "Study settings", lang: "toml", code: code.String(), Settings: true})
	}
	for _, s := range study.Sources {
		title := s.File
		if title == "" && s.Lang != "" {
			title = strings.ToUpper(s.Lang[:1]) + s.Lang[1:] + " source"
		}
		add(s.Span, block{Title: title, lang: s.Lang, code: s.Code})
	}
	for _, s := range study.Stages {
		items := slices.DeleteFunc(slices.Clone(r.stages[s.ID]), func(it *item) bool { return it == r.why })
		b := block{Title: "Settings of " + s.ID, lang: s.Lang, code: s.Body, Settings: true, items: items}
		if s.IsCell() {
			b.Title, b.Settings, b.echo = "Code of "+s.ID, !s.Echo, s.Echo
		}
		add(s.Span, b)
	}
	return edits
}

// fenceBody returns what lies between a block's first and last line.
func fenceBody(block string) string {
	_, body, _ := strings.Cut(strings.TrimRight(block, "\n"), "\n")
	return body[:max(strings.LastIndexByte(body, '\n'), 0)]
}
