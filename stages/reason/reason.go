// Package reason lists every kind of finding: caveats, grounds for ruling a
// candidate out, and what a decision rests on. It has no English. Package say words
// each kind, and its sentence there shows what the fields of the result.Reason hold.
//
// The name of a kind and the order of its figures and texts are a stored format.
//
// The package is Assay's own; its API may change in any release.
package reason

import (
	"slices"

	"github.com/assay/assay/stages/result"
)

var kinds []string

func kind(name string) result.Reason {
	kinds = append(kinds, name)
	return result.Reason{Kind: name}
}

// Kinds returns the name of every kind.
func Kinds() []string { return slices.Clone(kinds) }
