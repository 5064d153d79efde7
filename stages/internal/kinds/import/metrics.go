package imports

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

// noRound is the round of an independent reading.
const noRound = -1

// A statement is what a file or the stage says of a metric. Empty fields say nothing.
type statement struct {
	Name   string `toml:"name"`
	Better string `toml:"better" oneof:"lower,higher"`
	Unit   string `toml:"unit"`
	exact  bool
}

// taken lists the names that mean something else in a row of timings.
var taken = []string{"candidate", "size", "distribution", "case", "round", "fork", "time_ns", "status", result.Legend}

// metricName spells a figure's name so that a study can write it. One that Assay
// gives to another figure is set apart.
func metricName(written string) string {
	name := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return '_'
	}, written)
	if !builtIn(name) && (metric.Taken(name, nil) || slices.Contains(taken, strings.ToLower(name))) {
		return "reported_" + name
	}
	return name
}

// builtIn reports whether a name is the column of one of Assay's own metrics.
func builtIn(name string) bool { return slices.Contains(result.OwnColumns, name) }

// columnOf returns the name under which a figure is kept, or "" if it is not.
func (im *importer) columnOf(written, unit string) string {
	name, known := im.columns[[2]string{written, unit}]
	if known {
		return name
	}
	if len(im.columns) >= maxMetrics || len(written) > maxName || written == "" {
		im.warn(reason.FigureTooMany.Quoting(written).Counting(maxMetrics))
		return ""
	}
	name = metricName(written)
	if !builtIn(name) {
		at := func() int { return slices.IndexFunc(im.metrics, func(m result.Metric) bool { return m.Name == name }) }
		for i := at(); i >= 0 && unit != "" && im.metrics[i].Unit != "" && im.metrics[i].Unit != valid(unit); i = at() {
			name = metricName(name + "_" + unit) // figures in two units are never compared
		}
		if at() < 0 {
			im.metrics = append(im.metrics, result.Metric{Name: name, Unit: valid(unit)})
		}
	}
	im.columns[[2]string{written, unit}] = name
	return name
}

// note adds a reading to a series. What is no finite number is no reading.
func (im *importer) note(s *series, written, unit string, x float64, round int) {
	if !(math.Abs(x) <= maxFigure) {
		return
	}
	name := im.columnOf(written, unit)
	if name == "" {
		return
	}
	if s.readings == nil {
		s.readings = map[string]result.Readings{}
	}
	r := s.readings[name]
	r.Values = append(r.Values, x)
	if round != noRound {
		r.Rounds = append(r.Rounds, round)
	}
	s.readings[name] = r
}

// state notes what a file says of a metric.
func (im *importer) state(st statement) {
	was := im.stated[st.Name]
	if st.Better != result.Lower && st.Better != result.Higher {
		st.Better = was.Better
	}
	st.Unit, st.exact = cmp.Or(valid(st.Unit), was.Unit), st.exact || was.exact
	im.stated[st.Name] = st
}

// A metricError is a fault of the stage's metric tables.
type metricError struct{ error }

// describe gives each metric that a series has its unit and direction: as the stage
// says, or else as the files do, or else by its name if that is of a throughput.
func (im *importer) describe(t *result.Timings) error {
	var names []string
	for _, m := range im.metrics {
		if slices.ContainsFunc(t.Series, func(s result.Series) bool { return len(s.Readings[m.Name].Values) > 0 }) {
			t.Metrics, names = append(t.Metrics, m), append(names, m.Name)
		}
	}
	for _, st := range im.settings.Metrics {
		m, err := metric.Named(strings.ReplaceAll(st.Name, ".", "_"), t.Metrics)
		switch {
		case err == nil && slices.Contains(names, m.Name):
			st.Name = m.Name
			im.state(st)
		case err == nil && !m.OfLoad():
			return metricError{fmt.Errorf("the metric %s is built in, with its own unit and direction; remove its table", m.Name)}
		case len(names) == 0:
			return metricError{fmt.Errorf("the files have no figure %.60q, nor any other that is not built in", st.Name)}
		default:
			return metricError{fmt.Errorf("the files have no figure %.60q; %s", st.Name, doc.Suggest(st.Name, names))}
		}
	}
	for i := range t.Metrics {
		m := &t.Metrics[i]
		st := im.stated[m.Name]
		m.Unit, m.Better = cmp.Or(st.Unit, m.Unit), st.Better
		if m.Better == "" && (metric.IsThroughput(m.Name) || metric.IsThroughput(m.Unit)) {
			m.Better = result.Higher
		} else if m.Better == "" {
			m.Better, m.Assumed = result.Lower, true
		}
	}
	return nil
}

// keep gives a series that has a result its readings.
func (im *importer) keep(from *series, s *result.Series) {
	for _, name := range slices.Sorted(maps.Keys(from.readings)) {
		r := from.readings[name]
		if len(r.Rounds) != len(r.Values) || len(from.samples) == 0 {
			r.Rounds = nil
		}
		switch same := slices.Min(r.Values) == slices.Max(r.Values); {
		case im.stated[name].exact && same:
			r = result.Readings{Values: r.Values[:1], Exact: true}
		case im.stated[name].exact:
			im.warn(reason.NotExact.Quoting(name))
		case im.design == result.Paired:
			r = oncePerRound(r)
		}
		switch x := stats.Median(r.Values); name {
		case "peak_rss_bytes":
			s.PeakRSS = new(int64(x))
		case "peak_heap_bytes":
			s.PeakHeap = new(int64(x))
		case "retained_bytes":
			s.Retained = &x
		case "output_bytes":
			s.OutputBytes = new(int64(x))
		case "quality":
			s.Quality = &x
		case "setup_ns":
			s.Setup = &x
		default:
			if s.Readings == nil {
				s.Readings = map[string]result.Readings{}
			}
			if name == result.CPUColumn {
				name = metric.CPUTime.Name
			}
			s.Readings[name] = r
		}
	}
}

// oncePerRound takes a figure that all rows of a round repeat for one reading.
func oncePerRound(r result.Readings) (once result.Readings) {
	if r.Rounds == nil {
		return r
	}
	first := map[int]float64{}
	for i, round := range r.Rounds {
		if x, seen := first[round]; !seen {
			first[round] = r.Values[i]
			once.Values, once.Rounds = append(once.Values, r.Values[i]), append(once.Rounds, round)
		} else if x != r.Values[i] {
			return r
		}
	}
	return once
}
