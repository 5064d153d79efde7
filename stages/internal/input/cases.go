package input

import (
	"fmt"
	"maps"
	"slices"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/stages/result"
)

// Cases lists the cases of a proposal: the generated ones from small to large,
// then the fixed ones, each on every combination of the axes. Those that are only verified are left out if timed.
func Cases(p *result.Proposal, config doc.Config, timed bool) []result.Case {
	var cases []result.Case
	combinations := Combinations(config)
	add := func(c result.Case) {
		for _, c.Axes = range combinations {
			cases = append(cases, c)
		}
	}
	sizeless := p.Sizeless && hasDefaultSizes(config) // a stage may have sizes of its own
	if sizeless {
		config.Sizes = []int{0}
	}
	if p.Generator != nil || len(p.Fixed) == 0 {
		for _, size := range slices.Sorted(slices.Values(config.Sizes)) {
			for _, distribution := range config.Distributions {
				add(result.Case{Size: size, Distribution: distribution, Sizeless: sizeless})
			}
		}
	}
	for _, f := range p.Fixed {
		if !timed || !f.VerifyOnly {
			add(f.Case)
		}
	}
	return cases
}

func hasDefaultSizes(config doc.Config) bool {
	return slices.Equal(config.Sizes, doc.DefaultConfig().Sizes)
}

// LoadCases returns the cases of a load stage, without the axis of load. It leaves
// out the default sizes if there is no generator to take them.
func LoadCases(p *result.Proposal, config doc.Config) []result.Case {
	if p.Generator == nil && !p.Sizeless && hasDefaultSizes(config) {
		config.Sizes = []int{0}
	}
	return Cases(p, config, true)
}

// Only returns the part of a proposal that one case needs, as the key and the
// input of a unit of work: no other fixed case, no metric, and none of the author's words.
func Only(p *result.Proposal, fixed *result.FixedCase) *result.Proposal {
	part := &result.Proposal{Generator: p.Generator, Argument: p.Argument, Sizeless: p.Sizeless}
	for _, c := range p.Candidates {
		c.Description, c.Time, c.Space, c.Facts = "", "", "", nil
		part.Candidates = append(part.Candidates, c)
	}
	if fixed != nil {
		part.Fixed = []result.FixedCase{*fixed}
	}
	return part
}

// FixedByName indexes a proposal's fixed cases. A generated case has no name.
func FixedByName(p *result.Proposal) map[string]*result.FixedCase {
	byName := map[string]*result.FixedCase{}
	for i := range p.Fixed {
		byName[p.Fixed[i].Name] = &p.Fixed[i]
	}
	return byName
}

// Combinations lists the ways to take a value on each of the config's axes, with
// the values in written order. Without axes there is one way, which is empty.
func Combinations(config doc.Config) []result.Axes {
	all := []result.Axes{""}
	for _, name := range slices.Sorted(maps.Keys(config.Axes)) {
		var longer []result.Axes
		for _, start := range all {
			for _, v := range config.Axes[name] {
				last := result.Axes(fmt.Sprintf("{%q:%s}", name, v))
				longer = append(longer, result.NewAxes(append(start.Values(), last.Values()...)...))
			}
		}
		all = longer
	}
	return all
}

// AnyCombination stands for all when a signature is checked.
func AnyCombination(config doc.Config) result.Axes {
	first := map[string][]doc.AxisValue{}
	for name, values := range config.Axes {
		first[name] = values[:1]
	}
	return Combinations(doc.Config{Axes: first})[0]
}

// WithAxes returns a JSON object of params with the axes' values added.
func WithAxes(params string, axes result.Axes) string {
	switch {
	case axes == "":
		return params
	case params == "" || params == "{}":
		return string(axes)
	}
	return params[:len(params)-1] + "," + string(axes[1:])
}
