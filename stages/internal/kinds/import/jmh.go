package imports

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/assay/assay/stages/internal/data/sheet"
	"github.com/assay/assay/stages/result"
)

type jmhResult struct {
	Benchmark        string
	Mode             string
	Threads          number
	Params           json.RawMessage
	PrimaryMetric    jmhMetric
	SecondaryMetrics map[string]jmhMetric
}

type jmhMetric struct {
	Score     *number
	ScoreUnit string
	RawData   [][]number // by fork and iteration
	// Sample mode has pairs of a time and its count, by fork and iteration.
	RawDataHistogram [][][][2]number
}

func readJMH(im *importer, in input) error {
	var results []jmhResult
	if err := sheet.Decode(in.json, &results); err != nil {
		return err
	}
	return addResults(im, results, result.Forks, "it has no results; save them with -rf json")
}

func (r jmhResult) addTo(im *importer) error {
	parts := append([]part{{value: r.Benchmark}}, parameters(r.Params)...)
	id := identity{name: joinParts(parts), scope: r.Mode}
	if r.Threads > 1 {
		id.scope += fmt.Sprintf(", %v threads", r.Threads)
	}
	s, err := im.find(id, parts)
	if err != nil {
		return err
	}
	toTime := jmhConversion(r.PrimaryMetric.ScoreUnit)
	if toTime == nil {
		return sheet.Errorf(0, "%.100q has the primaryMetric.scoreUnit %.20q, not one such as ns/op or ops/s", s.name, r.PrimaryMetric.ScoreUnit)
	}
	for _, name := range slices.Sorted(maps.Keys(r.SecondaryMetrics)) {
		r.SecondaryMetrics[name].addTo(im, s, name)
	}
	for _, fork := range r.PrimaryMetric.forks() {
		for _, score := range fork {
			if err := im.add(s, toTime(float64(score)), 0); err != nil {
				return err
			}
			s.rounds = append(s.rounds, s.forks)
		}
		s.forks++
	}
	if len(s.samples) == 0 {
		return s.summarise(toTime(r.PrimaryMetric.Score.times(1)))
	}
	return nil
}

// addTo notes a secondary metric, before the forks of its result are counted.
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
