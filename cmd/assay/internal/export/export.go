// Package export writes a stage's output in the formats of other tools. It
// keeps every digit, and no cell can run as a formula.
package export

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages"
	"github.com/assay/assay/stages/result"
)

// A Format is one way to write a stage.
type Format struct {
	Name string
	// products lists what a stage must give, in order of preference.
	products [][]string
	write    func(*bufio.Writer, *exec.Result) error
	// Written, if set, makes the whole output from Plan alone, so nothing is to be run.
	Written func(*exec.Plan) ([]byte, error)
	// Files, if set, makes several files from the result, in place of one output.
	Files func(*exec.Result) ([]File, error)
}

// A File is one of several that a format makes. Its Name is that of no folder.
type File struct {
	Name string
	Data []byte
}

func formats() []Format {
	return []Format{
		{Name: "csv", products: [][]string{{result.Times, result.Trials}, {result.Table}}, write: writeCSV},
		{Name: "go", products: [][]string{{result.Times}}, write: writeGo},
		{Name: "gotest", products: [][]string{{result.Checks}}, Written: stages.GoTest},
		{Name: "pprof", products: [][]string{{result.Causes}}, Files: profiles},
	}
}

// Names lists the formats.
func Names() []string {
	var names []string
	for _, f := range formats() {
		names = append(names, f.Name)
	}
	return names
}

// Named returns the format with a name.
func Named(name string) (Format, error) {
	i := slices.Index(Names(), strings.ToLower(name))
	if i < 0 {
		return Format{}, fmt.Errorf("unknown format %q; %s", name, doc.Suggest(name, Names()))
	}
	return formats()[i], nil
}

// Plan returns the part of a plan that ends with the stage to export: the one
// with the id, or if that is "" the last that suits the format best.
func (f Format) Plan(plan *exec.Plan, id string) (*exec.Plan, error) {
	var suited []string
	for _, products := range f.products {
		for i, step := range slices.Backward(plan.Steps) {
			if !slices.ContainsFunc(products, func(p string) bool { return slices.Contains(step.Gives, p) }) {
				continue
			}
			if id == "" || id == step.ID {
				return &exec.Plan{Study: plan.Study, Steps: plan.Steps[:i+1]}, nil
			}
			if !slices.Contains(suited, step.ID) {
				suited = append(suited, step.ID)
			}
		}
	}
	needed := f.products[len(f.products)-1][0]
	switch {
	case suited == nil:
		return nil, fmt.Errorf("%s: no stage gives %s to export as %s", plan.Study.Path, needed, f.Name)
	case plan.Step(id) == nil:
		return nil, fmt.Errorf("%s: there is no stage %q; %s", plan.Study.Path, id, doc.Suggest(id, suited))
	}
	return nil, fmt.Errorf("%s: stage %q gives no %s; name one of %s", plan.Study.Path, id, needed, strings.Join(suited, ", "))
}

// Write writes the result of the last stage of Plan.
func (f Format) Write(w io.Writer, r *exec.Result) error {
	buffered := bufio.NewWriterSize(w, 64<<10)
	if err := f.write(buffered, r); err != nil {
		return err
	}
	return buffered.Flush()
}

// A description is what a reader must be told of a metric to judge it as Assay did.
type description struct {
	column, better, unit string
	exact                bool
}

// underLoad has the direction and the unit of a load stage's columns.
var underLoad = map[string][2]string{
	"throughput": {result.Higher, "/s"}, "capacity": {result.Higher, "/s"}, "error_rate": {result.Lower, "%"},
	"p50_ns": {result.Lower, "ns"}, "p99_ns": {result.Lower, "ns"}, "p999_ns": {result.Lower, "ns"},
}

// describe leaves out the metrics of which there is nothing to tell.
func describe(t *result.Timings) []description {
	var all []description
	for _, column := range t.Figures() {
		d := description{column: column}
		if i := slices.IndexFunc(t.Metrics, func(m result.Metric) bool { return m.Name == column }); i >= 0 {
			if d.unit = t.Metrics[i].Unit; !t.Metrics[i].Assumed {
				d.better = t.Metrics[i].Better
			}
		} else if t.Load != nil {
			d.better, d.unit = underLoad[column][0], underLoad[column][1]
		}
		d.exact = slices.ContainsFunc(t.Series, func(s result.Series) bool { return s.Readings[column].Exact })
		if d != (description{column: column}) {
			all = append(all, d)
		}
	}
	return all
}
