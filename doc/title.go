package doc

import (
	"bytes"
	"html"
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

// title takes a top-level heading as the study's title.
func (p *reader) title(heading ast.Node) {
	lines := heading.Lines()
	first, last := lines.At(0), lines.At(lines.Len()-1)
	start := bytes.LastIndexByte(p.source[:first.Start], '\n') + 1
	end := lineEnd(p.source, max(last.Start, last.Stop-1))
	if underlined := !bytes.Contains(p.source[start:first.Start], []byte("#")); underlined {
		end = lineEnd(p.source, min(end+1, len(p.source)))
	}
	if title := plainText(p.source[start:end]); title != "" {
		p.study.Title = title
	}
	p.heading = p.span(start, min(end+1, len(p.source)))
	p.study.Hidden = append(p.study.Hidden, p.heading)
}

// plainText strips Markdown of its markup. It keeps what looks like a tag,
// since in a title that is more often the <T> of a type.
func plainText(source []byte) string {
	var out strings.Builder
	reader := goldmark.DefaultParser()
	reader.AddOptions(parser.WithInlineParsers(util.Prioritized(FormulaParser{}, 50)))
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
			out.WriteString(n.TeX)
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
