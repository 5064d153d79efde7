package imports

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/assay/assay/stages/internal/data/sheet"
	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
)

// A gbenchRow is one repetition or aggregate. Counters are members of the row itself and
// may have any name, so its own members are known by exact name, type and coming first.
type gbenchRow struct {
	texts    map[string]string
	flags    map[string]bool
	numbers  map[string]*number
	counters []sheet.Member
}

// gbenchOwn lists the numbers of a row that are no counters.
var gbenchOwn = []string{
	"family_index", "per_family_instance_index", "repetitions", "repetition_index", "threads", "iterations", "real_time", "cpu_time", "allocs_per_iter",
}

func newGbenchRow(object json.RawMessage) gbenchRow {
	r := gbenchRow{texts: map[string]string{}, flags: map[string]bool{}, numbers: map[string]*number{}}
	for _, m := range sheet.Members(object) {
		switch {
		case slices.Contains(gbenchOwn, m.Name) && r.numbers[m.Name] == nil:
			r.numbers[m.Name] = new(number)
			_ = r.numbers[m.Name].UnmarshalJSON(m.Value) // never fails
		case m.Value[0] == '"':
			r.texts[m.Name] = sheet.Scalar(m.Value)
		case m.Value[0] == 't':
			r.flags[m.Name] = true
		default:
			r.counters = append(r.counters, m)
		}
	}
	return r
}

// kind returns the row's benchmark and, for an aggregate, which one. Before
// 2018's run_type, only the end of the name told.
func (r gbenchRow) kind() (name, aggregate string) {
	name, aggregate = r.texts["name"], r.texts["aggregate_name"]
	if r.texts["run_type"] == "iteration" {
		return name, ""
	}
	if aggregate != "" {
		return cmp.Or(r.texts["run_name"], strings.TrimSuffix(name, "_"+aggregate)), aggregate
	}
	for _, aggregate := range []string{"mean", "median", "stddev", "BigO", "RMS"} {
		if name, ok := strings.CutSuffix(name, "_"+aggregate); ok {
			return name, aggregate
		}
	}
	if r.texts["run_type"] == "aggregate" {
		return name, "unknown"
	}
	return name, ""
}

// scale is the length of the row's unit of time, or 0.
func (r gbenchRow) scale() float64 { return nanosecondsIn(cmp.Or(r.texts["time_unit"], "ns")) }

func (r gbenchRow) time() float64 { return r.numbers["real_time"].times(r.scale()) }

func (r gbenchRow) noteFigures(im *importer, s *series, fork int) {
	im.note(s, result.CPUColumn, "", r.numbers["cpu_time"].times(r.scale()), fork)
	im.note(s, "allocs", "", r.numbers["allocs_per_iter"].times(1), fork)
	im.noteMembers(s, r.counters, fork)
}

// A gbenchResult is all that one file has of one benchmark.
type gbenchResult struct {
	name         string
	nth          int // among the families that have the name
	repetitions  []gbenchRow
	mean, median gbenchRow
}

func readGbench(im *importer, in input) error {
	var file struct {
		Context struct {
			Build string `json:"library_build_type"`
		}
		Benchmarks []json.RawMessage
	}
	if err := sheet.Decode(in.json, &file); err != nil {
		return err
	}
	if file.Context.Build == "debug" {
		im.warn(reason.DebugBuild)
	}
	return addResults(im, gbenchResults(file.Benchmarks), result.Independent, `it has no "benchmarks"; save them with --benchmark_out=FILE`)
}

// gbenchResults groups rows by name and family. Families of one name are told apart by
// their order, since a filter or a new benchmark shifts the indexes between files.
func gbenchResults(objects []json.RawMessage) []*gbenchResult {
	var results []*gbenchResult
	families := map[string]map[int]*gbenchResult{}
	for _, object := range objects {
		row := newGbenchRow(object)
		name, aggregate := row.kind()
		if aggregate != "" && aggregate != "median" && aggregate != "mean" {
			continue
		}
		if families[name] == nil {
			families[name] = map[int]*gbenchResult{}
		}
		family := int(*cmp.Or(row.numbers["family_index"], new(number)))
		r := families[name][family]
		if r == nil {
			r = &gbenchResult{name: name}
			families[name][family], results = r, append(results, r)
		}
		switch aggregate {
		case "mean":
			r.mean = row
		case "median":
			r.median = row
		default:
			r.repetitions = append(r.repetitions, row)
		}
	}
	for _, byIndex := range families {
		for i, family := range slices.Sorted(maps.Keys(byIndex)) {
			byIndex[family].nth = i + 1
		}
	}
	return results
}

func (r *gbenchResult) addTo(im *importer) error {
	s, err := im.find(identity{name: r.name, scope: fmt.Sprint("#", r.nth)}, splitName(r.name, ":"))
	if err != nil {
		return err
	}
	for _, row := range append(r.repetitions, r.mean, r.median) {
		switch {
		case row.flags["error_occurred"]:
			s.failure = &result.Failure{Cause: result.Crashed, Message: cmp.Or(row.texts["error_message"], "it reported an error")}
			return nil
		case row.flags["skipped"]:
			s.failure = cmp.Or(s.failure, &result.Failure{Cause: result.Skipped, Message: cmp.Or(row.texts["skip_message"], "it was skipped")})
			return nil
		case row.scale() == 0:
			return sheet.Errorf(0, "%.100q has the unknown time_unit %.20q", r.name, row.texts["time_unit"])
		}
	}
	run := toolRun{mean: r.mean.time(), median: r.median.time(), q1: math.NaN(), q3: math.NaN()}
	for _, row := range r.repetitions {
		if row.numbers["real_time"] == nil {
			return sheet.Errorf(0, "%.100q has no real_time", r.name)
		}
		run.samples = append(run.samples, row.time())
	}
	fork, err := im.addRun(s, run)
	for _, row := range r.withFigures() {
		row.noteFigures(im, s, fork)
	}
	return err
}

// withFigures returns the repetitions, or else the aggregate that stands for them.
func (r *gbenchResult) withFigures() []gbenchRow {
	switch {
	case len(r.repetitions) > 0:
		return r.repetitions
	case r.median.numbers != nil:
		return []gbenchRow{r.median}
	}
	return []gbenchRow{r.mean}
}
