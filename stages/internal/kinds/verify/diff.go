package verify

import (
	"strings"

	"github.com/google/go-cmp/cmp"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/templates/answer"
	"github.com/assay/assay/templates/protocol"
)

// tidy undoes go-cmp's random spaces and drops types that the author never wrote.
var tidy = strings.NewReplacer("\u00a0", " ", "map[string]any{", "{", "[]any{", "{")

// showDiff returns "" if got is the wanted answer, and else shows how it differs.
func showDiff(r answer.Rules, want, got protocol.Value) string {
	d := r.Diff(want, got)
	if d == nil {
		return ""
	}
	return d.Where + "-want +got\n" + phrase.Shorten(tidy.Replace(cmp.Diff(d.Want, d.Got, cmp.FilterValues(r.Near, cmp.Ignore()))), 4000)
}
