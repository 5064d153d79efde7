package say

import (
	"fmt"
	"math"
	"slices"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/stages/internal/show/cite"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

// A view is what the template of a finding sees, and also what it writes to. A
// method that spells a field adds to the text itself and returns "", so that a figure
// stays apart from the words around it. An argument is an index into that field.
type view struct {
	result.Reason
	audience audience
	text     text
}

// Write takes the template's own words.
func (v *view) Write(words []byte) (int, error) {
	v.add(plain(string(words)))
	return len(words), nil
}

// add takes a figure to be of the finding's first case, unless it has its own.
func (v *view) add(t text) string {
	for _, s := range t {
		if s.at == nil && len(v.Cases) > 0 {
			s.at = &v.Cases[0]
		}
		v.text = append(v.text, s)
	}
	return ""
}

// ByFlags and Figure are for conditions, and add nothing.
func (v *view) ByFlags() bool        { return v.audience == ofFlags }
func (v *view) Figure(i int) float64 { return v.Figures[i] }

func (v *view) Name(i int) string     { return v.add(called(v.Candidates[i])) }
func (v *view) Names(from int) string { return v.add(names(phrase.Distinct(v.Candidates[from:]))) }

func (v *view) Text(i int) string { return v.add(quoted(v.Texts[i])) }
func (v *view) List() string      { return v.add(quoted(phrase.List(v.Texts))) }

// Printed is Text through a verb such as %.60q.
func (v *view) Printed(verb string, i int) string {
	return v.add(quoted(fmt.Sprintf(verb, v.Texts[i])))
}

// Stated is a figure that is part of the sentence.
func (v *view) Stated(words string) string { return v.add(figure(words)) }

func (v *view) Raw(i int) string     { return v.add(figure(fmt.Sprint(v.Figures[i]))) }
func (v *view) Number(i int) string  { return v.add(figure(unit.Number(v.Figures[i]))) }
func (v *view) Factor(i int) string  { return v.add(figure(unit.Number(v.Figures[i]) + "×")) }
func (v *view) Count(i int) string   { return v.add(count(int(v.Figures[i]))) }
func (v *view) Time(i int) string    { return v.add(figure(unit.Time(v.Figures[i]))) }
func (v *view) Size(i int) string    { return v.add(figure(unit.Size(v.Figures[i]))) }
func (v *view) Memory(i int) string  { return v.add(figure(unit.Memory(v.Figures[i]))) }
func (v *view) Percent(i int) string { return v.add(percent(v.Figures[i])) }
func (v *view) Whole(i int) string   { return v.add(percent(math.Round(100*v.Figures[i]) / 100)) }

func (v *view) P(i int) string { return v.add(figure(phrase.P(v.Figures[i])).to(cite.Pairs)) }

func (v *view) Ratio(i int) string {
	return v.add(text{{words: phrase.Ratio(v.Figures[i]), figure: true, ratio: true}})
}

// Value is a figure in the unit of the finding's metric.
func (v *view) Value(i int) string {
	value := figure(metricOf(*v.Metric).Unit.Format(v.Figures[i]))
	value[0].metric = v.Metric.Name
	return v.add(value)
}

// MetricName names the finding's metric.
func (v *view) MetricName() string { return v.add(plain(MetricName(v.Metric.Name))) }

// Spelt is a text that is the name of a metric, in words.
func (v *view) Spelt(i int) string { return v.add(plain(MetricName(v.Texts[i]))) }

// Setting is a text that the study states, and Share such a figure. They have no evidence, and so no link.
func (v *view) Setting(i int) string { return v.add(plain(v.Texts[i])) }
func (v *view) Share(i int) string   { return v.add(plain(setting(v.Figures[i]))) }

// Limit is a time that the study states.
func (v *view) Limit(i int) string { return v.add(plain(unit.Time(v.Figures[i]))) }

// Bar is the gain on the finding's metric that a switch needs.
func (v *view) Bar(i int) string { return v.add(bar(metricOf(*v.Metric), v.Figures[i])) }

// Beside is the reading of a metric among those that the finding rests on, or else some words.
func (v *view) Beside(name, missing string) (string, error) {
	i := slices.IndexFunc(v.Because, func(r result.Reason) bool { return r.Metric.Name == name })
	if i < 0 {
		return v.add(plain(missing)), nil
	}
	return v.Cause(i)
}

// Better says that a candidate is ahead on the finding's metric, to stand before "than".
func (v *view) Better() string { return v.add(better(v.Metric.Name)) }

func (v *view) Noun(i int, noun string) string { return v.add(counted(int(v.Figures[i]), noun)) }

func (v *view) Agree(i int, one, several string) string {
	return v.add(plain(phrase.Agree(int(v.Figures[i]), one, several)))
}

// Cause words one of the findings that this one rests on.
func (v *view) Cause(i int) (string, error) {
	t, err := word(v.Because[i], v.audience)
	for _, s := range t {
		s.ground = &v.Because[i]
		v.text = append(v.text, s)
	}
	return "", err
}

// Where names all cases, First the first and Rest the others. Each has its leading space.
func (v *view) Where() string { return v.add(where(v.Cases...)) }
func (v *view) First() string { return v.add(where(v.Cases[0])) }
func (v *view) Rest() string  { return v.add(where(v.Cases[1:]...)) }

// Example is Where for a generated input, whose size of 0 does not mean that there is none.
func (v *view) Example() string {
	if c := v.Cases[0]; c.Name == "" && c.Size == 0 && !c.Sizeless && c.Distribution != "" && c.Axes == "" {
		return v.add(fill(" at {}", place("n = 0 ("+c.Distribution+")", c)))
	}
	return v.Where()
}

// Axes gives the values that the cases have on each further axis: "threads = 1 and 4".
func (v *view) Axes() string {
	var axes []string
	values := map[string][]string{}
	for _, c := range v.Cases {
		for _, value := range c.Axes.Values() {
			axes, values[value.Axis] = append(axes, value.Axis), append(values[value.Axis], value.Text)
		}
	}
	var each []text
	for _, axis := range phrase.Distinct(axes) {
		each = append(each, figure(axis+" = "+phrase.List(phrase.Distinct(values[axis]))))
	}
	return v.add(join(each, ", and with "))
}

// Labels names the first few cases, each in full.
func (v *view) Labels() string {
	const most = 3
	var labels []text
	for _, c := range v.Cases[:min(most, len(v.Cases))] {
		labels = append(labels, place(c.Label(), c))
	}
	if more := len(v.Cases) - most; more > 0 {
		return v.add(fill("{} and {} more cases", join(labels, "; "), count(more)))
	}
	return v.add(join(labels, "; "))
}

// metricOf returns the metric that a finding describes: a built-in one by its name
// alone, and any other as it was declared.
func metricOf(described result.Metric) metric.Metric {
	if described == (result.Metric{Name: described.Name}) {
		if m, err := metric.Named(described.Name, nil); err == nil {
			return m
		}
	}
	m, _ := metric.Named(described.Name, []result.Metric{described}) // it is among those declared
	return m
}
