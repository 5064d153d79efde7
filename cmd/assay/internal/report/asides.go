package report

import (
	"slices"
	"strings"

	"github.com/assay/assay/render"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages"
	"github.com/assay/assay/stages/result"
)

// AsidesCaption heads the caveats that stand with a decision's evidence, and not on the first screen.
const AsidesCaption = "Further notes on the evidence."

// Asides returns the caveats that the first screen can do without.
func (rs Results) Asides() (all []string, err error) {
	d, err := Output[result.Decision](rs, result.Choice)
	if err != nil {
		return nil, err
	}
	for _, done := range rs {
		own, err := stages.Asides(d, done)
		if err != nil {
			return nil, err
		}
		all = append(all, own...)
	}
	return all, nil
}

// moveAsides takes those from a page's first screen to the end of the deciding stage.
func moveAsides(page *render.Page, rs Results) error {
	choice := rs.Main(result.Choice)
	if choice == nil || page.Verdict == nil || page.Verdict.Options == nil {
		return nil
	}
	asides, err := rs.Asides()
	var kept, moved []string
	for _, c := range page.Caveats {
		if slices.Contains(asides, c) {
			moved = append(moved, c)
		} else {
			kept = append(kept, c)
		}
	}
	if moved != nil {
		notes := exhibit.Exhibit{Caption: AsidesCaption, Text: &exhibit.Text{Style: exhibit.List, Body: strings.Join(moved, "\n")}}
		page.Caveats, page.Exhibits[choice.Step.ID] = kept, append(page.Exhibits[choice.Step.ID], notes)
	}
	return err
}
