package stages

import (
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/kinds/explain"
	"github.com/assay/assay/stages/internal/stacks"
	"github.com/assay/assay/stages/result"
)

// Pprof returns one side's profile of an explain stage in the format of "go tool pprof".
func Pprof(s *result.Stacks) ([]byte, error) { return stacks.Pprof(s) }

// ExplanationTable returns the table that says most of an explanation, with its case in its head and its sentence as its note.
func ExplanationTable(e result.Explanation) *exhibit.Table { return explain.Brief(e) }

// AllocationTable is ExplanationTable for what the two allocate. It is nil unless the second allocates more in some function.
func AllocationTable(e result.Explanation) *exhibit.Table { return explain.BriefAllocations(e) }
