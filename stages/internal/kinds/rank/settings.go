package rank

import (
	"fmt"
	"maps"
	"slices"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/kind"
	"github.com/assay/assay/stages/internal/kinds/optimize"
	"github.com/assay/assay/stages/result"
)

// maxPrecisions is more panels than a figure has room for.
const maxPrecisions = 24

type settings struct {
	AtCU           float64            `toml:"at_cu"`
	AtIter         int                `toml:"at_iter"`
	Precisions     []float64          `toml:"precision"`
	Targets        map[string]float64 `toml:"targets"`
	Correction     string             `toml:"correction" oneof:"holm,bonferroni,none"`
	HigherIsBetter bool               `toml:"higher_is_better"`
	// Better says the same as HigherIsBetter, which check sets from it.
	Better string `toml:"better" oneof:"lower,higher" json:"-"`
	// Assumed is set for imported scores of which the stage does not say which way is better.
	// It is a fault of the run and not of the plan, so that a stored report of such a study opens.
	Assumed bool `toml:"-"`

	// The rest only say what is shown.
	ShowCI      bool     `toml:"show_ci" json:"-"`
	Convergence []string `toml:"convergence" json:"-"`
	Band        string   `toml:"band" oneof:"iqr,minmax,std,none" json:"-"`
	Center      string   `toml:"center" oneof:"median,mean" json:"-"`
	LogX        bool     `toml:"log_x" json:"-"`
	LogY        bool     `toml:"log_y" json:"-"`
}

func (s *settings) query() optimize.Query {
	return optimize.Query{AtCU: s.AtCU, AtIter: s.AtIter, Precisions: s.Precisions, Targets: s.Targets}
}

func check(d *exec.Draft) *settings {
	s := &settings{Precisions: []float64{1}, Correction: "holm", Band: "iqr", Center: "median", LogX: true, LogY: true}
	source := d.Need(result.Trials)
	if !exec.Settings(d, s) {
		return s
	}
	s.checkNumbers(d)
	if d.Has("better") && d.Has("higher_is_better") {
		d.Fault("better", "better and higher_is_better say the same; keep one")
	}
	s.HigherIsBetter = s.HigherIsBetter || s.Better == result.Higher
	if source != nil && source.Kind != optimize.Name {
		s.Assumed = !d.Has("better") && !d.Has("higher_is_better")
		for _, key := range []string{"at_cu", "at_iter", "precision", "targets", "convergence", "band", "center", "log_x", "log_y"} {
			if d.Has(key) {
				d.Fault(key, fmt.Sprintf("%s needs traces, and stage %q gives only final scores; remove it", key, source.ID))
			}
		}
	}
	if of := kind.Settings[optimize.Settings](source); of != nil {
		s.checkAgainst(d, of)
		of.Ask(s.query())
	}
	return s
}

func finite(x float64) bool { return result.Finite(x) != nil }

func (s *settings) checkNumbers(d *exec.Draft) {
	switch {
	case !finite(s.AtCU) || s.AtCU < 0:
		d.Fault("at_cu", "at_cu must be a positive number of compute units")
	case s.AtIter < 0:
		d.Fault("at_iter", "at_iter must be a positive number of evaluations")
	case s.AtCU > 0 && s.AtIter > 0:
		d.Fault("at_iter", "at_cu and at_iter are both set; keep one, or write two rank stages")
	}
	unfit := func(p float64) bool { return p < 0 || !finite(p) }
	if n := len(s.Precisions); n == 0 || n > maxPrecisions || slices.ContainsFunc(s.Precisions, unfit) {
		d.Fault("precision", fmt.Sprintf("precision must be a distance from the optimum, such as 0.01, or a list of up to %d", maxPrecisions))
	}
}

func (s *settings) checkAgainst(d *exec.Draft, of *optimize.Settings) {
	if s.HigherIsBetter {
		key := "higher_is_better"
		if d.Has("better") {
			key = "better"
		}
		d.Fault(key, "optimize minimises, so lower is better; remove "+key+", and negate a function that is to be maximised")
	}
	names := of.FunctionNames()
	known := func(path, name string) {
		if _, ok := slices.BinarySearch(names, name); !ok {
			d.Fault(path, fmt.Sprintf("no function is called %.60q; %s", name, doc.Suggest(name, names)))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Targets)) {
		known("targets", name)
		if !finite(s.Targets[name]) {
			d.Fault("targets", fmt.Sprintf("the target of %.60q must be a finite number", name))
		}
	}
	for i, name := range s.Convergence {
		known(fmt.Sprintf("convergence[%d]", i), name)
	}
}
