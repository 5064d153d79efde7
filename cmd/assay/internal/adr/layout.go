package adr

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"text/template"

	"github.com/assay/assay/cmd/assay/internal/adr/content"
	"github.com/assay/assay/cmd/assay/internal/adr/folder"
	"github.com/assay/assay/cmd/assay/internal/adr/page"
	"github.com/assay/assay/doc/saved"
	"github.com/assay/assay/render"
	"github.com/assay/assay/templates"
)

// A layout is the template of a record or of an evidence section.
type layout struct {
	template *template.Template
	file     string // the user's, or ""
	words    string // its text, if it is a template of adr-tools
	builtIn  bool   // the file changes parts at most
}

// newLayout lays the user's file, if any, over a built-in template.
func newLayout(builtIn, file string) (*layout, error) {
	var own []byte
	var err error
	if file != "" {
		if own, err = os.ReadFile(file); err != nil {
			return nil, fmt.Errorf("the record's template: %w; give --template a file, %s or %s", err, folder.MADR, folder.Nygard)
		}
	}
	t := template.New(file).Funcs(template.FuncMap{
		"escape": render.EscapeMarkdown, "code": codeSpan, "yaml": page.YAML, "join": strings.Join, "capitalize": render.Capitalize,
	})
	l, text := &layout{file: file}, saved.Text(own)
	if builtIn != templates.RecordEvidence && hasWords(text) {
		l.words, text = text, ""
	}
	if t, err = t.Parse(saved.Text([]byte(templates.RecordParts + builtIn))); err != nil {
		return nil, err
	}
	tree := t.Tree
	if l.template, err = t.Parse(text); err != nil {
		return nil, err
	}
	l.builtIn = l.template.Tree == tree && l.words == ""
	return l, nil
}

// execute returns the text for a record.
func (l *layout) execute(path string, data *content.Data) (*page.Page, error) {
	var out strings.Builder
	if err := l.template.Execute(&out, data); err != nil {
		return nil, err
	}
	return tidy(path, out.String()), nil
}

// tidy returns a page with no two blank lines in a row outside code.
func tidy(path, text string) *page.Page {
	p := page.New(path, strings.TrimSpace(text)+"\n")
	p.Lines = slices.CompactFunc(p.Lines, func(a, b page.Line) bool { return a.Blank() && b.Blank() && !a.Code && !b.Code })
	p.Classify()
	return p
}

func codeSpan(s string) string {
	s = strings.NewReplacer("\r", " ", "\n", " ").Replace(s)
	if !strings.Contains(s, "`") {
		return "`" + s + "`"
	}
	ticks := strings.Repeat("`", strings.Count(s, "`")+1)
	return ticks + " " + s + " " + ticks
}
