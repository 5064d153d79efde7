package doc

// Limits on a study. Each lies far above real use; they keep the Markdown and
// TOML libraries away from input on which they are quadratic or recurse deeply.
const (
	MaxStudyBytes   = 8 << 20   // size of the file
	MaxStages       = 1000      // stage blocks
	MaxCases        = 1_000_000 // sizes times distributions times combinations
	MaxAxes         = 20        // keys of [axes]
	MaxCombinations = 10_000    // of one value on each of those
	MaxNesting      = 64        // lists and quotes, brackets in prose, TOML tables and arrays
	MaxMarks        = 2000      // runs of [ < * _ ~ and ` in one paragraph or table row
	MaxKeyBytes     = 1000      // one TOML key
)
