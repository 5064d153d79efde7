package selection

import (
	"fmt"
	"strings"

	"github.com/assay/assay/stages/metric"
)

// A requirement is one entry of require, such as "p95 < 100ms".
type requirement struct {
	text string
	metric.Metric
	atMost    bool // the limit is an upper one
	inclusive bool
	limit     float64
}

func parseRequirement(text string) (requirement, error) {
	r := requirement{text: strings.TrimSpace(text)}
	plain := strings.NewReplacer("≤", "<=", "≥", ">=").Replace(r.text)
	at := strings.IndexAny(plain, "<>")
	if at < 0 || strings.ContainsAny(plain[at+1:], "<>") || strings.Contains(plain[:at], "=") {
		return r, fmt.Errorf(`requirement %.60q is not one figure, one of <, <=, > and >=, and a limit; write it like "p95 < 100ms"`, text)
	}
	limit, inclusive := strings.CutPrefix(plain[at+1:], "=")
	r.atMost, r.inclusive = plain[at] == '<', inclusive
	var err error
	if r.Metric, err = metric.Named(strings.TrimSpace(plain[:at]), nil); err == nil {
		r.limit, err = r.Unit.Parse(strings.TrimSpace(limit))
	}
	if err != nil {
		return r, fmt.Errorf("requirement %.60q: %w", text, err)
	}
	return r, nil
}

func (r requirement) holds(x float64) bool {
	if x == r.limit {
		return r.inclusive
	}
	return x < r.limit == r.atMost
}
