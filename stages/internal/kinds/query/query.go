// Package query is the query stage: SQL over the rows of earlier stages.
//
// It is pure: it depends on its text and on the stages that it names, and runs none of the study's programs.
package query

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/data/sheet"
	"github.com/assay/assay/stages/internal/data/sqlite"
	"github.com/assay/assay/stages/internal/kind"
	"github.com/assay/assay/stages/result"
)

type keys struct {
	Show bool `toml:"show" json:"-"`
}

type settings struct {
	keys
	SQL string

	query  *sqlite.Query
	tables []*exec.Step
}

// Kind returns the query stage.
func Kind() *exec.Kind {
	return kind.New(kind.Spec[settings, sheet.Table]{
		Kind:  exec.Kind{Name: "query", Mode: exec.Pure, Langs: []string{"sql", "sqlite"}, Advisory: []string{"timeout"}},
		Check: check, Key: key, Run: run, Present: show,
		Stream: (*sheet.Table).Stream,
	})
}

func check(d *exec.Draft) *settings {
	s := &settings{keys: keys{Show: true}, SQL: d.Body}
	exec.Settings(d, &s.keys)
	givers := d.Givers(result.Table)
	var err error
	if s.query, err = sqlite.Parse(d.Body); err != nil {
		d.Report(fault(d.Study, d.Step, err))
		return s
	}
	for _, table := range s.query.Tables() {
		i := slices.IndexFunc(givers, func(step *exec.Step) bool { return strings.EqualFold(step.ID, table.Name) })
		if i < 0 {
			d.Report(fault(d.Study, d.Step, sheet.Errorf(table.Line, "%s", noTable(d, table.Name, givers))))
			continue
		}
		d.Take(givers[i], result.Table)
		s.tables = append(s.tables, givers[i])
	}
	return s
}

func noTable(d *exec.Draft, name string, givers []*exec.Step) string {
	var ids []string
	for _, step := range givers {
		ids = append(ids, step.ID)
		if strings.HasPrefix(strings.ToLower(step.ID), name+"-") {
			return fmt.Sprintf("there is no table %.60q; an id with a dash needs quotes: %q", name, step.ID)
		}
	}
	switch stage := d.Study.Stage(name); {
	case stage != nil && stage.Line >= d.Line:
		return fmt.Sprintf("the stage %q does not come before this query; move it up", name)
	case stage != nil && d.From != "":
		return fmt.Sprintf("the stage %q is not among those in from; a query needs no from", name)
	case stage != nil:
		return fmt.Sprintf("the stage %q has no rows, so it is no table", name)
	case ids == nil:
		return fmt.Sprintf("there is no table %.60q; put a stage with that id before the query, such as ```toml stage=data id=%.60[1]s", name)
	}
	return fmt.Sprintf("there is no table %.60q; %s", name, doc.Suggest(name, ids))
}

// fault places an error in the study.
func fault(study *doc.Study, step *exec.Step, err error) doc.Fault {
	if flaw, ok := errors.AsType[*sheet.Error](err); ok {
		return doc.Fault{File: study.Path, Line: step.Line + flaw.Line, Message: flaw.Message}
	}
	return step.Fault("", "%v", err)
}

func key(job *exec.Job, s *settings, key *exec.Key) error {
	return kind.KeyTraits(job, key, s.tables...)
}

func run(job *exec.Job, s *settings) (*sheet.Table, error) {
	var tables []sqlite.Table
	for _, step := range s.tables {
		rows, err := kind.Stream(job.Result(step))
		if err != nil {
			return nil, job.Fault("", fmt.Sprintf("the rows of %q: %v", step.ID, err))
		}
		tables = append(tables, sqlite.Table{Name: step.ID, Stream: rows})
	}
	timeout := time.Duration(job.Step.Config.Timeout)
	ctx, cancel := context.WithTimeout(job.Context, timeout)
	defer cancel()
	out, err := s.query.Run(ctx, tables)
	switch {
	case err == nil || job.Context.Err() != nil:
		return out, err
	case errors.Is(err, context.DeadlineExceeded):
		return nil, job.Fault("", fmt.Sprintf("the query took longer than %v; see if a JOIN lacks its ON, or allow it more with timeout=10min on the fence", timeout))
	}
	return nil, fault(job.Study, job.Step, err)
}

func show(job *exec.Job, s *settings, out *sheet.Table) ([]exhibit.Exhibit, error) {
	if !s.Show {
		return nil, nil
	}
	table := out.Show(sheet.MaxShown)
	return []exhibit.Exhibit{{
		Name: "table", Caption: cmp.Or(job.Step.Caption, "The rows of "+job.Step.ID+"."),
		Table: table, Folded: len(table.Rows) > sheet.MaxOpen,
	}}, nil
}
