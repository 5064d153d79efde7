package say

import (
	"fmt"
	"math"
	"strings"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
)

// onGrowth words why a fit names no model.
var onGrowth = wording{
	reason.TooFewSizes.Kind: `cannot fit: it takes 3 {{if index .Texts 0}}values{{else}}sizes{{end}} of {{.Count 0}} or more, and there {{.Agree 1 "is" "are"}} {{.Count 1}}`,
	reason.Falls.Kind:       `cannot fit: it falls as {{.Text 0}} rises, and the models are of growth`,
	reason.NoModelFits.Kind: `cannot tell: the nearest model, {{.Text 0}}, misses by {{.Percent 0}}`,
	reason.Inseparable.Kind: inseparable + `{{.Text 0}} from {{.Text 1}}`,
	reason.LateRise.Kind:    inseparable + `a fixed cost from growth`,
}

const inseparable = `cannot tell: these sizes do not separate `

// Agreement words how the growth of a fit stands to its declared complexity.
func Agreement(f result.Fit) exhibit.Cell {
	switch {
	case f.Declared == "":
		return exhibit.Cell{}
	case f.Agreement == result.Agrees:
		return exhibit.Cell{Text: f.Agreement, Tone: exhibit.Good}
	case f.Agreement == result.Better:
		return exhibit.Cell{Text: "within the bound", Tone: exhibit.Good}
	case f.Agreement == result.Steeper:
		return exhibit.Cell{Text: "somewhat steeper", Tone: exhibit.Warning}
	case f.WorseBy > 0:
		return exhibit.Cell{Text: fmt.Sprintf("worse than declared, by %s× from n = %s", unit.Number(f.WorseBy), unit.Number(f.WorseFrom)), Tone: exhibit.Bad}
	case f.Agreement == result.Worse:
		return exhibit.Cell{Text: "worse than declared", Tone: exhibit.Bad}
	}
	return exhibit.Cell{Text: f.Agreement, Tone: exhibit.Muted}
}

// SizeRule words a chain of crossovers: "insertion below about 40, standard above".
func SizeRule(chain []result.Crossover) string {
	parts := []string{chain[0].Below + " below about " + About(chain[0].Sweep, chain[0].Size)}
	for _, c := range chain[1:] {
		parts = append(parts, c.Below+" up to about "+About(c.Sweep, c.Size))
	}
	return strings.Join(parts, ", ") + ", " + chain[len(chain)-1].Above + " above"
}

// About spells an estimated place on a sweep's axis. A size is whole.
func About(s result.Sweep, x float64) string {
	if s.Axis == "" {
		x = math.Round(x)
	}
	return unit.Number(phrase.Roughly(x))
}
