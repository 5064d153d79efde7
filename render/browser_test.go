package render_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	cdplog "github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/assay/assay/render"
)

// A browser is one tab of a headless Chromium.
type browser struct {
	ctx context.Context

	mu     sync.Mutex
	events []string // requests and console messages since the page was opened
}

func startBrowser(t *testing.T) *browser {
	t.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil {
		if os.Getenv("ASSAY_TEST_REQUIRE") == "1" {
			t.Fatal(err)
		}
		t.Skip("needs chromium on PATH")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	for _, flag := range []string{"disable-gpu", "disable-quic", "disable-background-networking", "disable-component-update", "disable-sync"} {
		options = append(options, chromedp.Flag(flag, true))
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	b := &browser{}
	b.ctx, cancel = chromedp.NewContext(ctx, chromedp.WithListener(b.note))
	t.Cleanup(cancel)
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
