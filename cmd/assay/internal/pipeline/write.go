package pipeline

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/assay/assay/exec/whole"
	"github.com/assay/assay/render"
)

// A Format is one form of a report, named by its file's extension.
type Format string

// The formats.
const (
	HTML     Format = "html"
	Markdown Format = "md"
	JSON     Format = "json"
)

// ParseFormats reads the values of --format. None means all.
func ParseFormats(names []string) ([]Format, error) {
	all := []Format{HTML, Markdown, JSON}
	wanted := map[Format]bool{}
	for _, name := range names {
		f := Format(strings.Replace(strings.ToLower(strings.TrimSpace(name)), "markdown", "md", 1))
		if !slices.Contains(all, f) && f != "all" {
			return nil, fmt.Errorf("--format: no format %q; write html, md or json, with commas between several", name)
		}
		wanted[f] = true
	}
	return slices.DeleteFunc(all, func(f Format) bool { return len(names) > 0 && !wanted["all"] && !wanted[f] }), nil
}

// ReportPath returns where a study's report goes: in dir, or beside the study.
func ReportPath(study, dir string, f Format) string {
	name := strings.TrimSuffix(filepath.Base(study), filepath.Ext(study))
	return filepath.Join(cmp.Or(dir, filepath.Dir(study)), name+".report."+string(f))
}

// An Output says which reports to write, and where.
type Output struct {
	Dir     string // "" is beside the study
	Formats []Format
	Layouts map[Format]string // the text of the user's own templates
	// Notify is told when an earlier report is kept for its winner or its release, and
	// Mention when it is kept only for its samples, as happens every day.
	Notify, Mention func(message string)
}

// Write writes the reports and returns their paths. If anything fails, the
// earlier ones stay as they were.
func (rec *Record) Write(out Output) (paths []string, err error) {
	for _, f := range out.Formats {
		paths = append(paths, ReportPath(rec.Plan.Study.Path, out.Dir, f))
	}
	figureDir, note := ReportPath(rec.Plan.Study.Path, out.Dir, "figures"), rec.noteFor(out)
	files := note.standing()
	if files == nil {
		rec.Alone = !slices.Contains(out.Formats, JSON)
		drawn, evidence, err := rec.Draw()
		if err != nil {
			return nil, err
		}
		if files, err = rec.layOut(drawn, evidence, out, figureDir); err != nil {
			return nil, err
		}
		if err := SpareFiles(files); err != nil {
			return nil, err
		}
		at := func(f Format) string { return ReportPath(rec.Plan.Study.Path, out.Dir, f) }
		if err := rec.KeepEarlier(at, out); err != nil {
			return nil, err
		}
		if err := whole.Write(files...); err != nil {
			return nil, err
		}
		if !drawn.Pictured() { // only drawing reads those
			note.keep(files)
		}
	}
	whole.Sweep(filepath.Dir(figureDir))
	whole.Sweep(figureDir)
	if slices.Contains(out.Formats, Markdown) {
		RemoveOthers(figureDir, files)
	}
	return paths, nil
}

// layOut returns the reports, and then their figures.
func (rec *Record) layOut(drawn *render.Report, evidence []byte, out Output, figureDir string) ([]whole.File, error) {
	study := rec.Plan.Study
	drawn.Rebase(filepath.Dir(figureDir))
	files := make([]whole.File, len(out.Formats))
	var figures []render.File
	var group errgroup.Group
	for i, f := range out.Formats {
		files[i] = whole.File{Path: ReportPath(study.Path, out.Dir, f), Data: evidence}
		group.Go(func() (err error) {
			switch opts := (render.MarkdownOptions{Layout: out.Layouts[f], SVGDir: filepath.Base(figureDir)}); f {
			case HTML:
				files[i].Data, err = drawn.HTML(opts.Layout)
			case Markdown:
				if study.Config.Figures == "files" {
					opts.FigureDir = filepath.Base(figureDir)
				}
				files[i].Data, figures, err = drawn.Markdown(opts)
			case JSON:
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	for _, f := range figures {
		files = append(files, whole.File{Path: filepath.Join(filepath.Dir(figureDir), f.Path), Data: f.Data})
	}
	return files, nil
}
