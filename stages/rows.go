package stages

import "github.com/assay/assay/stages/internal/data/sheet"

// MaxShownRows is how many rows a report shows of one stage.
const MaxShownRows = sheet.MaxShown

// PackedRows is the field of an output that holds rows as gzip.
const PackedRows = "tsv_gz"

// SamePackedRows reports whether two values of that field hold the same rows. Their bytes may
// differ all the same, since another release of Go may compress otherwise.
func SamePackedRows(a, b []byte) bool { return sheet.SamePacked(a, b) }
