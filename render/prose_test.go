package render_test

import (
	"bytes"
	"encoding/base64"
	"errors"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/render"
	"github.com/assay/assay/render/exhibit"
)

// viewed returns Markdown as goldmark shows it by default, dropping raw HTML.
func viewed(t testing.TB, markdown string) string {
	t.Helper()
	var out strings.Builder
	if err := goldmark.New(goldmark.WithExtensions(extension.GFM)).Convert([]byte(markdown), &out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func contains(t *testing.T, got string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) {
			t.Errorf("%q is missing from\n%.1500s", want, got[max(strings.Index(got, "<main>"), 0):])
		}
	}
}

func lacks(t *testing.T, got string, unwanted ...string) {
	t.Helper()
	for _, s := range unwanted {
		if i := strings.Index(got, s); i >= 0 {
			t.Errorf("found %q in %.200q", s, got[max(i-60, 0):])
		}
	}
}

const rawStudy = `---
secret: front matter
---
# Vec<T> & co

A Vec<T> holds H<sub>2</sub>O <span onclick="go()">here</span>. <!-- inline secret -->

<!-- block secret --> after the comment

<script>
console.log("ran")
</script>

<div><img src="remote.png" onerror="console.log('ran')"></div>

<details><summary>More *detail*</summary>
'''text
under details
'''
</details>

[run](javascript:console.log(1)) ![plan](https://example.invalid/plan.png) ![lost](lost.png)

## Größe 大小
## Größe 大小
## Report provenance

| a_very_long_heading_without_any_space_in_it_at_all | and_another_one_of_the_same_kind_beside_it |
|---|---|
| one | two |

Averyveryveryveryveryveryveryveryveryveryveryveryveryveryveryveryveryveryverylongword.
`

func TestRawHTMLStaysText(t *testing.T) {
	p := page(t, rawStudy, nil)
	html := htmlOf(t, p)
	contains(t, html, ">Vec&lt;T&gt; &amp; co</h1>", "A Vec&lt;T&gt; holds H<sub>2</sub>O &lt;span", "&lt;script&gt;", "after the comment",
		"<details><summary>More <em>detail</em></summary>", "<pre><code>under details\n", `<a href="https://example.invalid/plan.png">plan</a>`,
		"lost (lost.png: no such file)", `id="größe-大小"`, `id="größe-大小-1"`, `id="report-provenance-1"`)
	lacks(t, html, "<script", "<img", "secret", "javascript:", "<p><details")

	md, _ := markdownOf(t, p, "")
	contains(t, viewed(t, md), "<h1>Vec&lt;T&gt; &amp; co</h1>", "A Vec&lt;T&gt; holds", "&lt;script&gt;", "&lt;div&gt;&lt;img", "after the comment", ">under details\n</code>")
	lacks(t, md, "front matter")
}

func TestOpenCommentHidesOnlyItself(t *testing.T) {
	p := page(t, "Text.\n\n<!-- to do\n", nil)
	p.Consequences = []string{"It follows."}
	md, _ := markdownOf(t, p, "")
	for _, got := range []string{htmlOf(t, p), viewed(t, md)} {
		contains(t, got, "<li>It follows.</li>")
		lacks(t, got, "to do")
	}
}

func TestSavedFormChangesNothing(t *testing.T) {
	text := "# Title\n\nText\n\n'''go source\nfunc F() {}\n'''\n"
	if htmlOf(t, page(t, text, nil)) != htmlOf(t, page(t, "\ufeff"+strings.ReplaceAll(text, "\n", "\r\n"), nil)) {
		t.Error("a BOM and CRLF change the report")
	}
}

func TestBlocksStandInPlace(t *testing.T) {
	text := "one\n'''toml stage=run id=a\n'''\ntwo [link][later]\n\n<details>\n'''toml stage=run id=b\n'''\n</details>\n\n" +
		"- three\n\n  '''toml stage=run id=c\n  '''\n- four\n\n> '''toml stage=run id=d\n> '''\n\n'''\nbare fence\n'''\n\n[later]: #x\n\n'''toml stage=run id=e\n'''"
	exhibits := map[string][]exhibit.Exhibit{}
	for id := range strings.FieldsSeq("a b c d e") {
		exhibits[id] = []exhibit.Exhibit{{Text: &exhibit.Text{Body: "shown by " + id}}}
	}
	p := page(t, text, exhibits)
	md, _ := markdownOf(t, p, "")
	for _, got := range []string{htmlOf(t, p), viewed(t, md)} {
		rest := got
		for _, want := range []string{"<p>one</p>", "<p>shown by a</p>", `two <a href="#x">`, "<p>shown by b", "three", "<p>shown by c", "four", "<p>shown by d", "bare fence", "<p>shown by e"} {
			var found bool
			if _, rest, found = strings.Cut(rest, want); !found {
				t.Fatalf("%q is missing or out of order in\n%s", want, got)
			}
		}
	}
}

