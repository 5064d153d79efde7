package gobench

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/internal/build"
	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/result"
)

// A listing follows the verbose output of a test binary.
type listing struct {
	found   []Bench
	begun   []string
	running string // the innermost benchmark that is not known to have ended
	ended   bool
	// untimed counts those found up to the latest with no figure. That is how a panic
	// looks while the testing package goes on for a moment.
	untimed int
	said    string // the latest line that is not the testing package's
}

// The testing package starts its own lines with \x16, but for those with figures.
var (
	benchEvent   = regexp.MustCompile("\x16(=== RUN  |--- SKIP:|--- FAIL:) (\\S+)$")
	benchFigures = regexp.MustCompile(`^(-\d+)? *\t *1(\t|$)`)
)

// read holds each benchmark to the study's limits, and TestMain to those of set-up.
// It ends with the process's end as its error.
func (l *listing) read(site *build.Site, spec proc.Spec) error {
	child, err := proc.StartFilter(site.Job.Context, spec)
	if err != nil {
		return err
	}
	defer child.Close()
	allowed, since := site.UntimedLimits(), time.Now()
	for {
		lim := allowed
		if allowed.Timeout > 0 { // however much it prints meanwhile
			if lim.Timeout -= time.Since(since); lim.Timeout <= 0 {
				return &proc.Failure{Cause: proc.Timeout, Message: "> " + allowed.Timeout.String()}
			}
		}
		line, err := child.ReadLine(lim)
		if err != nil {
			return err
		}
		if l.take(string(line)) {
			allowed, since = site.Limits(), time.Now()
			if l.running == "" {
				allowed = site.UntimedLimits()
			}
		} else if text := strings.TrimSpace(string(line)); text != "" {
			l.said = text
		}
	}
}

// take reports whether a line is the testing package's.
func (l *listing) take(line string) bool {
	event := benchEvent.FindStringSubmatch(line)
	switch at := strings.LastIndex(line, l.running); {
	case strings.HasSuffix(line, "\x16PASS") || strings.HasSuffix(line, "\x16FAIL"):
		l.ended, l.running = true, ""
	case event != nil && event[1] == "=== RUN  ":
		l.running, l.begun = event[2], append(l.begun, event[2])
	case event != nil:
		// A parent ends as its children do, which have been noted.
		if name := event[2]; !slices.ContainsFunc(l.found, func(b Bench) bool {
			return strings.HasPrefix(b.Name, name+"/") && (b.Failed || event[1] == "--- SKIP:")
		}) {
			l.found = append(l.found, Bench{Name: name, Skipped: event[1] == "--- SKIP:", Failed: event[1] == "--- FAIL:"})
		}
		l.leave(event[2])
	case l.running != "" && at >= 0 && benchFigures.MatchString(line[at+len(l.running):]):
		b := finished(l.running, line[at+len(l.running):])
		l.found = append(l.found, b)
		if b.Failed {
			l.untimed = len(l.found)
		}
		l.leave(l.running)
	default:
		return false
	}
	return true
}

// finished returns a benchmark by what follows its name.
func finished(name, rest string) Bench {
	_, counted, _ := strings.Cut(rest, "\t")
	timed := strings.Contains(counted, " ns/op")
	return Bench{Name: name, Failed: !timed && !isTimeless(figuresIn(strings.Fields(counted)))}
}

// figuresIn returns, by unit, the finite figures that follow a benchmark's count of calls.
func figuresIn(fields []string) map[string]float64 {
	figures := map[string]float64{}
	for i := 1; i+1 < len(fields); i += 2 {
		if x, ok := driver.Number(fields[i]); ok && result.Finite(x) != nil {
			figures[fields[i+1]] = x
		}
	}
	return figures
}

// isTimeless reports that a benchmark has left out its time, and has figures of its own.
func isTimeless(figures map[string]float64) bool {
	_, timed := figures["ns/op"]
	for unit := range figures {
		if unit != "B/op" && unit != "allocs/op" {
			return !timed
		}
	}
	return false
}

// leave goes back to a benchmark's parent.
func (l *listing) leave(name string) {
	l.running = ""
	for _, parent := range l.begun {
		if strings.HasPrefix(name, parent+"/") {
			l.running = parent
		}
	}
}
