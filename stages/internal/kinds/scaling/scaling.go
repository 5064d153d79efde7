// Package scaling is the stage that fits growth to the measured sizes, holds it
// against the declared complexity, and finds where candidates change places.
// It is pure, and says "cannot tell" where the sizes do not separate two models.
package scaling

import (
	"slices"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/data/timings"
	"github.com/assay/assay/stages/internal/kind"
	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
)

// maxRivals bounds the search for crossovers, which takes every pair.
const maxRivals = 50

// Kind returns the scaling stage.
func Kind() *exec.Kind {
	return kind.New(kind.Spec[struct{}, result.Scaling]{
		Kind: exec.Kind{
			Name: "scaling", Version: 1, Mode: exec.Pure,
			Config: []string{"alpha", "min_difference"},
			Gives:  []string{result.Growth},
		},
		Check: func(d *exec.Draft) *struct{} {
			s := &struct{}{}
			exec.Settings(d, s)
			d.Need(result.Times)
			d.Want(result.Candidates)
			return s
		},
		Run:     run,
		Present: present,
		Rows:    rows,
	})
}

func run(job *exec.Job, _ *struct{}) (*result.Scaling, error) {
	t, err := exec.Read[result.Timings](job, result.Times)
	if err != nil {
		return nil, err
	}
	proposal, err := exec.Read[result.Proposal](job, result.Candidates)
	if err != nil {
		return nil, err
	}
	declared := map[string]result.Candidate{}
	if proposal != nil {
		for _, c := range proposal.Candidates {
			declared[c.Name] = c
		}
	}
	config := job.Step.Config
	out := &result.Scaling{
		Fits: []result.Fit{}, SpaceFits: []result.Fit{}, Crossovers: []result.Crossover{}, Rules: []result.SizeRule{}, Alpha: config.Alpha,
	}
	all := timings.Curves(t)
	addFits(out, t.Names, slices.Concat(all...), declared)
	addCrossovers(out, all, search{t.Design, config.Alpha, config.MinDifference})
	return out, nil
}

func addFits(out *result.Scaling, names []string, curves []timings.Curve, declared map[string]result.Candidate) {
	byName := map[string][]timings.Curve{}
	for _, c := range curves {
		byName[c.Candidate] = append(byName[c.Candidate], c)
	}
	for _, name := range names {
		var times, spaces []growth
		for _, c := range byName[name] {
			g := timeGrowth(c, declared[name].Time, out.Alpha)
			times, out.Fits = append(times, g), append(out.Fits, g.Fit)
			if g, ok := spaceGrowth(c, declared[name].Space, out.Alpha); ok {
				spaces, out.SpaceFits = append(spaces, g), append(out.SpaceFits, g.Fit)
			}
		}
		reason.Remark(&out.Remarks, append(worse(times), worse(spaces)...)...)
	}
}

func addCrossovers(out *result.Scaling, all [][]timings.Curve, s search) {
	var crowded []int
	for _, curves := range all {
		curves = slices.DeleteFunc(curves, func(c timings.Curve) bool { return len(c.Series) < 2 })
		switch {
		case len(curves) < 2:
			continue
		case len(curves) > maxRivals:
			crowded = append(crowded, len(curves))
			continue
		}
		found := s.crossovers(curves)
		out.Crossovers = append(out.Crossovers, found...)
		if chain := lead(curves, found); chain != nil {
			out.Rules = append(out.Rules, result.SizeRule{Distribution: curves[0].Distribution, Text: rule(chain)})
		}
	}
	if crowded != nil {
		reason.Remark(&out.Remarks, reason.Crowded.Counting(crowded[0], maxRivals))
	}
}

func rows(out *result.Scaling) result.Rows {
	rows := result.Rows{Columns: []string{
		"candidate", "distribution", "of", "model", "exponent", "exponent_low", "exponent_high",
		"fixed_cost", "relative_error", "declared", "agreement",
	}}
	for _, f := range slices.Concat(out.Fits, out.SpaceFits) {
		model := ""
		if f.Model != nil {
			model = *f.Model
		}
		rows.Cells = append(rows.Cells, []string{
			f.Candidate, f.Distribution, f.Of, model, result.Cell(f.Exponent), result.Cell(f.ExponentLow), result.Cell(f.ExponentHigh),
			result.Cell(f.FixedCost), result.Cell(f.Error), f.Declared, f.Agreement,
		})
	}
	return rows
}
