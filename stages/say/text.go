package say

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/result"
)

// A text is a sentence, or a piece of one, whose figures are known as such.
type text []span

// A span is a figure, or the words between two.
type span struct {
	words  string
	figure bool
	named  bool   // it is a candidate's name, which a page sets apart
	to     string // the anchor of a figure's evidence, once that is known

	at     *result.Case   // that the figure is of, or names
	place  bool           // it names that case
	ratio  bool           // it is a ratio that a table may show in the same digits
	beside bool           // it is the two figures behind a ratio
	metric string         // that it is a figure of, if that is known
	ground *result.Reason // the one among its finding's Because that gave it
}

// plain is words with no figure. A name is plain whatever digits it has.
func plain(words string) text { return text{{words: strings.ToValidUTF8(words, "\uFFFD")}} }

// called is the name of a candidate, which may be a word such as "memory".
func called(name string) text {
	t := plain(name)
	t[0].named = true
	return t
}

// unmarked returns the text with its names as plain words.
func (t text) unmarked() text {
	t = slices.Clone(t)
	for i := range t {
		t[i].named = false
	}
	return t
}

func figure(words string) text {
	return text{{words: strings.ToValidUTF8(words, "\uFFFD"), figure: true}}
}

// number matches one that is no part of a name such as p99.9, with its unit. Its second group is the sign of a ratio.
var number = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:^|[^\w.])(\d+(?:,\d{3})*(?:\.\d+)?(?:e[-+]?\d+)?(?:(×)|%|/s\b|[KMGT]?B\b| ?(?:[nµm]?s|min)\b)?)`)
})

// quoted is words that come with no data: a study's, a program's, or a sentence that
// was stored alone. Each number in them is a figure, and nothing is made of the rest.
func quoted(words string) (t text) {
	done := 0
	for _, at := range number().FindAllStringSubmatchIndex(words, -1) {
		found := figure(words[at[2]:at[3]])
		found[0].ratio = at[4] >= 0
		t = slices.Concat(t, plain(words[done:at[2]]), found)
		done = at[3]
	}
	return append(t, plain(words[done:])...)
}

// fill puts a text in the place of each {} of a form.
func fill(form string, texts ...text) (t text) {
	for i, words := range strings.Split(form, "{}") {
		if i > 0 {
			t = append(t, texts[i-1]...)
		}
		t = append(t, plain(words)...)
	}
	return t
}

func join(texts []text, between string) (t text) {
	for i, item := range texts {
		if i > 0 {
			t = append(t, plain(between)...)
		}
		t = append(t, item...)
	}
	return t
}

// list is phrase.List for texts.
func list(items []text) text {
	if len(items) > phrase.MaxItems {
		const kept = phrase.MaxItems - 1
		items = append(items[:kept:kept], fill("{} more", count(len(items)-kept)))
	}
	if last := len(items) - 1; last > 0 {
		return fill("{} and {}", join(items[:last], ", "), items[last])
	}
	return join(items, "")
}

func names(all []string) text {
	var items []text
	for _, name := range all {
		items = append(items, called(name))
	}
	return list(items)
}

func count(n int) text { return figure(unit.Count(n)) }

func percent(share float64) text { return figure(unit.Percent(share)) }

// setting spells a share that the study states.
func setting(share float64) string { return unit.Percent(share) }

// counted is a number with its noun: "2 cases".
func counted(n int, noun string) text {
	return fill("{} {}", count(n), plain(phrase.Agree(n, noun, noun+"s")))
}

// place is words that name a case.
func place(words string, c result.Case) text {
	t := figure(words)
	t[0].at, t[0].place = &c, true
	return t
}

// where is phrase.At as a text.
func where(cases ...result.Case) text {
	var items []text
	for _, p := range phrase.Places(cases...) {
		items = append(items, fill("{} {}", plain(p.Preposition), place(p.Words, p.Case)))
	}
	if items == nil {
		return nil
	}
	return fill(" {}", list(items))
}

func (t text) String() string {
	var b strings.Builder
	for _, s := range t {
		b.WriteString(s.words)
	}
	return b.String()
}

// led returns the text with an anchor for each figure that has none yet. The function may give "".
func (t text) led(anchor func(span) string) text {
	t = slices.Clone(t)
	for i, s := range t {
		if s.figure && s.to == "" {
			t[i].to = anchor(s)
		}
	}
	return t
}

// to leads all figures that have no anchor yet to one.
func (t text) to(anchor string) text { return t.led(func(span) string { return anchor }) }

// in adds the text's links to those of an exhibit, and returns its words.
func (t text) in(links exhibit.Links) string {
	var own []exhibit.Link
	for _, s := range t {
		if last := len(own) - 1; last >= 0 && s.to == "" && own[last].To == "" && !s.named && !own[last].Named {
			own[last].Text += s.words
		} else if s.words != "" {
			own = append(own, exhibit.Link{Text: s.words, To: s.to, Named: s.named})
		}
	}
	links[t.String()] = own
	return t.String()
}
