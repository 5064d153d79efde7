package result

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/doc/unit"
)

// The axes that a Case has fields for.
const (
	SizeAxis         = "size"
	DistributionAxis = "distribution"
	NameAxis         = "case"
)

// A Case is a value on each axis, or a fixed input with a name. Equal cases are
// ==. Code that does not care which axis it has goes through Values, On and
// Without.
type Case struct {
	Size         int    `json:"size"`
	Distribution string `json:"distribution"`
	Name         string `json:"case"`
	Axes         Axes   `json:"axes,omitempty"`
	// Sizeless says that nothing takes a size in this case, so that its Size of 0 is not shown.
	Sizeless bool `json:"sizeless,omitempty"`
}

// A Value is a place on one axis.
type Value struct {
	Axis string
	Text string // a number is its shortest exact decimal
	Bare bool   // it is a number or a boolean, which JSON does not quote
}

// Number returns the value if it is a number.
func (v Value) Number() (float64, bool) {
	x, err := strconv.ParseFloat(v.Text, 64)
	return x, v.Bare && err == nil
}

// Axes holds a case's values on its further axes, as a JSON object with sorted
// keys. It is a string so that a Case can be the key of a map.
type Axes string

// NewAxes gathers values, of which the last on each axis counts.
func NewAxes(values ...Value) Axes {
	if len(values) == 0 {
		return ""
	}
	object := map[string]json.RawMessage{}
	for _, v := range values {
		object[v.Axis] = []byte(v.Text)
		if !v.Bare {
			object[v.Axis], _ = json.Marshal(v.Text) // a string always can be
		}
	}
	text, _ := json.Marshal(object)
	return Axes(text)
}

// Values returns the values in the order of their axes' names.
func (a Axes) Values() []Value {
	if a == "" {
		return nil
	}
	values, _ := readAxes([]byte(a)) // NewAxes wrote it
	return values
}

func readAxes(data []byte) (values []Value, err error) {
	var object map[string]json.RawMessage
	err = json.Unmarshal(data, &object)
	for _, axis := range slices.Sorted(maps.Keys(object)) {
		v := Value{Axis: axis, Text: string(object[axis])}
		v.Bare = json.Unmarshal(object[axis], &v.Text) != nil
		if x, ok := v.Number(); ok && strings.ContainsAny(v.Text, ".eE") {
			v.Text = Cell(&x)
		}
		values = append(values, v)
	}
	return values, err
}

// MarshalJSON writes the object.
func (a Axes) MarshalJSON() ([]byte, error) { return []byte(cmp.Or(a, "{}")), nil }

// UnmarshalJSON reads an object, however a JSON tool has spelt it.
func (a *Axes) UnmarshalJSON(data []byte) error {
	values, err := readAxes(data)
	*a = NewAxes(values...)
	return err
}

// Values returns the size, the distribution, the name and then the further axes.
func (c Case) Values() []Value {
	size := Value{SizeAxis, strconv.Itoa(c.Size), true}
	if c.Sizeless {
		size = Value{Axis: SizeAxis}
	}
	return append([]Value{
		size, {DistributionAxis, c.Distribution, false}, {NameAxis, c.Name, false},
	}, c.Axes.Values()...)
}

// On returns the value on an axis. Its Text is empty if the case has none.
func (c Case) On(axis string) Value {
	for _, v := range c.Values() {
		if v.Axis == axis {
			return v
		}
	}
	return Value{Axis: axis}
}

// Without returns what all cases share that differ from c only on one axis.
func (c Case) Without(axis string) Case {
	switch axis {
	case SizeAxis:
		c.Size = 0
	case DistributionAxis:
		c.Distribution = ""
	default:
		c.Axes = NewAxes(slices.DeleteFunc(c.Axes.Values(), func(v Value) bool { return v.Axis == axis })...)
	}
	return c
}

// Label words a case: "n = 1,000, random, threads = 4", or its name.
func (c Case) Label() string {
	switch rest := c.Qualifier(); {
	case c == Case{}:
		return "all samples"
	case c.Sizeless:
		return cmp.Or(rest, "the only case")
	case c.Name != "" || c.Size == 0 && c.Axes != "":
		return rest
	case rest == "":
		return "n = " + unit.Count(c.Size)
	default:
		return "n = " + unit.Count(c.Size) + ", " + rest
	}
}

// Qualifier words all of a case but its size: "random, threads = 4".
func (c Case) Qualifier() string {
	var words []string
	// A study without sizes did not ask for the default distribution.
	sized := !c.Sizeless && (c.Axes == "" || c.Size != 0)
	if first := cmp.Or(c.Name, c.Distribution); first != "" && (sized || first != "random") {
		words = append(words, first)
	}
	for _, v := range c.Axes.Values() {
		words = append(words, v.Axis+" = "+v.Text)
	}
	return strings.Join(words, ", ")
}

// Columns lists the axes that any of the cases has, in the order of Values.
func Columns[T interface{ Values() []Value }](cases []T) []string {
	columns := []string{SizeAxis, DistributionAxis, NameAxis}
	for _, c := range cases {
		for _, v := range c.Values() {
			if !slices.Contains(columns, v.Axis) {
				columns = append(columns, v.Axis)
			}
		}
	}
	return columns
}

// Cells returns a case's values under some Columns.
func (c Case) Cells(columns []string) []string {
	cells := make([]string, len(columns))
	for _, v := range c.Values() {
		cells[slices.Index(columns, v.Axis)] = v.Text
	}
	return cells
}
