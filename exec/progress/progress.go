// Package progress tells the user what a run is doing and how long it has left.
//
// The package is Assay's own; its API may change in any release.
package progress

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/rivo/uniseg"
	"golang.org/x/term"
)

// A Level says how much is written.
type Level int

// The levels.
const (
	Quiet Level = iota - 1
	Normal
	Verbose
)

// A State is how far the current stage has got.
type State struct {
	Stage, Label string
	Done, Total  int
	Left         time.Duration // 0 until it can be estimated
}

// A Meter draws a bar on a terminal and writes plain lines elsewhere. It draws only
// when called, or within During, so nothing of it runs beside a measurement. Its
// methods are safe for concurrent use.
type Meter struct {
	// Observe, if set before the run, is called with each new state.
	Observe func(State)
	// OnlyBar, if set before the run, leaves no line behind.
	OnlyBar bool

	mu      sync.Mutex
	w       io.Writer
	level   Level
	columns int // 0 unless w is a terminal
	state   State
	began   time.Time // of the stage's first piece of real work
	worked  int       // pieces done for real since then
	shown   time.Time
	spoke   time.Time // when the latest line was written, or the meter made
	drawn   bool
	tasks   []*task // see During
}

// New returns a Meter that writes to w.
func New(w io.Writer, level Level) *Meter {
	m := &Meter{w: w, level: level, spoke: time.Now()}
	if f, ok := w.(*os.File); ok && os.Getenv("TERM") != "dumb" {
		m.columns, _, _ = term.GetSize(int(f.Fd()))
	}
	return m
}

// Stage starts the count anew.
func (m *Meter) Stage(id string) {
	m.update(func() { m.state, m.began, m.worked = State{Stage: id}, time.Time{}, 0 })
}

// Expect says that n more pieces of work are to come in this stage.
func (m *Meter) Expect(n int) { m.update(func() { m.state.Total += n }) }

// Working names the piece of work that begins now.
func (m *Meter) Working(label string) {
	m.update(func() {
		if m.began.IsZero() {
			m.began = time.Now()
		}
		m.state.Label = label
		m.show(m.state)
	})
}

// Done counts a piece of work. One from the cache says nothing of time left.
func (m *Meter) Done(cached bool) {
	m.update(func() {
		m.state.Done++
		m.state.Total = max(m.state.Total, m.state.Done)
		if !cached {
			m.worked++
		}
		if m.worked > 0 && !m.began.IsZero() {
			m.state.Left = time.Since(m.began) / time.Duration(m.worked) * time.Duration(m.state.Total-m.state.Done)
		}
	})
}

// Print writes a line, unless the meter is quiet.
func (m *Meter) Print(line string) { m.print(Normal, line) }

// Detail writes a line if the meter is verbose.
func (m *Meter) Detail(line string) { m.print(Verbose, "  "+line) }

// Clear removes the bar.
func (m *Meter) Clear() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.erase()
}

// Tell is like Print for what the user can learn nowhere else, so OnlyBar does not hide it.
func (m *Meter) Tell(text string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.level >= Normal {
		m.erase()
		fmt.Fprintln(m.w, Printable(text))
	}
}

func (m *Meter) print(level Level, line string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.level >= level && !m.OnlyBar {
		m.erase()
		fmt.Fprintln(m.w, Printable(line))
	}
}

func (m *Meter) update(change func()) {
	m.mu.Lock()
	change()
	state := m.state
	m.mu.Unlock()
	if m.Observe != nil {
		m.Observe(state)
	}
}

func (m *Meter) erase() {
	if m.drawn {
		fmt.Fprint(m.w, "\r\x1b[K")
		m.drawn = false
	}
}

// Up to this many pieces of work each get a line; more are thinned to one a second.
const linesInFull = 100

func (m *Meter) show(s State) {
	if m.level == Quiet || m.OnlyBar && m.columns == 0 {
		return
	}
	left := ""
	if s.Left >= time.Second/2 {
		left = fmt.Sprintf(", about %s left", s.Left.Round(time.Second))
	}
	total := max(s.Total, s.Done+1)
	count := fmt.Sprintf("%d/%d%s", s.Done+1, total, left)
	switch {
	case m.columns > 0 && (!m.drawn || time.Since(m.shown) > 50*time.Millisecond):
		const width = 20
		full := width * s.Done / total
		line := fmt.Sprintf("%s [%s%s] %s  %s", s.Stage, strings.Repeat("=", full), strings.Repeat(" ", width-full), count, s.Label)
		fmt.Fprint(m.w, "\r\x1b[K", fit(strings.ReplaceAll(Printable(line), "\n", " "), m.columns-1))
		m.drawn = true
	case m.columns == 0 && (total <= linesInFull || m.level == Verbose || time.Since(m.shown) > time.Second):
		fmt.Fprintf(m.w, "%s: %s (%s)\n", s.Stage, Printable(s.Label), count)
	default:
		return
	}
	m.shown, m.spoke = time.Now(), time.Now()
}

func fit(line string, columns int) string {
	for g := uniseg.NewGraphemes(line); g.Next(); {
		if columns -= g.Width(); columns < 0 {
			end, _ := g.Positions()
			return line[:end]
		}
	}
	return line
}

// Printable replaces the control characters by which a name or a program's
// output could drive the terminal. Line ends and tabs stay.
func Printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, s)
}
