package optimize

import "fmt"

// A Suite is a ready choice of functions, budget and seeds.
type Suite struct {
	Name      string
	Functions []string // names and categories, as for [Functions]
	Dimension int
	Budget    Budget
	Seeds     int
}

// Suites lists the suites: "quick", a dozen classics with many minima;
// "bbob_standard", the BBOB functions in ten dimensions; and
// "overhead_analysis", functions so cheap that an optimizer's own cost shows.
func Suites() []Suite {
	return []Suite{
		{"quick", []string{
			"ackley", "cross-in-tray", "drop-wave", "eggholder", "goldstein-price", "griewank",
			"himmelblau", "holder-table", "levi-n13", "rastrigin", "schaffer-n2", "schwefel",
		}, 2, Budget{CU: 5000}, 2},
		{"bbob_standard", []string{"bbob"}, 10, Budget{CU: 50000}, 5},
		{"overhead_analysis", []string{"beale", "booth", "matyas", "rosenbrock", "sphere", "three-hump-camel"}, 2, Budget{CU: 10000}, 5},
	}
}

// FromSuite returns a benchmark with a suite's functions, budget and seeds,
// and no optimizer. Set its fields to override the suite.
func FromSuite(name string) (*Benchmark, error) {
	for _, s := range Suites() {
		if s.Name != name {
			continue
		}
		b := &Benchmark{Budget: s.Budget, Seeds: s.Seeds}
		for _, name := range s.Functions {
			functions, err := Functions(name, s.Dimension, 1)
			if err != nil {
				return nil, err
			}
			b.AddFunctions(functions...)
		}
		return b, nil
	}
	return nil, fmt.Errorf("no suite is called %q; see Suites", name)
}
