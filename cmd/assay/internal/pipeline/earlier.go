package pipeline

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/assay/assay/cmd/assay/internal/report"
	"github.com/assay/assay/doc/saved"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/exec/whole"
	"github.com/assay/assay/render"
)

// keepEarlier copies the reports about to be replaced into the cache, if they
// name another winner, or hold what another release measured or decided.
func (rec *Record) keepEarlier(out Output) error {
	if rec.Cache == nil {
		return nil
	}
	path := func(f Format) string { return ReportPath(rec.Plan.Study.Path, out.Dir, f) }
	old, err := os.ReadFile(path(JSON))
	if err != nil {
		html, _ := os.ReadFile(path(HTML))
		old, _ = render.Evidence(html)
	}
	reasons := rec.reasonsToKeep(old)
	if reasons == nil {
		return nil
	}
	dir, err := rec.Cache.Folder("reports", cache.Sum(old)[:12])
	if err != nil {
		return err
	}
	var copies []whole.File
	for _, f := range []Format{HTML, Markdown, JSON} {
		if data, err := os.ReadFile(path(f)); err == nil {
			copies = append(copies, whole.File{Path: filepath.Join(dir, filepath.Base(path(f))), Data: data})
		}
	}
	if err := whole.Write(copies...); err != nil {
		return err
	}
	out.Notify(strings.Join(reasons, "; ") + "; the earlier report is kept in " + dir)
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
