package export

import (
	"bufio"
	"encoding/csv"
	"slices"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages"
	"github.com/assay/assay/stages/result"
)

func writeCSV(w *bufio.Writer, r *exec.Result) error {
	rows, err := stages.Rows(r)
	if err != nil {
		return err
	}
	out := csv.NewWriter(w)
	var guarded []string
	for _, row := range slices.Concat([][]string{rows.Columns}, rows.Cells) {
		guarded = guarded[:0]
		for _, cell := range row {
			guarded = append(guarded, result.Guard(cell))
		}
		if err := out.Write(guarded); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}
