package imports

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/assay/assay/stages/internal/data/sheet"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
)

type jmhResult struct {
	Benchmark        string
	Mode             string
	Threads          number
	Params           json.RawMessage
	params           []part
	PrimaryMetric    jmhMetric
	SecondaryMetrics map[string]jmhMetric
}

type jmhMetric struct {
	Score            *number
	ScoreUnit        string
	ScorePercentiles struct {
		Median *number `json:"50.0"`
	}
	RawData [][]number // by fork and iteration
	// Sample mode has pairs of a time and its count, by fork and iteration.
	RawDataHistogram [][][][2]number
}

func readJMH(im *importer, in input) error {
	var results []jmhResult
	if err := sheet.Decode(in.json, &results); err != nil {
		return err
	}
	for i, r := range results {
		results[i].params = parameters(r.Params)
	}
	return addResults(im, results, result.Forks, "it has no results; save them with -rf json")
}

func (r jmhResult) addTo(im *importer) error {
	threads := 1.0
	if r.Threads > 1 {
		threads = float64(r.Threads)
	}
	parts, count := append([]part{{value: r.Benchmark}}, r.params...), part{"threads", fmt.Sprint(threads)}
	if slices.ContainsFunc(parts, func(p part) bool { return p.key == count.key }) {
		count.key = "jmh_threads"
	}
	if set := im.settings; slices.Contains(set.Axes, count.key) || slices.Contains([]string{set.Candidate, set.Size, set.Distribution}, count.key) {
		parts, count = append(parts, count), part{}
	}
	id := identity{name: joinParts(parts), scope: r.Mode, threads: count}
	if count.key != "" && threads > 1 {
		id.scope += ", " + count.value + " threads"
	}
	s, err := im.find(id, parts)
	if err != nil {
		return err
	}
	m := r.PrimaryMetric
	toTime := jmhConversion(m.ScoreUnit)
	if toTime == nil {
		return sheet.Errorf(0, "%.100q has the unit %.20q, not one such as ns/op or ops/s", s.name, m.ScoreUnit)
	}
	for _, name := range slices.Sorted(maps.Keys(r.SecondaryMetrics)) {
		r.SecondaryMetrics[name].addTo(im, s, name)
	}
	scale := 1.0
	if strings.HasPrefix(m.ScoreUnit, "ops/") { // the sum over the threads, whereas a time is their mean
		scale = threads
		if _, own := r.SecondaryMetrics[metric.Throughput.Name]; !own {
			m.addTo(im, s, metric.Throughput.Name)
		}
	}
	for _, fork := range m.forks() {
		for _, score := range fork {
			if err := im.add(s, scale*toTime(float64(score)), 0); err != nil {
				return err
			}
			s.rounds = append(s.rounds, s.forks)
		}
		s.forks++
	}
	if len(s.samples) > 0 {
		return nil
	}
	if m.ScorePercentiles.Median == nil {
		im.warn(reason.MeanForMedian)
	}
	return s.summarise(scale * toTime(cmp.Or(m.ScorePercentiles.Median, m.Score).times(1)))
}

// placeThreads makes JMH's threads an axis if some benchmark ran with several
// counts. If not, the count belongs to the benchmark, which still meets its rivals.
func (im *importer) placeThreads() {
	counts, several, differ, last := map[[2]string]part{}, false, false, ""
	for _, s := range im.series {
		if at := [2]string{s.label, s.name}; s.threads.key != "" {
			counts[at] = cmp.Or(counts[at], s.threads)
			several, differ = several || counts[at] != s.threads, differ || last != "" && last != s.threads.value
			last = s.threads.value
		}
	}
	if differ && !several {
		im.warn(reason.OtherThreads)
	}
	for _, s := range im.series {
		if several && s.threads.key != "" {
			s.scope, _, _ = strings.Cut(s.scope, ", ")
			s.Axes = result.NewAxes(axisValue(s.threads.key, s.threads.value))
		}
	}
}

// addTo notes a metric beside time, before the forks of its result are counted.
func (m jmhMetric) addTo(im *importer, s *series, name string) {
	if _, after, ok := strings.Cut(name, "·"); ok { // as older releases mark a profiler's figures and percentiles
		name = after
	}
	unit, convert := m.ScoreUnit, func(x float64) float64 { return x }
	switch toTime := jmhConversion(unit); {
	case toTime != nil && strings.HasPrefix(unit, "ops/"):
		unit, convert = "ops/s", func(x float64) float64 { return x * (1e9 / toTime(1)) }
	case toTime != nil:
		unit, convert = "ns", toTime
	case unit == "%": // 0 to 100, where a share is 0 to 1
		convert = func(x float64) float64 { return x / 100 }
	}
	if strings.HasPrefix(name, "gc.") { // even its rates are costs
		im.state(statement{Name: metricName(name), Better: result.Lower})
	}
	note := func(x float64, fork int) {
		if im.note(s, name, unit, convert(x), fork); name == "gc.alloc.rate.norm" {
			im.note(s, "alloc_bytes", "", x, fork)
		}
	}
	forks := m.forks()
	for i, fork := range forks {
		for _, score := range fork {
			note(float64(score), s.forks+i)
		}
	}
	if len(forks) == 0 {
		note(m.Score.times(1), noRound)
	}
}

// jmhConversion returns what turns a score into ns per operation, or nil.
func jmhConversion(scoreUnit string) func(float64) float64 {
	if name, ok := strings.CutSuffix(scoreUnit, "/op"); ok && nanosecondsIn(name) > 0 {
		scale := nanosecondsIn(name)
		return func(time float64) float64 { return time * scale }
	}
	if name, ok := strings.CutPrefix(scoreUnit, "ops/"); ok && nanosecondsIn(name) > 0 {
		scale := nanosecondsIn(name)
		return func(rate float64) float64 { return scale / rate }
	}
	return nil
}

// forks returns a score for each iteration; of a histogram, that is its mean.
func (m jmhMetric) forks() [][]number {
	forks := m.RawData
	for _, fork := range m.RawDataHistogram {
		var means []number
		for _, bins := range fork {
			var total, count number
			for _, bin := range bins {
				total, count = total+bin[0]*bin[1], count+bin[1]
			}
			if count != 0 {
				means = append(means, total/count)
			}
		}
		forks = append(forks, means)
	}
	return forks
}
