// Package reason lists every caveat, and every ground for ruling a candidate
// out, and is the one place that words them. A stage gives a result.Reason, so
// whatever needs to know why reads data and never a sentence.
//
// The package is Assay's own; its API may change in any release.
package reason

import (
	"math"
	"strings"
	"sync"
	"text/template"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/result"
)

// sentences holds each kind's template, which is parsed when first needed.
var sentences = map[string]func() *template.Template{}

// kind adds a kind of reason. Its sentence is a template over a view.
func kind(name, sentence string) result.Reason {
	sentences[name] = sync.OnceValue(func() *template.Template { return template.Must(template.New(name).Parse(sentence)) })
	return result.Reason{Kind: name}
}

// Words returns the sentence of a reason that was made from one of the kinds.
func Words(r result.Reason) string {
	var text strings.Builder
	if err := sentences[r.Kind]().Execute(&text, view{r}); err != nil {
		panic(err) // the caller left out something that the sentence names
	}
	return strings.ToValidUTF8(text.String(), "\uFFFD")
}

// Remark adds caveats to an output.
func Remark(to *result.Remarks, caveats ...result.Reason) {
	for _, r := range caveats {
		to.Caveats = append(to.Caveats, Words(r))
	}
}

// A view spells the fields of a reason. An argument is an index.
type view struct{ result.Reason }

func (v view) Name(i int) string     { return v.Candidates[i] }
func (v view) Names(from int) string { return phrase.List(phrase.Distinct(v.Candidates[from:])) }
func (v view) Text(i int) string     { return v.Texts[i] }
func (v view) List() string          { return phrase.List(v.Texts) }
func (v view) Where() string         { return phrase.At(v.Cases...) }
func (v view) Raw(i int) float64     { return v.Figures[i] }
func (v view) Number(i int) string   { return unit.Number(v.Figures[i]) }
func (v view) Count(i int) string    { return unit.Count(int(v.Figures[i])) }
func (v view) Ratio(i int) string    { return phrase.Ratio(v.Figures[i]) }
func (v view) Memory(i int) string   { return unit.Memory(v.Figures[i]) }
func (v view) Percent(i int) string  { return unit.Percent(v.Figures[i]) }
func (v view) Whole(i int) string    { return unit.Percent(math.Round(100*v.Figures[i]) / 100) }
func (v view) Cause(i int) string    { return Words(v.Because[i]) }

func (v view) Noun(i int, noun string) string { return phrase.Count(int(v.Figures[i]), noun) }

func (v view) Agree(i int, one, several string) string {
	return phrase.Agree(int(v.Figures[i]), one, several)
}

// Labels names the first few cases, each in full.
func (v view) Labels() string {
	const most = 3
	var labels []string
	for _, c := range v.Cases[:min(most, len(v.Cases))] {
		labels = append(labels, c.Label())
	}
	if more := len(v.Cases) - most; more > 0 {
		return strings.Join(labels, "; ") + " and " + unit.Count(more) + " more cases"
	}
	return strings.Join(labels, "; ")
}

// First and Rest are Where for the first case and for the others.
func (v view) First() string { return phrase.At(v.Cases[0]) }
func (v view) Rest() string  { return phrase.At(v.Cases[1:]...) }

// Example is Where for a generated input, whose size of 0 does not mean that there is none.
func (v view) Example() string {
	if c := v.Cases[0]; c.Name == "" && c.Size == 0 && c.Distribution != "" && c.Axes == "" {
		return " at n = 0 (" + c.Distribution + ")"
	}
	return v.Where()
}
