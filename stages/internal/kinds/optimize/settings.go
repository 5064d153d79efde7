package optimize

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/stages/internal/build"
	"github.com/assay/assay/stages/optimize"
)

// maxTrials is far above COCO's whole suite for a dozen optimizers.
const maxTrials = 1_000_000

// The values of catch and trace that the code tells apart.
const (
	raise    = "raise"
	warn     = "warn"
	traceAll = "all"
)

// Settings are an optimize stage's, with its suite filled in.
type Settings struct {
	Suite      string          `toml:"suite"`
	Functions  []functionEntry `toml:"functions"`
	Dimensions []int           `toml:"dimensions"`
	Instances  []int           `toml:"instances"`
	Optimizers []optimizer     `toml:"optimizer"`
	BudgetCU   float64         `toml:"budget_cu"`
	BudgetIter int             `toml:"budget_iter"`
	Seeds      int             `toml:"n_seeds"`
	Catch      string          `toml:"catch" oneof:"raise,warn,skip"`
	Trace      string          `toml:"trace" oneof:"improvements,all"`

	functions []function
	queries   []Query
}

// An optimizer is an [[optimizer]] table. A bare string names a built-in one.
type optimizer struct {
	Name    string `toml:"name"`
	Builtin string `toml:"builtin,short"`
	code
	Params doc.Value `toml:"params"`
}

// Recipe identifies what an optimizer runs, whatever it is called.
func (o optimizer) Recipe() cache.Key { return cache.KeyOf([]string{o.Builtin, o.id(), o.params()}) }

// Ask has the stage's output keep what answers a query exactly. It changes no
// key, so it runs no trial.
func (s *Settings) Ask(q Query) { s.queries = append(s.queries, q) }

// FunctionNames lists what can stand for a function in a later stage: its name
// in the results, and its name without dimension and instance.
func (s *Settings) FunctionNames() []string {
	var names []string
	for _, f := range s.functions {
		names = append(names, f.Label, f.Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (s *Settings) budget() optimize.Budget {
	return optimize.Budget{CU: s.BudgetCU, Iter: s.BudgetIter}
}

// A draft is the stage being planned, with the names that its source blocks declare.
type draft struct {
	*exec.Draft
	names *build.Names
}

func check(stage *exec.Draft) *Settings {
	d := &draft{stage, build.NewNames(stage)}
	s := &Settings{Dimensions: []int{2}, Instances: []int{1}, Seeds: 1, Catch: raise, Trace: "improvements"}
	if !exec.Settings(stage, s) {
		return s
	}
	if !s.applySuite(d) {
		d.Broken = true
		return s
	}
	s.checkBudget(d)
	s.checkOptimizers(d)
	d.Broken = !s.expandFunctions(d)
	if n := float64(len(s.functions)) * float64(len(s.Optimizers)) * float64(s.Seeds); n > maxTrials {
		d.Fault("n_seeds", fmt.Sprintf("this makes %s trials; keep to %s", unit.Number(n), unit.Count(maxTrials)))
	}
	return s
}

// applySuite fills in what the stage leaves to its suite. Either budget
// replaces the suite's, so that budget_iter alone makes a study repeatable.
func (s *Settings) applySuite(d *draft) bool {
	if s.Suite == "" {
		return true
	}
	var names []string
	for _, suite := range optimize.Suites() {
		names = append(names, suite.Name)
		if suite.Name != s.Suite {
			continue
		}
		if !d.Has("functions") {
			for _, name := range suite.Functions {
				s.Functions = append(s.Functions, functionEntry{Name: name})
			}
		}
		if !d.Has("dimensions") {
			s.Dimensions = []int{suite.Dimension}
		}
		if !d.Has("n_seeds") {
			s.Seeds = suite.Seeds
		}
		if !d.Has("budget_cu") && !d.Has("budget_iter") {
			s.BudgetCU, s.BudgetIter = suite.Budget.CU, suite.Budget.Iter
		}
		return true
	}
	d.Fault("suite", fmt.Sprintf("unknown suite %.60q; %s", s.Suite, doc.Suggest(s.Suite, names)))
	return false
}

func (s *Settings) checkBudget(d *draft) {
	switch {
	case !(s.BudgetCU >= 0) || math.IsInf(s.BudgetCU, 0):
		d.Fault("budget_cu", "budget_cu must be a positive number, such as 5000")
	case s.BudgetIter < 0:
		d.Fault("budget_iter", "budget_iter must be a positive number of evaluations, such as 1000")
	case s.budget() == optimize.Budget{}:
		d.Fault("budget_iter", "the trials have no budget; write budget_iter = 1000 (evaluations) or budget_cu = 5000 (compute units)")
	}
	if s.Seeds < 1 {
		d.Fault("n_seeds", "n_seeds must be at least 1")
	}
}

func (s *Settings) checkOptimizers(d *draft) {
	if len(s.Optimizers) == 0 {
		d.Fault("optimizer", `there is no optimizer; add an [[optimizer]] table, such as one with builtin = "cma-es"`)
	}
	taken := map[string]bool{}
	for i := range s.Optimizers {
		o, path := &s.Optimizers[i], fmt.Sprintf("optimizer[%d]", i)
		o.check(d, path)
		if taken[o.Name] && o.Name != "" {
			d.Fault(path+".name", fmt.Sprintf("two optimizers are called %.60q; give each a name of its own", o.Name))
		}
		taken[o.Name] = true
	}
}

// check also settles the optimizer's name.
func (o *optimizer) check(d *draft, path string) {
	if !o.given() && slices.Contains(optimize.BuiltinNames(), o.Name) {
		o.Builtin = cmp.Or(o.Builtin, o.Name)
	}
	if !o.Params.IsZero() && !strings.HasPrefix(o.Params.JSON, "{") {
		d.Fault(path+".params", "params must be a table, such as { step = 0.1 }")
		o.Params = doc.Value{}
	}
	switch {
	case o.given() == (o.Builtin != ""):
		d.Fault(path, "an optimizer needs exactly one of builtin, func and command")
	case o.given():
		o.code.check(d, path)
		o.Name = cmp.Or(o.Name, o.Func)
		if o.Name == "" {
			d.Fault(path, `this optimizer has no name; add name = "..."`)
		}
	case !slices.Contains(optimize.BuiltinNames(), o.Builtin):
		d.Fault(path+".builtin", fmt.Sprintf("unknown built-in optimizer %.60q; %s", o.Builtin, doc.Suggest(o.Builtin, optimize.BuiltinNames())))
	default:
		made, err := o.builtin()
		if err != nil {
			d.Fault(path+".params", err.Error())
		}
		o.Name = cmp.Or(o.Name, made.Name)
	}
}

func (o *optimizer) builtin() (optimize.Optimizer, error) {
	var params optimize.Params
	if json.Unmarshal([]byte(o.params()), &params) != nil {
		return optimize.Optimizer{}, fmt.Errorf("the params of %s must all be numbers", o.Builtin)
	}
	return optimize.Builtin(o.Builtin, params)
}

// params returns a JSON object.
func (o *optimizer) params() string { return cmp.Or(o.Params.JSON, "{}") }
