package content

import (
	"path"
	"path/filepath"

	"github.com/assay/assay/cmd/assay/internal/adr/paths"
	"github.com/assay/assay/cmd/assay/internal/pipeline"
	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec/whole"
	"github.com/assay/assay/render"
)

// FigureFolder holds the pictures within a bundle.
const FigureFolder = "figures"

// A Bundle is the folder with a record's full report and charts.
type Bundle struct {
	Dir    string // the record's
	Folder string // relative to dir, with slashes
	Study  *doc.Study
}

// Path returns that of a file of the bundle, or for "" that of its folder.
func (b Bundle) Path(name string) string { return filepath.Join(b.Dir, b.Folder, name) }

func (b Bundle) link(name string) string { return paths.Link(path.Join(b.Folder, name)) }

// Report names a report. The Markdown one never begins as a record's name does.
func (b Bundle) Report(f pipeline.Format) string {
	name := filepath.Base(pipeline.ReportPath(b.Study.Path, "", f))
	if f == pipeline.Markdown && name[0] >= '0' && name[0] <= '9' {
		return "study-" + name
	}
	return name
}

// Gather returns what a template is given, and the bundle's files.
func (b Bundle) Gather(rec *pipeline.Record, layouts map[pipeline.Format]string) (*Data, []whole.File, error) {
	page, err := rec.Report.Page(b.Study, rec.Results)
	if err != nil {
		return nil, nil, err
	}
	drawn, err := render.Prepare(page)
	if err != nil {
		return nil, nil, err
	}
	drawn.Rebase(b.Path(""))
	html, err := drawn.HTML(layouts[pipeline.HTML])
	if err != nil {
		return nil, nil, err
	}
	md, pictures, err := drawn.Markdown(render.MarkdownOptions{FigureDir: FigureFolder, Layout: layouts[pipeline.Markdown]})
	if err != nil {
		return nil, nil, err
	}
	files := []whole.File{
		{Path: b.Path(b.Report(pipeline.HTML)), Data: html},
		{Path: b.Path(b.Report(pipeline.Markdown)), Data: md},
		{Path: b.Path(b.Report(pipeline.JSON)), Data: page.Evidence},
	}
	for _, p := range pictures {
		files = append(files, whole.File{Path: b.Path(p.Path), Data: p.Data})
	}
	data, err := b.data(rec, page, drawn.Figures())
	return data, files, err
}
