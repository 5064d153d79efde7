//go:build unix

package serve

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/assay/assay/exec/progress"
)

const patience = time.Minute

// A site is a folder whose study.md is being served.
type site struct {
	testing.TB
	dir, url string
	states   chan state
	stop     func() // returns when Serve has
}

func stage(head, body string) string { return "```toml stage=" + head + "\n" + body + "\n```\n\n" }

func newSite(t testing.TB, files map[string]string) *site {
	t.Setenv("ASSAY_CACHE", "")
	s := &site{TB: t, dir: filepath.Join(t.TempDir(), "study"), states: make(chan state, 1<<12)}
	for name, text := range files {
		s.save(name, text)
	}
	ctx, cancel := context.WithCancel(context.Background())
	ready, ended := make(chan string), make(chan struct{})
	go func() {
		defer close(ended)
		opts := Options{Study: s.path("study.md"), Meter: progress.New(io.Discard, progress.Quiet), Ready: func(url string) { ready <- url }}
		if err := Serve(ctx, opts); err != nil {
			t.Error(err)
		}
	}()
	s.stop = func() { cancel(); <-ended }
	t.Cleanup(s.stop)
	select {
	case s.url = <-ready:
	case <-ended:
		t.FailNow()
	}
	s.listen()
	return s
}

func (s *site) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *site) listen() {
	response, err := http.Get(s.url + "events") //nolint:bodyclose // the goroutine closes it
	s.check(err)
	go func() {
		defer response.Body.Close()
		for lines := bufio.NewScanner(response.Body); lines.Scan(); {
			var now state
			if json.Unmarshal([]byte(strings.TrimPrefix(lines.Text(), "data: ")), &now) == nil {
				s.states <- now
			}
		}
	}()
}

func (s *site) path(name string) string { return filepath.Join(s.dir, name) }

// save writes as many editors do, by renaming a new file over the old.
func (s *site) save(name, text string) {
	path := s.path(name)
	s.check(os.MkdirAll(filepath.Dir(path), 0o777))
	s.check(os.WriteFile(path+"~", []byte(text), 0o666))
	s.check(os.Rename(path+"~", path))
}

func (s *site) read(name string) string {
	data, _ := os.ReadFile(s.path(name))
	return string(data)
}

func (s *site) edit(from, to string) {
	s.save("study.md", strings.Replace(s.read("study.md"), from, to, 1))
}

func (s *site) request(method, path, host string) (code int, body string) {
	request, err := http.NewRequest(method, s.url+path, nil)
	s.check(err)
	request.Host = host
	response, err := http.DefaultClient.Do(request)
	s.check(err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	s.check(err)
	return response.StatusCode, string(data)
}

// await reads events until one meets the condition.
func (s *site) await(what string, met func(state) bool) {
	s.Helper()
	var last state
	for timeout := time.After(patience); ; {
		select {
		case last = <-s.states:
			if met(last) {
				return
			}
		case <-timeout:
			s.Fatalf("no event for %q; the last was %+v", what, last)
		}
	}
}

func (s *site) page() string {
	_, body := s.request(http.MethodGet, "", "")
	return body
}

func (s *site) awaitText(text string) {
	s.Helper()
	s.await(text, func(now state) bool {
		page := s.page()
		return strings.Contains(page, text) && strings.Contains(page, now.Version)
	})
}

func (s *site) awaitError(text string) {
	s.Helper()
	s.await(text, func(now state) bool { return strings.Contains(now.Error, text) })
}

// awaitLines returns the lines of a file once it has n.
func (s *site) awaitLines(name string, n int) []string {
	s.Helper()
	for began := time.Now(); time.Since(began) < patience; time.Sleep(10 * time.Millisecond) {
		if lines := strings.Fields(s.read(name)); len(lines) >= n {
			return lines
		}
	}
	s.Fatalf("%s never had %d lines", name, n)
	return nil
}
