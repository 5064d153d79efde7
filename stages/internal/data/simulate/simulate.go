// Package simulate makes up timings with known truths, and runs pure stages on
// them, for the tests of the statistics.
package simulate

import (
	"context"
	"encoding/json"
	"math"
	"math/rand/v2"
	"strings"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/data/timings"
	"github.com/assay/assay/stages/internal/kind"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/result"
)

// A Machine draws samples. Each noise is the standard deviation of a log time.
type Machine struct {
	Rand             *rand.Rand
	Rounds, PerRound int
	Input            float64 // noise that all candidates of a round share
	Process          float64 // noise of one candidate in one round
	Sample           float64
	Drift            float64 // rise of the log time with each round
}

// Quiet returns a machine with 20 rounds of 5 samples and 1% noise of each sort.
func Quiet(seed uint64) Machine {
	return Machine{Rand: rand.New(rand.NewPCG(seed, seed)), Rounds: 20, PerRound: 5, Input: 0.01, Process: 0.01, Sample: 0.01}
}

// Case returns the series of one case, given true times in nanoseconds. The
// candidates are named a, b, c and so on.
func (m Machine) Case(size int, times ...float64) []result.Series {
	series := make([]result.Series, len(times))
	for round := range m.Rounds {
		shared := m.Input*m.Rand.NormFloat64() + m.Drift*float64(round)
		for i, ns := range times {
			level, s := shared+m.Process*m.Rand.NormFloat64(), &series[i]
			for range m.PerRound {
				s.Samples = append(s.Samples, ns*math.Exp(level+m.Sample*m.Rand.NormFloat64()))
				s.Rounds = append(s.Rounds, round)
			}
		}
	}
	for i := range series {
		s := &series[i]
		s.Candidate, s.Case, s.Status = string(rune('a'+i)), result.Case{Size: size, Distribution: "random"}, result.OK
		timings.Summarize(s)
	}
	return series
}

// Timings puts the series of several cases together.
func Timings(design result.Design, cases ...[]result.Series) *result.Timings {
	t := &result.Timings{Design: design}
	for _, series := range cases {
		for _, s := range series {
			t.Series, t.Names = append(t.Series, s), append(t.Names, s.Candidate)
		}
	}
	t.Names = phrase.Distinct(t.Names)
	return t
}

// Giver returns a kind of stage whose output is a given value. It reads the
// nearest stage that gives one of needs, if any are listed.
func Giver[T any](name, product string, output *T, needs ...string) *exec.Kind {
	return kind.New(kind.Spec[struct{}, T]{
		Kind: exec.Kind{Name: name, Mode: exec.Pure, Gives: []string{product}},
		Check: func(d *exec.Draft) *struct{} {
			if needs != nil {
				d.Need(needs...)
			}
			return &struct{}{}
		},
		Run: func(*exec.Job, *struct{}) (*T, error) { return output, nil },
	})
}

// Run runs a study with one stage of each kind, in order, and returns the last
// one's output and result. bodies holds the settings of some, by kind.
func Run[T any](bodies map[string]string, kinds ...*exec.Kind) (*T, *exec.Result, error) {
	var text strings.Builder
	for _, k := range kinds {
		text.WriteString("```toml stage=" + k.Name + "\n" + bodies[k.Name] + "\n```\n")
	}
	study, faults := doc.Parse("study.md", []byte(text.String()), nil)
	plan, more := exec.NewPlan(study, kinds)
	if err := append(faults, more...).Err(); err != nil {
		return nil, nil, err
	}
	results, err := exec.Replay(context.Background(), plan, nil, false)
	if err != nil {
		return nil, nil, err
	}
	last, output := results[len(results)-1], new(T)
	return output, last, json.Unmarshal(last.Output, output)
}
