package imports

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/assay/assay/stages/internal/data/sheet"
	"github.com/assay/assay/stages/result"
)

const (
	goName   = `Benchmark(?:[^\s\p{Ll}:]\S*)?`
	goNumber = `(?:[-+]?[\d.]+(?:e[-+]?\d+)?|NaN|[-+]Inf)`
)

// go test writes a name and a tab, runs the benchmark, and then writes the
// figures, so what a benchmark prints may stand before either.
var (
	goBareName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^` + goName + `$`) })
	goOpening  = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\s*(` + goName + `)(?: *\t|  )|(` + goName + `) *\t`)
	})
	goFigures = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\d+(?:\t|  )\s*` + goNumber + ` ns/op(?:\s+` + goNumber + ` \S+)*$`)
	})
	goLogged = regexp.MustCompile(`^( +)\S+\.go:\d+: `)
	goDeath  = regexp.MustCompile(`^(?:panic: |fatal error: |signal: |exit status \d|SIG[A-Z]+: ).*`)
	goFrame  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\S+?\.(Benchmark[\pL\d_]*)[.(]`) })
)

// goLines gives benchfmt one line for each of a file: a whole result, a setting
// or an empty one. benchfmt alone stops at a long line, takes a log line for a
// result and overlooks a failure.
type goLines struct {
	in   *bufio.Reader
	line int
	rest []byte
	err  error

	goRun
	logIndent string // that of the further lines of a b.Log

	runEnds  []int      // the lines at which a test process begins or ends, in order
	units    [][]string // the fields of each Unit line
	failures []string   // a line with failedUnit has an index of these
	cutShort bool       // some process died
	garbled  bool       // a name had no figures, or figures no name
}

// A goRun is what is known of a test process since its last result.
type goRun struct {
	open      string // the name that awaits its figures
	openLine  int    // 0 if it stood behind other text, and may be part of a log line
	announced string // the name that -v last gave on a line of its own
	idle      string // the name of a result of no iterations: it skipped or is panicking
	death     string // the first line that looks like the end of the process
	frames    []string
	finished  bool // it printed PASS or FAIL
}

func (l *goLines) Read(p []byte) (n int, err error) {
	for n < len(p) {
		if len(l.rest) == 0 {
			if l.err != nil {
				return n, l.err
			}
			l.rest = l.next()
		}
		copied := copy(p[n:], l.rest)
		n, l.rest = n+copied, l.rest[copied:]
	}
	return n, nil
}

func (l *goLines) next() []byte {
	l.line++
	line, err := l.in.ReadSlice('\n')
	if errors.Is(err, bufio.ErrBufferFull) { // only its ends can matter
		head := bytes.Clone(line)
		for errors.Is(err, bufio.ErrBufferFull) {
			line, err = l.in.ReadSlice('\n')
		}
		line = slices.Concat(head[:2*maxName], []byte(" "), line[max(0, len(line)-2*maxName):])
	}
	if l.err = err; err == nil && l.open == "" && l.announced == "" && isPlainResult(line) {
		l.goRun, l.logIndent = goRun{}, ""
		return line
	}
	out := l.sift(strings.TrimRight(string(line), "\r\n")) + "\n"
	switch {
	case !errors.Is(l.err, io.EOF):
	case l.death != "":
		out += l.died() + "\n"
	case l.openLine > 0:
		l.err = sheet.Errorf(l.openLine, "this is not a whole benchmark result, and its figures never follow; is the file cut short?")
	}
	return []byte(out)
}

// isPlainResult knows the usual result line: a name, a count that is not 0, a figure and ns/op.
func isPlainResult(line []byte) bool {
	rest, ok := bytes.CutPrefix(line, []byte("Benchmark"))
	if !ok || !bytes.HasSuffix(rest, []byte("/op\n")) && !bytes.HasSuffix(rest, []byte("B/s\n")) || rest[0] < 'A' || rest[0] > 'Z' {
		return false
	}
	at := 0
	skip := func(from, to byte) bool {
		start := at
		for at < len(rest) && from <= rest[at] && rest[at] <= to {
			at++
		}
		return at > start
	}
	return skip('!', 0xff) && skip('\t', ' ') && !bytes.HasPrefix(rest[at:], []byte("0")) && skip('0', '9') &&
		skip('\t', ' ') && skip('.', '9') && bytes.HasPrefix(rest[at:], []byte(" ns/op"))
}

// isResult reports whether the fields after a name are a count and pairs of a number and a unit.
func isResult(fields []string) bool {
	for i, field := range fields {
		_, number := sheet.Number(field)
		if isUnit := i > 0 && i%2 == 0; isUnit == (number || field == "NaN" || strings.HasSuffix(field, "Inf") && len(field) == 4) {
			return false
		}
	}
	return len(fields) >= 3 && len(fields)%2 == 1
}

