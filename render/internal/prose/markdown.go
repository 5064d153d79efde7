package prose

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/assay/assay/doc"
)

// An Edit replaces a range of a text.
type Edit struct {
	Start, End int
	With       string
}

// Apply returns source with the edits made, and the rest passed through clean.
// It skips an edit that repeats another or starts inside one.
func Apply(source string, edits []Edit, clean func(string) string) string {
	slices.SortStableFunc(edits, func(a, b Edit) int { return cmp.Compare(a.Start, b.Start) })
	var b strings.Builder
	at := 0
	for _, e := range slices.Compact(edits) {
		if e.Start >= at {
			b.WriteString(clean(source[at:e.Start]))
			b.WriteString(e.With)
			at = e.End
		}
	}
	b.WriteString(clean(source[at:]))
	return b.String()
}

// Markdown returns the text with blocks[i] in slot i. Tags that viewers would
// drop are escaped, and no fence is left that a study would run. A picture's
// destination becomes what locate returns for it, unless that is "".
func (t *Text) Markdown(blocks []string, locate func(*Picture) string) string {
	var edits []Edit
	walk(t.root, func(node ast.Node) {
		switch n := node.(type) {
		case *ast.HTMLBlock:
			edits = append(edits, t.replaceBlock(n, blocks)...)
		case *ast.Heading:
			edits = append(edits, t.markdownAnchor(n)...)
		case *ast.RawHTML:
			if tag := string(n.Segments.Value(t.source)); !allowed(tag) && !isComment(tag) {
				edits = append(edits, Edit{n.Segments.At(0).Start, n.Segments.At(0).Start, `\`})
			}
		case *ast.FencedCodeBlock:
			if n.Info != nil {
				edits = append(edits, Edit{n.Info.Segment.Start + len(n.Language(t.source)), n.Info.Segment.Stop, ""})
			}
		case *ast.Paragraph:
			edits = append(edits, t.escapeOpenTags(n)...)
		case *ast.TextBlock:
			edits = append(edits, t.escapeOpenTags(n)...)
			edits = append(edits, t.endFold(n)...)
		case *doc.Formula:
			edits = append(edits, shield(n)...)
		case *doc.FormulaBlock:
			edits = append(edits, t.shieldBlock(n)...)
		case *ast.Link:
			edits = append(edits, t.redirect(n.Destination, t.folio.rebased(n.Destination))...)
		case *ast.Image:
			edits = append(edits, t.relocate(n, locate)...)
		}
	})
	return Apply(string(t.source), edits, func(kept string) string { return kept })
}

// replaceBlock fills a slot, or fences HTML that a viewer would drop or run. It
// replaces whole lines: the result stands outside any list or quote.
func (t *Text) replaceBlock(n *ast.HTMLBlock, blocks []string) []Edit {
	lines := n.Lines()
	e := Edit{Start: bytes.LastIndexByte(t.source[:lines.At(0).Start], '\n') + 1, End: lines.At(lines.Len() - 1).Stop}
	if n.HasClosure() {
		e.End = n.ClosureLine.Stop
	}
	i, isSlot := slotIndex(t.blockText(n))
	switch s := t.literal(n); {
	case isSlot && i < len(blocks):
		e.With = blocks[i]
	case s != "" && n.HTMLBlockType == ast.HTMLBlockType2:
		e.With = Escape(s)
	case s != "":
		e.With = Fenced("html", s)
	case !isSlot && strings.Contains(t.blockText(n), "-->"): // a comment left open would hide what follows the text
		return nil
	}
	if e.With != "" {
		e.With = strings.TrimRight(e.With, "\n") + "\n"
		if !bytes.HasSuffix(t.source[:e.Start], []byte("\n\n")) {
			e.With = "\n" + e.With
		}
		if !bytes.HasPrefix(t.source[e.End:], []byte("\n")) {
			e.With += "\n"
		}
	}
	return []Edit{e}
}

// escapeOpenTags escapes a line's leading "<div" and the like, which opens
// an HTML block in other viewers even where it is no whole tag.
func (t *Text) escapeOpenTags(n ast.Node) (edits []Edit) {
	for i := range n.Lines().Len() {
		line := n.Lines().At(i)
		if s := line.Value(t.source); len(s) > 1 && s[0] == '<' && s[1] > '9' && !bytes.Contains(s, []byte(">")) {
			edits = append(edits, Edit{line.Start, line.Start, `\`})
		}
	}
	return edits
}

// endFold puts a blank line after a details or summary line, without which
// other viewers take what follows for HTML.
func (t *Text) endFold(n *ast.TextBlock) []Edit {
	if n.Lines().Len() != 1 || n.Parent() != t.root {
		return nil
	}
	line := n.Lines().At(0)
	if !isFold(line.Value(t.source)) || bytes.HasPrefix(t.source[line.Stop:], []byte("\n\n")) {
		return nil
	}
	return []Edit{{line.Stop, line.Stop, "\n"}}
}

// relocate points an image at its copy, or else at its file from the report's folder.
func (t *Text) relocate(n *ast.Image, locate func(*Picture) string) []Edit {
	to := ""
	if p := t.pictures[n]; p.Data != nil {
		to = locate(p)
	}
	return t.redirect(n.Destination, cmp.Or(to, t.folio.rebased(n.Destination)))
}
