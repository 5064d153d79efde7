package prose

import (
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"github.com/assay/assay/doc"
)

// An anchor is the {#id} that ends a heading.
type anchor struct {
	id         string
	start, end int // in the source
}

// An anchorParser takes a heading's anchor out of its text, before that is parsed.
type anchorParser struct {
	parser.BlockParser
	anchors map[ast.Node]anchor
}

func (p anchorParser) Close(n ast.Node, r text.Reader, c parser.Context) {
	p.BlockParser.Close(n, r, c)
	last := n.Lines().Len() - 1
	if last < 0 {
		return
	}
	line := n.Lines().At(last)
	line = line.TrimRightSpace(r.Source())
	if rest, id := doc.CutAnchor(string(r.Source()[line.Start:line.Stop])); id != "" {
		p.anchors[n] = anchor{id, line.Start + len(rest), line.Stop}
		n.Lines().Set(last, line.WithStop(line.Start+len(rest)))
	}
}

// claimAnchors gives headings the ids that the author chose, before others get theirs.
// One that is taken is numbered as any other is.
func (t *Text) claimAnchors() {
	walk(t.root, func(n ast.Node) {
		a, ok := t.anchors[n]
		if !ok {
			return
		}
		if t.folio.ids[a.id] > 0 {
			a.id = t.folio.id(a.id)
		} else {
			t.folio.Reserve(a.id)
		}
		t.anchors[n] = a
	})
}

// markdownAnchor writes an anchor as forges understand it.
func (t *Text) markdownAnchor(n *ast.Heading) []Edit {
	if a, ok := t.anchors[n]; ok {
		return []Edit{{a.start, a.end, ` <a id="` + a.id + `"></a>`}}
	}
	return nil
}
