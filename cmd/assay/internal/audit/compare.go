package audit

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/stages"
	"github.com/assay/assay/stages/result"
)

// Processors and releases round differently, so two numbers are the same within
// a relative tolerance. Where terms cancel, what is left may also be no more
// than a floor; that does not go for p-values, which may rightly be far smaller.
const (
	tolerance = 1e-9
	floor     = 1e-12
)

// maxDepth is far beyond any output's. It keeps a comparison linear.
const maxDepth = 32

// A comparer lists the differences of two JSON values.
type comparer struct {
	source   string   // of the computed value, with its verb
	growing  bool     // a field that only one side has is no difference
	reworded bool     // nor is other wording
	ignored  []string // fields that are not compared
	// ruled, if set, tells the fields in which today's rules may rightly give another
	// value. Then they may also give a list another length.
	ruled func(field string) bool

	depth       int
	differences []string
	otherwise   []string // the differences that are down to the rules
}

// differ notes a difference at a path.
func (c *comparer) differ(byRule bool, path, recorded, computed string) {
	if byRule {
		c.otherwise = append(c.otherwise, fmt.Sprintf("%s: the report has %s; today's rules give %s", path, recorded, computed))
	} else {
		c.differences = append(c.differences, fmt.Sprintf("%s: the report has %s; %s %s", path, recorded, c.source, computed))
	}
}

func isWording(field string) bool {
	return slices.Contains([]string{"caveats", "findings", "consequences", "recommendation", "reasons", "detail"}, field)
}

func isP(field string) bool { return field == "p" || field == "f_p" || strings.HasPrefix(field, "p_") }

// value compares what stands at a path, in or below the named field. A missing value is nil.
func (c *comparer) value(path, field string, recorded, computed json.RawMessage) {
	recorded, computed = bytes.TrimSpace(recorded), bytes.TrimSpace(computed)
	if bytes.Equal(recorded, computed) || c.reworded && isWording(field) || slices.Contains(c.ignored, field) {
		return
	}
	c.depth++
	defer func() { c.depth-- }()
	if len(recorded) > 0 && len(computed) > 0 && c.depth < maxDepth {
		if was, is, ok := both[map[string]json.RawMessage](recorded, computed); ok {
			c.object(path, was, is)
			return
		}
		if was, is, ok := both[[]json.RawMessage](recorded, computed); ok {
			c.list(path, field, was, is)
			return
		}
		if was, is, ok := both[string](recorded, computed); ok && was == is {
			return
		}
		if field == stages.PackedRows {
			if was, is, ok := both[[]byte](recorded, computed); ok && stages.SamePackedRows(was, is) {
				return
			}
		}
		was, is, ok := both[float64](recorded, computed)
		if gap := math.Abs(was - is); ok && (gap <= tolerance*max(math.Abs(was), math.Abs(is)) || gap <= floor && !isP(field)) {
			return
		}
	}
	c.differ(c.ruled != nil && c.ruled(field), path, show(recorded), show(computed))
}

// both decodes two values, if each is a T and not null.
func both[T any](a, b json.RawMessage) (x, y T, ok bool) {
	ok = a[0] != 'n' && b[0] != 'n' && json.Unmarshal(a, &x) == nil && json.Unmarshal(b, &y) == nil
	return x, y, ok
}

func (c *comparer) object(path string, recorded, computed map[string]json.RawMessage) {
	all := maps.Clone(recorded)
	maps.Copy(all, computed)
	for _, field := range slices.Sorted(maps.Keys(all)) {
		if !c.growing || recorded[field] != nil && computed[field] != nil {
			c.value(strings.TrimPrefix(path+"."+field, "."), field, recorded[field], computed[field])
		}
	}
}

func (c *comparer) list(path, field string, recorded, computed []json.RawMessage) {
	if len(recorded) != len(computed) {
		c.differ(c.ruled != nil, path, fmt.Sprintf("a list of %d", len(recorded)), fmt.Sprintf("one of %d%s", len(computed), firstApart(recorded, computed)))
		return
	}
	for i := range recorded {
		if !bytes.Equal(recorded[i], computed[i]) {
			c.value(path+"["+label(i, computed[i])+"]", field, recorded[i], computed[i])
		}
	}
}

// firstApart quotes the first item of the longer list that is not in its place in the other.
func firstApart(a, b []json.RawMessage) string {
	if len(a) < len(b) {
		a, b = b, a
	}
	i := 0
	for i < len(b) && bytes.Equal(a[i], b[i]) {
		i++
	}
	return ", and they part at " + show(a[i])
}

// label names an item of a list by what it is about, or else by its index.
func label(i int, item json.RawMessage) string {
	var about struct {
		ID, Name, Candidate, A, B string
		result.Case
	}
	_ = json.Unmarshal(item, &about) // an item may be anything
	words := []string{about.ID, about.Name, about.Candidate, strings.TrimSuffix(about.A+" vs "+about.B, " vs ")}
	if about.Case != (result.Case{}) {
		words = append(words, about.Label())
	}
	words = slices.DeleteFunc(words, func(w string) bool { return w == "" })
	if len(words) > 0 {
		return strings.Join(words, ", ")
	}
	return strconv.Itoa(i)
}

func show(value json.RawMessage) string {
	var text bytes.Buffer
	if json.Compact(&text, value) != nil {
		return "nothing"
	}
	return shorten(text.String())
}

func shorten(text string) string {
	if short := fmt.Sprintf("%.240s", text); short != text {
		return short + "…"
	}
	return text
}
