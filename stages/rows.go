package stages

import (
	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/data/sheet"
	"github.com/assay/assay/stages/internal/kind"
)

// MaxShownRows is how many rows a report shows of one stage.
const MaxShownRows = sheet.MaxShown

// PackedRows is the field of an output that holds rows as gzip.
const PackedRows = "tsv_gz"

// SamePackedRows reports whether two values of that field hold the same rows. Their bytes may
// differ all the same, since another release of Go may compress otherwise.
func SamePackedRows(a, b []byte) bool { return sheet.SamePacked(a, b) }

// HasDates reports whether a finished stage has rows with a column of dates.
func HasDates(r *exec.Result) bool {
	rows, _ := kind.Rows(r) // with an error there are none
	for c := range rows.Columns {
		if calendar, _ := sheet.Dates(rows, c); calendar != nil {
			return true
		}
	}
	return false
}
