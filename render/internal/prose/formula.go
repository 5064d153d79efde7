package prose

import (
	"bytes"
	"html"
	"regexp"
	"strings"
	"sync"

	extast "github.com/yuin/goldmark/extension/ast"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/render/internal/plain"
)

var texEscaper = strings.NewReplacer(
	`%`, `\%`, `$`, `\$`, `#`, `\#`, `&`, `\&`, `_`, `\_`, `{`, `\{`, `}`, `\}`,
	`\`, `\backslash{}`, `|`, `\vert{}`, `^`, `\hat{}`, `~`, `\sim{}`, "`", `\grave{}`, `<`, `\lt{}`, `>`, `\gt{}`,
)

// EscapeTeX returns s as part of a formula, which it can neither end nor command.
func EscapeTeX(s string) string {
	if s = strings.TrimSpace(plain.Line(s)); s == "" {
		return "{}"
	}
	return texEscaper.Replace(s)
}

// inlineTeX returns a formula's source. In a table, \| stands for the bar.
func inlineTeX(n *doc.Formula) string {
	for above := n.Parent(); above != nil; above = above.Parent() {
		if above.Kind() == extast.KindTableCell {
			return strings.ReplaceAll(n.TeX, `\|`, "|")
		}
	}
	return n.TeX
}

func displayHTML(tex string) string {
	return `<pre class="math math-display"><code>` + html.EscapeString(tex) + "</code></pre>\n"
}

// markup matches what a viewer may read as Markdown before it finds the dollars
// around it: an escape, emphasis, a tag, an entity, a link, or the start of a block.
var markup = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\\[[:punct:]\n]|[*~]|(^|[^[:alnum:]])_|<[[:alpha:]/!?]|&#?\w+;|\][(\[]|(?m:^\s*([-+=>#|]|\d+[.)]))`)
})

// shield writes a formula as $`x`$ if Markdown could alter it.
func shield(n *doc.Formula) []Edit {
	tex := strings.ReplaceAll(n.TeX, "\n", " ")
	if !markup().MatchString("$" + tex) {
		return nil
	}
	return []Edit{{n.Start, n.End, "$`" + tex + "`$"}}
}

// shieldBlock writes a formula as a math fence if Markdown could alter it, within
// the same lists and quotes.
func (t *Text) shieldBlock(n *doc.FormulaBlock) []Edit {
	tex := n.TeX(t.source)
	if !markup().MatchString(tex) {
		return nil
	}
	start, last := n.Lines().At(0).Start, n.Lines().At(n.Lines().Len()-1)
	prefix := strings.Map(func(r rune) rune {
		if r == '>' || r == '\t' {
			return r
		}
		return ' '
	}, string(t.source[bytes.LastIndexByte(t.source[:start], '\n')+1:start]))
	fence := strings.TrimSuffix(Fenced("math", tex), "\n")
	return []Edit{{start, last.TrimRightSpace(t.source).Stop, strings.ReplaceAll(fence, "\n", "\n"+prefix)}}
}
