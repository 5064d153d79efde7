package verify

import (
	"os"
	"path/filepath"

	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/say"
)

// hints returns a caveat for each way in which the study, and not a candidate,
// may be to blame for a wrong answer.
func (t *tally) hints() (caveats []result.Reason) {
	var hints []string
	names, fixed := map[string][]string{}, input.FixedByName(t.proposal)
	for _, v := range t.out.Candidates {
		if v.Wrong == nil {
			continue
		}
		hint := v.Wrong.Hint
		if f := fixed[v.Wrong.Name]; f != nil && hint == "" {
			hint = t.fileMeant(f)
		}
		if hint != "" {
			hints, names[hint] = append(hints, hint), append(names[hint], v.Name)
		}
	}
	for _, hint := range phrase.Distinct(hints) {
		caveats = append(caveats, reason.Unfair.Of(names[hint]...).Quoting(hint))
	}
	return caveats
}

// fileMeant says so if a case gives as text what is the name of a file.
func (t *tally) fileMeant(f *result.FixedCase) string {
	for _, d := range []struct {
		*result.Datum
		key, meant string
	}{{&f.Input, "input", "file"}, {f.Expected, "expected", "expected_file"}} {
		if d.Datum == nil || !filepath.IsLocal(d.Inline) {
			continue
		}
		if info, err := os.Stat(filepath.Join(t.job.Study.Dir, d.Inline)); err == nil && info.Mode().IsRegular() {
			return say.FileMeant(d.key, d.Inline, d.meant)
		}
	}
	return ""
}
