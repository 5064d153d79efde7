package doc

import (
	"bytes"
	"cmp"
	"html"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// frontMatter returns the length of the YAML or TOML front matter that text
// begins with, or 0. A rule above ordinary prose is not front matter.
func frontMatter(text string) int {
	first, rest, _ := strings.Cut(text, "\n")
	rule := strings.TrimRight(first, " \t")
	if rule != "---" && rule != "+++" {
		return 0
	}
	end, keyed := len(first)+1, false
	for line := range strings.Lines(rest) {
		end += len(line)
		line = strings.TrimRight(line, " \t\n")
		switch {
		case line == rule || line == "...":
			if keyed {
				return end
			}
			return 0
		case strings.HasPrefix(line, "```"), strings.HasPrefix(line, "~~~"):
			return 0
		case !keyed && line != "" && line[0] != '#':
			_, after, _ := cutName(line)
			if keyed = strings.IndexAny(strings.TrimSpace(after), ":=") == 0; !keyed {
				return 0
			}
		}
	}
	return 0
}

func isTitle(n ast.Node) bool {
	h, ok := n.(*ast.Heading)
	return ok && h.Level == 1 && h.Lines().Len() > 0 && n.Parent().Kind() == ast.KindDocument
}

// title takes a top-level heading as the study's title.
func (p *reader) title(heading ast.Node) {
	start, end := p.headingLines(heading)
	var source []byte
	source, p.study.Anchor = p.withoutAnchor(heading)
	p.study.Heading = plainText(source, util.Prioritized(FormulaParser{}, 50))
	p.heading = p.span(start, min(end+1, len(p.source)))
	p.study.Hidden = append(p.study.Hidden, p.heading)
	p.storeTitle(heading)
}

// storeTitle settles the title by which stored reports and records are known.
// Their rule knows no formulas, within a line or as blocks.
func (p *reader) storeTitle(heading ast.Node) {
	if p.titleStored {
		return
	}
	p.titleStored = true
	if heading.Kind() == KindFormulaBlock { // which may hold a heading, or part of one
		for heading = parseBlocks(p.source).root.FirstChild(); heading != nil && !isTitle(heading); {
			heading = heading.NextSibling()
		}
		if trial := (reader{study: &Study{}, source: p.source}); heading == nil || !trial.prose(heading) {
			return
		}
	}
	source, _ := p.withoutAnchor(heading)
	p.study.Title = cmp.Or(plainText(source), p.study.Title)
}

// withoutAnchor returns the lines of a heading but for its {#id}, and that id.
func (p *reader) withoutAnchor(heading ast.Node) (source []byte, id string) {
	start, end := p.headingLines(heading)
	last := heading.Lines().At(heading.Lines().Len() - 1)
	last = last.TrimRightSpace(p.source)
	rest, id := CutAnchor(string(p.source[last.Start:last.Stop]))
	return slices.Concat(p.source[start:last.Start+len(rest)], p.source[last.Stop:end]), id
}

func (p *reader) headingLines(heading ast.Node) (start, end int) {
	lines := heading.Lines()
	first, last := lines.At(0), lines.At(lines.Len()-1)
	start = bytes.LastIndexByte(p.source[:first.Start], '\n') + 1
	end = lineEnd(p.source, max(last.Start, last.Stop-1))
	if underlined := !bytes.Contains(p.source[start:first.Start], []byte("#")); underlined {
		end = lineEnd(p.source, min(end+1, len(p.source)))
	}
	return start, end
}

// plainText strips Markdown of its markup. It keeps what looks like a tag,
// since in a title that is more often the <T> of a type.
func plainText(source []byte, more ...util.PrioritizedValue) string {
	var out strings.Builder
	reader := goldmark.DefaultParser()
	reader.AddOptions(parser.WithInlineParsers(more...))
	root := reader.Parse(text.NewReader(source))
	_ = ast.Walk(root, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch n := n.(type) {
		case *ast.Text:
			if n.IsRaw() {
				out.Write(n.Value(source))
			} else {
				out.WriteString(html.UnescapeString(string(util.UnescapePunctuations(n.Value(source)))))
			}
			if n.SoftLineBreak() || n.HardLineBreak() {
				out.WriteByte(' ')
			}
		case *Formula:
			out.Write(source[n.Start:n.End])
		case *ast.AutoLink:
			out.Write(n.Label(source))
		case *ast.RawHTML:
			if tag := n.Segments.Value(source); !bytes.HasPrefix(tag, []byte("<!--")) {
				out.Write(tag)
			}
		}
		return ast.WalkContinue, nil
	})
	return strings.Join(strings.Fields(out.String()), " ")
}
