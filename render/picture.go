package render

import (
	"html/template"

	"github.com/assay/assay/render/internal/prose"
)

// picture returns the item's Picture as prose carries one.
func (it *item) picture() *prose.Picture {
	return &prose.Picture{Data: it.Picture.Data, Kind: it.Picture.Format}
}

// pictureHTML shows it as an image, in which a browser runs no script and loads nothing.
// Programs draw for white paper, whatever the page's colour.
func (it *item) pictureHTML() template.HTML {
	return template.HTML(`<img src="` + it.picture().URI() + `" alt="` + template.HTMLEscapeString(it.alt()) + `" style="background:#fff">`)
}

// pictureAddress embeds a picture as a chart would be. An SVG is always a file,
// since viewers drop its data URI and only a browser could turn it into a PNG.
func (w *markdownWriter) pictureAddress(it *item) string {
	switch p := it.picture(); {
	case w.dir != "":
		return w.file(w.dir, p.FileName(), p.Data)
	case p.Kind == "svg" && w.svgDir != "":
		return w.file(w.svgDir, p.FileName(), p.Data)
	default:
		return w.token([]byte(p.URI()))
	}
}
