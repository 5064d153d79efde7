package bisect

import (
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/cmd/assay/internal/bisect/search"
	"github.com/assay/assay/cmd/assay/internal/race"
	"github.com/assay/assay/render"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/say"
)

// profileBudgets are tried in turn, until one shows where the time went. The first is enough
// for a plain case, and the second has intervals that are about a third as wide.
var profileBudgets = []time.Duration{time.Second, 8 * time.Second}

// explain profiles a commit and its parent, if the search has followed time or allocations. The commit stands whatever becomes of that.
func (b *bisection) explain(found search.Result) {
	var table *exhibit.Table
	switch found.Change.Held.Metric {
	case metric.Time.Name:
		for _, budget := range profileBudgets {
			if !b.profile(found, budget) {
				break
			}
			b.out.Why = say.BisectUnexplained
			if e := b.out.explanation; showsSlowdown(e) {
				table = stages.ExplanationTable(*e)
				break
			}
		}
	case metric.Allocs.Name, metric.AllocBytes.Name: // which are counted, and not sampled
		if b.profile(found, profileBudgets[0]) {
			table = stages.AllocationTable(*b.out.explanation)
		}
	}
	var text strings.Builder
	if table != nil && render.Terminal(&text, []exhibit.Exhibit{{Table: table}}, render.TerminalOptions{}) == nil {
		b.out.Why = text.String()
	}
}

// showsSlowdown reports that there is nothing more to look for. A function that has become faster explains nothing.
func showsSlowdown(e *result.Explanation) bool {
	return e.Finding == result.NoCommonCode || e.Cause != nil && e.Cause.Difference > 0
}

// profile gives the outcome an explanation, and reports whether it could.
func (b *bisection) profile(found search.Result, budget time.Duration) bool {
	var all []result.Explanation
	h, err := b.sample([]int{found.From, found.To}, trial{attempt: found.Attempt, explain: budget})
	if err == nil {
		all, err = race.Explanations(h.results)
	}
	if err != nil {
		b.opts.Meter.Detail("no explanation: " + b.worded(err))
	}
	if len(all) == 0 || all[0].Finding == result.NotProfiled {
		return false
	}
	e := all[0]
	names := map[string]string{e.A: "the parent", e.B: "the commit"}
	e.A, e.B, e.Waits = names[e.A], names[e.B], slices.Clone(e.Waits)
	for i, name := range e.Waits {
		e.Waits[i] = names[name]
	}
	e.AProfile, e.BProfile, e.Sentence = nil, nil, say.Explanation(e)
	b.out.explanation = &e
	return true
}
