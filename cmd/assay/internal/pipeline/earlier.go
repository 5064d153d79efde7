package pipeline

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assay/assay/cmd/assay/internal/report"
	"github.com/assay/assay/doc/saved"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/exec/whole"
)

// A Place gives the path of a study's report in each format.
type Place func(Format) string

// KeepEarlier copies into the cache the reports that the record is about to replace in some formats,
// if they hold samples that it lacks, name another winner, or are another release's.
func (rec *Record) KeepEarlier(at Place, out Output) error {
	var old []byte
	var reasons []string
	for _, f := range []Format{JSON, HTML} {
		evidence := evidenceAt(at(f))
		if evidence == nil || bytes.Equal(evidence, old) {
			continue
		}
		if old == nil && rec.Cache != nil { // a replay changes these only as its author asks
			reasons = rec.reasonsToKeep(evidence)
		}
		old = evidence
		if reasons != nil {
			return rec.copyAside(at, old, strings.Join(reasons, "; "), out.Notify)
		}
		if slices.Contains(out.Formats, f) && rec.lacksSamplesOf(old) {
			return rec.copyAside(at, old, "new results replace those in "+at(f), out.Mention)
		}
	}
	return nil
}

// evidenceAt returns the JSON in a report's file, or nil.
func evidenceAt(path string) []byte {
	file, err := os.ReadFile(path)
	if err != nil {
		return nil
	}
	evidence, _, err := report.Split(file)
	if err != nil {
		return nil
	}
	return evidence
}

// lacksSamplesOf is true in doubt, so a damaged report is kept too.
func (rec *Record) lacksSamplesOf(evidence []byte) bool {
	if rec.Report.HasSameWork(evidence) {
		return false
	}
	old, err := report.Parse(evidence)
	return err != nil || !rec.Report.HasSamplesOf(old)
}

func (rec *Record) copyAside(at Place, evidence []byte, why string, tell func(string)) (err error) {
	store := rec.Cache
	if store == nil {
		if store, err = cache.Open(rec.Plan.Study.Folder); err != nil {
			return err
		}
	}
	dir, err := store.Folder("reports", cache.Sum(evidence)[:12])
	if err != nil {
		return err
	}
	var copies []whole.File
	for _, f := range []Format{HTML, Markdown, JSON} {
		if data, err := os.ReadFile(at(f)); err == nil {
			copies = append(copies, whole.File{Path: filepath.Join(dir, filepath.Base(at(f))), Data: data})
		}
	}
	if err := whole.Write(copies...); err != nil {
		return err
	}
	tell(why + "; the earlier report is kept in " + dir)
	return nil
}

func (rec *Record) reasonsToKeep(old []byte) (reasons []string) {
	head, known := headOf(old)
	if !known {
		return nil
	}
	if was, is := describe(head.Winner), describe(rec.Report.Winner); was != is {
		reasons = append(reasons, fmt.Sprintf("the winner has changed from %s to %s", was, is))
	}
	if head.Provenance.Assay == report.Version && len(head.Provenance.Others) == 0 {
		return reasons
	}
	replaced := "another release's results are replaced"
	if r, err := report.Parse(old); err == nil && r.Corrections() != nil {
		replaced = "outdated results are replaced (" + strings.Join(r.Corrections(), "; ") + ")"
	}
	return append(reasons, replaced)
}

func describe(winner *string) string {
	if winner == nil {
		return "none"
	}
	return fmt.Sprintf("%q", *winner)
}

// headOf reads a JSON report only as far as its winner and its provenance, since it
// may be large. The report is known if it has a winner, be that null.
func headOf(data []byte) (head report.Summary, known bool) {
	d := json.NewDecoder(bytes.NewReader(saved.UTF8(data)))
	_, err := d.Token()
	for err == nil && d.More() && (!known || head.Provenance.Assay == "") {
		var key json.Token
		if key, err = d.Token(); err != nil {
			break
		}
		switch key {
		case "winner":
			err = d.Decode(&head.Winner)
			known = err == nil
		case "provenance":
			err = d.Decode(&head.Provenance)
		default:
			err = d.Decode(new(json.RawMessage))
		}
	}
	return head, known
}
