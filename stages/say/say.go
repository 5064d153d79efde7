// Package say words findings, with their links, for the report, the filed record
// and the terminal. A stage gives its findings as data, and nothing reads a sentence:
// a link comes from the figure that its words were made of.
//
// The package is Assay's own; its API may change in any release.
package say

import (
	"fmt"
	"sync"
	"text/template"

	"github.com/assay/assay/stages/result"
)

// A wording gives the sentence of each of some kinds of finding, as a template over a view.
type wording map[string]string

// sentences holds each kind's template, which is parsed when first needed.
var sentences = map[string]func() *template.Template{}

func init() {
	for _, w := range []wording{onEvidence, onExcuses, onCandidates, onConclusions, onOutlook, onRequirements, onGrowth} {
		for kind, sentence := range w {
			sentences[kind] = sync.OnceValue(func() *template.Template { return template.Must(template.New(kind).Parse(sentence)) })
		}
	}
}

// An audience is those for whom a finding is worded.
type audience int

const (
	ofStudy audience = iota // they can edit a study
	ofFlags                 // they ran assay race, and have only its flags
)

// word fails for a kind that it does not know, and for a finding that lacks
// something that its sentence names. A stored finding may be either.
func word(r result.Reason, to audience) (text, error) {
	sentence := sentences[r.Kind]
	if sentence == nil {
		return nil, fmt.Errorf("no finding is of the kind %q", r.Kind)
	}
	v := &view{Reason: r, audience: to}
	if err := sentence().Execute(v, v); err != nil {
		return nil, err
	}
	return v.text, nil
}

// wordOr words a stored finding, or else quotes the sentence that was stored with it.
func wordOr(r result.Reason, to audience, stored string) text {
	t, err := word(r, to)
	if err != nil {
		return quoted(stored)
	}
	return t
}

// finding words one that may have been stored, by its kind's name if nothing else will do.
func finding(r result.Reason) text { return wordOr(r, ofStudy, r.Kind) }

// Words returns the sentence of a finding.
func Words(r result.Reason) string { return finding(r).String() }

// Remark adds caveats that were just found to an output, as data and as sentences.
func Remark(to *result.Remarks, caveats ...result.Reason) {
	for _, r := range caveats {
		t, err := word(r, ofStudy)
		if err != nil {
			panic(err) // the caller left out something that the sentence names
		}
		to.Findings, to.Caveats = append(to.Findings, r), append(to.Caveats, t.String())
	}
}

// A caveat is one of an output, worded. It has no Kind if its stored sentence is all that could be used.
type caveat struct {
	result.Reason
	text text
}

func caveats(r result.Remarks, to audience) []caveat {
	all := make([]caveat, len(r.Caveats))
	for i, stored := range r.Caveats {
		if len(r.Findings) == len(r.Caveats) {
			all[i].Reason = r.Findings[i]
		}
		t, err := word(all[i].Reason, to)
		if err != nil {
			all[i].Reason, t = result.Reason{}, quoted(stored)
		}
		all[i].text = t.unmarked()
	}
	return all
}

// Caveats returns the sentences of an output's caveats. They are in today's words
// whenever the output was stored, unless it has only sentences.
func Caveats(r result.Remarks) (sentences []string) {
	for _, c := range caveats(r, ofStudy) {
		sentences = append(sentences, c.text.String())
	}
	return sentences
}
