package stages

import (
	"slices"
	"testing"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/kind"
	"github.com/assay/assay/stages/internal/measure/schedule"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

func TestARematchIsSampledByItsOwnThresholds(t *testing.T) {
	study, faults := doc.Parse("s.md", []byte("```toml config\nsizes = [1]\nrepetitions = 5\n```\n"+
		"```toml stage=propose\ncandidate = [{ name = \"now\", command = \"true\" }]\n```\n"+
		"```toml stage=verify\n```\n```toml stage=benchmark\n```\n```toml stage=compare\n```\n"), nil)
	ordinary, more := exec.NewPlan(study, Kinds())
	if err := append(faults, more...).Err(); err != nil {
		t.Fatal(err)
	}
	plan, err := Rematch{Name: "now", Gate: Gate{Share: 0.05, Metrics: []string{"cpu_time", "time"}, Subject: Rematches{"now": "then"}}}.Plan(ordinary)
	if err != nil {
		t.Fatal(err)
	}
	timing := plan.Step("benchmark")
	if timing.Input(result.Checks) != nil || timing.Config.Repetitions != nil || ordinary.Step("benchmark").Config.Repetitions == nil {
		t.Error("the rematch, and only it, must be unverified and sampled until decided")
	}
	if got := kind.Objectives(timing); !slices.Equal(got, []string{"cpu_time", "time"}) {
		t.Errorf("rounds are taken for %v", got)
	}

	// Changes of up to 3% either way are within the tolerance, though not within min_difference.
	timings := &result.Timings{Series: []result.Series{{Candidate: "now", Status: result.OK}, {Candidate: "then", Status: result.OK}}}
	for round := range stats.NextLook(20) {
		for i, ns := range []float64{1000, 1000 + float64(30-60*(round%2))} {
			s := &timings.Series[i]
			s.Samples, s.Rounds = append(s.Samples, ns), append(s.Rounds, round)
		}
	}
	open := func(step *exec.Step) []schedule.Need {
		field := schedule.Field{Step: step, Names: []string{"now", "then"}, Cases: 1, Metrics: []string{metric.Time.Name}}
		return slices.DeleteFunc(schedule.DemandOn(field).Needs(timings), func(n schedule.Need) bool { return n.Minor })
	}
	if own, usual := open(timing), open(ordinary.Step("benchmark")); len(own) != 0 || len(usual) != 1 {
		t.Errorf("the rematch needs %v and the study %v; want only the study to need more rounds", own, usual)
	}
}
