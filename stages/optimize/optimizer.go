package optimize

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
)

// An Optimizer looks for the least value of a function.
type Optimizer struct {
	Name string
	// Minimize calls p.Eval for as long as it likes, or is let. It returns no
	// answer: its result is the best point that it evaluated. Trials that run
	// in parallel call it concurrently.
	Minimize func(p *Problem) error

	builtin string
	params  Params
}

// Params are the settings of a built-in optimizer, by name.
type Params map[string]float64

// A builtin is an optimizer with the settings that it takes.
type builtin struct {
	name     string
	minimize func(p *Problem, params Params) error
	params   []param
}

// A param has a default, which need not lie within its limits: 0 may stand for
// a value that follows from the dimension.
type param struct {
	name             string
	value, low, high float64
	whole            bool
}

func builtins() []builtin {
	step := func(value float64) param { return param{"step", value, 1e-9, 1, false} }
	population := param{"population", 0, 4, 10000, true}
	return []builtin{
		{"random-search", randomSearch, nil},
		{"hill-climbing", hillClimbing, []param{step(0.1), {"patience", 30, 1, 1e9, true}, {"shrink", 0.5, 0.001, 1, false}}},
		{"simulated-annealing", simulatedAnnealing, []param{
			step(0.1), {"temperature", 1, 1e-12, 1e6, false}, {"final_temperature", 1e-6, 1e-30, 1e6, false},
		}},
		{"differential-evolution", differentialEvolution, []param{
			population, {"weight", 0.5, 0.001, 2, false}, {"crossover", 0.9, 0, 1, false},
		}},
		{"nelder-mead", nelderMead, []param{
			step(0.2), {"reflection", 1, 0.001, 100, false}, {"expansion", 0, 1.001, 100, false},
			{"contraction", 0, 0.001, 0.999, false}, {"shrink", 0, 0.001, 0.999, false},
		}},
		{"cma-es", cmaES, []param{step(0.2), population}},
	}
}

// BuiltinNames lists the built-in optimizers.
func BuiltinNames() []string {
	var names []string
	for _, b := range builtins() {
		names = append(names, b.name)
	}
	return names
}

// Builtin returns a built-in optimizer. Params may be nil; those given show in
// its name, as in "hill-climbing(step=0.2)". These are the defaults:
//
//	random-search
//	hill-climbing           step 0.1, patience 30, shrink 0.5
//	simulated-annealing     step 0.1, temperature 1, final_temperature 1e-6
//	differential-evolution  population, weight 0.5, crossover 0.9
//	nelder-mead             step 0.2, reflection 1, expansion, contraction, shrink
//	cma-es                  step 0.2, population
//
// A step is a share of each coordinate's range. Where no default is given, it
// follows from the dimension. All go on until the budget is spent, starting
// afresh if they have converged.
func Builtin(name string, params Params) (Optimizer, error) {
	i := slices.Index(BuiltinNames(), name)
	if i < 0 {
		return Optimizer{}, fmt.Errorf("no built-in optimizer is called %q; write one of %s", name, strings.Join(BuiltinNames(), ", "))
	}
	b, values := builtins()[i], Params{}
	for _, p := range b.params {
		values[p.name] = p.value
	}
	var given []string
	for _, key := range slices.Sorted(maps.Keys(params)) {
		if err := b.allow(key, params[key]); err != nil {
			return Optimizer{}, err
		}
		values[key] = params[key]
		given = append(given, fmt.Sprintf("%s=%v", key, params[key]))
	}
	o := Optimizer{Name: name, Minimize: func(p *Problem) error { return b.minimize(p, values) }, builtin: name, params: maps.Clone(params)}
	if given != nil {
		o.Name += "(" + strings.Join(given, ", ") + ")"
	}
	return o, nil
}

func (b builtin) allow(key string, value float64) error {
	var names []string
	for _, p := range b.params {
		switch {
		case p.name != key:
			names = append(names, p.name)
		case !(value >= p.low && value <= p.high):
			return fmt.Errorf("%s's %s is %v; write a number from %v to %v", b.name, key, value, p.low, p.high)
		case p.whole && value != math.Trunc(value):
			return fmt.Errorf("%s's %s is %v; write a whole number", b.name, key, value)
		default:
			return nil
		}
	}
	if names == nil {
		return fmt.Errorf("%s takes no parameters; remove %q", b.name, key)
	}
	return fmt.Errorf("%s has no parameter %q; write one of %s", b.name, key, strings.Join(names, ", "))
}

func (o Optimizer) check() error {
	if o.Minimize == nil {
		return fmt.Errorf("optimizer %q has no Minimize", o.Name)
	}
	return nil
}
