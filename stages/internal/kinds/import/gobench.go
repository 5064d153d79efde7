package imports

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/perf/benchfmt"

	"github.com/assay/assay/stages/internal/data/sheet"
	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
)

// failedUnit marks the result line that goLines makes of a failure.
const failedUnit = "assay-failed"

// groupKey is the setting that goLines makes of an export's comment on the round or fork.
const groupKey = "assay-group"

// goColumns has the units that are built-in metrics.
var goColumns = map[string]string{"B/op": "alloc_bytes", "allocs/op": "allocs", "cpu-ns/op": result.CPUColumn}

// goReader reads the output of go test -bench.
type goReader struct {
	*importer
	lines  *goLines
	pkg    string
	known  map[string]*series // within pkg, by the name as written
	failed []goFailure
}

type goFailure struct {
	identity
	message int // its index among the failures of goLines
}

func readGo(im *importer, in input) error {
	lines := &goLines{in: bufio.NewReaderSize(in.text, 32<<10)}
	g := goReader{importer: im, lines: lines}
	r := benchfmt.NewReader(lines, in.Name)
	for r.Scan() {
		var err error
		switch record := r.Result().(type) {
		case *benchfmt.SyntaxError:
			err = sheet.Errorf(record.Line, "this is not a whole benchmark result (%s); is the file cut short?", record.Msg)
		case *benchfmt.Result:
			err = g.take(record)
		}
		if err != nil {
			return err
		}
	}
	switch {
	case lines.err != nil && !errors.Is(lines.err, io.EOF):
		return lines.err
	case r.Err() != nil:
		return r.Err()
	case g.known == nil && lines.cutShort:
		return sheet.Errorf(0, "go test failed before any benchmark gave a result")
	case g.known == nil:
		return sheet.Errorf(0, "it has no result lines such as \"BenchmarkSort-8  1000  1234 ns/op\"; save the output of go test -bench")
	}
	if lines.cutShort {
		im.warn(reason.RunCutShort.Quoting(valid(in.Name)))
	}
	if lines.garbled {
		im.warn(reason.Garbled.Quoting(valid(in.Name)))
	}
	if err := g.markFailures(lines.failures); err != nil {
		return err
	}
	for _, fields := range lines.units {
		g.takeUnit(fields[1], fields[2:])
	}
	if im.design == "" {
		return im.takenAs(result.Independent, 0)
	}
	return nil
}

// takeUnit reads a line such as "Unit hit-rate better=higher assume=exact".
func (g *goReader) takeUnit(unit string, pairs []string) {
	st := statement{Name: metricName(cmp.Or(goColumns[unit], unit))}
	for _, pair := range pairs {
		switch key, value, _ := strings.Cut(pair, "="); key {
		case "better":
			st.Better = value
		case "assume":
			st.exact = value == "exact"
		case "unit":
			st.Unit, _ = url.PathUnescape(value)
		}
	}
	g.state(st)
}

func config(r *benchfmt.Result, key string) []byte {
	if i, ok := r.ConfigIndex(key); ok {
		return bytes.TrimSpace(r.Config[i].Value)
	}
	return nil
}

func (g *goReader) take(r *benchfmt.Result) error {
	if pkg := config(r, "pkg"); g.known == nil || string(pkg) != g.pkg {
		g.pkg, g.known = string(pkg), map[string]*series{}
	}
	_, line := r.Pos()
	ns, timed := goTime(r.Values)
	switch {
	case r.Values[0].Unit == failedUnit:
		g.failed = append(g.failed, goFailure{g.identify(r.Name), int(r.Values[0].Value)})
		return nil
	case !timed || r.Iters == 0 && !(ns > 0): // as a benchmark that skips or panics leaves it
		g.warn(reason.Untimed)
		return nil
	}
	s := g.known[string(r.Name)]
	if s == nil {
		var err error
		if s, err = g.findGo(g.identify(r.Name)); err != nil {
			return err
		}
		g.known[string(r.Name)] = s
		g.ranOn(string(config(r, "cpu")))
	}
	design, round := g.group(s, r)
	for _, v := range r.Values {
		if v.OrigUnit != "" {
			v.Value, v.Unit = v.OrigValue, v.OrigUnit
		}
		switch {
		case v.Unit == "ns/op" || v.Unit == "sec/op":
		case strings.Contains(v.Unit, "/"):
			g.note(s, cmp.Or(goColumns[v.Unit], v.Unit), v.Unit, v.Value, round)
		default:
			g.note(s, v.Unit, "", v.Value, round)
		}
	}
	if round != noRound {
		s.rounds = append(s.rounds, round)
	}
	return cmp.Or(g.add(s, ns, line), g.takenAs(design, line))
}

