package serve

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/assay/assay/cmd/assay/internal/report"
	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/render"
	"github.com/assay/assay/templates"
)

// draw returns the report as HTML, without its evidence, which is slow to pack.
func (v *view) draw() ([]byte, error) {
	if err := report.Results(v.results).Abridge(); err != nil {
		return nil, err
	}
	assembled, err := report.Assemble(v.plan.Study, v.results)
	if err != nil {
		return nil, err
	}
	page, err := assembled.Page(v.plan.Study, v.results)
	if err != nil {
		return nil, err
	}
	page.Evidence, page.Samples = nil, nil
	return toHTML(page, "")
}

// drawWith draws the view's text around the results of an earlier one, if they fit.
func (v *view) drawWith(earlier *view) (html []byte, ok bool) {
	same := func(a, b *exec.Result) bool { return a.Step.ID == b.Step.ID && a.Step.Kind == b.Step.Kind }
	if !slices.EqualFunc(v.results, earlier.results, same) {
		return nil, false
	}
	html, err := (&view{v.plan, earlier.results}).draw()
	return html, err == nil
}

// markOld says, on a report and on its tab, that it is not the study's as it stands.
func markOld(html []byte) []byte {
	const mark = `<p class="preview-old"><b>Old report.</b> Its results are from before the last change.</p>`
	html = bytes.Replace(html, []byte("<title>"), []byte("<title>(old) "), 1)
	return bytes.Replace(html, []byte("<main>"), []byte("<main>"+mark), 1)
}

// blank returns the page for a study that has never been free of errors.
func blank(study string) ([]byte, error) {
	return toHTML(render.Page{Study: &doc.Study{Title: filepath.Base(study)}}, templates.PreviewBlank)
}

func toHTML(page render.Page, layout string) ([]byte, error) {
	drawn, err := render.Prepare(page)
	if err != nil {
		return nil, err
	}
	return drawn.HTML(layout)
}

// live adds the bar and the script to a report, and lets that one script past
// the report's content security policy.
func live(html []byte) (page []byte, version string) {
	const policy = "default-src 'none';"
	version = cache.Sum(html)[:16]
	hash := sha256.Sum256([]byte(templates.PreviewScript))
	allowed := fmt.Appendf(nil, "%s script-src 'sha256-%s'; connect-src 'self';", policy, base64.StdEncoding.EncodeToString(hash[:]))
	html = bytes.Replace(html, []byte(policy), allowed, 1)
	added := fmt.Appendf(nil, "%s<script data-version=%q>%s</script>\n", templates.PreviewBar, version, templates.PreviewScript)
	return slices.Insert(html, max(0, bytes.LastIndex(html, []byte("</body>"))), added...), version
}
