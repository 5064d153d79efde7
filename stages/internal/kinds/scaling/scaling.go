// Package scaling is the stage that fits growth to the measured sizes, holds it
// against the declared complexity, and finds where candidates change places.
// It is pure, and says "cannot tell" where the sizes do not separate two models.
package scaling

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/data/timings"
	"github.com/assay/assay/stages/internal/kind"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/say"
)

// maxRivals bounds the search for crossovers, which takes every pair.
const maxRivals = 50

type settings struct {
	Axis string `toml:"axis" json:",omitempty"`
}

// checkAxis finds a wrong axis before anything is measured.
func (s *settings) checkAxis(d *exec.Draft, config doc.Config) {
	numeric := []string{result.SizeAxis}
	for _, name := range slices.Sorted(maps.Keys(config.Axes)) {
		if slices.ContainsFunc(config.Axes[name], doc.AxisValue.IsNumber) {
			numeric = append(numeric, name)
		}
	}
	if s.Axis != "" && !slices.Contains(numeric, s.Axis) {
		d.Fault("axis", fmt.Sprintf("no axis of numbers is called %.60q; %s", s.Axis, doc.Suggest(s.Axis, numeric)))
	}
}

// axis returns the one to fit along.
func (s *settings) axis(job *exec.Job, t *result.Timings) (string, error) {
	switch varying := timings.Varying(t); {
	case s.Axis != "" && !slices.Contains(result.Columns(t.Series), s.Axis) && len(t.Series) > 0:
		return "", job.Fault("axis", fmt.Sprintf("the timings have no axis %.60q; %s", s.Axis, doc.Suggest(s.Axis, append(varying, result.SizeAxis))))
	case s.Axis == "" && len(varying) > 1 && varying[0] != result.SizeAxis:
		return "", job.Fault("", fmt.Sprintf("%s vary, and size does not; say which to fit, as in axis = %q", phrase.List(varying), varying[0]))
	}
	return cmp.Or(s.Axis, timings.DefaultAxis(t)), nil
}

// Kind returns the scaling stage.
func Kind() *exec.Kind {
	return kind.New(kind.Spec[settings, result.Scaling]{
		Kind: exec.Kind{
			Name: "scaling", Mode: exec.Pure,
			Config: []string{"alpha", "min_difference"},
			Gives:  []string{result.Growth},
		},
		Check: func(d *exec.Draft) *settings {
			s := &settings{}
			exec.Settings(d, s)
			if times := d.Need(result.Times); times != nil && times.Kind == "benchmark" {
				s.checkAxis(d, times.Config)
			}
			d.Want(result.Candidates)
			return s
		},
		Run:     run,
		Present: present,
		Rows:    rows,
	})
}

func run(job *exec.Job, s *settings) (*result.Scaling, error) {
	t, err := exec.Read[result.Timings](job, result.Times)
	if err != nil {
		return nil, err
	}
	proposal, err := exec.Read[result.Proposal](job, result.Candidates)
	if err != nil {
		return nil, err
	}
	axis, err := s.axis(job, t)
	if err != nil {
		return nil, err
	}
	declared := map[string]result.Candidate{}
	if proposal != nil && axis == result.SizeAxis { // a complexity is declared in terms of size
		for _, c := range proposal.Candidates {
			declared[c.Name] = c
		}
	}
	config := job.Step.Config
	out := &result.Scaling{
		Fits: []result.Fit{}, SpaceFits: []result.Fit{}, Crossovers: []result.Crossover{}, Rules: []result.SizeRule{}, Alpha: config.Alpha,
	}
	all := timings.Curves(t, axis)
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
		var times, spaces []result.Fit
		for _, c := range byName[name] {
			g := timeGrowth(c, declared[name].Time, out.Alpha)
			times, out.Fits = append(times, g), append(out.Fits, g)
			if g, ok := spaceGrowth(c, declared[name].Space, out.Alpha); ok {
				spaces, out.SpaceFits = append(spaces, g), append(out.SpaceFits, g)
			}
		}
		say.Remark(&out.Remarks, append(worse(times), worse(spaces)...)...)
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
			out.Rules = append(out.Rules, result.SizeRule{Sweep: curves[0].Sweep, Text: say.SizeRule(chain)})
		}
	}
	if crowded != nil {
		say.Remark(&out.Remarks, reason.Crowded.Counting(crowded[0], maxRivals))
	}
}

func rows(out *result.Scaling) result.Rows {
	rows := result.Rows{Columns: []string{
		"candidate", "distribution", "of", "model", "exponent", "exponent_low", "exponent_high",
		"fixed_cost", "relative_error", "declared", "agreement",
	}}
	fits := slices.Concat(out.Fits, out.SpaceFits)
	shared := make([]result.Case, len(fits))
	for i, f := range fits {
		shared[i] = result.Case{Size: f.AtSize, Name: f.Name, Axes: f.Axes}
	}
	// What else tells one sweep from another.
	others := slices.DeleteFunc(result.Columns(shared), func(axis string) bool {
		return !slices.ContainsFunc(shared, func(c result.Case) bool { return c.On(axis) != result.Case{}.On(axis) })
	})
	rows.Columns = append(rows.Columns, others...)
	for i, f := range fits {
		model := ""
		if f.Model != nil {
			model = *f.Model
		}
		rows.Cells = append(rows.Cells, []string{
			f.Candidate, f.Distribution, f.Of, model, result.Cell(f.Exponent), result.Cell(f.ExponentLow), result.Cell(f.ExponentHigh),
			result.Cell(f.FixedCost), result.Cell(f.Error), f.Declared, f.Agreement,
		})
		for _, axis := range others {
			rows.Cells[i] = append(rows.Cells[i], shared[i].On(axis).Text)
		}
	}
	return rows
}
