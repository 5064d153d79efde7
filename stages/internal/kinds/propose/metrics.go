package propose

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/deps"
	"github.com/assay/assay/stages/internal/build"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

type writtenMetric struct {
	Name    string   `toml:"name"`
	Func    string   `toml:"func"`
	Command string   `toml:"command"`
	Worker  string   `toml:"worker"`
	Inputs  []string `toml:"inputs"`
	Per     string   `toml:"per" oneof:"round,candidate"`
	Better  string   `toml:"better" oneof:"lower,higher"`
	Unit    string   `toml:"unit"`
}

var (
	metricName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_]{0,39}$`) })
	unitName   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^([^\pN\pC\pZ.+-][^\pC]{0,19})?$`) })
)

// columns stand beside the metrics in the rows of timings.
var columns = []string{"candidate", "size", "distribution", "case", "round", "status", "time_ns", "peak_rss_bytes"}

func (w writtenMetric) check(d *exec.Draft, names *build.Names, path string, earlier []result.Metric) result.DeclaredMetric {
	m := result.DeclaredMetric{
		Metric:       result.Metric{Name: w.Name, Unit: w.Unit, Better: cmp.Or(w.Better, result.Lower)},
		PerCandidate: w.Per == "candidate",
	}
	switch {
	case w.Name == "":
		d.Fault(path, `this metric has no name; write name = "..."`)
	case !metricName().MatchString(w.Name):
		d.Fault(path+".name", fmt.Sprintf("%.50q is no name for a metric; use up to 40 letters, digits and _, with a letter first", w.Name))
	case isMetric(w.Name, nil) || slices.Contains(columns, strings.ToLower(w.Name)):
		d.Fault(path+".name", fmt.Sprintf("the name %q is built in; give the metric another", w.Name))
	case isMetric(w.Name, earlier):
		d.Fault(path+".name", fmt.Sprintf("a second metric is named %q; give each its own name", w.Name))
	}
	if !unitName().MatchString(w.Unit) {
		d.Fault(path+".unit", fmt.Sprintf(`%.30q is no unit; write up to 20 characters that do not start with a number, such as "ms", "B" or "%%"`, w.Unit))
	}
	if m.PerCandidate && w.Command == "" {
		d.Fault(path+".per", `per = "candidate" has no input or answer, so it takes a command; write command = "..."`)
	} else if m.PerCandidate && (strings.Contains(w.Command, "ASSAY_INPUT") || strings.Contains(w.Command, "ASSAY_OUTPUT")) {
		d.Fault(path+".per", `per = "candidate" has no $ASSAY_INPUT or $ASSAY_OUTPUT; remove it to read the metric in each round`)
	}
	if ref := (build.Ref{Func: w.Func, Command: w.Command, Worker: w.Worker}); ref != (build.Ref{}) {
		m.Code = new(names.Resolve(path, ref))
	}
	d.CheckEach(path+".inputs", w.Inputs, deps.CheckGlob)
	return m
}

func isMetric(name string, declared []result.Metric) bool {
	return metric.Taken(name, declared)
}

func checkFacts(d *exec.Draft, path string, written map[string]doc.Value, declared []result.Metric) result.Facts {
	if len(written) == 0 {
		return nil
	}
	facts := result.Facts{}
	for _, name := range slices.Sorted(maps.Keys(written)) {
		v, at := written[name], path+"."+name
		switch {
		case strings.TrimSpace(name) == "":
			d.Fault(path, "a fact has no name")
		case isMetric(name, declared):
			d.Fault(at, fmt.Sprintf("%q is a metric, which is measured; give the fact another name", name))
		case !v.IsString && (strings.ContainsAny(v.JSON[:1], "[{") || slices.Contains([]string{`"NaN"`, `"Infinity"`, `"-Infinity"`}, v.JSON)):
			d.Fault(at, fmt.Sprintf("the fact %q must be a string, a finite number, true or false", name))
		}
		facts[name] = json.RawMessage(v.JSON)
	}
	return facts
}
