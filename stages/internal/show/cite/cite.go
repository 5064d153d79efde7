// Package cite links the figures in a stage's sentences to their evidence. The
// sentences are stored as plain text, so it finds the figures in them again.
package cite

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/assay/assay/render/exhibit"
)

// The anchors of tables that later stages link to.
const (
	Figures  = "figures" // of each candidate in each case
	Capacity = "capacity"
	Checks   = "checks"
	Ranking  = "ranking"
	Pairs    = "pairs" // of optimizers
)

// Row returns the anchor of the row that some keys pick in a table.
func Row(table string, keys ...string) string { return table + "\x00" + strings.Join(keys, "\x00") }

// A Claim says where the figures in some words of a text lead.
type Claim struct {
	Words string // "" is the whole text
	// To is the anchor for a figure. If it is "", that of the next case in Words is.
	To string
	// At, which may be nil, gives the anchor for a case by its label, or "".
	At func(label string) string
}

// A Citer knows what a stage's sentences may name.
type Citer struct {
	names  *strings.Replacer // blanks the candidates' names, whose digits are no figures
	labels map[string]bool
}

// New returns a Citer for sentences on some candidates, and cases by their labels.
func New(names, labels []string) Citer {
	c := Citer{labels: map[string]bool{}}
	for _, label := range labels {
		c.labels[label] = label != ""
	}
	var blanks []string
	for _, name := range slices.SortedFunc(slices.Values(names), func(a, b string) int { return len(b) - len(a) }) {
		if strings.ContainsFunc(name, unicode.IsLetter) && strings.ContainsFunc(name, unicode.IsDigit) {
			blanks = append(blanks, name, strings.Repeat("x", len(name)))
		}
	}
	c.names = strings.NewReplacer(blanks...)
	return c
}

// figure matches a quantity, an interval, a count out of a total or a list of an axis's values.
var figure = sync.OnceValue(func() *regexp.Regexp {
	const number = `\d+(?:,\d{3})*(?:\.\d+)?(?:e[-+]?\d+)?`
	const quantity = number + `(?:[×%]|th percentile|/s\b|[KMGT]?B\b| ?(?:[nµm]?s|min)\b)?`
	return regexp.MustCompile(`\b\w+ = (` + number + `)(?:(?:, | and )` + number + `)*|\b` + quantity + `(?:(?: interval | to | of )` + quantity + `)*`)
})

// percentile matches the point in a name such as p99.9, after which no figure begins.
var percentile = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b(p\d+)\.(\d)`) })

// Links cuts a text into its figures and the words between. A figure follows the
// shortest claim that covers it and has an anchor for it, or else leads to rest.
func (c Citer) Links(text, rest string, claims ...Claim) (links []exhibit.Link) {
	claims = slices.Clone(claims)
	for i := range claims {
		claims[i].Words = cmp.Or(claims[i].Words, text)
	}
	slices.SortStableFunc(claims, func(a, b Claim) int { return len(a.Words) - len(b.Words) })
	found := figure().FindAllStringSubmatchIndex(percentile().ReplaceAllString(c.names.Replace(text), "${1}_${2}"), -1)
	labels := make([]string, len(found))
	for i, at := range found {
		labels[i] = c.label(text, at)
	}
	anchor := func(i int) string {
		for _, claim := range claims {
			start := strings.Index(text, claim.Words)
			end := start + len(claim.Words)
			if start < 0 || found[i][0] < start || found[i][0] >= end {
				continue
			}
			for j := i; claim.At != nil && j < len(found) && found[j][0] < end && (j == i || claim.To == ""); j++ {
				if labels[j] != "" && claim.At(labels[j]) != "" {
					return claim.At(labels[j])
				}
			}
			if claim.To != "" {
				return claim.To
			}
		}
		return rest
	}
	done := 0
	for i, at := range found {
		links = append(links, exhibit.Link{Text: text[done:at[0]]}, exhibit.Link{Text: text[at[0]:at[1]], To: anchor(i)})
		done = at[1]
	}
	return links
}

// label returns that of the first case that a figure names, or "". It reads
// "n = 5, random" as well as "n = 5 and 50 (random and sorted)".
func (c Citer) label(text string, at []int) string {
	if at[2] < 0 {
		return ""
	}
	const longest = 200
	rest := text[at[1]:min(len(text), at[1]+longest)]
	if qualifier, ok := strings.CutPrefix(rest, " ("); ok {
		rest = ", " + qualifier
	}
	for end := len(rest); end >= 0; end-- {
		if label := text[at[0]:at[3]] + rest[:end]; c.labels[label] {
			return label
		}
	}
	return ""
}
