package audit

import (
	"html"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/assay/assay/cmd/assay/internal/pipeline"
	"github.com/assay/assay/cmd/assay/internal/report"
	"github.com/assay/assay/render"
)

// page holds what an HTML report shows against the evidence that it carries.
func (a *auditor) page(file []byte, rec *pipeline.Record) error {
	shown, own := strings.ReplaceAll(string(file), "\r\n", "\n"), render.HasOwnLayout(file)
	if !a.sameRelease {
		a.Limits = append(a.Limits, "That release may draw otherwise, so of the page only the decision and the caveats were compared.")
		a.decision(shown, !own, nil)
		return nil
	}
	drawn, _, err := rec.Draw()
	if err != nil {
		return err
	}
	drawn.RebaseLike(file)
	redrawn, err := drawn.HTML("")
	if err != nil {
		return err
	}
	if !own {
		a.whole(pieces(shown), pieces(string(redrawn)))
		return nil
	}
	a.Limits = append(a.Limits, "The author's own template laid out the page, so only the parts that Assay drew were compared, not what the template adds or leaves out.")
	asides, err := rec.Results.Asides()
	if err != nil {
		return err
	}
	a.decision(shown, false, asides)
	const options = `<section class="options" aria-label="Options against criteria">`
	for _, part := range between(shown, options, "</section>") {
		a.whole(pieces(part), pieces(strings.Join(between(string(redrawn), options, "</section>"), "")))
	}
	for _, link := range between(shown, "<a data-assay-samples", ">") {
		if !strings.Contains(render.DigestSamples(string(redrawn)), render.DigestSamples(link)) {
			a.differ("the page: its CSV does not hold the samples of its evidence")
		}
	}
	a.exhibits(shown, string(redrawn), "table", "<table>", "</tr>", "</table>")
	a.exhibits(shown, string(redrawn), "chart", "<svg", ">", "</svg>")
	return nil
}

// unchecked matches the author's pictures, whose files an audit does not have,
// and the packed evidence.
var unchecked = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`<img src="data:[^>]*>|<span class="absent">[^<]*</span>|<a data-assay-evidence href="[^"]*"`)
})

// pieces cuts a page into tags and texts.
func pieces(page string) []string {
	page = unchecked().ReplaceAllStringFunc(render.DigestSamples(page), func(match string) string {
		if strings.HasPrefix(match, "<a") {
			return "<a"
		}
		return "<picture>"
	})
	var all []string
	for page != "" {
		end := strings.IndexByte(page, '<')
		if end == 0 {
			end = strings.IndexByte(page, '>') + 1
		}
		if end <= 0 {
			end = len(page)
		}
		if piece := strings.TrimSpace(page[:end]); piece != "" {
			all = append(all, piece)
		}
		page = page[end:]
	}
	return all
}

// whole names each piece that differs. If some were added or removed, the two
// pages are out of step from there on, and it names the first.
func (a *auditor) whole(shown, redrawn []string) {
	inStep := len(shown) == len(redrawn)
	shown, redrawn = append(shown, "its end"), append(redrawn, "its end")
	after := ""
	for i := range min(len(shown), len(redrawn)) {
		if alike(shown[i], redrawn[i]) {
			if shown[i][0] != '<' {
				after = shown[i]
			}
			continue
		}
		a.differ("the page, after %.40q: it shows %q; its evidence gives %q",
			html.UnescapeString(after), shorten(html.UnescapeString(shown[i])), shorten(html.UnescapeString(redrawn[i])))
		if !inStep {
			return
		}
	}
}

// alike lets the coordinates in a tag differ by their last digit, which another
// processor may round the other way.
func alike(a, b string) bool {
	if a == b || a[0] != '<' {
		return a == b
	}
	digit := func(r rune) bool { return r == '.' || unicode.IsDigit(r) }
	rest := func(r rune) bool { return !digit(r) }
	return slices.Equal(strings.FieldsFunc(a, digit), strings.FieldsFunc(b, digit)) &&
		slices.EqualFunc(strings.FieldsFunc(a, rest), strings.FieldsFunc(b, rest), func(a, b string) bool {
			x, errX := strconv.ParseFloat(a, 64)
			y, errY := strconv.ParseFloat(b, 64)
			return a == b || errX == nil && errY == nil && math.Abs(x-y) < 0.11
		})
}

// decision looks for the winner, the sentence and the caveats in the built-in
// parts that show them. Unless they are required, a page may lack those parts.
// A caveat may instead stand with the evidence, and one of the asides need not be shown.
func (a *auditor) decision(page string, required bool, asides []string) {
	expect := func(open, end string, texts ...string) {
		parts := between(page, open, end)
		shown := letters(strings.Join(parts, ""))
		for _, text := range texts {
			if (required || parts != nil) && !strings.Contains(shown, letters(html.EscapeString(text))) {
				a.differ("the page does not show what its evidence gives: %q", shorten(text))
			}
		}
	}
	if a.Report.Winner != nil {
		expect(`<p class="choice">`, "</p>", *a.Report.Winner)
	}
	if a.Report.Decision != "" {
		expect(`<p class="choice">`, "</p>", a.Report.Decision)
	} else if a.Report.Recommendation != "" {
		expect(`<p class="sentence">`, "</p>", a.Report.Recommendation)
	}
	below := letters(strings.Join(between(page, "<figcaption>"+report.AsidesCaption, "</ul>"), ""))
	first := slices.DeleteFunc(slices.Clone(a.Report.Caveats), func(c string) bool {
		return slices.Contains(asides, c) || strings.Contains(below, letters(html.EscapeString(c)))
	})
	expect("<section class=\"caveats\">\n<h2>Caveats</h2>", "</section>", first...)
}

// exhibits finds each table or chart that begins as one of the redrawn ones
// does, up to the end of its head, and yet is none of them.
func (a *auditor) exhibits(shown, redrawn, what, open, headEnd, end string) {
	byHead := map[string][][]string{}
	for _, part := range between(redrawn, open, end) {
		head, _, _ := strings.Cut(part, headEnd)
		byHead[head] = append(byHead[head], pieces(part))
	}
	for i, part := range between(shown, open, end) {
		head, _, _ := strings.Cut(part, headEnd)
		got := pieces(part)
		if known := byHead[head]; known != nil && !slices.ContainsFunc(known, func(want []string) bool { return slices.EqualFunc(got, want, alike) }) {
			a.differ("the page: %s number %d is not what its evidence gives", what, i+1)
		}
	}
}

// between returns each part of a page from an opening up to the next end.
func between(page, open, end string) (parts []string) {
	for _, rest := range strings.Split(page, open)[1:] {
		part, _, _ := strings.Cut(rest, end)
		parts = append(parts, open+part)
	}
	return parts
}

// letters returns the letters, digits and points that some HTML shows.
func letters(markup string) string {
	texts := slices.DeleteFunc(pieces(markup), func(piece string) bool { return piece[0] == '<' })
	return strings.Map(func(r rune) rune {
		if r == '.' || unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, html.UnescapeString(strings.Join(texts, "")))
}
