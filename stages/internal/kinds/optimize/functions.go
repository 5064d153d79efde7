package optimize

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/stages/internal/data/classic"
	"github.com/assay/assay/stages/optimize"
	"github.com/assay/assay/stages/optimize/bbob"
)

// maxFunctions is some forty times COCO's whole suite.
const maxFunctions = 100_000

// A functionEntry is one item of "functions": a name, a category or the study's own.
type functionEntry struct {
	Name string `toml:"name,short"`
	code
	Bounds  bounds   `toml:"bounds"`
	Optimum *float64 `toml:"optimum"`
}

// bounds are one [low, high] for every axis, or one for each.
type bounds struct {
	Pairs  [][]float64
	Common bool
}

// SetTOML implements doc.Setter.
func (b *bounds) SetTOML(v doc.Value) error {
	var pair []float64
	if b.Common = json.Unmarshal([]byte(v.JSON), &pair) == nil; b.Common {
		b.Pairs = [][]float64{pair}
	} else if json.Unmarshal([]byte(v.JSON), &b.Pairs) != nil || len(b.Pairs) > bbob.MaxDimension {
		b.Pairs = nil
	}
	if b.Pairs == nil || slices.ContainsFunc(b.Pairs, func(p []float64) bool { return len(p) != 2 || p[0] > p[1] || math.IsInf(p[1]-p[0], 0) }) {
		return errors.New("write [low, high] for all axes, or a pair for each, as in [[-5, 5], [0, 1]], in finite numbers with the lower first")
	}
	return nil
}

// A function is one entry in one dimension and instance.
type function struct {
	functionEntry
	Label    string // its name in the results
	Dim      int
	Instance int // 0 unless it is a BBOB function
}

// expandFunctions lists the functions, and reports whether all could be read.
func (s *Settings) expandFunctions(d *draft) bool {
	ok := within(d, "dimensions", s.Dimensions, bbob.MaxDimension)
	ok = within(d, "instances", s.Instances, bbob.MaxInstance) && ok
	if len(s.Functions) == 0 {
		d.Fault("functions", `there is no function; write suite = "quick", or functions = ["ackley", "bbob/f7"]`)
		return false
	}
	var entries []functionEntry
	first := map[string]functionEntry{}
	for i := range s.Functions {
		path := fmt.Sprintf("functions[%d]", i)
		found := s.Functions[i].resolve(d, path, s.Dimensions)
		ok = ok && found != nil
		for _, e := range found {
			if earlier, taken := first[e.Name]; !taken {
				first[e.Name], entries = e, append(entries, e)
			} else if e.given() || earlier.given() {
				d.Fault(path, fmt.Sprintf("two functions are called %.60q; give each a name of its own", e.Name))
			}
		}
	}
	if len(entries)*len(s.Dimensions)*len(s.Instances) > maxFunctions {
		d.Fault("instances", fmt.Sprintf("functions, dimensions and instances make over %s combinations; list fewer", unit.Count(maxFunctions)))
		return false
	}
	for _, e := range entries {
		s.functions = append(s.functions, e.variants(s.Dimensions, s.Instances)...)
	}
	return ok
}

func within(d *draft, key string, values []int, most int) bool {
	sorted := slices.Sorted(slices.Values(values))
	switch {
	case len(values) == 0 || sorted[0] < 1 || sorted[len(sorted)-1] > most:
		d.Fault(key, fmt.Sprintf("%s must list whole numbers from 1 to %s", key, unit.Count(most)))
	case len(slices.Compact(sorted)) < len(values):
		d.Fault(key, key+" lists a number twice; remove one")
	default:
		return true
	}
	return false
}

// resolve returns the single functions that an entry stands for, or nil.
func (e *functionEntry) resolve(d *draft, path string, dims []int) []functionEntry {
	if e.given() {
		e.check(d, path)
		switch e.Name = cmp.Or(e.Name, e.Func); {
		case e.Name == "":
			d.Fault(path, `this function has no name; add name = "..."`)
		case e.Bounds.Pairs == nil:
			d.Fault(path, fmt.Sprintf("function %.60q has no bounds; add bounds = [-5, 5], or a pair for each axis", e.Name))
		case e.Optimum != nil && !(math.Abs(*e.Optimum) <= math.MaxFloat64):
			d.Fault(path+".optimum", "optimum must be a finite number; leave it out if it is not known")
		default:
			return []functionEntry{*e}
		}
		return nil
	}
	name := strings.NewReplacer("_", "-", " ", "-").Replace(strings.ToLower(e.Name))
	names, known := optimize.FunctionNames(name), optimize.FunctionNames("")
	if slices.Contains(known, name) {
		names = []string{name}
	}
	switch {
	case name == "" || e.Bounds.Pairs != nil || e.Optimum != nil || e.Inputs != nil:
		d.Fault(path, "a function of your own needs func or command; a built-in one takes only its name")
	case names == nil:
		d.Fault(path, fmt.Sprintf("unknown function %.60q; %s", e.Name, doc.Suggest(name, append([]string{"bbob", "classic"}, known...))))
	case slices.Contains(dims, 1):
		d.Fault("dimensions", "a built-in function needs at least 2 dimensions; remove 1")
	default:
		entries := make([]functionEntry, len(names))
		for i, name := range names {
			entries[i].Name = name
		}
		return entries
	}
	return nil
}

// variants returns the entry in each dimension and instance that it has. A
// label gives only what the name leaves open.
func (e functionEntry) variants(dims, instances []int) []function {
	switch {
	case e.given() && !e.Bounds.Common:
		dims = []int{len(e.Bounds.Pairs)}
	case !e.given() && slices.ContainsFunc(classic.All(), func(c classic.Function) bool { return c.Name == e.Name && c.Plane }):
		dims = []int{2}
	}
	if e.given() || !strings.HasPrefix(e.Name, "bbob/") {
		instances = []int{0}
	}
	var variants []function
	for _, dim := range dims {
		for _, instance := range instances {
			f := function{e, e.Name, dim, instance}
			if len(dims) > 1 {
				f.Label += fmt.Sprintf("/%dd", dim)
			}
			if len(instances) > 1 {
				f.Label += fmt.Sprintf("/i%d", instance)
			}
			variants = append(variants, f)
		}
	}
	return variants
}

// load returns the function, without its Eval if it is the study's own.
func (f function) load() (optimize.Function, error) {
	if !f.given() {
		made, err := optimize.Functions(f.Name, f.Dim, f.Instance)
		if err != nil {
			return optimize.Function{}, err
		}
		return made[0], nil
	}
	own := optimize.Function{Name: f.Label}
	for axis := range f.Dim {
		pair := f.Bounds.Pairs[axis%len(f.Bounds.Pairs)]
		own.Lower, own.Upper = append(own.Lower, pair[0]), append(own.Upper, pair[1])
	}
	return own, nil
}
