package prose

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
)

// An edit replaces a range of a text's source.
type edit struct {
	start, end int
	with       string
}

// Markdown returns the text with blocks[i] in slot i. Tags that viewers would
// drop are escaped, and no fence is left that a study would run. A picture's
// destination becomes what locate returns for it, unless that is "".
func (t *Text) Markdown(blocks []string, locate func(*Picture) string) string {
	var edits []edit
	t.each(func(node ast.Node) {
		switch n := node.(type) {
		case *ast.HTMLBlock:
			edits = append(edits, t.replaceBlock(n, blocks)...)
		case *ast.RawHTML:
			if tag := string(n.Segments.Value(t.source)); !allowed(tag) && !isComment(tag) {
				edits = append(edits, edit{n.Segments.At(0).Start, n.Segments.At(0).Start, `\`})
			}
		case *ast.FencedCodeBlock:
			if n.Info != nil {
				edits = append(edits, edit{n.Info.Segment.Start + len(n.Language(t.source)), n.Info.Segment.Stop, ""})
			}
		case *ast.Paragraph:
			edits = append(edits, t.escapeOpenTags(n)...)
		case *ast.TextBlock:
			edits = append(edits, t.escapeOpenTags(n)...)
			edits = append(edits, t.endFold(n)...)
		case *ast.Image:
			edits = append(edits, t.relocate(n, locate)...)
		}
	})
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(a.start, b.start) })

	var b strings.Builder
	at := 0
	for _, e := range slices.Compact(edits) {
		if e.start >= at {
			b.Write(t.source[at:e.start])
			b.WriteString(e.with)
			at = e.end
		}
	}
	b.Write(t.source[at:])
	return b.String()
}

// replaceBlock fills a slot, or fences HTML that a viewer would drop or run. It
// replaces whole lines: the result stands outside any list or quote.
func (t *Text) replaceBlock(n *ast.HTMLBlock, blocks []string) []edit {
	lines := n.Lines()
	e := edit{start: bytes.LastIndexByte(t.source[:lines.At(0).Start], '\n') + 1, end: lines.At(lines.Len() - 1).Stop}
	if n.HasClosure() {
		e.end = n.ClosureLine.Stop
	}
	i, isSlot := slotIndex(t.blockText(n))
	switch s := t.literal(n); {
	case isSlot && i < len(blocks):
		e.with = blocks[i]
	case s != "" && n.HTMLBlockType == ast.HTMLBlockType2:
		e.with = Escape(s)
	case s != "":
		e.with = Fenced("html", s)
	case !isSlot && strings.Contains(t.blockText(n), "-->"): // a comment left open would hide what follows the text
		return nil
	}
	if e.with != "" {
		e.with = strings.TrimRight(e.with, "\n") + "\n"
		if !bytes.HasSuffix(t.source[:e.start], []byte("\n\n")) {
			e.with = "\n" + e.with
		}
		if !bytes.HasPrefix(t.source[e.end:], []byte("\n")) {
			e.with += "\n"
		}
	}
	return []edit{e}
}

// escapeOpenTags escapes a line's leading "<div" and the like, which opens
// an HTML block in other viewers even where it is no whole tag.
func (t *Text) escapeOpenTags(n ast.Node) (edits []edit) {
	for i := range n.Lines().Len() {
		line := n.Lines().At(i)
		if s := line.Value(t.source); len(s) > 1 && s[0] == '<' && s[1] > '9' && !bytes.Contains(s, []byte(">")) {
			edits = append(edits, edit{line.Start, line.Start, `\`})
		}
	}
	return edits
}

// endFold puts a blank line after a details or summary line, without which
// other viewers take what follows for HTML.
func (t *Text) endFold(n *ast.TextBlock) []edit {
	if n.Lines().Len() != 1 || n.Parent() != t.root {
		return nil
	}
	line := n.Lines().At(0)
	if !isFold(line.Value(t.source)) || bytes.HasPrefix(t.source[line.Stop:], []byte("\n\n")) {
		return nil
	}
	return []edit{{line.Stop, line.Stop, "\n"}}
}

// relocate rewrites a picture's destination, where it is written after the
// image's text or in a reference definition.
func (t *Text) relocate(n *ast.Image, locate func(*Picture) string) []edit {
	p := t.pictures[n]
	if p.Data == nil {
		return nil
	}
	from, openers := max(n.Pos(), 0), []string{"](", "](<"}
	if n.Reference != nil {
		from, openers = 0, []string{"]: ", "]: <"}
	}
	for _, opener := range openers {
		if i := bytes.Index(t.source[from:], append([]byte(opener), n.Destination...)); i >= 0 {
			if to := locate(p); to != "" {
				start := from + i + len(opener)
				return []edit{{start, start + len(n.Destination), to}}
			}
		}
	}
	return nil
}
