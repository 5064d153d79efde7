package content

import (
	"slices"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/render"
)

// state makes a record follow the outcome that its author states. Nothing was chosen
// among the candidates or by their times, so it has in their place the table that
// the outcome quotes, and leads with the figures that the author gave a caption.
func (d *Data) state(page render.Page) {
	d.Drivers, d.Options, d.Table = nil, nil, ""
	rank := func(f Figure) int {
		if slices.ContainsFunc(page.Study.Stages, func(s *doc.Stage) bool { return s.Caption != "" && s.Caption == f.Caption }) {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(d.Figures, func(a, b Figure) int { return rank(a) - rank(b) })
}
