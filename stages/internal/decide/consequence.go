package decide

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

// consequences says what adopting the winner will mean, as far as it was measured.
func (c *contest) consequences(closest *record) []string {
	w := c.winner
	slowest := slices.MaxFunc(c.readings(w, metric.Time), byValue)
	time := fmt.Sprintf("Expect %s to take about %s a call%s", w.Name, unit.Time(slowest.value), phrase.At(slowest.Case))
	if len(c.cases) > 1 {
		time += ", its slowest case"
	}
	if p95 := w.series[slowest.Case].P95; p95 != nil {
		time += "; the 95th percentile is " + unit.Time(*p95)
	}
	list := []string{time + "."}
	if c.timings.Load != nil {
		list = c.loadConsequences()
	}
	for _, f := range []struct {
		sentence string
		metric.Metric
	}{
		{"Its process peaks at %s of memory%s.", metric.PeakRSS},
		{"Its set-up takes up to %s%s; the times leave that out.", metric.Setup},
		{"Its output is up to %s%s.", metric.OutputBytes},
	} {
		own := c.readings(w, f.Metric)
		if x, _ := w.given(f.Metric); own == nil || x != nil {
			continue
		}
		most, against := slices.MaxFunc(own, byValue), ""
		if closest != nil {
			given, _ := closest.rival.given(f.Metric)
			if s := closest.rival.series[most.Case]; s != nil && f.Of(s) != nil && given == nil {
				against = fmt.Sprintf(", against %s for %s", f.Unit.Format(*f.Of(s)), closest.rival.Name)
			}
		}
		list = append(list, fmt.Sprintf(f.sentence, f.Unit.Format(most.value), phrase.At(most.Case)+against))
	}
	if found := c.qualities(w); found != nil {
		least := slices.MinFunc(found, byValue)
		list = append(list, fmt.Sprintf("Its answers are approximate, with a quality of %s at worst%s.", unit.Percent(least.value), phrase.At(least.Case)))
	}
	if sizes := c.sizeRange(); sizes != "" {
		list = append(list, "The evidence covers "+sizes+"; measure again before relying on it for other sizes.")
	}
	if axes := c.axisValues(); axes != "" {
		list = append(list, "It was measured with "+axes+"; measure again before relying on it for other values.")
	}
	return list
}

// axisValues words the values of the further axes: "threads = 1 and 4".
func (c *contest) axisValues() string {
	var names, parts []string
	values := map[string][]string{}
	for _, at := range c.cases {
		for _, v := range at.Axes.Values() {
			names, values[v.Axis] = append(names, v.Axis), append(values[v.Axis], v.Text)
		}
	}
	for _, name := range phrase.Distinct(names) {
		parts = append(parts, name+" = "+phrase.List(phrase.Distinct(values[name])))
	}
	return strings.Join(parts, ", and with ")
}

func (c *contest) sizeRange() string {
	generated := slices.DeleteFunc(slices.Clone(c.cases), func(at result.Case) bool { return at.Name != "" || at.Size == 0 })
	if len(generated) == 0 {
		return ""
	}
	bySize := func(a, b result.Case) int { return cmp.Compare(a.Size, b.Size) }
	least, most := slices.MinFunc(generated, bySize).Size, slices.MaxFunc(generated, bySize).Size
	if least == most {
		return "only n = " + unit.Count(most)
	}
	return "sizes from " + unit.Count(least) + " to " + unit.Count(most)
}