// sift returns what benchfmt should see of a line.
func (l *goLines) sift(line string) string {
	if l.logIndent != "" && strings.HasPrefix(line, l.logIndent) {
		return ""
	}
	l.logIndent = ""
	if m := goLogged.FindStringSubmatch(line); m != nil {
		l.logIndent = m[1] + "    "
		return ""
	}
	fields := strings.Fields(line)
	bare := strings.TrimRight(line, " \t")
	ended := bare == "PASS" || bare == "FAIL" || strings.HasPrefix(line, "ok  \t") || strings.HasPrefix(line, "FAIL\t")
	if ended || strings.HasPrefix(line, "goos: ") {
		l.runEnds = append(l.runEnds, l.line)
	}
	_, failed, isFailure := strings.Cut(line, "--- FAIL: Benchmark")
	switch {
	case isFailure:
		l.goRun = goRun{}
		name, _, _ := strings.Cut(failed, " ")
		return l.fail("Benchmark"+name, "go test reported that it failed")
	case strings.Contains(line, "--- SKIP"):
		l.goRun = goRun{}
	case len(fields) == 0:
	case strings.HasPrefix(line, "FAIL\t") && !l.finished, strings.HasPrefix(line, "goos: ") && l.death != "":
		return l.died()
	case ended:
		l.garbled = l.garbled || l.openLine > 0
		l.goRun = goRun{finished: len(fields) == 1}
	case l.open == "" && (strings.HasPrefix(line, "pkg:") || strings.HasPrefix(line, "cpu:")):
		return line
	case strings.HasPrefix(line, result.GoGroup):
		return groupKey + ": " + line[len(result.GoGroup):]
	case strings.HasPrefix(line, "Unit") && fields[0] == "Unit" && len(fields) > 2:
		l.units = append(l.units, fields)
	default:
		return l.piece(line, fields)
	}
	return ""
}

// piece takes a line that may hold a name, figures, both or neither.
func (l *goLines) piece(line string, fields []string) string {
	named, timed := goBareName().MatchString(fields[0]), strings.Contains(line, "/op")
	switch {
	case named && l.err != nil && !timed && !strings.Contains(line, "panic: "):
		l.err = sheet.Errorf(l.line, "the file ends within a benchmark result; is it cut short?")
		return ""
	case named && isResult(fields[1:]) && (timed || line[0] == 'B' && strings.Count(line, "\t") != 1):
		return l.whole(fields[0], fields[1:])
	case named && line == fields[0]:
		l.announced, l.idle, l.finished = line, "", false
		return ""
	}
	if m := goOpening().FindStringSubmatchIndex(line); m != nil {
		first := m[2] >= 0
		name := line[max(m[2], m[4]):max(m[3], m[5])]
		if l.openLine == 0 || first && !sameBenchmark(l.open, name) {
			l.garbled = l.garbled || l.openLine > 0
			l.open, l.openLine, l.finished = name, 0, false
		}
		if first && l.openLine == 0 {
			l.openLine = l.line
		}
		line = line[m[1]:]
	}
	switch figures := goFigures().FindString(strings.TrimSpace(line)); {
	case figures != "" && l.open != "":
		return l.whole(l.open, strings.Fields(figures))
	case figures != "":
		l.garbled = true
	case named && timed && l.open == "" && len(fields) > 1 && strings.Trim(fields[1], "0123456789") == "":
		return strings.Join(fields, " ") // for benchfmt to say what is wrong with it
	case l.finished:
	case l.death == "":
		l.death = goDeath.FindString(line)
	case len(l.frames) < 100:
		if m := goFrame().FindStringSubmatch(line); m != nil {
			l.frames = append(l.frames, m[1])
		}
	}
	return ""
}

// sameBenchmark reports whether a name is another, with or without its suffix.
func sameBenchmark(full, name string) bool {
	return full == name || strings.TrimRight(full, "0123456789") == name+"-"
}

// whole returns a result's line. Its process is alive, whatever was printed before.
func (l *goLines) whole(name string, figures []string) string {
	l.garbled = l.garbled || l.openLine > 0 && !sameBenchmark(name, l.open)
	was := l.goRun
	l.goRun = goRun{}
	if sameBenchmark(name, was.announced) {
		l.announced = was.announced
	}
	if figures[0] == "0" { // a panic does not stop go test at once
		l.idle, l.death, l.frames = name, was.death, was.frames
	}
	return name + " " + strings.Join(figures, " ")
}

func (l *goLines) fail(name, message string) string {
	l.failures = append(l.failures, valid(fmt.Sprintf("%.200s", message)))
	return fmt.Sprintf("%.*s 1 %d %s", maxName, name, len(l.failures)-1, failedUnit)
}

// died ends a process that printed neither PASS nor FAIL, and fails the
// benchmark that was running, if the file shows which.
func (l *goLines) died() string {
	run := l.goRun
	l.goRun, l.cutShort = goRun{}, true
	name := cmp.Or(run.open, run.announced)
	inTrace := func(name string) bool {
		function, _, _ := strings.Cut(name, "/")
		return slices.ContainsFunc(run.frames, func(frame string) bool { return sameBenchmark(function, frame) })
	}
	switch {
	case inTrace(run.idle) && !inTrace(name), name == "" && len(run.frames) == 0:
		name = run.idle
	case name == "": // its first call comes before its name
		name = run.frames[len(run.frames)-1]
	}
	if name == "" {
		return ""
	}
	return l.fail(name, cmp.Or(run.death, "go test ended while it ran"))
}
