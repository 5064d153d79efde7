package report

import (
	"slices"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/render/exhibit"
)

// StatedLabel stands where a report says how firm a decision is, for one that [adr] states.
const StatedLabel = "Stated by the author"

// state fills in the outcome that the study states, if it does.
func (r *Report) state(study *doc.Study, rs Results) (err error) {
	if study.Decision.Text == "" {
		return nil
	}
	r.Decision, err = study.Decision.Fill(func(ref doc.Ref) (string, error) {
		i := slices.IndexFunc(rs, func(done *exec.Result) bool { return done.Step.ID == ref.Stage })
		if i < 0 || rs[i].Output == nil {
			return "…", nil
		}
		return ref.Resolve(rs[i].Output)
	})
	r.Recommendation = r.Decision
	return err
}

// statedVerdict leads with that outcome, and claims no test for it.
func (r *Report) statedVerdict() *exhibit.Verdict {
	return &exhibit.Verdict{
		Winner: r.Decision, Label: StatedLabel,
		Sentence: "The author draws this from the analysis below. Assay has not tested it against other options.",
	}
}
