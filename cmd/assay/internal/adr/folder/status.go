package folder

import (
	"regexp"
	"strings"
	"sync"

	"github.com/assay/assay/cmd/assay/internal/adr/page"
)

// Accepted is what History returns for a record that is accepted or approved.
const Accepted = "accepted"

var (
	// aside matches what a status does not itself say: comments, struck words, and a link after a word.
	aside = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?s:<!--.*?-->)| # .*|~~.*?~~|\pL +\[.*?\]\(.*?\)`)
	})
	// decided matches a clause that begins with a status that makes a record history.
	decided = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?im)(?:^|[:;,>→])\PL*(accepted|approved|super[sc]eded|deprecated|rejected)(?:\b|_)`)
	})
)

// statuses returns the status from each place where the record has one.
func statuses(p *page.Page) (texts []string) {
	for i, l := range p.Lines[:p.Next(0, page.IsSection)] {
		if match := page.Labelled().FindStringSubmatch(l.Text); match != nil && !l.Code && i >= p.Body && page.Role(match[1]) == "status" {
			texts = append(texts, l.Text)
		}
	}
	if at, ok := p.Fields()["status"]; ok && at.From < p.Body {
		texts = append(texts, p.Texts(at)...)
	}
	if at, ok := p.Section("status"); ok {
		texts = append(texts, p.Texts(at)...)
	}
	if _, values := p.Table(); values != nil {
		at := values["status"]
		texts = append(texts, page.Cells(p.Lines[at.Line])[at.Column])
	}
	return texts
}

// History returns the status that makes the record history, or "" while it is open.
// Any other outweighs "accepted", which often stays beside it.
func History(p *page.Page) (status string) {
	text := aside().ReplaceAllString(strings.Join(statuses(p), "\n"), " ")
	for _, match := range decided().FindAllStringSubmatch(text, -1) {
		status = strings.ToLower(match[1])
		if status != Accepted && status != "approved" {
			return status
		}
		status = Accepted
	}
	return status
}

// NoteRevisits links a new record to the one before it. The line has no markers, so it is the team's.
func NoteRevisits(p *page.Page, old *page.Page) {
	text := "Revisits " + Reference(old)
	if _, ok := p.Section("status"); ok {
		addStatus(p, text)
		return
	}
	p.Insert(p.HeadEnd(), text+".")
}