func TestPicturesAreCarried(t *testing.T) {
	p := page(t, "![A *plan*](art/my%20plan.png) ![again][plan] ![notes](notes.png) ![big](big.png)\n\n[plan]: <art/my plan.png>\n", nil)
	var picture bytes.Buffer
	err := errors.Join(
		png.Encode(&picture, image.NewGray(image.Rect(0, 0, 2, 2))),
		os.Mkdir(filepath.Join(p.Study.Dir, "art"), 0o755),
		os.WriteFile(filepath.Join(p.Study.Dir, "art", "my plan.png"), picture.Bytes(), 0o644),
		os.WriteFile(filepath.Join(p.Study.Dir, "notes.png"), []byte("private"), 0o644),
		os.WriteFile(filepath.Join(p.Study.Dir, "big.png"), append(picture.Bytes(), make([]byte, 5<<20)...), 0o644),
	)
	if err != nil {
		t.Fatal(err)
	}
	source := `<img src="data:image/png;base64,` + base64.StdEncoding.EncodeToString(picture.Bytes())
	contains(t, htmlOf(t, p), source+`" alt="A plan">`, source+`" alt="again">`, "notes.png: not a PNG", "big.png: larger than 5MB")
	md, _ := markdownOf(t, p, "")
	contains(t, viewed(t, md), source+`" alt="A plan">`, source+`" alt="again">`)

	md, files := markdownOf(t, p, "figures")
	if len(files) != 1 || !bytes.Equal(files[0].Data, picture.Bytes()) {
		t.Fatalf("got %d files, want the one picture", len(files))
	}
	contains(t, md, "]("+files[0].Path+")")
}

func TestProgramsMarkdown(t *testing.T) {
	for name, c := range map[string]struct{ body, want string }{
		"rendered":       {"Some *text*[^1]\n\n[^1]: note", "<em>text</em>"},
		"live fence":     {"```toml stage=run\ncommand = 'x'\n```", "command = "},
		"unclosed fence": {"```go source\nfunc F() {}", "```go source"},
		"open comment":   {"<!-- never closed", "&lt;!-- never closed"},
		"deep brackets":  {strings.Repeat("[a](", 20_000), "<code"},
		"deep quotes":    {strings.Repeat(">", 80_000), "<code"},
	} {
		t.Run(name, func(t *testing.T) {
			p := showing(t, exhibit.Exhibit{Text: &exhibit.Text{Style: exhibit.Markdown, Body: c.body}})
			contains(t, htmlOf(t, p), c.want, "<p>The end.</p>")
			md, _ := markdownOf(t, p, "")
			contains(t, viewed(t, md), c.want, "<p>The end.</p>")
			isNoStudy(t, md)
		})
	}
}

func isNoStudy(t *testing.T, md string) {
	t.Helper()
	s, faults := doc.Parse("report.md", []byte(md), nil)
	if len(faults)+len(s.Stages)+len(s.Sources)+len(s.Refs) > 0 || s.ConfigSpan != nil {
		t.Errorf("the Markdown report has live parts: %d stages, %d sources, %d references, faults %v", len(s.Stages), len(s.Sources), len(s.Refs), faults)
	}
}

func TestReferences(t *testing.T) {
	chart := &exhibit.Chart{Rows: []exhibit.Row{{Value: 1}}}
	exhibits := map[string][]exhibit.Exhibit{
		"a": {{Text: &exhibit.Text{Body: "x"}, Caption: "Heading"}, {Name: "one", Caption: "Replaced", Chart: chart}, {Name: "two", Caption: "Second", Chart: chart}},
		"b": {{Table: table("unnumbered")}, {Name: "bare", Table: table("referred to")}},
	}
	stages := "\n\n'''toml stage=run id=a\ncaption = 'Mine'\n'''\n\n'''toml stage=run id=b\n'''\n"
	p := page(t, "See {{ @a.two }}, {{ @b.bare }}, {{ @a }} and {{ a.name }}."+stages, exhibits)
	p.Values[3] = "*x* <i> {{ y }}"
	md, _ := markdownOf(t, p, "figures")
	for _, got := range []string{htmlOf(t, p), viewed(t, md)} {
		contains(t, got, `See <a href="#figure-2">Figure 2</a>, <a href="#table-1">Table 1</a>, <a href="#figure-1">Figure 1</a> and *x* &lt;i&gt; {{ y }}.`, "> Mine<", "Heading")
		lacks(t, got, "Replaced", "Table 2")
	}
	isNoStudy(t, md)

	_, err := render.Prepare(page(t, "Text.\n\nSee {{ @a.three }}."+stages, exhibits))
	if faults := (doc.Faults{}); !errors.As(err, &faults) || faults[0].Line != 3 || !strings.Contains(faults[0].Message, "{{ @a.one }}, {{ @a.two }}") {
		t.Errorf("got %v, want a fault on line 3 that lists the names", err)
	}
}

func TestSourceIsHighlightedAndFolded(t *testing.T) {
	html := htmlOf(t, page(t, "'''go source\nfunc F() string { return \"<a // b>\" } // c\n'''\n\n'''python source file=long.py\n"+strings.Repeat("x = 1\n", 40)+"'''\n", nil))
	contains(t, html, `<details class="source" open><summary>Go source</summary>`, `<span class="k">func</span> F()`,
		`<span class="s">&#34;&lt;a // b&gt;&#34;</span> } <span class="c">// c</span>`, `<details class="source"><summary>long.py <span>40 lines</span>`)
}
