package report

import (
	"encoding/json"
	"slices"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

// everyPairUpTo is the most candidates of which a report has all pairs. Pairs grow with
// the square of the candidates: 200 would have 19,900 in each case, on each metric.
const everyPairUpTo = 20

// Abridge leaves in the outputs of a large study only the pairs that its decisions quote:
// those of the winner, the best and the baseline. Without a decision they are those of each
// case's fastest. All pairs have been tested and corrected for by then, and follow from the
// samples. What another release recorded stays whole.
func (rs Results) Abridge() error {
	for _, compared := range rs {
		if compared.Output == nil || compared.Release != "" || !slices.Contains(compared.Step.Gives, result.Comparisons) {
			continue
		}
		if err := rs.abridge(compared); err != nil {
			return err
		}
	}
	return nil
}

func (rs Results) abridge(compared *exec.Result) error {
	timings, err := exec.Read[result.Timings](compared.Job, result.Times)
	if err != nil || len(timings.Names) <= everyPairUpTo {
		return err
	}
	var names []string
	for _, r := range rs {
		if r.Output == nil || !slices.Contains(r.Step.Gives, result.Choice) || r.Step.Input(result.Comparisons) != compared.Step {
			continue
		}
		err := rewrite(r, func(d *result.Decision) {
			own := references(d)
			d.Overall = slices.DeleteFunc(d.Overall, func(o result.Overall) bool { return !holdsAny(o.A, o.B, own) })
			names = append(names, own...)
		})
		if err != nil {
			return err
		}
	}
	if names == nil {
		names = append(fastest(timings), timings.Names[0]) // a record holds the others against the first
	}
	return rewrite(compared, func(c *result.Comparison) {
		if c.PairsOf != nil {
			return
		}
		c.PairsOf, c.Tested = distinct(names), len(c.Pairs)
		isSpare := func(p result.Pair) bool { return !holdsAny(p.A, p.B, c.PairsOf) }
		c.Pairs, c.MetricPairs = slices.DeleteFunc(c.Pairs, isSpare), slices.DeleteFunc(c.MetricPairs, isSpare)
	})
}

func holdsAny(a, b string, names []string) bool {
	return slices.Contains(names, a) || slices.Contains(names, b)
}

// references returns the candidates against which a decision shows the others.
func references(d *result.Decision) (names []string) {
	if len(d.Standings) > 0 { // the best, if any is eligible
		names = append(names, d.Standings[0].Name)
	}
	if d.Winner != nil {
		names = append(names, *d.Winner)
	}
	if d.Baseline != "" {
		names = append(names, d.Baseline)
	}
	return names
}

// fastest returns the candidate with the least time in each case.
func fastest(t *result.Timings) (names []string) {
	best := map[result.Case]*result.Series{}
	for i := range t.Series {
		s := &t.Series[i]
		time := metric.Time.Of(s)
		if time != nil && (best[s.Case] == nil || *time < *metric.Time.Of(best[s.Case])) {
			best[s.Case] = s
		}
	}
	for _, s := range best {
		names = append(names, s.Candidate)
	}
	return names
}

// rewrite changes a stage's output through its type.
func rewrite[T any](r *exec.Result, change func(*T)) error {
	output := new(T)
	if err := json.Unmarshal(r.Output, output); err != nil {
		return err
	}
	change(output)
	data, err := json.Marshal(output)
	if err == nil {
		r.Rewrite(func([]byte) []byte { return data })
	}
	return err
}
