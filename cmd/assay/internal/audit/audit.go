// Package audit recomputes a report from the samples inside it. It starts no
// process and runs none of a study's code.
package audit

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/assay/assay/cmd/assay/internal/pipeline"
	"github.com/assay/assay/cmd/assay/internal/report"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages"
)

// An Outcome is what an audit found.
type Outcome struct {
	Report      *report.Report
	Study       string   // its file, or "" if that is not at hand
	Differences []string // none if the report is consistent
	Limits      []string // what could not be compared, as sentences
}

// File audits a report in its JSON or HTML form, which may be packed with gzip.
// The study's file may be "", for the one beside the report.
func File(ctx context.Context, path, study string) (*Outcome, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	out, err := examine(ctx, data, func(r *report.Report) string {
		study = cmp.Or(study, filepath.Join(filepath.Dir(path), filepath.Base(r.Study.File)))
		if info, err := os.Stat(study); err != nil || !info.Mode().IsRegular() {
			return ""
		}
		return study
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return out, nil
}

// examine is File for a report's content. An error means that it is no report.
func examine(ctx context.Context, file []byte, findStudy func(*report.Report) string) (*Outcome, error) {
	file, err := unpack(file, maxUnpacked)
	if err != nil {
		return nil, err
	}
	evidence, page, err := report.Split(file)
	if err != nil {
		return nil, err
	}
	r, err := report.Parse(evidence)
	if err != nil {
		return nil, err
	}
	a := &auditor{Outcome: Outcome{Report: r, Study: findStudy(r)}, sameRelease: r.Provenance.Assay == report.Version}
	if !a.sameRelease {
		a.Limits = append(a.Limits, fmt.Sprintf("Assay %s wrote it and this is %s, so figures and verdicts were recomputed, but not their wording.",
			r.Provenance.Assay, report.Version))
	}
	if err := a.audit(ctx, evidence, page); err != nil {
		a.differ("the report cannot be recomputed from its evidence: %v", err)
	}
	a.Differences = append(a.Differences, r.BrokenSeals()...)
	return &a.Outcome, ctx.Err()
}

type auditor struct {
	Outcome
	sameRelease bool
}

func (a *auditor) differ(format string, args ...any) {
	a.Differences = append(a.Differences, fmt.Sprintf(format, args...))
}

func (a *auditor) audit(ctx context.Context, evidence, page []byte) (err error) {
	// Stages trust each other's outputs, and these may have been edited at will.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("its stages' outputs do not fit together (%v)", cause)
		}
	}()
	study := a.Report.Study
	plan, err := pipeline.OpenText(study.File, []byte(study.Text), study.Overrides)
	if err != nil {
		return err
	}
	// Files are looked for around the study or else nowhere, wherever the audit runs.
	if plan.Study.Dir, err = filepath.Abs(filepath.Dir(cmp.Or(a.Study, filepath.Join("/", rand.Text(), "study.md")))); err != nil {
		return err
	}
	results, err := exec.Replay(ctx, plan, a.Report.Records(), false)
	if err != nil {
		return err
	}
	recorded := make([]report.Stage, len(results))
	for i, r := range results {
		at := slices.IndexFunc(a.Report.Stages, func(s report.Stage) bool { return s.ID == r.Step.ID })
		if at < 0 {
			return fmt.Errorf("it lacks the stage %q of its study", r.Step.ID)
		}
		recorded[i] = a.Report.Stages[at]
		if err := a.stage(r, recorded[i]); err != nil {
			return err
		}
	}
	if len(a.Differences) == 0 {
		for i, r := range results {
			a.key(r, recorded[i].Key)
		}
	}
	if !a.Report.Sealed() {
		if err := a.unsealed(results); err != nil {
			return err
		}
	}

	// The rest is held against the outputs as recorded, so that each difference
	// is named where it arises, and the wording must match whoever wrote it.
	for i, r := range results {
		r.Key = recorded[i].Key
		r.Rewrite(func([]byte) []byte { return recorded[i].Output })
	}
	rec := &pipeline.Record{Plan: plan, Results: results}
	if rec.Report, err = report.Assemble(plan.Study, results); err != nil {
		return err
	}
	rec.Report.Provenance.Assay, rec.Report.Study.Seal = a.Report.Provenance.Assay, study.Seal
	for i := range rec.Report.Stages {
		rec.Report.Stages[i].Seal = recorded[i].Seal
	}
	assembled, err := rec.Report.JSON()
	if err != nil {
		return err
	}
	a.compare(comparer{source: "its stages give", growing: !a.sameRelease}, "", evidence, assembled)
	if page == nil {
		return nil
	}
	return a.page(page, rec)
}

// stage holds a stage's recorded output against what its inputs or samples give.
func (a *auditor) stage(r *exec.Result, recorded report.Stage) (err error) {
	output := r.Output
	if r.Step.Def.Mode != exec.Pure {
		if output, err = stages.Restate(r); err != nil {
			return fmt.Errorf("stage %q: %w", r.Step.ID, err)
		}
	}
	c := comparer{source: "the samples give", growing: !a.sameRelease, reworded: !a.sameRelease}
	a.compare(c, "stages["+r.Step.ID+"].output", recorded.Output, output)
	return nil
}

func (a *auditor) compare(c comparer, path string, recorded, computed []byte) {
	c.value(path, "", recorded, computed)
	a.Differences = append(a.Differences, c.differences...)
}
