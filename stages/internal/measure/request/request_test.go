package request

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/assay/assay/doc"
)

func serve(t *testing.T, timeout time.Duration, h http.HandlerFunc, requests ...Request) *Client {
	t.Helper()
	s := httptest.NewServer(h)
	t.Cleanup(s.Close)
	c, err := NewClient(s.Listener.Addr().(*net.TCPAddr).Port, requests, timeout)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Close)
	return c
}

func TestFaultsHaveLines(t *testing.T) {
	for line, want := range map[string]string{
		`path = "http://127.0.0.1/"`:         "names no host",
		`path = "//127.0.0.1/"`:              "names no host",
		`path = "/%zz"`:                      "cannot be sent",
		`method = "G T"`:                     "no method",
		`headers = { A = "b\r\nC: d" }`:      "one line",
		`headers = { content-length = "1" }`: "follows from the body",
		`status = 99`:                        "from 200",
		`weight = 0`:                         "above 0",
		`weight = -1`:                        "above 0",
		`digest = "a"`:                       "digest",
	} {
		if !strings.HasPrefix(line, "path") {
			line += "\npath = \"/\""
		}
		study, _ := doc.Parse("s.md", []byte("```toml stage=load\n[[request]]\n"+line+"\n```\n"), nil)
		var s struct {
			Requests []Request `toml:"request"`
		}
		_, faults := study.Stages[0].Decode(&s, nil)
		faults = append(faults, Check(study.Stages[0], s.Requests)...)
		if len(faults) != 1 || faults[0].Line != 3 || !strings.Contains(faults[0].Message, want) {
			t.Errorf("%s: %v", line, faults)
		}
	}
}

func TestSendsWhatIsWritten(t *testing.T) {
	c := serve(t, time.Minute, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		w.WriteHeader(http.StatusEarlyHints)
		w.WriteHeader(http.StatusCreated)
		fmt.Fprintln(w, r.Method, r.RequestURI, r.Host, r.Header.Get("X-A"), string(body))
	}, Request{Path: "/a b?q=1", Method: "post", Body: "text", Headers: map[string]string{"x-a": "1", "host": "shop"}}, Request{Path: "/", Method: "HEAD"})
	for range 2 {
		for i, want := range []string{"POST /a%20b?q=1 shop 1 text\n", ""} {
			if status, body, err := c.Fetch(i); status != 201 || string(body) != want || err != nil {
				t.Errorf("%d %q %v", status, body, err)
			}
		}
	}
}

func TestFailuresAreSentOnce(t *testing.T) {
	for path, want := range map[string]string{"/moved": "status 302", "/drop": "EOF", "/short": "EOF"} {
		var seen atomic.Int64
		c := serve(t, time.Minute, func(w http.ResponseWriter, r *http.Request) {
			seen.Add(1)
			switch r.URL.Path {
			case "/moved":
				http.Redirect(w, r, "/", http.StatusFound)
			case "/drop":
				panic(http.ErrAbortHandler)
			case "/short":
				w.Header().Set("Content-Length", "9")
			}
		}, Request{Path: path})
		if err := c.Do(0, 0); err == nil || !strings.Contains(err.Error(), want) || seen.Load() != 1 {
			t.Errorf("%s: %v, after %d requests", path, err, seen.Load())
		}
	}
}

func TestAnAnswerThatNeverEndsCostsOneTimeout(t *testing.T) {
	c := serve(t, 50*time.Millisecond, func(w http.ResponseWriter, r *http.Request) {
		for r.Context().Err() == nil {
			_, _ = w.Write(make([]byte, 1<<16))
		}
	}, Request{Path: "/"})
	if err := c.Do(0, 0); err == nil || !strings.Contains(err.Error(), "timeout") {
		t.Error(err)
	}
}

func TestWeightsAndClosedConnections(t *testing.T) {
	var heavy atomic.Int64
	c := serve(t, time.Minute, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/heavy" {
			heavy.Add(1)
			return
		}
		w.Header().Set("Connection", "close")
		w.WriteHeader(http.StatusNotFound)
	}, Request{Path: "/heavy", Weight: new(3.0)}, Request{Path: "/light", Status: 404})
	var group sync.WaitGroup
	for client := range 4 {
		group.Go(func() {
			for n := range int64(100) {
				if err := c.Do(client, n); err != nil {
					t.Error(err)
				}
			}
		})
	}
	if group.Wait(); heavy.Load() < 290 || heavy.Load() > 310 {
		t.Errorf("%d of 400 were the heavy one", heavy.Load())
	}
}

func TestFilesThatAreNoTextHaveKeysOfTheirOwn(t *testing.T) {
	dir, keys := t.TempDir(), map[string]bool{}
	for _, content := range []string{"\xff", "\xfe"} {
		if err := os.WriteFile(filepath.Join(dir, "body"), []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
		read, err := Read(dir, []Request{{Path: "/", BodyFile: "body"}})
		if err != nil || read[0].Body != content {
			t.Fatal(read, err)
		}
		key, _ := json.Marshal(read)
		keys[string(key)] = true
	}
	if len(keys) != 2 {
		t.Error(keys)
	}
}
