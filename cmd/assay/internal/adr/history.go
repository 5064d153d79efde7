package adr

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/cmd/assay/internal/adr/content"
	"github.com/assay/assay/cmd/assay/internal/adr/folder"
	"github.com/assay/assay/cmd/assay/internal/adr/marker"
	"github.com/assay/assay/doc"
)

func (f *filing) history() string {
	if f.page == nil {
		return ""
	}
	return folder.History(f.page)
}

func (f *filing) successor(study *doc.Study, template string) (target, error) {
	next := newFiling(f.folder, study, template)
	next.revisits, next.ledger[marker.TurnKey] = f.page, strconv.Itoa(f.ledger.Turn()+1)
	next.ledger[marker.TemplateKey] = cmp.Or(f.ledger[marker.TemplateKey], next.ledger[marker.TemplateKey])
	next.ledger[marker.HeldStatusKey], next.ledger[marker.HeldDateKey] = marker.Checksum(study.Config.ADR.Status), marker.Checksum(study.Config.ADR.Date)
	return next, next.settle(study, template)
}

func (a *attachment) successor(*doc.Study, string) (target, error) {
	return nil, doc.Fault{File: a.Path, Message: "the record is " + folder.History(a.Page) + " and the winner has changed, so nothing was written; " +
		"leave out --attach to file a new record, or give --rewrite to replace the evidence in this one"}
}

// holdBack keeps the status and the date that the study gave an earlier decision from the
// record that revisits it, until the study gives others or a later command sets the status.
func (o Options) holdBack(data *content.Data, study *doc.Study, old, fresh marker.Ledger, isNew bool) {
	isSet := slices.ContainsFunc(o.Overrides, func(s string) bool {
		key, _, _ := strings.Cut(s, "=")
		return strings.TrimSpace(key) == "adr.status"
	})
	if held := old[marker.HeldStatusKey]; held == marker.Checksum(study.Config.ADR.Status) && (isNew || !isSet) {
		data.Status, fresh[marker.HeldStatusKey] = doc.DefaultConfig().ADR.Status, held
	}
	if date := study.Config.ADR.Date; date != "" && old[marker.HeldDateKey] == marker.Checksum(date) {
		data.Date, fresh[marker.HeldDateKey] = "", old[marker.HeldDateKey]
	}
}
