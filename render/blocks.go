package render

import (
	"cmp"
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

// A block is what a report shows in place of a live fence.
type block struct {
	title      string // of the code
	lang, code string // code is "" if the fence is empty
	settings   bool   // the code is the study's or a stage's settings
	items      []*item
}

func (b block) lines() int { return strings.Count(b.code, "\n") + 1 }

func (b block) folded() bool { return b.settings || b.lines() > foldLines }

// A splice replaces a span of the study's text.
type splice struct {
	doc.Span
	with string
}

// parse reads the study's prose, with values in place of references and slots
// in place of blocks, and then the Markdown among the exhibits.
func (r *Report) parse(targets map[int]*item) error {
	study := r.page.Study
	splices := r.placeBlocks()
	for _, span := range study.Hidden {
		splices = append(splices, splice{Span: span})
	}
	for i, ref := range study.Refs {
		switch {
		case ref.Exhibit && targets[i] == nil:
			splices = append(splices, splice{ref.Span, "…"})
		case ref.Exhibit:
			splices = append(splices, splice{ref.Span, fmt.Sprintf("[%s](#%s)", targets[i].label, targets[i].id)})
		case i >= len(r.page.Values):
			return doc.Fault{File: study.Path, Line: ref.Line, Message: "this reference has no value"}
		default:
			splices = append(splices, splice{ref.Span, EscapeMarkdown(r.page.Values[i])})
		}
	}
	slices.SortStableFunc(splices, func(a, b splice) int { return cmp.Compare(a.Start, b.Start) })

	var text strings.Builder
	at := 0
	for _, s := range splices {
		if s.Start >= at { // a reference may lie in a hidden span
			text.WriteString(plain.Block(study.Text[at:s.Start]))
			text.WriteString(s.with)
			at = s.End
		}
	}
	text.WriteString(plain.Block(study.Text[at:]))
	r.folio.Reserve(consequencesID)
	r.folio.Reserve(provenanceID)
	r.prose = r.folio.Parse(text.String())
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
func (r *Report) placeBlocks() (splices []splice) {
	study := r.page.Study
	add := func(span doc.Span, b block) {
		fence := study.Text[span.Start:span.End]
		slot := fence[:max(strings.IndexAny(fence, "`~"), 0)] + prose.Slot(len(r.blocks))
		if strings.HasSuffix(fence, "\n") {
			slot += "\n"
		}
		b.title, b.code = plain.Line(b.title), strings.Trim(plain.Block(b.code), "\n")
		r.blocks, splices = append(r.blocks, b), append(splices, splice{span, slot})
	}
	if span := study.ConfigSpan; span != nil {
		code := fenceBody(study.Text[span.Start:span.End])
		for _, override := range study.Overrides {
			code += "\n# Overridden on the command line: " + plain.Line(override)
		}
		add(*span, block{title: "Study settings", lang: "toml", code: code, settings: true})
	}
	for _, s := range study.Sources {
		title := s.File
		if title == "" && s.Lang != "" {
			title = strings.ToUpper(s.Lang[:1]) + s.Lang[1:] + " source"
		}
		add(s.Span, block{title: title, lang: s.Lang, code: s.Code})
	}
	for _, s := range study.Stages {
		add(s.Span, block{title: "Settings of " + s.ID, lang: "toml", code: s.Body, settings: true, items: r.stages[s.ID]})
	}
	return splices
}

// fenceBody returns what lies between a block's first and last line.
func fenceBody(block string) string {
	_, body, _ := strings.Cut(strings.TrimRight(block, "\n"), "\n")
	return body[:max(strings.LastIndexByte(body, '\n'), 0)]
}
