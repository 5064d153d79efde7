package stages

import (
	"github.com/assay/assay/exec"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/kind"
	"github.com/assay/assay/stages/internal/kinds/memory"
	"github.com/assay/assay/stages/internal/kinds/propose"
	"github.com/assay/assay/stages/result"
)

// A MemoryView gives the sections of the terminal view.
type MemoryView = memory.View

// EstimationCases lists the cases on which growth is fitted.
func EstimationCases(t *result.Timings) exhibit.Exhibit { return memory.EstimationCases(t) }

// Methods returns the names of the candidates of a propose stage, and nil for any other.
func Methods(step *exec.Step) (names []string) {
	if s := kind.Settings[propose.Settings](step); s != nil {
		for _, c := range s.Declared().Candidates {
			names = append(names, c.Name)
		}
	}
	return names
}

// Activate lets only one candidate of a propose stage be run, apart from an oracle.
func Activate(step *exec.Step, name string) { kind.Settings[propose.Settings](step).Activate(name) }
