package export

import (
	"bufio"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

// goUnits has the columns for which Go has a unit. Any other is its own.
var goUnits = map[string]string{"alloc_bytes": "B/op", "allocs": "allocs/op", result.CPUColumn: "cpu-ns/op"}

func goUnit(column string) string { return cmp.Or(goUnits[column], column) }

func writeUnits(w *bufio.Writer, t *result.Timings) {
	for _, d := range describe(t) {
		line := "Unit " + goUnit(d.column)
		if d.better != "" {
			line += " better=" + d.better
		}
		if d.exact {
			line += " assume=exact"
		}
		if d.unit != "" {
			line += " unit=" + escape(d.unit)
		}
		fmt.Fprintln(w, line)
	}
}

// quantiles has the columns that a series under load gives once, of all its rounds.
var quantiles = map[string]float64{"p50_ns": 0.5, "p99_ns": 0.99, "p999_ns": 0.999}

// spreadByRound is Spread, with each round's own percentiles. A reader would take one
// figure in every line for samples without noise, and any difference for significant.
func spreadByRound(s *result.Series, figures []string) [][]string {
	spread := s.Spread(figures)
	for f, column := range figures {
		q, ok := quantiles[column]
		if !ok {
			continue
		}
		for _, turn := range s.Turns {
			if i := slices.Index(s.Rounds, turn.Round); i >= 0 && spread[f][i] != "" {
				spread[f][i] = result.Cell(result.Finite(metric.LatenciesOf(turn).Quantile(q)))
			}
		}
	}
	return spread
}

// writeGo writes a line for each sample. A series that has none gets a comment,
// since a reader would take any figure for a sample.
func writeGo(w *bufio.Writer, r *exec.Result) error {
	t, err := exec.Decode[result.Timings](r)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(t.Series, func(s result.Series) bool { return len(s.Samples) > 0 }) {
		return fmt.Errorf("stage %q has no timed samples; --format csv gives what it has", r.Step.ID)
	}
	writeUnits(w, t)
	figures, group := t.Figures(), "round"
	if t.Design == result.Forks {
		group = "fork"
	}
	for _, s := range t.Series {
		name, spread := goName(s), spreadByRound(&s, figures)
		switch {
		case s.Status != result.OK:
			fmt.Fprintf(w, "--- FAIL: %s\n", name)
		case len(s.Samples) == 0:
			fmt.Fprintf(w, "# %s has only a summary\n", name)
		}
		for i := range s.Samples {
			if i < len(s.Rounds) && (i == 0 || s.Rounds[i] != s.Rounds[i-1]) {
				fmt.Fprintf(w, "%s%s %d\n", result.GoGroup, group, s.Rounds[i])
			}
			fmt.Fprintf(w, "%s\t1\t%s ns/op", name, result.Cell(&s.Samples[i]))
			for f, cells := range spread {
				if cells[i] != "" {
					fmt.Fprintf(w, "\t%s %s", cells[i], goUnit(figures[f]))
				}
			}
			fmt.Fprintln(w)
		}
	}
	return nil
}

// goName ends with the size, so that no name can end in what would be read as
// a GOMAXPROCS suffix, such as the -9 of "gzip -9".
func goName(s result.Series) string {
	name := result.GoBenchmark + "/candidate=" + escape(s.Candidate)
	if s.Distribution != "" {
		name += "/distribution=" + escape(s.Distribution)
	}
	if s.Name != "" {
		name += "/case=" + escape(s.Name)
	}
	for _, v := range s.Axes.Values() {
		name += "/" + strings.ReplaceAll(escape(v.Axis), "=", "%3D") + "=" + escape(v.Text)
	}
	if s.Sizeless {
		return name
	}
	return name + "/size=" + strconv.Itoa(s.Size)
}

// escape writes as %XX what would end a name or a part of it.
func escape(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsPrint(r) && !strings.ContainsRune(" /%", r) {
			out.WriteRune(r)
			continue
		}
		for _, b := range []byte(string(r)) {
			fmt.Fprintf(&out, "%%%02X", b)
		}
	}
	return out.String()
}
