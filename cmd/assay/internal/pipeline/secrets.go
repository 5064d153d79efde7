package pipeline

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/cmd/assay/internal/report"
	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/exec/mask"
)

// A report quotes its study, and must follow from what it quotes. So where a secret
// is typed into a study, the real one runs, and the report is that of the masked one.

// published returns the plan of the study with its secrets masked, which is plan if it has none.
func published(plan *exec.Plan) (*exec.Plan, error) {
	study, m := plan.Study, exec.Masker(plan.Study)
	text, overrides := m.Text(study.Text), slices.Clone(study.Overrides)
	for i := range overrides {
		overrides[i] = m.Text(overrides[i])
	}
	if text == study.Text && slices.Equal(overrides, study.Overrides) {
		return plan, nil
	}
	public, err := OpenText(study.Path, []byte(text), overrides)
	if err != nil {
		return nil, fmt.Errorf("%s cannot be read with its secrets masked; put them in variables: %w", study.Path, err)
	}
	public.Study.Place(study.Folder)
	public.Steps = slices.DeleteFunc(public.Steps, func(s *exec.Step) bool { return plan.Step(s.ID) == nil })
	return public, nil
}

// AsQuoted returns the plan to hold against a report: with its secrets masked, unless the report has them.
func AsQuoted(plan *exec.Plan, recorded *report.Report) (*exec.Plan, error) {
	if !strings.Contains(recorded.Study.Text, mask.Mark) {
		return plan, nil
	}
	return published(plan)
}

// typedSecrets warns of each line that masking has changed.
func typedSecrets(study, public *doc.Study) (warnings []string) {
	const advice = "reports mask it, but put it in a variable, and write $NAME in its place"
	masked := strings.Split(public.Text, "\n")
	for i, line := range strings.Split(study.Text, "\n") {
		if i < len(masked) && line != masked[i] {
			warnings = append(warnings, fmt.Sprintf("%s:%d: warning: a secret is typed into the study; %s", study.Path, i+1, advice))
		}
	}
	return warnings
}

// publishedAs returns the record of the masked study. Its stages have the parts and the
// keys of that study, since a guess at a secret could be tried against the real ones.
func (rec *Record) publishedAs(ctx context.Context, public *exec.Plan) (*Record, error) {
	m, records := exec.Masker(rec.Plan.Study), rec.Report.Records()
	for i := range records {
		records[i].Output = m.JSON(records[i].Output)
	}
	keyed, err := exec.Replay(ctx, public, records, false)
	if err != nil {
		return nil, err
	}
	for i, r := range keyed {
		if r.Step.Def.Mode == exec.Pure {
			continue
		}
		if records[i].Parts, err = r.PartsNow(); err != nil {
			return nil, err
		}
		records[i].Key = cache.KeyOf(exec.Within(records[i].Parts, exec.Written, exec.OnDisk))
		records[i].Parts = append(records[i].Parts, exec.Fingerprints(rec.Results[i:i+1])...) // a replay finds none
	}
	// With those parts the evidence fits the masked study, so its declarations are made anew.
	results, err := exec.Replay(ctx, public, records, true)
	if err != nil {
		return nil, err
	}
	for i, r := range results {
		ran := rec.Results[i]
		if r.Step.Kind == "query" && !bytes.Equal(m.JSON(r.Output), m.JSON(ran.Output)) {
			return nil, r.Step.Fault("", "this query has what looks like a secret, and gives other rows once that is masked; if it is none, write it another way, as in name in ('value')")
		}
		r.Cached, r.Why, r.Used, r.Beside = ran.Cached, ran.Why, ran.Used, ran.Beside
	}
	return assemble(public, results)
}
