// Package stages lists the kinds of stage and shows their outputs.
//
// The package is Assay's own; its API may change in any release.
package stages

import (
	"github.com/assay/assay/exec"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/kind"
	"github.com/assay/assay/stages/result"
)

// Present returns the exhibits of a finished stage.
func Present(r *exec.Result) ([]exhibit.Exhibit, error) { return kind.Present(r) }

// Caveats returns those of a stage's output.
func Caveats(r *exec.Result) ([]string, error) { return kind.Caveats(r) }

// Rows returns the output of a finished stage that gives result.Table.
func Rows(r *exec.Result) (result.Rows, error) { return kind.Rows(r) }
