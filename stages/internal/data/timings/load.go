package timings

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
)

// Intact returns an error if a turn's histogram cannot be read.
func Intact(t *result.Timings) error {
	for _, s := range t.Series {
		for _, turn := range s.Turns {
			if len(metric.LatenciesOf(turn)) > 0 {
				continue
			}
			if _, err := metric.DecodeLatency(turn.Latency); err != nil {
				return fmt.Errorf("%w: that of %s%s in round %d", err, s.Candidate, phrase.At(s.Case), turn.Round)
			}
		}
	}
	return nil
}

// Unloaded returns a case without its level of load. Capacity belongs to that
// case, and the series of each level has a copy.
func Unloaded(t *result.Timings, c result.Case) result.Case {
	c = c.Without(t.Load.Axis)
	if c == (result.Case{Distribution: "random"}) {
		return result.Case{} // the study asked for no input
	}
	return c
}

// TooFew returns the caveat, if any, on series that timed too few operations for a percentile.
func TooFew(t *result.Timings, m metric.Metric) []result.Reason {
	var short suspects
	for i := range t.Series {
		if s := &t.Series[i]; s.Status == result.OK {
			short.add(s.Candidate, s.Case, float64(m.Short(s)))
		}
	}
	return short.as(reason.TooFewOperations.Quoting(m.Name))
}

// shares returns how much of all cores the generator and the candidate took over a series' turns.
func shares(s *result.Series, load *result.Load) (generator, candidate float64) {
	var elapsed float64
	for _, turn := range s.Turns {
		generator, candidate, elapsed = generator+turn.GeneratorCPU, candidate+turn.CandidateCPU, elapsed+turn.Elapsed
	}
	whole := max(1, elapsed*float64(load.Cores))
	return generator / whole, candidate / whole
}

// A machine is crowded when this much of it is busy, and the generator takes this much.
const crowdedBusy, crowdedGenerator = 0.85, 0.25

func loadWarnings(t *result.Timings) []result.Reason {
	var behind, starved, crowded suspects
	var failing []result.Reason
	for i := range t.Series {
		s := &t.Series[i]
		if s.Status != result.OK {
			continue
		}
		if s.Starved() {
			starved.add(s.Candidate, s.Case, 1)
		}
		if s.Behind() {
			behind.add(s.Candidate, s.Case, 1)
		} else if generator, candidate := shares(s, t.Load); generator >= crowdedGenerator && generator+candidate >= crowdedBusy {
			crowded.add(s.Candidate, s.Case, generator)
		}
		var errors, operations int64
		var first string
		for _, turn := range s.Turns {
			errors, operations, first = errors+turn.Errors, operations+turn.Operations, cmp.Or(first, turn.Error)
		}
		if errors > 0 && !slices.ContainsFunc(failing, func(r result.Reason) bool { return r.Candidates[0] == s.Candidate }) {
			failing = append(failing, reason.FailedOperations.Of(s.Candidate).At(s.Case).With(float64(errors), float64(operations)).Quoting(first))
		}
	}
	return slices.Concat(behind.as(reason.GeneratorBehind), starved.as(reason.Starved), failing, crowded.as(reason.ProcessorFull))
}
