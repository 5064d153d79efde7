package export

import (
	"bufio"
	"encoding/csv"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages"
	"github.com/assay/assay/stages/result"
)

func writeCSV(w *bufio.Writer, r *exec.Result) error {
	out := csv.NewWriter(w)
	var guarded []string
	record := func(row []string) error {
		guarded = guarded[:0]
		for _, cell := range row {
			guarded = append(guarded, result.Guard(cell))
		}
		return out.Write(guarded)
	}
	each := eachRow
	if r.Step.Kind == "optimize" {
		each = stages.WriteTrials
	}
	if err := each(r, record); err != nil {
		return err
	}
	out.Flush()
	return out.Error()
}

// eachRow gives record the header and then every row.
func eachRow(r *exec.Result, record func([]string) error) error {
	rows, err := stages.Rows(r)
	if err == nil {
		err = record(rows.Columns)
	}
	for i := 0; err == nil && i < len(rows.Cells); i++ {
		err = record(rows.Cells[i])
	}
	return err
}
