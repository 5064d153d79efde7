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
	"strings"

	"github.com/assay/assay/cmd/assay/internal/pipeline"
	"github.com/assay/assay/cmd/assay/internal/report"
	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages"
	"github.com/assay/assay/stages/record"
	"github.com/assay/assay/stages/result"
)

// An Outcome is what an audit found.
type Outcome struct {
	Report      *report.Report
	Study       string   // its file, or "" if that is not at hand
	Differences []string // none if the report is consistent
	Limits      []string // what could not be compared, as sentences

	// Otherwise lists where today's rules give other values than another release
	// recorded. Redecision is a sentence if that changes the outcome. Neither is a fault.
	Otherwise  []string
	Redecision string
}

// File audits a report in its JSON or HTML form, which may be packed with gzip.
// The study's file may be "", for the one beside the report.
func File(ctx context.Context, path, study string) (*Outcome, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	out, err := examine(ctx, data, path, func(r *report.Report) string {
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
func examine(ctx context.Context, file []byte, path string, findStudy func(*report.Report) string) (*Outcome, error) {
	file, err := unpack(file, maxUnpacked)
	if err != nil {
		return nil, err
	}
	evidence, page, err := report.Split(file)
	if err != nil {
		return nil, err
	}
	light := report.IsLight(evidence)
	if evidence, err = report.Rejoin(evidence, path); err != nil {
		return nil, err
	}
	r, err := report.Parse(evidence)
	if err != nil {
		return nil, err
	}
	a := &auditor{Outcome: Outcome{Report: r, Study: findStudy(r)}, sameRelease: r.Provenance.Assay == report.Version, light: light}
	if light {
		a.Limits = append(a.Limits, "The rows that the page does not show were taken from the JSON report beside it.")
	}
	if others := otherReleases(r); others != "" {
		a.Limits = append(a.Limits, fmt.Sprintf("Assay %s recorded it and this is %s, so its statistics were recomputed, but its verdicts and wording are as recorded.",
			others, report.Version))
	}
	if err := a.audit(ctx, evidence, page); err != nil {
		a.differ("the report cannot be recomputed from its evidence: %v", err)
	}
	a.Differences = append(a.Differences, r.BrokenSeals()...)
	return &a.Outcome, ctx.Err()
}

type auditor struct {
	Outcome
	sameRelease bool         // wrote the report, if not all its stages' outputs
	light       bool         // the page leaves some rows to the JSON report
	redecided   []*exec.Step // whose outputs today's rules change
}

func otherReleases(r *report.Report) string {
	if r.Provenance.Assay != report.Version {
		return r.Provenance.Assay
	}
	return strings.Join(r.Provenance.Others, " and ")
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
	folder, err := filepath.Abs(filepath.Dir(cmp.Or(a.Study, filepath.Join("/", rand.Text(), "study.md"))))
	if err != nil {
		return err
	}
	plan.Study.Place(folder)
	records := a.Report.Records()
	results, err := exec.Replay(ctx, plan, records, false)
	if err != nil {
		return err
	}
	// That left alone what another release has computed.
	today := results
	if slices.ContainsFunc(records, func(r exec.Record) bool { return r.Release != "" }) {
		today, err = a.byTodaysRules(ctx, plan, records, results)
		if err != nil {
			return err
		}
	}
	// The report's own release has left pairs out, and so has any that says so.
	if err := report.Results(results).Abridge(); err != nil {
		return err
	}
	if a.Report.PairsOf != nil {
		if err := report.Results(today).Abridge(); err != nil {
			return err
		}
	}
	computed := slices.Clone(results)
	stored, recorded := make([]report.Stage, len(results)), make([]exec.Record, len(results))
	for i, r := range results {
		at := slices.IndexFunc(records, func(s exec.Record) bool { return s.ID == r.Step.ID })
		if at < 0 {
			return fmt.Errorf("it lacks the stage %q of its study", r.Step.ID)
		}
		stored[i], recorded[i] = a.Report.Stages[at], records[at]
		if recorded[i].Release != "" {
			computed[i] = today[i]
		}
		if err := a.stage(computed[i], recorded[i]); err != nil {
			return err
		}
	}
	decision, err := report.Output[result.Decision](today, result.Choice)
	if err != nil {
		return err
	}
	a.decidesOtherwise(decision)
	if len(a.Differences) == 0 {
		for i, r := range computed {
			a.key(r, recorded[i])
		}
	}
	if !a.Report.Sealed() {
		if err := a.unsealed(a.withKeysAsToday(results)); err != nil {
			return err
		}
	}

	// The rest is held against the outputs as recorded, so that each difference
	// is named where it arises, and the wording must match whoever wrote it.
	for i, r := range results {
		r.Key, r.Release = recorded[i].Key, stored[i].Assay
		r.Rewrite(func([]byte) []byte { return recorded[i].Output })
	}
	rec := &pipeline.Record{Plan: plan, Results: results, Alone: !a.light}
	if rec.Report, err = report.Assemble(plan.Study, results); err != nil {
		return err
	}
	if rec.Report.Gate, err = a.gate(rec); err != nil {
		return err
	}
	if title, _ := doc.CutAnchor(a.Report.Problem); !a.sameRelease && title == rec.Report.Problem {
		rec.Report.Problem = a.Report.Problem // that release took the anchor for text
	}
	rec.Report.Provenance.Assay, rec.Report.Study.Seal = a.Report.Provenance.Assay, study.Seal
	for i := range rec.Report.Stages {
		rec.Report.Stages[i].Seal, rec.Report.Stages[i].Output = stored[i].Seal, stored[i].Output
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

// toRecompute returns the records with which a replay computes every pure stage again.
func toRecompute(plan *exec.Plan, records []exec.Record) []exec.Record {
	return slices.DeleteFunc(slices.Clone(records), func(r exec.Record) bool {
		step := plan.Step(r.ID)
		return step != nil && step.Def.Mode == exec.Pure
	})
}

// stage holds a stage's recorded output against what its inputs or samples give.
func (a *auditor) stage(r *exec.Result, recorded exec.Record) (err error) {
	output := r.Output
	if r.Step.Def.Mode != exec.Pure {
		if output, err = stages.Restate(r); err != nil {
			return fmt.Errorf("stage %q: %w", r.Step.ID, err)
		}
	}
	if recorded.Release != "" {
		a.otherRelease(r, recorded, output)
	} else {
		a.compare(comparer{source: "the samples give", ignored: record.Retired()}, "stages["+r.Step.ID+"].output", recorded.Output, output)
	}
	return nil
}

func (a *auditor) compare(c comparer, path string, recorded, computed []byte) {
	c.value(path, "", recorded, computed)
	a.Differences = append(a.Differences, c.differences...)
}
