package command

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assay/assay/doc/saved"
	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/result"
)

// reportPath returns $ASSAY_METRICS.
func (p *Program) reportPath() string { return filepath.Join(p.site.Scratch, "metrics") }

// isReport reports that a path leads to $ASSAY_METRICS. That is cleared before each run, so it carries no state.
func (p *Program) isReport(path string) bool {
	report, err := os.Stat(p.reportPath())
	if err != nil {
		return false
	}
	info, err := os.Stat(path)
	return err == nil && os.SameFile(info, report)
}

// The most bytes of $ASSAY_METRICS, and the most undeclared names that are remembered.
const maxReport, maxUndeclared = 1 << 20, 5

// reported reads what a run wrote to $ASSAY_METRICS. Of two lines with one name the last counts.
func (p *Program) reported() (map[string]float64, error) {
	candidate, path, metrics := p.c.Name, p.reportPath(), p.tree.Proposal.Metrics
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err == nil && (!info.Mode().IsRegular() || info.Size() > maxReport) {
		return nil, p.tree.Fault(candidate, fmt.Sprintf("%q must leave $ASSAY_METRICS a plain file of at most 1MB", candidate))
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	figures := map[string]float64{}
	for line := range strings.Lines(saved.Text(data)) {
		fields := strings.Fields(line)
		if len(fields) == 0 {
			continue
		}
		x, ok := driver.Number(fields[len(fields)-1])
		if !ok || len(fields) != 2 {
			return nil, p.tree.Fault(candidate, fmt.Sprintf("%q wrote %.60q to $ASSAY_METRICS; write lines of a name, a space and a number", candidate, strings.TrimSpace(line)))
		}
		i := slices.IndexFunc(metrics, func(m result.DeclaredMetric) bool { return m.Code == nil && strings.EqualFold(m.Name, fields[0]) })
		if name, seen := phrase.Shorten(fields[0], 40), p.undeclared; i >= 0 {
			figures[metrics[i].Name] = x
		} else if len(seen) < maxUndeclared && !slices.Contains(seen, name) {
			p.undeclared = append(seen, name)
		}
	}
	return figures, nil
}

// means returns the mean of each metric that every timed run reported.
func means(runs []map[string]float64) map[string]float64 {
	figures := map[string]float64{}
	if len(runs) == 0 {
		return figures
	}
	for name, first := range runs[0] {
		var offsets float64 // from the first, so that equal figures have just that mean
		for _, run := range runs {
			x, ok := run[name]
			if !ok {
				x = math.NaN()
			}
			offsets += x - first
		}
		if mean := result.Finite(first + offsets/float64(len(runs))); mean != nil {
			figures[name] = *mean
		}
	}
	return figures
}
