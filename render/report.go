// Package render turns a study's prose and exhibits into a report, as HTML or
// Markdown, and shows exhibits on a terminal. It computes no statistic and
// knows no stage. The same page always gives the same bytes.
//
// The package is Assay's own; its API may change in any release.
package render

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/render/internal/chart"
	"github.com/assay/assay/render/internal/plain"
	"github.com/assay/assay/render/internal/prose"
)

// A Page is everything that a report says. Its strings are plain text.
type Page struct {
	Study *doc.Study

	Status, Date string
	Deciders     []string

	Verdict      *exhibit.Verdict // nil when the study decides nothing
	Caveats      []string
	Consequences []string
	// Quoted is the id of the stage whose table stands as the Options of a verdict that no stage gave, or "".
	Quoted string

	// Values holds the text of each of Study.Refs. Those of exhibits are unused.
	Values []string
	// Exhibits holds each stage's, by its id. They stand where its block stood.
	Exhibits map[string][]exhibit.Exhibit
	// RestsOn holds for each stage the ids of those whose results it uses, at first
	// or second hand, nearest first.
	RestsOn map[string][]string
	// Pending holds the ids of stages that have no result yet. A reference to
	// one of their exhibits is left open.
	Pending map[string]bool
	// Names lists the candidates in study order, which fixes their colours and
	// markers. Other series follow in order of first appearance.
	Names []string

	Provenance []Fact
	Evidence   []byte // the report's JSON, which the HTML carries
	// Samples, if set, returns the measurements as CSV.
	Samples func() ([]byte, error)

	// Memo, if set, spares a later report the slow parts: a figure as PNG takes
	// tens of milliseconds, and so does compressing the evidence.
	Memo Memo
}

// A Fact is one line of provenance.
type Fact struct {
	Label, Value string
	Code         bool // set in fixed width
	Key          bool // of a stage, which few readers need
}

// A Memo returns what it has stored under key, or else calls compute and may
// store the result. A key is 64 hex digits and stands for its content for good.
// A Memo is called from several goroutines at once.
type Memo func(key string, compute func() ([]byte, error)) ([]byte, error)

// A Report is a page with its exhibits numbered and its charts drawn. It is
// safe for concurrent use.
type Report struct {
	page    Page
	palette chart.Palette
	folio   *prose.Folio
	items   []*item            // in document order
	stages  map[string][]*item // by stage id
	blocks  []block            // by slot
	prose   *prose.Text
	titleID string
	options *exhibit.Table // the first screen's, or nil
	why     *item          // the chart that follows the first screen, or nil
	links   exhibit.Links  // each leads to an id, or to ""
}

// An item is an exhibit in its place.
type item struct {
	exhibit.Exhibit
	stage     string
	label, id string // "Figure 2" and "figure-2"; "" unless it is numbered or, for the id, linked to
	file      string // of a chart, without extension; lasts while the stage's id does
	chosen    bool   // the author gave it a caption
	drawing   *chart.Drawing
	markdown  *prose.Text // of a Markdown text
}

// Prepare does the work that all formats share. A reference to an exhibit that
// does not exist gives doc.Faults.
func Prepare(p Page) (*Report, error) {
	r := &Report{page: p, stages: map[string][]*item{}, palette: chart.Palette{}, folio: prose.NewFolio(p.Study.Folder)}
	r.collect()
	targets, err := r.resolve()
	if err != nil {
		return nil, err
	}
	r.lead()
	r.number(targets)
	r.link()

	var drawing errgroup.Group
	drawing.SetLimit(runtime.GOMAXPROCS(0) + 1)
	drawing.Go(func() error { return r.parse(targets) })
	for _, it := range r.charts() {
		drawing.Go(func() error {
			c := *it.Chart
			c.Alt = it.alt()
			it.drawing = chart.Draw(&c, r.palette)
			return nil
		})
	}
	if err := drawing.Wait(); err != nil {
		return nil, err
	}
	return r, nil
}