// group returns the round of a result: the test process that printed it, or what an export says.
func (g *goReader) group(s *series, r *benchfmt.Result) (design result.Design, round int) {
	if !s.settled {
		_, line := r.Pos()
		process, _ := slices.BinarySearch(g.lines.runEnds, line)
		return result.Independent, s.forkOf(runID{g.file, process})
	}
	word, number, _ := bytes.Cut(config(r, groupKey), []byte(" "))
	round, err := strconv.Atoi(string(number))
	switch {
	case err != nil || round < 0:
		return result.Independent, noRound
	case string(word) == "fork":
		return result.Forks, round
	}
	return result.Paired, round
}

// goTime prefers the figure as it was written, which no scaling has rounded.
func goTime(values []benchfmt.Value) (ns float64, ok bool) {
	for _, v := range values {
		switch {
		case v.OrigUnit == "ns/op":
			return v.OrigValue, true
		case v.Unit == "ns/op":
			return v.Value, true
		case v.Unit == "sec/op":
			return v.Value * 1e9, true
		}
	}
	return 0, false
}

func (g *goReader) identify(written benchfmt.Name) identity {
	id := identity{name: "Benchmark" + string(written), scope: g.pkg}
	if stem := strings.TrimRight(id.name, "0123456789"); stem != id.name && strings.HasSuffix(stem, "-") {
		id.name, id.procs = id.name[:len(stem)-1], id.name[len(stem)-1:]
	}
	return id
}

func (g *goReader) findGo(id identity) (*series, error) {
	parts := splitName(id.name, "=")
	if len(parts) > 1 && parts[0].value == result.GoBenchmark && parts[1].key == "candidate" {
		id = exported(id, parts[1:])
		parts = []part{{value: id.name}}
	}
	return g.find(id, parts)
}

// exported reads a name that assay export wrote.
func exported(id identity, parts []part) identity {
	id.settled = true
	for _, p := range parts {
		value, err := url.PathUnescape(p.value)
		if err != nil {
			value = p.value
		}
		switch p.key {
		case "candidate":
			id.name = value
		case "size":
			id.Size, id.sized = parseSize(value)
		case "distribution":
			id.Distribution = value
		case "case":
			id.Name = value
		default:
			if axis, err := url.PathUnescape(p.key); err == nil && axis != "" {
				id.Axes = result.NewAxes(append(id.Axes.Values(), axisValue(axis, value))...)
			}
		}
	}
	return id
}

// markFailures fails the benchmarks that go test reported, but not those that
// only hold one. It names a benchmark with its suffix or without.
func (g *goReader) markFailures(messages []string) error {
	if len(g.failed) == 0 {
		return nil
	}
	type place struct{ pkg, name string }
	named, parents := map[place][]*series{}, map[place]bool{}
	note := func(id identity) {
		for name := id.name; strings.Contains(name, "/"); {
			name = name[:strings.LastIndexByte(name, '/')]
			parents[place{id.scope, name}] = true
		}
	}
	for _, s := range g.series {
		if s.label == g.label {
			note(s.identity)
			for _, name := range []string{s.name, s.name + s.procs} {
				named[place{s.scope, name}] = append(named[place{s.scope, name}], s)
			}
		}
	}
	for _, id := range g.failed {
		note(id.identity)
	}
	for _, id := range g.failed {
		at := place{id.scope, id.name + id.procs}
		if named[at] == nil && !parents[place{id.scope, id.name}] {
			s, err := g.findGo(id.identity)
			if err != nil {
				return err
			}
			named[at] = []*series{s}
		}
		for _, s := range named[at] {
			s.failure = &result.Failure{Cause: result.Crashed, Message: "it failed"}
			if id.message >= 0 && id.message < len(messages) {
				s.failure.Message = messages[id.message]
			}
		}
	}
	return nil
}
