package kind

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/stages/internal/data/sheet"
	"github.com/assay/assay/stages/result"
)

// traits are what a study says of its candidates: their params, a grid's keys among them, and their
// facts. They hold a cell by its column and then by the candidate's name.
type traits map[string]map[string]string

// traitsOf returns those of the candidates that a stage's rows are about.
func traitsOf(job *exec.Job, step *exec.Step) (traits, error) {
	for step != nil && step.Input(result.Candidates) == nil {
		step = step.Source()
	}
	if step == nil {
		return nil, nil
	}
	proposal, err := exec.Decode[result.Proposal](job.Result(step.Input(result.Candidates)))
	if err != nil {
		return nil, err
	}
	all := traits{}
	for _, c := range proposal.Candidates {
		values := map[string]json.RawMessage{}
		_ = json.Unmarshal([]byte(c.Params), &values) // it may have none
		maps.Copy(values, c.Facts)
		for column, value := range values {
			if all[column] == nil {
				all[column] = map[string]string{}
			}
			all[column][c.Name] = sheet.Scalar(value)
		}
	}
	return all, nil
}

// KeyTraits adds to a key the traits that go with the rows of some stages. Their outputs do not hold them.
func KeyTraits(job *exec.Job, key *exec.Key, steps ...*exec.Step) error {
	for _, step := range steps {
		all, err := traitsOf(job, step)
		if err != nil {
			return err
		}
		if len(all) > 0 {
			key.Add(exec.Earlier, "a fact or param of the candidates of "+step.ID, string(cache.KeyOf(all)))
		}
	}
	return nil
}

// withTraits adds a column for each wanted trait, unless the rows have one of that name.
func withTraits(r *exec.Result, rows result.Rows, wanted func(column string) bool) (result.Rows, error) {
	candidate := slices.Index(rows.Columns, "candidate")
	all, err := traitsOf(r.Job, r.Step)
	if candidate < 0 || err != nil {
		return rows, err
	}
	for _, column := range slices.Sorted(maps.Keys(all)) {
		if !wanted(column) || slices.ContainsFunc(rows.Columns, func(own string) bool { return strings.EqualFold(own, column) }) {
			continue
		}
		rows.Columns, rows.Cells = append(slices.Clip(rows.Columns), column), slices.Clone(rows.Cells)
		for i, row := range rows.Cells {
			rows.Cells[i] = append(slices.Clip(row), all[column][row[candidate]])
		}
	}
	return rows, nil
}
