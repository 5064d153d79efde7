package optimize

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/assay/assay/stages/internal/data/classic"
	"github.com/assay/assay/stages/optimize/bbob"
)

// A Function is something to minimise within a box.
type Function struct {
	Name string `json:"name"`
	// Lower and Upper bound each coordinate; their length is the dimension.
	Lower []float64 `json:"lower"`
	Upper []float64 `json:"upper"`
	// Optimum is the least value within the box, or nil if it is not known.
	Optimum *float64 `json:"optimum"`
	// Eval must neither change nor keep x. It may return +Inf for a point that
	// is not feasible; NaN or -Inf fails the trial. Trials that run in parallel
	// call it concurrently.
	Eval func(x []float64) float64 `json:"-"`

	origin *origin // of a built-in function
}

// An origin holds the arguments that make a built-in function again.
type origin struct {
	Name     string `json:"name"`
	Dim      int    `json:"dim"`
	Instance int    `json:"instance"`
}

// FunctionNames lists the built-in functions of a category: "classic", "bbob",
// or "" for all. It returns nil for any other.
func FunctionNames(category string) []string {
	var names []string
	if category == "" || category == "classic" {
		for _, f := range classic.All() {
			names = append(names, f.Name)
		}
	}
	if category == "" || category == "bbob" {
		for n := 1; n <= bbob.Functions; n++ {
			names = append(names, "bbob/f"+strconv.Itoa(n))
		}
	}
	return names
}

// Functions returns the built-in function with a name, such as "ackley" or
// "bbob/f7", or all those of a category. A classic that exists only in the
// plane ignores dim, and only BBOB functions have instances, from 1. The names
// of the results tell variants apart: "ackley/2d", "bbob/f7/10d/i1".
func Functions(name string, dim, instance int) ([]Function, error) {
	names := FunctionNames(name)
	if names == nil {
		names = []string{name}
	}
	functions := make([]Function, len(names))
	for i, name := range names {
		var err error
		if functions[i], err = (origin{name, dim, instance}).function(); err != nil {
			return nil, err
		}
	}
	return functions, nil
}

func (o origin) function() (Function, error) {
	f := Function{origin: &o}
	if i := slices.Index(FunctionNames("bbob"), o.Name); i >= 0 {
		p, err := bbob.New(i+1, o.Instance, o.Dim)
		if err != nil {
			return Function{}, err
		}
		f.Name, f.Optimum, f.Eval = fmt.Sprintf("%s/%dd/i%d", o.Name, o.Dim, o.Instance), new(p.Optimum()), p.Eval
		f.Lower, f.Upper = slices.Repeat([]float64{-bbob.Bound}, o.Dim), slices.Repeat([]float64{bbob.Bound}, o.Dim)
		return f, nil
	}
	i := slices.Index(FunctionNames("classic"), o.Name)
	if i < 0 {
		return Function{}, fmt.Errorf("no built-in function is called %q; see FunctionNames", o.Name)
	}
	c := classic.All()[i]
	if c.Plane {
		o.Dim = 2
	}
	if o.Dim < 2 || o.Dim > bbob.MaxDimension {
		return Function{}, fmt.Errorf("%s: dimension %d is not in 2 to %d", o.Name, o.Dim, bbob.MaxDimension)
	}
	f.Name, f.Optimum, f.Eval = fmt.Sprintf("%s/%dd", o.Name, o.Dim), new(c.Optimum(o.Dim)), c.Eval
	for axis := range o.Dim {
		bounds := c.Bounds[axis%len(c.Bounds)]
		f.Lower, f.Upper = append(f.Lower, bounds[0]), append(f.Upper, bounds[1])
	}
	return f, nil
}

func (f Function) check() error {
	if f.Eval == nil {
		return fmt.Errorf("function %q has no Eval", f.Name)
	}
	if len(f.Lower) == 0 || len(f.Lower) != len(f.Upper) {
		return fmt.Errorf("function %q needs a lower and an upper bound for each coordinate", f.Name)
	}
	for i, low := range f.Lower {
		if width := f.Upper[i] - low; !(width >= 0) || math.IsInf(width, 0) {
			return fmt.Errorf("function %q: the bounds %v and %v are not a finite range", f.Name, low, f.Upper[i])
		}
	}
	return nil
}
