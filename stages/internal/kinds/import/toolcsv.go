package imports

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/assay/assay/stages/internal/data/sheet"
	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
)

// A toolCSV is a table of summaries that a tool writes, known by its columns.
type toolCSV struct {
	format  string
	columns []string // folded
	read    func(*importer, *csvFile) error
}

var toolCSVs = []toolCSV{
	{"hyperfine", []string{"command", "median", "user", "system"}, readHyperfineCSV},
	{"hyperfine", []string{"command", "time_wall_clock_median", "time_wall_clock_unit"}, readHyperfineCSV},
	{"jmh", []string{"benchmark", "mode", "threads", "score", "unit"}, readJMHCSV},
	{"gbench", []string{"name", "iterations", "real_time", "cpu_time", "time_unit"}, refuseGbenchCSV},
}

func (t toolCSV) knows(name string) bool { return slices.Contains(t.columns, sheet.Fold(name)) }

// findToolCSV returns the tool whose header a text has, unless the stage or a
// further column says that it is to be read otherwise.
func findToolCSV(s *settings, head []byte) (toolCSV, bool) {
	for _, t := range toolCSVs {
		scanner, err := sheet.NewScanner(bytes.NewReader(head), t.knows)
		if err != nil || s.Time != "" || !slices.Contains([]string{"", "csv", t.format}, s.Format) {
			continue
		}
		f := t.open(scanner, "")
		own := slices.ContainsFunc(f.names, isTimeColumn) || f.column("optimizer") >= 0
		if !own && !slices.ContainsFunc(t.columns, func(name string) bool { return f.column(name) < 0 }) {
			return t, true
		}
	}
	return toolCSV{}, false
}

func (toolCSV) open(scanner *sheet.Scanner, decimal string) *csvFile {
	f := &csvFile{Scanner: scanner, numbers: scanner.Numbers(decimal)}
	for _, name := range f.Header {
		f.names = append(f.names, sheet.Fold(name))
	}
	return f
}

func (t toolCSV) readFrom(im *importer, in input) error {
	scanner, err := sheet.NewScanner(in.text, t.knows)
	if err != nil {
		return err
	}
	f := t.open(scanner, cmp.Or(im.settings.Decimal, im.decimals[in.Path+in.Name]))
	if err := t.read(im, f); err != nil {
		return err
	}
	again, err := f.numbers.Settle()
	if again != "" {
		im.decimals[in.Path+in.Name] = again
		return errAgain
	}
	return err
}

// parameters returns the cells of the columns whose names begin with a word.
func (f *csvFile) parameters(row []string, word string) []part {
	var params []part
	for i, name := range f.Header {
		if at := strings.IndexAny(name, "_:- "); at > 0 && strings.EqualFold(name[:at], word) {
			params = append(params, part{strings.TrimSpace(name[at+1:]), row[i]})
		}
	}
	return params
}

// seconds reads a time of hyperfine, under its name in either schema. It is nil if there is none.
func (f *csvFile) seconds(row []string, first, second, statistic string) (*number, error) {
	column, unit := max(f.column(first), f.column(second+"_"+statistic)), cmp.Or(cell(row, f.column(second+"_unit")), "s")
	if column < 0 {
		return nil, nil
	}
	x, err := f.number(row, column)
	if err == nil && nanosecondsIn(unit) == 0 {
		err = sheet.Errorf(f.Line, "%.20q is no unit of time", unit)
	}
	return new(number(x * (nanosecondsIn(unit) / 1e9))), err
}

func readHyperfineCSV(im *importer, f *csvFile) error {
	var results []hyperfineResult
	var medians total
	err := f.each(func(row []string) error {
		r := hyperfineResult{Command: row[f.column("command")], params: f.parameters(row, "parameter")}
		var errs [4]error
		r.Median, errs[0] = f.seconds(row, "median", "time_wall_clock", "median")
		r.User, errs[1] = f.seconds(row, "user", "time_user", "mean")
		r.System, errs[2] = f.seconds(row, "system", "time_system", "mean")
		r.Mean, errs[3] = f.seconds(row, "mean", "time_wall_clock", "mean")
		if median := r.Median.times(1); !medians.isIn(row, median) {
			medians.add(median)
			results = append(results, r)
		}
		return cmp.Or(errs[:]...)
	})
	if err != nil {
		return err
	}
	im.warn(reason.NoExitCodes)
	return addCommands(im, results)
}

// readJMHCSV takes a row named BENCHMARK:LABEL for a secondary metric of the result above it.
func readJMHCSV(im *importer, f *csvFile) error {
	var results []jmhResult
	var scores total
	err := f.each(func(row []string) error {
		name, label, secondary := strings.Cut(row[f.column("benchmark")], ":")
		score, err := f.number(row, f.column("score"))
		m := jmhMetric{Score: new(number(score)), ScoreUnit: row[f.column("unit")]}
		if err == nil && scores.isIn(row, score) {
			return nil
		} else if err == nil {
			scores.add(score)
		}
		switch last := len(results) - 1; {
		case secondary && (last < 0 || results[last].Benchmark != name):
			return sheet.Errorf(f.Line, "%.100q does not follow the row of its benchmark; keep the rows in JMH's order", name+":"+label)
		case secondary && err == nil:
			results[last].SecondaryMetrics[label] = m
		case secondary: // a profiler's text has the score NaN
		case err != nil:
			return err
		case jmhConversion(m.ScoreUnit) == nil:
			return sheet.Errorf(f.Line, "the unit %.20q is not one such as ns/op or ops/s", m.ScoreUnit)
		default:
			threads, err := f.whole(row, f.column("threads"))
			params := slices.DeleteFunc(f.parameters(row, "param"), func(p part) bool { return p.value == "" }) // those of other benchmarks
			results = append(results, jmhResult{
				Benchmark: name, Mode: strings.ToLower(row[f.column("mode")]), Threads: number(threads), params: params,
				PrimaryMetric: m, SecondaryMetrics: map[string]jmhMetric{},
			})
			return err
		}
		return nil
	})
	if err != nil {
		return err
	}
	return addResults(im, results, result.Forks, "")
}

// refuseGbenchCSV names the way out: that CSV does not tell two benchmarks of one name apart.
func refuseGbenchCSV(_ *importer, f *csvFile) error {
	return sheet.Errorf(f.Line, "this is Google Benchmark's CSV; save its JSON, with --benchmark_out=FILE --benchmark_out_format=json")
}
