package adr

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"text/template"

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
			return nil, fmt.Errorf("the record's template: %w; give --template a file, %s or %s", err, MADR, Nygard)
		}
	}
	t := template.New(file).Funcs(template.FuncMap{
		"escape": render.EscapeMarkdown, "code": codeSpan, "yaml": yamlText, "join": strings.Join, "capitalize": render.Capitalize,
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
func (l *layout) execute(path string, data *Data) (*page, error) {
	var out strings.Builder
	if err := l.template.Execute(&out, data); err != nil {
		return nil, err
	}
	return tidy(path, out.String()), nil
}

// tidy returns a page with no two blank lines in a row outside code.
func tidy(path, text string) *page {
	p := newPage(path, strings.TrimSpace(text)+"\n")
	p.lines = slices.CompactFunc(p.lines, func(a, b line) bool { return a.blank() && b.blank() && !a.code && !b.code })
	p.classify()
	return p
}

var plainYAML = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\pL([\pL\pN .-]*[\pL\pN])?$`) })

// yamlText returns a YAML scalar that reads as s, also within a list in brackets.
func yamlText(s string) string {
	if plainYAML().MatchString(s) && !slices.Contains([]string{"y", "n", "yes", "no", "on", "off", "true", "false", "null"}, strings.ToLower(s)) {
		return s
	}
	return strconv.Quote(s) // YAML has all of Go's escapes
}

func codeSpan(s string) string {
	s = strings.NewReplacer("\r", " ", "\n", " ").Replace(s)
	if !strings.Contains(s, "`") {
		return "`" + s + "`"
	}
	ticks := strings.Repeat("`", strings.Count(s, "`")+1)
	return ticks + " " + s + " " + ticks
}
