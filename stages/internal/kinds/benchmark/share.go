package benchmark

import (
	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/driver/gobench"
	"github.com/assay/assay/stages/internal/kind"
	"github.com/assay/assay/stages/internal/measure/field"
	"github.com/assay/assay/stages/internal/rig"
	"github.com/assay/assay/stages/result"
)

// CollectorOff reports that a step, which may be nil, is a benchmark stage that times with the collector off.
func CollectorOff(step *exec.Step) bool {
	s := kind.Settings[settings](step)
	return s != nil && s.GC == "off"
}

// A BenchCase is what was run in one case of testing.B benchmarks, for a later stage that runs it again.
type BenchCase struct {
	Proposal *result.Proposal `json:"-"`
	Benches  map[string]gobench.Bench
	Failing  map[string][]gobench.Bench
}

// BenchCases returns those of a finished benchmark stage, from what it has stored.
func BenchCases(done *exec.Result) (map[result.Case]BenchCase, error) {
	st, err := newStage(done.Job, kind.Settings[settings](done.Step))
	if err != nil {
		return nil, err
	}
	g, cases := st.begin(), map[result.Case]BenchCase{}
	for _, c := range st.cases {
		spec := g.spec(c)
		cases[c] = BenchCase{spec.Proposal, spec.Benches, spec.Failing}
	}
	return cases, nil
}

// Enter calibrates the benchmarks of some candidates, and brings them into a field.
func (c BenchCase) Enter(r *rig.Rig, f *field.Field, names []string) error {
	v := &visitor{caseSpec: caseSpec{Names: names, Benches: c.Benches, Failing: c.Failing}, rig: r, field: f}
	v.Candidates = map[string]known{}
	return v.enterBenches()
}
