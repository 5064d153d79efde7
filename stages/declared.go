package stages

import (
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/stages/internal/kind"
	"github.com/assay/assay/stages/internal/kinds/optimize"
	"github.com/assay/assay/stages/internal/kinds/propose"
	"github.com/assay/assay/stages/result"
)

// Declared returns a proposal as the study's text has it, with nothing that comes
// from files. It is nil unless the step is a propose stage.
func Declared(step *exec.Step) *result.Proposal {
	if s := kind.Settings[propose.Settings](step); s != nil {
		return s.Declared()
	}
	return nil
}

// An Entrant is a candidate or an optimizer as the study declares it.
type Entrant struct {
	Name string
	// Recipe is the same for two that name the same code with the same settings.
	Recipe cache.Key
}

// Entrants lists those that a stage chooses among. Imported ones have no recipe,
// and are left out.
func Entrants(choice *exec.Step) (all []Entrant) {
	if p := Declared(choice.Input(result.Candidates)); p != nil {
		for _, c := range input.Only(p, nil).Candidates {
			name := c.Name
			c.Name = ""
			all = append(all, Entrant{name, cache.KeyOf(c)})
		}
	} else if rank := choice.Input(result.Ranks); rank != nil {
		if s := kind.Settings[optimize.Settings](rank.Source()); s != nil {
			for _, o := range s.Optimizers {
				all = append(all, Entrant{o.Name, o.Recipe()})
			}
		}
	}
	return all
}
