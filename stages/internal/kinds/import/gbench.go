package imports

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/assay/assay/stages/internal/data/sheet"
	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
)

type gbenchRow struct {
	Name      string
	RunName   string  `json:"run_name"`
	RunType   string  `json:"run_type"`
	Aggregate string  `json:"aggregate_name"`
	RealTime  *number `json:"real_time"`
	CPUTime   *number `json:"cpu_time"`
	Allocs    *number `json:"allocs_per_iter"`
	TimeUnit  string  `json:"time_unit"`

	Failed       bool   `json:"error_occurred"`
	ErrorMessage string `json:"error_message"`
	Skipped      bool
	SkipMessage  string `json:"skip_message"`

	whole json.RawMessage // counters are members of the row itself
}

// gbenchOwn lists the numbers of a row that are no counters.
var gbenchOwn = []string{
	"family_index", "per_family_instance_index", "repetitions", "repetition_index", "threads", "iterations", "real_time", "cpu_time", "allocs_per_iter",
}

func (r gbenchRow) noteFigures(im *importer, s *series, scale float64) {
	im.note(s, result.CPUColumn, "", r.CPUTime.times(scale), noRound)
	im.note(s, "allocs", "", r.Allocs.times(1), noRound)
	im.noteMembers(s, r.whole, gbenchOwn...)
}

func readGbench(im *importer, in input) error {
	var file struct {
		Context struct {
			Build string `json:"library_build_type"`
		}
		Benchmarks []gbenchRow
	}
	if err := sheet.Decode(in.json, &file); err != nil {
		return err
	}
	var rows struct{ Benchmarks []json.RawMessage }
	if err := sheet.Decode(in.json, &rows); err != nil {
		return err
	}
	for i := range min(len(rows.Benchmarks), len(file.Benchmarks)) {
		file.Benchmarks[i].whole = rows.Benchmarks[i]
	}
	if file.Context.Build == "debug" {
		im.warn(reason.DebugBuild)
	}
	return addResults(im, file.Benchmarks, result.Independent, `it has no "benchmarks"; save them with --benchmark_out=FILE`)
}

// kind returns the row's benchmark and, for an aggregate, which one. Before
// 2018's run_type, only the end of the name told.
func (r gbenchRow) kind() (name, aggregate string) {
	if r.RunType == "iteration" {
		return r.Name, ""
	}
	if r.Aggregate != "" {
		return cmp.Or(r.RunName, strings.TrimSuffix(r.Name, "_"+r.Aggregate)), r.Aggregate
	}
	for _, aggregate := range []string{"mean", "median", "stddev", "BigO", "RMS"} {
		if name, ok := strings.CutSuffix(r.Name, "_"+aggregate); ok {
			return name, aggregate
		}
	}
	if r.RunType == "aggregate" {
		return r.Name, "unknown"
	}
	return r.Name, ""
}

func (r gbenchRow) addTo(im *importer) error {
	name, aggregate := r.kind()
	if aggregate != "" && aggregate != "median" && aggregate != "mean" {
		return nil
	}
	s, err := im.find(identity{name: name}, splitName(name, ":"))
	scale := nanosecondsIn(cmp.Or(r.TimeUnit, "ns"))
	switch {
	case err != nil:
		return err
	case r.Failed:
		s.failure = &result.Failure{Cause: result.Crashed, Message: cmp.Or(r.ErrorMessage, "it reported an error")}
	case r.Skipped:
		s.failure = &result.Failure{Cause: result.Skipped, Message: cmp.Or(r.SkipMessage, "it was skipped")}
	case scale == 0:
		return sheet.Errorf(0, "%.100q has the unknown time_unit %.20q", name, r.TimeUnit)
	case aggregate == "" && r.RealTime == nil:
		return sheet.Errorf(0, "%.100q has no real_time", name)
	case aggregate == "":
		if len(s.samples) == 0 {
			s.readings = nil // those of a summary
		}
		r.noteFigures(im, s, scale)
		return im.add(s, r.RealTime.times(scale), 0)
	case len(s.samples) == 0 && (aggregate == "median" || s.median == nil):
		s.readings = nil
		r.noteFigures(im, s, scale)
		return s.summarise(r.RealTime.times(scale))
	}
	return nil
}
