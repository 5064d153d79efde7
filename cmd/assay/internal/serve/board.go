package serve

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/assay/assay/exec/progress"
)

// A state is one event of the stream.
type state struct {
	Version  string `json:"version"`  // of the page
	Activity string `json:"activity"` // "" when nothing runs
	Done     int    `json:"done"`
	Total    int    `json:"total"`
	Error    string `json:"error"`
}

// A board holds what browsers are shown, and serves it. It is safe for
// concurrent use.
type board struct {
	mu      sync.Mutex
	html    []byte
	state   state
	changed chan struct{} // closed and replaced at each change
}

func newBoard(study string) (*board, error) {
	b := &board{changed: make(chan struct{})}
	html, err := blank(study)
	b.setPage(html)
	return b, err
}

func (b *board) update(change func()) (changed bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	before := b.state
	if change(); b.state == before {
		return false
	}
	close(b.changed)
	b.changed = make(chan struct{})
	return true
}

func (b *board) setPage(report []byte) {
	html, version := live(report)
	b.update(func() { b.html, b.state.Version = html, version })
}

func (b *board) setError(text string) (changed bool) {
	return b.update(func() { b.state.Error = text })
}

// setProgress takes the zero State for the end of a run.
func (b *board) setProgress(p progress.State) {
	activity := p.Stage
	if p.Label != "" {
		activity += ": " + p.Label
	}
	if p.Total > 1 {
		activity += fmt.Sprintf(" (%d of %d)", min(p.Done+1, p.Total), p.Total)
	}
	if p.Left >= time.Second {
		activity += fmt.Sprintf(", about %s left", p.Left.Round(time.Second))
	}
	b.update(func() { b.state.Activity, b.state.Done, b.state.Total = activity, p.Done, p.Total })
}

func (b *board) read() ([]byte, state, <-chan struct{}) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.html, b.state, b.changed
}

// isLoopback checks a Host header, since another site can have its own name
// resolve to this machine. Any port will do: a tunnel changes it.
func isLoopback(host string) bool {
	return slices.Contains([]string{"127.0.0.1", "localhost", "::1"}, strings.ToLower((&url.URL{Host: host}).Hostname()))
}

func (b *board) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Content-Security-Policy", "frame-ancestors 'none'")
	switch {
	case !isLoopback(r.Host):
		http.Error(w, "open this page as 127.0.0.1 or localhost", http.StatusForbidden)
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		w.Header().Set("Allow", "GET, HEAD")
		http.Error(w, "the report can only be read", http.StatusMethodNotAllowed)
	case r.URL.Path == "/":
		html, _, _ := b.read()
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = w.Write(html)
	case r.URL.Path == "/events":
		w.Header().Set("Content-Type", "text/event-stream")
		if r.Method == http.MethodGet {
			b.stream(w, r)
		}
	default:
		http.Error(w, "only the report is served, at /", http.StatusNotFound)
	}
}

// eventGap is the least time between two events, so that many short units of
// work do not keep a browser busy beside them.
const eventGap = 25 * time.Millisecond

func (b *board) stream(w http.ResponseWriter, r *http.Request) {
	for {
		_, now, changed := b.read()
		data, _ := json.Marshal(now) // strings and integers
		if _, err := fmt.Fprintf(w, "data: %s\n\n", data); err != nil || http.NewResponseController(w).Flush() != nil {
			return
		}
		time.Sleep(eventGap)
		select {
		case <-changed:
		case <-r.Context().Done():
			return
		}
	}
}
