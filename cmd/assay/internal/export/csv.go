package export

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages"
	"github.com/assay/assay/stages/result"
)

func writeCSV(w *bufio.Writer, r *exec.Result) error {
	if r.Step.Kind == "optimize" {
		return writeRecords(w, r, stages.WriteTrials)
	}
	return writeRecords(w, r, eachRow)
}

// Samples returns as CSV what a report itself holds of a stage: of optimizers, a row for each trial.
func Samples(r *exec.Result) ([]byte, error) {
	var out bytes.Buffer
	err := writeRecords(&out, r, eachRow)
	return out.Bytes(), err
}

func writeRecords(w io.Writer, r *exec.Result, each func(*exec.Result, func([]string) error) error) error {
	out := csv.NewWriter(w)
	var guarded []string
	record := func(row []string) error {
		guarded = guarded[:0]
		for _, cell := range row {
			guarded = append(guarded, result.Guard(cell))
		}
		return out.Write(guarded)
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
	if err != nil {
		return err
	}
	var head, last []string
	if slices.Contains(r.Step.Gives, result.Times) {
		t, err := exec.Decode[result.Timings](r)
		if err != nil {
			return err
		}
		if text := legend(t); text != "" {
			head, last = []string{result.Legend}, []string{text}
		}
	}
	err = record(slices.Concat(rows.Columns, head))
	for i := 0; err == nil && i < len(rows.Cells); i++ {
		err = record(append(slices.Clip(rows.Cells[i]), last...))
	}
	return err
}

// legend says what a header cannot: "threads:axis hit_rate:higher:%25". Every row
// has it, so that it outlasts sorting and filtering.
func legend(t *result.Timings) string {
	var entries []string
	for _, axis := range result.Columns(t.Series)[result.FixedAxes:] {
		entries = append(entries, url.QueryEscape(axis)+":axis")
	}
	for _, d := range describe(t) {
		entry := url.QueryEscape(d.column) + ":" + d.better + ":" + url.QueryEscape(d.unit)
		if d.exact {
			entry += ":exact"
		}
		entries = append(entries, strings.TrimRight(entry, ":"))
	}
	return strings.Join(entries, " ")
}
