package exec

import (
	"fmt"
	"strings"
)

// The names of the parts that more than their own stage must recognise. A part's name
// is stored and hashed, so it is an identifier although it reads as words: none of
// these may be reworded.

// SettingsPart names the part that holds a stage's own settings.
const SettingsPart = "a setting of the stage"

// CandidatePart names the part that holds what a candidate is.
func CandidatePart(candidate string) string { return fmt.Sprintf("candidate %q", candidate) }

// A Family is the parts of one sort, each of which is about one thing.
type Family string

// The families.
const (
	Blocks Family = "the block file=" // each holds a file= block of the study
	Code   Family = "the code of "    // each holds a function, with all that it uses
)

// Name returns that of the family's part about a thing.
func (f Family) Name(thing string) string { return string(f) + thing }

// Has reports whether a part is of the family.
func (f Family) Has(p Part) bool { return strings.HasPrefix(p.Name, string(f)) }
