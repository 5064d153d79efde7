package stages

import (
	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/gate"
	"github.com/assay/assay/stages/internal/kind"
	"github.com/assay/assay/stages/internal/kinds/benchmark"
	"github.com/assay/assay/stages/internal/kinds/compare"
	"github.com/assay/assay/stages/result"
)

// A Gate is a limit on worsening. Its Subject is one of the three types below.
type (
	Gate       = gate.Gate
	Rematches  = gate.Rematches
	Record     = gate.Record
	NextRecord = gate.NextRecord
)

// SampleFor has the timings that a compare stage reads sampled until a gate has its answers.
// It changes no key, so stored rounds are kept and added to.
func SampleFor(g Gate, comparing *exec.Step) { kind.Settings[compare.Settings](comparing).SampleFor(g) }

// TimeUntouched has a benchmark stage, in its next run, time the Go benchmarks that are untouched too.
func TimeUntouched(timing *exec.Step) { benchmark.TimeUntouched(timing) }

// Price judges by how much the ratio of a test over all cases has risen since a record.
func Price(then, now result.Overall, share float64) result.Judgement {
	return gate.Price(then, now, share)
}
