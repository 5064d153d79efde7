package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/assay/assay/cmd/assay/internal/export"
	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/render"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages"
	"github.com/assay/assay/stages/result"
)

// Page returns all that the report shows, given the results that it was
// assembled from. A pending stage shows why it has no result.
func (r *Report) Page(study *doc.Study, rs Results) (page render.Page, err error) {
	page = render.Page{
		Study: study, Status: r.Status, Date: r.Date, Deciders: study.Config.ADR.Deciders,
		Caveats: r.Caveats, Consequences: r.Consequences, Provenance: r.facts(),
		Exhibits: map[string][]exhibit.Exhibit{}, Pending: map[string]bool{}, RestsOn: map[string][]string{},
	}
	for _, c := range r.Candidates {
		page.Names = append(page.Names, c.Name)
	}
	for _, done := range rs {
		page.Pending[done.Step.ID], page.RestsOn[done.Step.ID] = done.Output == nil, rs.restsOn(done.Step)
		if page.Exhibits[done.Step.ID], err = present(done); err != nil {
			return page, err
		}
	}
	if err := markRuledOut(page.Exhibits, rs); err != nil {
		return page, err
	}
	if choice := rs.Main(result.Choice); choice != nil {
		shown := page.Exhibits[choice.Step.ID]
		if i := slices.IndexFunc(shown, func(e exhibit.Exhibit) bool { return e.Verdict != nil }); i >= 0 {
			page.Verdict = shown[i].Verdict
		}
	}
	if err := moveAsides(&page, rs); err != nil {
		return page, err
	}
	if r.Decision != "" {
		page.Verdict = r.statedVerdict(study, page.Exhibits)
		page.Quoted, page.Verdict.Options = quotedTable(study, page.Exhibits)
	}
	if page.Values, err = values(study, rs); err != nil {
		return page, err
	}
	if measured := cmp.Or(rs.Main(result.Times), rs.Main(result.Trials)); measured != nil {
		page.Samples = func() ([]byte, error) { return export.Samples(measured) }
	}
	page.Evidence, err = r.JSON()
	return page, err
}

// Label returns the words in which the report says how firm its decision is, or "".
func (rs Results) Label() string {
	if choice := rs.Main(result.Choice); choice != nil {
		shown, _ := stages.Present(choice) // drawing the report has named any fault
		for _, e := range shown {
			if e.Verdict != nil {
				return e.Verdict.Label
			}
		}
	}
	return ""
}

// restsOn returns the ids of the stages that a step reads, then of those that they read, and so on.
func (rs Results) restsOn(step *exec.Step) (ids []string) {
	for queue := []*exec.Step{step}; len(queue) > 0; queue = queue[1:] {
		for _, r := range slices.Backward(rs) {
			read := queue[0].Source() == r.Step || slices.ContainsFunc(r.Step.Gives, func(p string) bool { return queue[0].Input(p) == r.Step })
			if read && !slices.Contains(ids, r.Step.ID) {
				ids, queue = append(ids, r.Step.ID), append(queue, r.Step)
			}
		}
	}
	return ids
}

func present(done *exec.Result) ([]exhibit.Exhibit, error) {
	if done.Output == nil {
		note := &exhibit.Text{Style: exhibit.Note, Tone: exhibit.Muted, Body: "No result yet: " + strings.Join(done.Why, "; ") + "."}
		return []exhibit.Exhibit{{Text: note}}, nil
	}
	return stages.Present(done)
}

func values(study *doc.Study, rs Results) ([]string, error) {
	outputs := map[string][]byte{}
	for _, done := range rs {
		outputs[done.Step.ID] = done.Output
	}
	var faults doc.Faults
	texts := make([]string, len(study.Refs))
	for i, ref := range study.Refs {
		var err error
		texts[i] = "…"
		if !ref.Exhibit && outputs[ref.Stage] != nil {
			texts[i], err = ref.Resolve(outputs[ref.Stage])
		}
		if err != nil {
			faults = append(faults, doc.Fault{File: study.Path, Line: ref.Line, Message: err.Error()})
		}
	}
	return texts, faults.Err()
}

func (r *Report) facts() []render.Fact {
	p := r.Provenance
	facts := []render.Fact{
		{Label: "Machine", Value: strings.Join(p.Machines, "; ")},
		{Label: "Toolchain", Value: strings.Join(append([]string{"Assay " + p.Assay}, p.Tools...), ", ")},
		{Label: "Programs", Value: r.programs()},
		{Label: "Commit", Value: p.Commit, Code: true},
	}
	facts = append(append(facts, r.buildFacts()...), render.Fact{Label: "Reproduce", Value: p.Command, Code: true})
	facts = append(facts, r.releaseFacts()...)
	var unobserved []string
	for _, s := range r.Stages {
		if s.Unobserved != "" {
			unobserved = append(unobserved, s.ID+" ("+s.Unobserved+")")
		}
	}
	facts = append(facts, render.Fact{Label: "Reads not observed", Value: strings.Join(unobserved, "; ")})
	for _, s := range r.Stages {
		facts = append(facts, render.Fact{Label: "Key of " + s.ID, Value: string(s.Key[:min(16, len(s.Key))]), Code: true, Key: true})
	}
	return slices.DeleteFunc(facts, func(f render.Fact) bool { return f.Value == "" })
}
