package pipeline

import (
	"fmt"
	"os"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/exec/whole"
	"github.com/assay/assay/render"
)

// A note says what a study's reports were last drawn from, so that they are not drawn
// again from the same. A nil note knows nothing and keeps nothing.
type note struct {
	cache   *cache.Cache
	name    string
	From    cache.Key
	Sums    map[string]string // of each file, by its path
	Figures []render.Figure   `json:",omitempty"` // without their SVG
}

// A Drawing is the files of a study's reports, and the charts among them.
type Drawing struct {
	Files   []whole.File
	Figures []render.Figure // their SVG may be left out
	// Pictured says that they hold pictures of the user's, which only drawing reads.
	Pictured bool
}

// Filed returns the reports for a decision record's folder of evidence, out.Dir. It calls
// draw only if the disk lacks what that would give.
func (rec *Record) Filed(out Output, draw func() (Drawing, error)) (Drawing, error) {
	n := rec.noteFor(out)
	if n != nil {
		n.name += "#filed"
	}
	if files := n.standing(); files != nil {
		return Drawing{Files: files, Figures: n.Figures}, nil
	}
	drawing, err := draw()
	if err != nil || n == nil || drawing.Pictured {
		return drawing, err
	}
	for _, f := range drawing.Figures {
		f.SVG = nil
		n.Figures = append(n.Figures, f)
	}
	n.keep(drawing.Files)
	return drawing, nil
}

func (rec *Record) noteFor(out Output) *note {
	study := rec.Plan.Study
	self, err := os.Executable()
	if err != nil || rec.Cache == nil {
		return nil
	}
	program, err := os.Stat(self)
	if err != nil {
		return nil
	}
	here, _ := os.Getwd() // the paths may be relative
	from := []string{
		fmt.Sprint(self, program.Size(), program.ModTime().UnixNano(), out.Formats), here, out.Dir, study.Path, study.Text,
		string(cache.KeyOf(study.Overrides)), string(cache.KeyOf(out.Layouts)), string(cache.KeyOf(rec.Report.Summary)),
	}
	for _, s := range rec.Report.Stages {
		from = append(from, string(cache.KeyOf(s.StageHead)), cache.Sum(s.Output))
	}
	return &note{cache: rec.Cache, name: study.Name, From: cache.KeyOf(from)}
}

// standing returns the files that drawing would give, if the disk has them all.
func (n *note) standing() (files []whole.File) {
	if n == nil {
		return nil
	}
	last := cache.ReadNote[note](n.cache, exec.DrawnTopic, n.name)
	if last.From != n.From {
		return nil
	}
	for path, sum := range last.Sums {
		data, err := os.ReadFile(path)
		if err != nil || cache.Sum(data) != sum {
			return nil
		}
		files = append(files, whole.File{Path: path, Data: data})
	}
	n.Figures = last.Figures
	return files
}

func (n *note) keep(files []whole.File) {
	if n == nil {
		return
	}
	n.Sums = map[string]string{}
	for _, f := range files {
		n.Sums[f.Path] = cache.Sum(f.Data)
	}
	_ = cache.WriteNote(n.cache, exec.DrawnTopic, n.name, n) // without it, the next run draws
}
