package kind

import (
	"fmt"
	"slices"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/data/sheet"
	"github.com/assay/assay/stages/result"
)

// tabular is a task whose output may have rows: in memory, or else as a stream.
type tabular interface {
	rows(*exec.Result) (result.Rows, *sheet.Stream, error)
	text(*exec.Result) ([]string, error)
}

func (t *task[S, O]) rows(r *exec.Result) (result.Rows, *sheet.Stream, error) {
	if t.spec.Rows == nil && t.spec.Stream == nil {
		return result.Rows{}, nil, fmt.Errorf("stage %q has no rows", r.Step.ID)
	}
	out, err := exec.Decode[O](r)
	switch {
	case err != nil:
		return result.Rows{}, nil, err
	case t.spec.Stream != nil:
		return result.Rows{}, new(t.spec.Stream(out)), nil
	}
	return t.spec.Rows(out), nil, nil
}

func (t *task[S, O]) text(r *exec.Result) (names []string, err error) {
	if t.spec.Text == nil && t.spec.Stream == nil {
		return nil, nil
	}
	out, err := exec.Decode[O](r)
	switch {
	case err != nil:
		return nil, err
	case t.spec.Text != nil:
		return t.spec.Text(out), nil
	}
	stream := t.spec.Stream(out)
	for c, found := range stream.Types {
		if found == sheet.Text {
			names = append(names, stream.Columns[c])
		}
	}
	return names, nil
}

// Rows returns the output of a finished stage as a table.
func Rows(r *exec.Result) (result.Rows, error) {
	rows, stream, err := r.Step.Task.(tabular).rows(r)
	if stream != nil {
		return stream.Rows(nil)
	}
	return rows, err
}

// Stream returns a stage's rows with their types, and with its candidates' traits. A stage that calls it calls KeyTraits too.
func Stream(r *exec.Result) (sheet.Stream, error) {
	rows, stream, err := r.Step.Task.(tabular).rows(r)
	if stream != nil {
		return *stream, nil
	}
	own := len(rows.Columns)
	if err == nil {
		rows, err = withTraits(r, rows, func(string) bool { return true })
	}
	if err != nil {
		return sheet.Stream{}, err
	}
	text, err := TextColumns(r)
	if err != nil {
		return sheet.Stream{}, err
	}
	return sheet.StreamOf(rows, text, append([]string{"candidate"}, rows.Columns[own:]...)...)
}

// TextColumns names the columns of a stage's rows that are text, whatever their cells look like.
func TextColumns(r *exec.Result) ([]string, error) {
	return r.Step.Task.(tabular).text(r)
}

// Select returns a stage's rows for a reader that names some columns, which may be traits: see KeyTraits.
// Unless it wants all, the others may be left out.
func Select(r *exec.Result, names []string, all bool) (result.Rows, error) {
	rows, stream, err := r.Step.Task.(tabular).rows(r)
	if err != nil {
		return rows, err
	}
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == "" })
	if stream == nil {
		return withTraits(r, rows, func(trait string) bool {
			return slices.ContainsFunc(names, func(name string) bool { return sheet.Fold(name) == sheet.Fold(trait) })
		})
	}
	columns, err := sheet.Columns(stream.Columns, names)
	if all || err != nil || len(columns) == 0 { // the reader's error then lists them all
		return stream.Rows(nil)
	}
	if i := slices.Index(stream.Columns, "candidate"); i >= 0 { // a chart's series, unless it names one
		columns = append(columns, i)
	}
	slices.Sort(columns)
	return stream.Rows(slices.Compact(columns))
}
