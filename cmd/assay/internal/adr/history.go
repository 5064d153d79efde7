package adr

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/assay/assay/doc"
)

const accepted = "accepted"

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
func (p *page) statuses() (texts []string) {
	for i, l := range p.lines[:p.next(0, isSection)] {
		if match := labelled().FindStringSubmatch(l.text); match != nil && !l.code && i >= p.body && role(match[1]) == "status" {
			texts = append(texts, l.text)
		}
	}
	if at, ok := p.fields()["status"]; ok && at.from < p.body {
		texts = append(texts, p.texts(at)...)
	}
	if at, ok := p.section("status"); ok {
		texts = append(texts, p.texts(at)...)
	}
	if _, values := p.table(); values != nil {
		at := values["status"]
		texts = append(texts, cells(p.lines[at.line])[at.column])
	}
	return texts
}

// history returns the status that makes the record history, or "" while it is open.
// Any other outweighs "accepted", which often stays beside it.
func (p *page) history() (status string) {
	text := aside().ReplaceAllString(strings.Join(p.statuses(), "\n"), " ")
	for _, match := range decided().FindAllStringSubmatch(text, -1) {
		status = strings.ToLower(match[1])
		if status != accepted && status != "approved" {
			return status
		}
		status = accepted
	}
	return status
}

// turn counts the records that were filed for the study before this one.
func (l ledger) turn() int {
	n, _ := strconv.Atoi(l[turnKey]) // the first has none
	return n
}

// latest leaves out the records that a later one revisits.
func latest(records []*filedRecord) []*filedRecord {
	last := 0
	for _, r := range records {
		last = max(last, r.ledger.turn())
	}
	return slices.DeleteFunc(records, func(r *filedRecord) bool { return r.ledger.turn() < last })
}

func (f *filing) history() string {
	if f.page == nil {
		return ""
	}
	return f.page.history()
}

func (f *filing) successor(study *doc.Study, template string) (target, error) {
	next := f.folder.newFiling(study, template)
	next.revisits, next.ledger[turnKey] = f.page, strconv.Itoa(f.ledger.turn()+1)
	next.ledger[templateKey] = cmp.Or(f.ledger[templateKey], next.ledger[templateKey])
	next.ledger[heldStatusKey], next.ledger[heldDateKey] = checksum(study.Config.ADR.Status), checksum(study.Config.ADR.Date)
	return next, next.settle(study, template)
}

func (a *attachment) successor(*doc.Study, string) (target, error) {
	return nil, doc.Fault{File: a.path, Message: "the record is " + a.history() + " and the winner has changed, so nothing was written; " +
		"leave out --attach to file a new record, or give --rewrite to replace the evidence in this one"}
}

// holdBack keeps the status and the date that the study gave an earlier decision from the
// record that revisits it, until the study gives others or a later command sets the status.
func (o Options) holdBack(data *Data, study *doc.Study, old, fresh ledger, isNew bool) {
	isSet := slices.ContainsFunc(o.Overrides, func(s string) bool {
		key, _, _ := strings.Cut(s, "=")
		return strings.TrimSpace(key) == "adr.status"
	})
	if held := old[heldStatusKey]; held == checksum(study.Config.ADR.Status) && (isNew || !isSet) {
		data.Status, fresh[heldStatusKey] = doc.DefaultConfig().ADR.Status, held
	}
	if date := study.Config.ADR.Date; date != "" && old[heldDateKey] == checksum(date) {
		data.Date, fresh[heldDateKey] = "", old[heldDateKey]
	}
}

// noteRevisits links a new record to the one before it. The line has no markers, so it is the team's.
func (p *page) noteRevisits(old *page) {
	text := "Revisits " + old.reference()
	if _, ok := p.section("status"); ok {
		p.addStatus(text)
		return
	}
	p.insert(p.headEnd(), text+".")
}

// isTaken reports whether a record of the folder keeps its evidence there.
func (f *folder) isTaken(evidence string) bool {
	return !isMissing(filepath.Join(f.path, evidence)) && slices.ContainsFunc(f.entries, func(e entry) bool {
		p, err := f.read(e)
		return err == nil && strings.Contains(string(p.file().Data), link(evidence))
	})
}