// collect puts the exhibits in document order and gives their names styles.
func (r *Report) collect() {
	for _, name := range r.page.Names {
		r.palette.Add(name)
	}
	files := map[string]bool{}
	for _, stage := range r.page.Study.Stages {
		caption := stage.Caption
		for _, e := range r.page.Exhibits[stage.ID] {
			it := &item{Exhibit: e, stage: stage.ID}
			if caption != "" && it.numerable() {
				it.Caption, it.chosen, caption = caption, true, ""
			}
			if e.Chart != nil {
				r.palette.AddChart(e.Chart)
			}
			if it.isFigure() {
				it.file = fileName(stage.ID+"-"+e.Name, files)
			}
			r.items = append(r.items, it)
			r.stages[stage.ID] = append(r.stages[stage.ID], it)
		}
	}
}

// fileName makes of name one that is safe on any file system and not yet taken.
func fileName(name string, taken map[string]bool) string {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	base := cmp.Or(strings.Join(words, "-"), "figure")
	base = base[:min(len(base), 80)]
	name = base
	for n := 2; taken[name]; n++ {
		name = fmt.Sprintf("%s-%d", base, n)
	}
	taken[name] = true
	return name
}

func (it *item) numerable() bool { return it.Table != nil || it.isFigure() }

func (it *item) isFigure() bool { return it.Chart != nil || it.Picture != nil }

func (it *item) alt() string {
	if it.Chart != nil && it.Chart.Alt != "" {
		return plain.Line(it.Chart.Alt)
	}
	return plain.Line(cmp.Or(it.Caption, it.label))
}

func (r *Report) charts() []*item {
	return slices.DeleteFunc(slices.Clone(r.items), func(it *item) bool { return it.Chart == nil })
}

// resolve finds the item that each reference to an exhibit means, by its index
// in Study.Refs. Without a name that is the stage's first table or chart.
func (r *Report) resolve() (map[int]*item, error) {
	targets := map[int]*item{}
	var faults doc.Faults
	for i, ref := range r.page.Study.Refs {
		if !ref.Exhibit || r.page.Pending[ref.Stage] {
			continue
		}
		name := strings.Join(ref.Path, ".")
		var known []string
		for _, it := range r.stages[ref.Stage] {
			if !it.numerable() {
				continue
			}
			if targets[i] == nil && (name == "" || name == it.Name) {
				targets[i] = it
			}
			known = append(known, "{{ @"+strings.TrimSuffix(ref.Stage+"."+it.Name, ".")+" }}")
		}
		if targets[i] != nil {
			continue
		}
		message := fmt.Sprintf("stage %q shows no table or chart; remove the reference", ref.Stage)
		if len(known) > 0 {
			message = fmt.Sprintf("stage %q shows no table or chart named %q; write one of %s", ref.Stage, name, strings.Join(slices.Compact(known), ", "))
		}
		faults = append(faults, doc.Fault{File: r.page.Study.Path, Line: ref.Line, Message: message})
	}
	return targets, faults.Err()
}

// number labels every chart, and every table that has a caption or is referred to.
func (r *Report) number(targets map[int]*item) {
	referred := map[*item]bool{}
	for _, it := range targets {
		referred[it] = true
	}
	counts := map[string]int{}
	for _, it := range r.items {
		kind := "Figure"
		if !it.isFigure() {
			kind = "Table"
			if it.Table == nil || it.Caption == "" && !referred[it] {
				continue
			}
		}
		counts[kind]++
		it.label = fmt.Sprintf("%s %d", kind, counts[kind])
		it.id = fmt.Sprintf("%s-%d", strings.ToLower(kind), counts[kind])
		r.folio.Reserve(it.id)
	}
}

// A Figure is one chart or picture as a file of its own.
type Figure struct {
	Name    string // unique in its report and safe as a file name; no extension
	Label   string // "Figure 2"
	Caption string
	Alt     string
	SVG     []byte // of a chart
	File    string // its name among the files of the Markdown form
}

// Figures returns the report's charts and pictures in order.
func (r *Report) Figures() []Figure {
	var figures []Figure
	for _, it := range r.items {
		switch {
		case it.Chart != nil:
			figures = append(figures, Figure{it.file, it.label, it.Caption, it.alt(), it.drawing.SVG(), it.file + ".svg"})
		case it.Picture != nil:
			figures = append(figures, Figure{it.file, it.label, it.Caption, it.alt(), nil, it.picture().FileName()})
		}
	}
	return figures
}
