package imports

import (
	"cmp"
	"slices"
	"strings"

	"github.com/assay/assay/stages/internal/data/sheet"
	"github.com/assay/assay/stages/result"
)

// summaryStatus marks a row whose time is a median, not a sample.
const summaryStatus = "summary"

// csvTimings reads rows of timings. A column that the file lacks is -1.
type csvTimings struct {
	*importer
	*csvFile
	candidate, size, distribution, name, round, time, status int

	grouped result.Design // of a row that has a round
	scale   float64       // ns in the time column's unit
	rate    bool          // that column counts operations per unit

	times total

	axes   []axisColumn
	spares []*spare

	known map[[5]string]*series // by the cells that name it
}

func prepareTimings(im *importer, f *csvFile) (func([]string) error, error) {
	s := im.settings
	t := &csvTimings{
		importer: im, csvFile: f, known: map[[5]string]*series{}, grouped: result.Paired,
		candidate: f.column(cmp.Or(s.Candidate, "candidate")), size: f.column(cmp.Or(s.Size, "size")),
		distribution: f.column(cmp.Or(s.Distribution, "distribution")),
		name:         f.column("case"), round: f.column("round"), status: f.column("status"),
		time: f.column(cmp.Or(s.Time, "time_ns")),
	}
	for _, name := range []string{s.Candidate, s.Size, s.Distribution, s.Time} {
		if name != "" && f.column(name) < 0 {
			return nil, f.lacks(name, "the stage names it")
		}
	}
	if t.round < 0 {
		t.round, t.grouped = f.column("fork"), result.Forks
	}
	if t.time < 0 {
		t.time = slices.IndexFunc(f.names, isTimeColumn)
	}
	switch {
	case t.candidate < 0 && im.label == "":
		return nil, f.lacks("candidate", `add it, or name another with candidate = "COLUMN" in the stage; for scores, name the optimizer, function and score`)
	case t.time < 0:
		return nil, f.lacks("time_ns", `add it (or time_us, time_ms, time_s, ops_per_s), or name another with time = "COLUMN" in the stage`)
	}
	if t.scale, t.rate = timeUnit(f.names[t.time]); t.scale == 0 {
		return nil, sheet.Errorf(f.Line, "the name of the column %.60q has no unit; end it with _ns, _us, _ms, _s or _per_s", f.Header[t.time])
	}
	f.atEnd = t.finish
	return t.take, nil
}

func (t *csvTimings) take(row []string) error {
	if t.times.isLabel(row[0]) {
		if x, err := t.number(row, t.time); err == nil && t.times.isIn(row, x) {
			return nil
		}
	}
	if len(t.known) == 0 {
		if err := t.layOut(row); err != nil {
			return err
		}
	}
	s, err := t.seriesOf(row)
	if err != nil {
		return err
	}
	status := strings.ToLower(cell(row, t.status))
	switch status {
	case "", result.OK, summaryStatus, "pass", "passed", "success":
	case result.Timeout:
		s.failure = &result.Failure{Cause: result.TimedOut, Message: "the file says that it timed out"}
		return nil
	case result.Failed, "fail", "error", "crash":
		s.failure = &result.Failure{Cause: result.Crashed, Message: "the file says that it failed"}
		return nil
	default:
		return sheet.Errorf(t.Line, "unknown status %.60q; write ok, failed, timeout or summary, or rename the column", status)
	}
	x, err := t.number(row, t.time)
	if err != nil {
		return err
	}
	t.times.add(x)
	ns := x * t.scale
	if t.rate {
		ns = t.scale / x
	}
	if status == summaryStatus {
		t.hold(s, row, noRound)
		return s.summarise(ns)
	}
	return cmp.Or(t.add(s, ns, t.Line), t.takeRound(s, row))
}

func (t *csvTimings) takeRound(s *series, row []string) error {
	if cell(row, t.round) == "" {
		t.hold(s, row, noRound)
		return t.takenAs(result.Independent, t.Line)
	}
	round, err := t.whole(row, t.round)
	if err == nil && round < 0 {
		err = sheet.Errorf(t.Line, "%s is negative; count from 0 or 1", t.Header[t.round])
	}
	s.rounds = append(s.rounds, int(round))
	t.hold(s, row, int(round))
	return cmp.Or(err, t.takenAs(t.grouped, t.Line))
}

func (t *csvTimings) seriesOf(row []string) (*series, error) {
	cells := [5]string{cell(row, t.candidate), cell(row, t.size), cell(row, t.distribution), cell(row, t.name)}
	for _, axis := range t.axes {
		cells[4] += row[axis.index] + "\x00"
	}
	if s := t.known[cells]; s != nil {
		return s, nil
	}
	id := identity{name: cells[0], settled: true, sized: cells[1] != "", Case: result.Case{Distribution: cells[2], Name: cells[3], Axes: t.axesOf(row)}}
	if id.name == "" && t.candidate >= 0 {
		return nil, sheet.Errorf(t.Line, "%s is empty; fill it in or remove the row", t.Header[t.candidate])
	}
	if id.sized {
		n, err := t.whole(row, t.size)
		if id.Size = int(n); err != nil || n < 0 {
			var ok bool
			if id.Size, ok = parseSize(cells[1]); !ok {
				return nil, sheet.Errorf(t.Line, "%s: %.60q is not a size; write a whole number such as 1000, 100K or 4KB", t.Header[t.size], cells[1])
			}
		}
	}
	s, err := t.find(id, []part{{value: id.name}})
	if err != nil {
		return nil, err
	}
	t.known[cells] = s
	return s, nil
}
