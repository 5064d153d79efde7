package check

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/assay/assay/cmd/assay/internal/pipeline"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/proc"
)

// spinStudy has default sampling and an obvious winner, which gives the
// shortest record. The chosen candidate's time is in proportion to its passes.
const spinStudy = `# Spinning

'''toml config
sizes = [2000]
'''

'''go source
import "math/rand/v2"

func Gen(n int, _ string, r *rand.Rand) []uint64 {
	xs := make([]uint64, n)
	for i := range xs {
		xs[i] = r.Uint64()
	}
	return xs
}

func mix(xs []uint64, passes int) (h uint64) {
	for range passes {
		for _, x := range xs {
			h = (h ^ x) * 1099511628211
		}
	}
	return h
}

func Chosen(xs []uint64) uint64 { return mix(xs, %d) }

func Rival(xs []uint64) uint64 { return mix(xs, 40) }
'''

'''toml stage=propose
generator = "Gen"

[[candidate]]
name = "chosen"
func = "Chosen"

[[candidate]]
name = "rival"
func = "Rival"
'''

'''toml stage=benchmark
'''

'''toml stage=compare
'''

'''toml stage=select
'''
`

// BenchmarkRates makes a new record in each trial, and checks unchanged code
// and code that does 10% more work against it. Set the trials by -benchtime 100x.
func BenchmarkRates(b *testing.B) {
	b.Cleanup(proc.Shutdown)
	path := filepath.Join(b.TempDir(), "spin.md")
	write := func(passes int) {
		if err := os.WriteFile(path, fmt.Appendf(nil, strings.ReplaceAll(spinStudy, "'''", "```"), passes), 0o666); err != nil {
			b.Fatal(err)
		}
	}
	alarms := func(passes int) float64 {
		write(passes)
		out, err := Run(b.Context(), path, Options{Tolerance: DefaultTolerance})
		if err != nil {
			b.Fatal(err)
		}
		if out.Holds() {
			return 0
		}
		return 1
	}
	var falseAlarms, caught float64
	for b.Loop() {
		write(20)
		record(b, path)
		falseAlarms += alarms(20)
		caught += alarms(22)
	}
	b.ReportMetric(100*falseAlarms/float64(b.N), "false-alarms/100")
	b.ReportMetric(100*caught/float64(b.N), "caught/100")
}

func record(b *testing.B, path string) {
	plan, err := pipeline.Open(path, nil)
	if err != nil {
		b.Fatal(err)
	}
	rec, err := pipeline.Run(b.Context(), plan, exec.Options{Redo: []string{"benchmark"}})
	if err != nil {
		b.Fatal(err)
	}
	if _, err := rec.Write(pipeline.Output{Formats: []pipeline.Format{pipeline.JSON}, Notify: func(string) {}}); err != nil {
		b.Fatal(err)
	}
}
