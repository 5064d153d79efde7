package languages

import "github.com/assay/assay/stages/internal/lang/script"

// A Cell is a whole program in a study, in any language.
type Cell = script.Cell
