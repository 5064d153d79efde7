// Package schedule decides which candidates get another round, and in which case.
//
// It is told what is needed: a later stage supplies a Demand, which reads the rounds
// so far and names the tests that are still open. A Policy turns those needs into
// orders that keep to the budget, and to the looks at which a test may be read.
// Rounds are only ever added, so sampling can go on in a later run. The package
// starts no process and reads no clock, so it is tested on simulated samples.
package schedule

import (
	"slices"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/kind"
	"github.com/assay/assay/stages/result"
)

// A Need is a test that more rounds could settle.
type Need struct {
	// A and B are the candidates. B is empty if the test is of A alone.
	A, B string
	// Cases are those that the test pools. Its units are the rounds of the shortest.
	Cases []result.Case
	// Metric is what a limit is on. It is empty in any other need.
	Metric string
	// Level is the p below which the test passes, after its correction.
	Level float64
	// Least is a number of rounds without which there is no figure to test.
	Least int
	// Narrow says that the test has a verdict, but not by verdict.Margin.
	Narrow bool
	// Minor says that no decision rests on the test. It only fills in the report.
	Minor bool
	// Faint says that the rounds so far leave room only for a slight difference. Only a budget above the default pursues it.
	Faint bool
	// Glance, if set, asks for so many rounds and no more, although they are fewer than its Level takes.
	Glance int
}

// A Demand says what one stage needs of the timings that it reads.
type Demand struct {
	// Opening has the needs of every case before its first round. They name no case.
	Opening []Need
	// Needs returns what is open in some timings. It is pure.
	Needs func(*result.Timings) []Need
	// Leaders, if set, names those whom the stage would choose from some timings.
	Leaders func(*result.Timings) []string
	// Sidelined names those whom the stage cannot choose, whatever their times.
	Sidelined []string
	// Decides says that the stage makes a decision, and Overall that this rests
	// on no test of a single case.
	Decides, Overall bool
	// Sole says that nobody waits for what the other stages find, so that they get no rounds of their own.
	Sole bool
}

// A Field is what is known of a measuring stage before its first round.
type Field struct {
	Step         *exec.Step
	Proposal     *result.Proposal
	Verification *result.Verification // nil if nothing was verified
	Names        []string             // of the candidates that are timed
	Cases        int
	// Metrics are those on which the pairs of a case are to be settled.
	Metrics []string
	// EachCase says that every case must be settled for itself, whatever decides. Under load, each level is a finding of its own.
	EachCase bool
}

// A Client is the settings of a stage that reads timings and may need more of them.
type Client interface {
	Demand(own *exec.Step, field Field) Demand
}

// DemandOn returns what all the stages after a measuring step need of it. Where none
// compares the pairs, they are sampled as a compare stage with the step's config would ask.
func DemandOn(field Field) Demand {
	var demands []Demand
	var asked []*exec.Step
	for _, reader := range field.Step.Descendants() {
		client, ok := kind.Ask[Client](reader)
		if ok && reader.Input(result.Times) == field.Step && !slices.Contains(asked, reader) {
			asked, demands = append(asked, reader), append(demands, client.Demand(reader, field))
		}
	}
	if !slices.ContainsFunc(demands, func(d Demand) bool { return !d.Decides }) {
		demands = append(demands, Pairs(field.Step.Config, field))
	}
	return Join(demands...)
}

// Join returns the demand of several stages together. If every decision among them
// is made over all cases, the needs of the stages that decide nothing are minor.
func Join(demands ...Demand) Demand {
	if i := slices.IndexFunc(demands, func(d Demand) bool { return d.Sole }); i >= 0 {
		return demands[i]
	}
	deciders := slices.DeleteFunc(slices.Clone(demands), func(d Demand) bool { return !d.Decides })
	all := Demand{Decides: len(deciders) > 0}
	all.Overall = all.Decides && !slices.ContainsFunc(deciders, func(d Demand) bool { return !d.Overall })
	gather := func(of func(Demand) []Need) (needs []Need) {
		for _, d := range demands {
			for _, need := range of(d) {
				need.Minor = need.Minor || all.Overall && !d.Decides
				needs = append(needs, need)
			}
		}
		return needs
	}
	all.Opening = gather(func(d Demand) []Need { return d.Opening })
	all.Needs = func(t *result.Timings) []Need {
		return gather(func(d Demand) []Need { return d.Needs(t) })
	}
	if all.Decides {
		all.Leaders = func(t *result.Timings) (names []string) {
			for _, d := range deciders {
				names = append(names, d.Leaders(t)...)
			}
			return names
		}
	}
	if all.Overall {
		all.Sidelined = slices.DeleteFunc(slices.Clone(deciders[0].Sidelined), func(name string) bool {
			return slices.ContainsFunc(deciders, func(d Demand) bool { return !slices.Contains(d.Sidelined, name) })
		})
	}
	return all
}

// Among returns a need like the given one for each pair of some names.
func Among(names []string, need Need) (needs []Need) {
	for i, a := range names {
		for _, b := range names[i+1:] {
			need.A, need.B = a, b
			needs = append(needs, need)
		}
	}
	return needs
}
