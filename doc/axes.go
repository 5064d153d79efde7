package doc

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/doc/unit"
)

// An AxisValue is a number, a string or a boolean of the [axes] table, as JSON.
type AxisValue string

// SetTOML refuses what a case's label or a command's environment cannot hold.
func (a *AxisValue) SetTOML(v Value) error {
	if v.IsString && !isLabel(v.Text) || !v.IsString && strings.ContainsAny(v.JSON[:1], `"[{`) {
		return errors.New("write a finite number, true or false, or a name on one line in quotes")
	}
	*a = AxisValue(v.JSON)
	return nil
}

// MarshalJSON writes the value itself.
func (a AxisValue) MarshalJSON() ([]byte, error) { return []byte(a), nil }

// UnmarshalJSON reads what MarshalJSON wrote.
func (a *AxisValue) UnmarshalJSON(data []byte) error {
	*a = AxisValue(data)
	return nil
}

// IsNumber reports whether the value is a number.
func (a AxisValue) IsNumber() bool { return a.kind() == kindFloat }

func (a AxisValue) kind() kind {
	switch a[0] {
	case '"':
		return kindString
	case 't', 'f':
		return kindBool
	}
	return kindFloat
}

// SameParam reports whether two names of axes or params would reach one field
// of a struct, or one environment variable.
func SameParam(a, b string) bool {
	bare := strings.NewReplacer("_", "", "-", "")
	return strings.EqualFold(bare.Replace(a), bare.Replace(b))
}

var axisName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_]*$`)

// reservedAxes stand beside the axes in a label, a stage's rows or a weight.
var reservedAxes = []string{
	"size", "sizes", "n", "distribution", "distributions", "case", "weight", "candidate", "round", "status", "passed", "quality",
	"time_ns", "allocs", "alloc_bytes", "output_bytes", "peak_rss_bytes", "peak_heap_bytes", "input_shape", "input_bytes",
}

// checkAxes checks the axes that a table has just given.
func (c *Config) checkAxes(d *decoder, table *node) {
	for _, name := range table.keys {
		n, values := table.fields[name], c.Axes[name]
		switch {
		case !axisName.MatchString(name):
			d.fail(n, "an axis cannot be called %.60q; write a letter, then letters, digits or _", name)
		case slices.Contains(reservedAxes, strings.ToLower(name)):
			d.fail(n, "the name %q is reserved; call the axis something else, and keep sizes and distributions above [axes]", name)
		case len(values) == 0:
			d.fail(n, "axes.%s is empty; list at least one value, or leave the axis out", name)
		case len(c.Axes) <= MaxAxes:
			for other := range c.Axes {
				if other != name && SameParam(other, name) && !slices.Contains(table.keys[slices.Index(table.keys, name):], other) {
					d.fail(n, "the axes %s and %s would reach a candidate under one name; rename one", other, name)
				}
			}
		}
		seen := map[AxisValue]bool{}
		for i, v := range values {
			at := n
			if item := n.step(strconv.Itoa(i)); item != nil {
				at = item
			}
			if v.kind() != values[0].kind() {
				d.fail(at, "axes.%s holds both %.60s and %.60s; keep to numbers, to strings or to booleans", name, values[0], v)
				break
			} else if seen[v] {
				d.fail(at, "axes.%s holds %.60s twice; list each once", name, v)
			}
			seen[v] = true
		}
	}
	if len(c.Axes) > MaxAxes {
		d.fail(table, "there are %d axes; the limit is %d", len(c.Axes), MaxAxes)
	} else if c.combinations() > MaxCombinations {
		d.fail(table, "the axes' values make more than %s combinations, which is the limit", unit.Count(MaxCombinations))
	}
}

// combinations counts the ways to take a value on each axis, up to just past the limit.
func (c *Config) combinations() int64 {
	count := int64(1)
	for _, values := range c.Axes {
		count = min(count*int64(len(values)), MaxCombinations+1)
	}
	return count
}
