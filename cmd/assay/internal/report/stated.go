package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"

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

// statedVerdict leads with that outcome, and claims no test for it. It links to the
// first exhibit among those of the stages that the outcome quotes.
func (r *Report) statedVerdict(study *doc.Study, exhibits map[string][]exhibit.Exhibit) *exhibit.Verdict {
	const evidence = "the analysis below"
	const sentence = "The author draws this from " + evidence + ". Assay ran the analysis, but did not make the choice."
	for _, ref := range study.Decision.Refs {
		if shown := exhibits[ref.Stage]; len(shown) > 0 {
			e := &shown[0]
			links := exhibit.Links{}
			maps.Copy(links, e.Links)
			e.Anchor, e.Links = cmp.Or(e.Anchor, "the stated decision"), links
			links[sentence] = []exhibit.Link{{Text: evidence, To: e.Anchor}}
			break
		}
	}
	return &exhibit.Verdict{Winner: r.Decision, Label: StatedLabel, Sentence: sentence}
}

// quotedTable returns the head of the first table that the outcome quotes, if any, and the id of its stage.
// Each figure leads to the whole table.
func quotedTable(study *doc.Study, exhibits map[string][]exhibit.Exhibit) (stage string, head *exhibit.Table) {
	const maxRows = 6
	for _, ref := range study.Decision.Refs {
		i := slices.IndexFunc(exhibits[ref.Stage], func(e exhibit.Exhibit) bool { return e.Table != nil })
		if i < 0 {
			continue
		}
		whole := &exhibits[ref.Stage][i]
		whole.Anchor = cmp.Or(whole.Anchor, "the quoted table")
		head = &exhibit.Table{Columns: whole.Table.Columns, Note: "The decision quotes this table."}
		if len(whole.Table.Rows) > maxRows {
			head.Note = "The decision takes its figures from this table, of which these are the first rows."
		}
		for _, row := range whole.Table.Rows[:min(len(whole.Table.Rows), maxRows)] {
			row = slices.Clone(row)
			for j := range row {
				if strings.ContainsAny(row[j].Text, "0123456789") {
					row[j].Link = whole.Anchor
				}
			}
			head.Rows = append(head.Rows, row)
		}
		return ref.Stage, head
	}
	return "", nil
}
