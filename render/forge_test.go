package render_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/render"
)

// bothForms returns the body of a study's report, in which every value is "5% a_b".
// A study with faults gives those instead.
func bothForms(text string) (html, md string, err error) {
	study, faults := doc.Parse("s.md", []byte(text+"\n\n```toml stage=run\n```\n"), nil)
	if err := faults.Err(); err != nil {
		return "", "", err
	}
	page := render.Page{Study: study}
	for range study.Refs {
		page.Values = append(page.Values, "5% a_b")
	}
	r, err := render.Prepare(page)
	if err != nil {
		return "", "", err
	}
	h, err := r.HTML("{{.Title}}\n{{.Body}}")
	if err != nil {
		return "", "", err
	}
	m, _, err := r.Markdown(render.MarkdownOptions{Layout: "\n{{.Body}}\n"})
	return string(h), string(m), err
}

func TestProseAsAForgeShowsIt(t *testing.T) {
	math := func(tex string) string { return `<code class="math">` + tex + "</code>" }
	display := func(tex string) string { return `math-display"><code>` + tex + "</code></pre>" }
	for _, c := range []struct{ text, html, md string }{ // md is "" where the text stays
		{`Is $a_i + c_j$.`, math("a_i + c_j") + ".", ""},
		{`$a_i * b_i + c_j * d_j$`, math("a_i * b_i + c_j * d_j"), "$`a_i * b_i + c_j * d_j`$"},
		{`$x \in \{1, 2\}$,`, math(`x \in \{1, 2\}`), "$`x \\in \\{1, 2\\}`$,"},
		{`$\frac{{a+b}}{2}$ $\frac{{run}^2}{{n}}$`, math(`\frac{{a+b}}{2}`) + " " + math(`\frac{{run}^2}{{n}}`), ""},
		{"$`\\sqrt{\\$4} * {{x}}`$", math(`\sqrt{\$4} * {{x}}`), ""},
		{"$a<b>c$", math("a&lt;b&gt;c"), "$`a<b>c`$"},
		{"> so $a *\n> b$ it is", math("a *\nb") + " it is", "> so $`a * b`$ it is"},
		{"a $$\nx\n$$\nb $$\ny\n$$", "a " + math("x") + "\nb " + math("y"), ""},
		{"| a |\n|---|\n| $\\|x\\|$ |", math("|x|"), "| $`\\|x\\|`$ |"},
		{"## In $O(n)$", `id="in-on">In ` + math("O(n)"), ""},
		{`# Of $a*b*\{c\}$`, `Of $a*b*\{c\}$`, "\n"},

		{"It costs $5 or $10, *not* $5-$10.", "It costs $5 or $10, <em>not</em> $5-$10.", ""},
		{"$5 in `$ASSAY_WORK`, $HOME/$USER, ${A}/${B}, 5$ or 6$", "$5 in <code>$ASSAY_WORK</code>, $HOME/$USER, ${A}/${B}, 5$ or 6$", ""},
		{"$5 a month, see [the plan](plan.md) and **note** (all in US$).", `>the plan</a> and <strong>note</strong> (all in US$).`, ""},
		{"[$$](a.md) or [$$](b.md)", `>$$</a> or <a href="b.md"`, ""},
		{"[$$][a], [$$][b]\n\n[a]: a.md\n[b]: b.md", `>$$</a>, <a href="b.md"`, ""},
		{"$HOME/$_x, $A:$_y, $B/$.", "<p>$HOME/$_x, $A:$_y, $B/$.", ""},
		{"[$5 plan](p.md) and [docs](https://example.com/?q=$&y=1)", `>$5 plan</a> and <a href="https://example.com/?q=$&amp;y=1"`, ""},
		{"$5 *or* 6$, **$$**, **$$**", "$5 <em>or</em> 6$, <strong>$$</strong>, <strong>$$</strong>", ""},
		{"${{ run.x }} *per month* (US$)", "$5% a_b <em>per month</em> (US$)", "$5% a_b *per month* (US$)"},
		{"$[0, 1)$ $(0, 1]$ $]0, 1[$ $2 n$ _$x$_", math("[0, 1)") + " " + math("(0, 1]") + " " + math("]0, 1[") + " " + math("2 n") + " <em>" + math("x"), ""},
		{"$O(n log n)$ $max(lo, hi)$", math("O(n log n)") + " " + math("max(lo, hi)"), ""},
		{`$a[i][j]$ $2 \text{ per op}$`, math("a[i][j]") + " " + math(`2 \text{ per op}`), "$`a[i][j]`$"},
		{`\$x$ and $$`, "$x$ and $$", ""},
		{"| a | b |\n|---|---|\n| ${{ run.x }} | 6$ |", "<td>$5% a_b</td>", "| $5% a_b | 6$ |"},

		{"Then\n$$\nT = n^2\n$$\nfollows", "<p>Then</p>\n<pre class=\"math " + display("T = n^2") + "\n<p>follows", ""},
		{"$$\nw_{i} \\, x^{*}\n+ {{y}}\n=\n$$", display("w_{i} \\, x^{*}\n+ {{y}}\n="), "```math\nw_{i} \\, x^{*}\n+ {{y}}\n=\n```\n"},
		{"> - $$a \\\\\n>   b$$\n> - c", display("a \\\\\nb"), "> - ```math\n>   a \\\\\n>   b\n>   ```\n> - c"},
		{"```math\n{{a}} < b\n```", display("{{a}} &lt; b"), ""},
		{"$$\n\n*text*\n\n$$", "<em>text</em>", ""},

		{`$\frac{{{ run.x }}}{2}$`, math(`\frac{5\% a\_b}{2}`), "$`\\frac{5\\% a\\_b}{2}`$"},
		{"```math\nx = {{ run.x }}\n```\n{{ run.x }}", display(`x = 5\% a\_b`) + "\n<p>5% a_b", "x = 5\\% a\\_b\n```\n5% a_b"},

		{"> [!WARNING]\n> On a *laptop*.", "alert-warning\" role=\"note\">\n<p class=\"alert-title\">Warning</p>\n<p>On a <em>laptop</em>.</p>\n</div>", ""},
		{"> [!tip]\n>\n> - one", "Tip</p>\n<ul>", ""},
		{"> [!NOTE] not alone", "<blockquote>\n<p>[!NOTE] not alone", ""},
		{"```mermaid\nA --> B\n```", "Mermaid diagram, as source</p>\n<pre><code>A --&gt; B", ""},
	} {
		t.Run(c.text, func(t *testing.T) {
			html, md, err := bothForms(c.text)
			if err != nil {
				t.Fatal(err)
			}
			if c.md == "" {
				c.md = c.text
			}
			contains(t, html, c.html)
			contains(t, md, c.md)
		})
	}
}

func TestFaultsInFormulas(t *testing.T) {
	for text, want := range map[string]string{
		"a\n$x = {{ run.x | nope }}$": "s.md:2: {{ run.x }}",
		"# $n = {{ run.x }}$":         "the title cannot hold",
		"$5 for {{ nope.x }} or $6":   "names no stage",
	} {
		if _, _, err := bothForms(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}

func TestDollarsLetNoTagThrough(t *testing.T) {
	pieces := []string{"$", "$$", "`", "\n", "\n\n", "> ", "- ", "\t", " ", "x", `\`, "|", "\n|-|\n", "<i>", "[!NOTE]", "[a](b)", "{{ run.x }}", "="}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 16).Draw(t, "text"), "")
		if html, _, _ := bothForms(text); strings.Contains(html, "<i>") {
			t.Fatalf("%q gives %q", text, html)
		}
	})
}
