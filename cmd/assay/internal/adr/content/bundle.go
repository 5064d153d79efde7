package content

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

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
	out := pipeline.Output{Dir: b.Path(""), Layouts: layouts}
	drawing, err := rec.Filed(out, func() (pipeline.Drawing, error) { return b.draw(rec, page, layouts) })
	if err != nil {
		return nil, nil, err
	}
	data, err := b.data(rec, page, drawing.Figures)
	return data, drawing.Files, err
}

func (b Bundle) draw(rec *pipeline.Record, page render.Page, layouts map[pipeline.Format]string) (d pipeline.Drawing, err error) {
	drawn, err := rec.Prepare(page)
	if err != nil {
		return d, err
	}
	drawn.Rebase(b.Path(""))
	html, err := drawn.HTML(layouts[pipeline.HTML])
	if err != nil {
		return d, err
	}
	md, pictures, err := drawn.Markdown(render.MarkdownOptions{FigureDir: FigureFolder, Layout: layouts[pipeline.Markdown]})
	if err != nil {
		return d, err
	}
	d.Files = []whole.File{
		{Path: b.Path(b.Report(pipeline.HTML)), Data: html},
		{Path: b.Path(b.Report(pipeline.Markdown)), Data: md},
		{Path: b.Path(b.Report(pipeline.JSON)), Data: page.Evidence},
	}
	for _, p := range pictures {
		d.Files = append(d.Files, whole.File{Path: b.Path(p.Path), Data: p.Data})
	}
	d.Figures, d.Pictured = drawn.Figures(), drawn.Pictured()
	return d, nil
}

// Filed returns where the bundle has its reports now, which is under another name
// if the study has been renamed since.
func (b Bundle) Filed() pipeline.Place {
	filed := b
	if name := b.filedName(); name != "" {
		filed.Study = &doc.Study{Path: name + ".md"}
	}
	return func(f pipeline.Format) string { return filed.Path(filed.Report(f)) }
}

func (b Bundle) filedName() string {
	entries, _ := os.ReadDir(b.Path("")) // a new record has none
	for _, f := range []pipeline.Format{pipeline.JSON, pipeline.HTML} {
		for _, entry := range entries {
			if name, ok := strings.CutSuffix(entry.Name(), ".report."+string(f)); ok {
				return name
			}
		}
	}
	return ""
}

// Evidence returns the path of the filed report that has the samples, or "" if there is none.
func (b Bundle) Evidence() string {
	at := b.Filed()
	for _, f := range []pipeline.Format{pipeline.JSON, pipeline.HTML} {
		if !paths.IsMissing(at(f)) {
			return at(f)
		}
	}
	return ""
}

// laterPrefix begins the name of each folder of later evidence, within a bundle.
const laterPrefix = "later-"

// Later returns the bundles of evidence that came after the record was accepted.
func (b Bundle) Later() (all []Bundle) {
	entries, _ := os.ReadDir(b.Path(""))
	for _, entry := range entries {
		if entry.IsDir() && strings.HasPrefix(entry.Name(), laterPrefix) {
			all = append(all, b.within(entry.Name()))
		}
	}
	return all
}

// NextLater returns an unused bundle for the later evidence of a date.
func (b Bundle) NextLater(date string) Bundle {
	next := b.within(laterPrefix + date)
	for n := 2; !paths.IsMissing(next.Path("")); n++ {
		next = b.within(fmt.Sprintf("%s%s-%d", laterPrefix, date, n))
	}
	return next
}

func (b Bundle) within(name string) Bundle {
	b.Folder = path.Join(b.Folder, name)
	return b
}
