package benchmark

import (
	"github.com/assay/assay/stages/internal/driver/gobench"
	"github.com/assay/assay/stages/internal/measure/calibrate"
	"github.com/assay/assay/stages/internal/measure/round"
	"github.com/assay/assay/stages/result"
)

// timeBenches runs the rounds of testing.B benchmarks. Their set-up does not count against the budget.
func (v *visitor) timeBenches() ([]result.Series, error) {
	if err := v.enterBenches(); err != nil {
		return nil, err
	}
	return v.field.Run(v.Rules)
}

func (v *visitor) enterBenches() error {
	set, first := v.rig.Builds, len(v.Candidates) == 0
	var drivers []*gobench.Driver // of the field's entrants
	err := v.field.Enter(v.Names, func(s *result.Series) (e round.Entrant, err error) {
		b, ok := v.Benches[s.Candidate]
		if !ok {
			return e, &result.Failure{Cause: result.Skipped, Message: "skipped: it has no such benchmark"}
		}
		d, err := gobench.New(set, s.Candidate, b, v.Failing[s.Candidate])
		if err == nil && first {
			d.Late = v.Late
			err = set.Unpaused(d.Calibrate)
		}
		if err == nil {
			drivers = append(drivers, d)
		}
		return round.Entrant{Driver: d}, err
	})
	if err != nil {
		return err
	}
	if first {
		gobench.Match(drivers)
	}
	for i, d := range drivers {
		e := &v.field.Entrants[i]
		if first {
			v.Candidates[e.Name] = known{Pace: benchPace(d.Setting), Bench: d.Setting}
		}
		e.Pace, d.Setting = v.Candidates[e.Name].Pace, v.Candidates[e.Name].Bench
		d.Calls = e.Pace.Fixed
	}
	gobench.Together(drivers)
	return nil
}

func benchPace(s gobench.Setting) calibrate.Pace {
	const warmedBelow = 100e6 // nanoseconds of a run
	p := calibrate.Pace{Call: s.Estimate, Wall: s.Estimate + s.Untimed/float64(s.Calls), Fixed: s.Calls}
	if p.Wall*float64(s.Calls) < warmedBelow {
		p.Warmup = 1
	}
	return p
}

// failingBenches picks, of what was found for each candidate, the benchmarks that failed.
func failingBenches(candidates []result.Candidate, found [][]gobench.Bench) map[string][]gobench.Bench {
	failing := map[string][]gobench.Bench{}
	for i, c := range candidates {
		for _, b := range found[i] {
			if b.Failed {
				failing[c.Name] = append(failing[c.Name], b)
			}
		}
	}
	return failing
}
