//go:build unix

package serve

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	cdplog "github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/assay/assay/render/browsertest"
)

func TestInBrowser(t *testing.T) {
	if testing.Short() {
		t.Skip("it starts a browser")
	}
	var mu sync.Mutex
	var complaints []string
	tab := browsertest.Start(t, func(event any) {
		mu.Lock()
		defer mu.Unlock()
		switch e := event.(type) {
		case *cdplog.EventEntryAdded:
			complaints = append(complaints, e.Entry.Text)
		case *runtime.EventExceptionThrown:
			complaints = append(complaints, e.ExceptionDetails.Text)
		}
	})
	files := gated()
	good := files["study.md"] + strings.Repeat("A paragraph to scroll past.\n\n", 100)
	files["study.md"] = stage("nonsense", "")
	s := newSite(t, files)

	until := func(condition string) {
		t.Helper()
		script := fmt.Sprintf(`new Promise((resolve, reject) => {
			setTimeout(() => reject(new Error(document.body.innerText)), %d);
			(function look() { (%s) ? resolve(true) : setTimeout(look, 20) })()
		})`, patience.Milliseconds(), condition)
		if _, err := chromedp.Run(tab, chromedp.Evaluate[bool](script, chromedp.EvalAwaitPromise)); err != nil {
			t.Fatalf("%s: %v", condition, err)
		}
	}
	shows := func(selector, text string) {
		t.Helper()
		until(fmt.Sprintf("(e => e.checkVisibility() && e.innerText.includes(%q))(document.querySelector(%q))", text, selector))
	}
	const inPlace = `scrollY === 900 && document.querySelector("details.settings").open && window.sameDocument`

	s.check(chromedp.Do(tab, chromedp.Navigate(s.url)))
	shows("[role=alert]", `unknown stage "nonsense"`)
	s.save("study.md", good)
	shows("main", "No result yet")
	shows("[role=status]", "run: ")
	until(`(window.sameDocument = true, document.querySelector("details.settings").open = true, scrollTo(0, 900), true)`)

	for i := range 3 {
		text := fmt.Sprintf("prose %d", i)
		s.edit("prose", text)
		shows("main", text)
		until(inPlace)
	}
	s.edit("stage=table", "stage=table id=<b>x</b>")
	shows("[role=alert]", "<b>x</b>")
	shows("main", "prose 2")
	shows(".preview-old", "Old report")
	s.edit(" id=<b>x</b>", "")
	s.save("gate", "")
	shows("main", "finished")
	shows("main", "and Table 2")
	until(`document.querySelector(".preview").hidden && !document.querySelector(".preview-old") && ` + inPlace)

	// More tabs than a browser has connections, which outlive the one that listens.
	until(`window.others = Array.from({length: 7}, () => open("/"))`)
	all := func(text string) {
		t.Helper()
		until(fmt.Sprintf("others.every(w => w.document.body?.innerText.includes(%q))", text))
	}
	all("prose 2")
	s.edit("prose", "prose for all")
	all("prose for all")
	shows("main", "prose for all")
	s.check(chromedp.Do(tab, chromedp.Navigate(s.url)))
	s.edit("prose", "prose passed on")
	shows("main", "prose passed on")

	mu.Lock()
	if len(complaints) > 0 {
		t.Errorf("the console says %q", complaints)
	}
	mu.Unlock()
	s.stop()
	shows("[role=status]", "has stopped")
}
