package sheet

import (
	"fmt"
	"io"
	"strings"
	"testing"
)

func TestUnitsInCells(t *testing.T) {
	for text, want := range map[string]string{
		"p99\n99.5 ms\n1.71 s\n0\n3µs":       "[p99_ns] [[99500000] [1710000000] [0] [3000]]",
		"a;p99\nx;99,5 ms\ny;1,5 mins\nz;NA": "[a p99_ns] [[x 99500000] [y 90000000000] [z ]]",
		"p99_ms\n118.5 ms\n2 s\n7":           "[p99_ms] [[118.5] [2000] [7]]",
		"Disk (GiB),ram\n512 MiB,1.5KB":      "[Disk (GiB) ram_bytes] [[0.5 1536]]",
		"p99_min\n2 ms":                      "[p99_min_ns] [[2000000]]",
		"window,link\n5m,10 Mb\n1h,1 Gb":     "[window link] [[5m 10 Mb] [1h 1 Gb]]",
		"p99\n118 ms\n7\n1 s":                `line 3: "7" has no unit`,
		"p99\n118 ms\n1 s\ntimeout":          `line 4: "timeout" is not a number`,
		"p99\n118 ms\n1 s\n3 MB":             `line 4: "3 MB" is not a number`,
		"p99,p99_ns\n1 s,1":                  `would both be p99_ns`,
	} {
		f := &File{Read: func(read func(io.Reader) error) error { return read(strings.NewReader(text)) }}
		s, err := f.CSV()
		got := fmt.Sprint(err)
		if err == nil {
			rows, _ := s.Rows(nil)
			got = fmt.Sprint(rows.Columns, rows.Cells)
		}
		if !strings.Contains(got, want) {
			t.Errorf("%q gives %s, want %s", text, got, want)
		}
	}
}
