package render_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	cdplog "github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/assay/assay/render"
	"github.com/assay/assay/render/browsertest"
)

// A browser is one tab of a headless Chromium.
type browser struct {
	ctx context.Context

	mu     sync.Mutex
	events []string // requests and console messages since the page was opened
}

func startBrowser(t *testing.T) *browser {
	t.Helper()
	b := &browser{}
	b.ctx = browsertest.Start(t, b.note)
	return b
}

func (b *browser) note(event any) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		if !strings.HasPrefix(e.Request.URL, "data:") {
			b.events = append(b.events, "request "+e.Request.URL)
		}
	case *cdplog.EventEntryAdded:
		b.events = append(b.events, "console: "+e.Entry.Text)
	case *runtime.EventExceptionThrown, *runtime.EventConsoleAPICalled:
		b.events = append(b.events, fmt.Sprintf("script: %T", e))
	}
}

// open shows html, and returns the one event that this should cause.
func (b *browser) open(t *testing.T, html string) (request string) {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(html)) }))
	t.Cleanup(server.Close)
	b.takeEvents()
	if err := chromedp.Do(b.ctx, chromedp.Navigate(server.URL)); err != nil {
		t.Fatal(err)
	}
	return "request " + server.URL + "/"
}

func (b *browser) takeEvents() (events []string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	events, b.events = b.events, nil
	return events
}

// A view is a way to look at a page.
type view struct {
	width         int64
	media, scheme string
}

func (b *browser) emulate(t *testing.T, v view) {
	t.Helper()
	err := chromedp.Do(b.ctx, chromedp.EmulateViewport(v.width, 800))
	if err == nil {
		_, err = chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Media: v.media, Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: v.scheme}},
		})
	}
	if err != nil {
		t.Fatal(err)
	}
}

func evaluate[T any](t *testing.T, b *browser, script string) T {
	t.Helper()
	result, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](script))
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestInBrowser(t *testing.T) {
	if testing.Short() {
		t.Skip("it starts a browser")
	}
	b := startBrowser(t)
	index, _, err := render.Index(indexEntries)
	if err != nil {
		t.Fatal(err)
	}
	pages := map[string]string{
		"decision":   htmlOf(t, decisionPage(t, shortNames)),
		"long names": htmlOf(t, decisionPage(t, longNames)),
		"degenerate": htmlOf(t, showing(t, degenerateCharts()...)),
		"raw HTML":   htmlOf(t, page(t, rawStudy, nil)),
		"index":      string(index),
	}
	bundled, _ := filepath.Glob("../studies/*/*.report.html")
	for _, path := range bundled {
		pages[strings.TrimPrefix(filepath.ToSlash(path), "../")] = read(t, path)
	}
	inspect := read(t, "testdata/inspect.js")
	for name, html := range pages {
		t.Run(name, func(t *testing.T) {
			request := b.open(t, html)
			// Print comes first, while folds are still closed. A4 leaves 673 px between the margins.
			for _, v := range []view{{673, "print", "dark"}, {1280, "screen", "light"}, {400, "screen", "dark"}} {
				b.emulate(t, v)
				for _, problem := range evaluate[[]string](t, b, inspect) {
					t.Errorf("%v: %s", v, problem)
				}
			}
			if events := b.takeEvents(); !slices.Equal(events, []string{request}) {
				t.Errorf("got %q, want only the request for the page", events)
			}
		})
	}
	t.Run("first screen", func(t *testing.T) {
		b.open(t, pages["decision"])
		b.emulate(t, view{1280, "screen", "light"})
		if foot := evaluate[float64](t, b, `document.querySelector(".caveats").getBoundingClientRect().bottom`); foot > 800 {
			t.Errorf("the caveats end at %v px, below the first screen", foot)
		}
	})
}
