package render

import (
	"bytes"
	"html"
	"path/filepath"
	"strings"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/render/internal/prose"
)

// EscapeValue returns the text that takes a reference's place and reads as value.
func EscapeValue(ref doc.Ref, value string) string {
	if ref.Formula {
		return prose.EscapeTeX(value)
	}
	return prose.Escape(value)
}

// Rebase makes the relative links of the study's prose, and the paths of
// pictures that are not copied, work from a report in dir. Call it before HTML
// and Markdown.
func (r *Report) Rebase(dir string) {
	dir, _ = filepath.Abs(dir)
	// On another volume there is no relative way, and the links stay as written.
	if home, err := filepath.Rel(dir, r.page.Study.Folder); err == nil {
		r.folio.Rebase(strings.NewReplacer("&", "%26", "$", "%24").Replace(link(home)))
	}
}

// RebaseLike rebases the report as an HTML page of it was, wherever that lies now.
func (r *Report) RebaseLike(page []byte) {
	_, rest, _ := bytes.Cut(page, []byte(" "+prose.HomeAttribute+`="`))
	home, _, _ := bytes.Cut(rest, []byte(`"`))
	r.folio.Rebase(html.UnescapeString(string(home)))
}

// Pictured reports that the report depends on pictures, beside its page.
func (r *Report) Pictured() bool { return r.folio.Pictured() }
