package record

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

// importStands reports that an import of the second release counted its runs as today's
// does: it read scores, rows of CSV, or one file that has its own rounds or forks.
func importStands(output []byte) bool {
	var stored struct {
		result.Timings
		Files []string `json:"files"`
	}
	if json.Unmarshal(output, &stored) != nil {
		return false
	}
	guessed := func(m result.Metric) bool {
		return m.Better == result.Higher && !metric.IsThroughput(m.Name) && !metric.IsThroughput(m.Unit)
	}
	ofTool := func(file string) bool {
		return !slices.Contains([]string{".csv", ".tsv"}, strings.ToLower(path.Ext(file)))
	}
	summary := func(s result.Series) bool { return s.Status == result.OK && len(s.Samples) == 0 }
	switch {
	case slices.ContainsFunc(stored.Metrics, guessed) || slices.ContainsFunc(stored.Series, summary):
		return false
	case len(stored.Series) == 0 || !slices.ContainsFunc(stored.Files, ofTool):
		return true
	}
	return len(stored.Files) == 1 && stored.Design != result.Independent
}
