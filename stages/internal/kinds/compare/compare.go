// Package compare is the stage that tests each pair of candidates in each case.
// It is pure, and a verdict does not depend on the order of the candidates.
package compare

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/data/timings"
	"github.com/assay/assay/stages/internal/kind"
	"github.com/assay/assay/stages/internal/measure/schedule"
	"github.com/assay/assay/stages/internal/measure/verdict"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/say"
)

// maxPairs bounds the work and the report, which grow with the square of the
// candidates in a case.
const maxPairs = 250_000

const mannWhitney = "mann-whitney"

// Settings are the keys of a compare stage.
type Settings struct {
	Test       string `toml:"test" oneof:"wilcoxon,mann-whitney"`
	Correction string `toml:"correction" oneof:"holm,bonferroni,none"`
	Family     string `toml:"family" oneof:"study,case"`
	// Metrics names those to test beside time. Unset, they are the usual ones.
	Metrics []string `toml:"metrics" json:",omitempty"`

	gated []string        // see Gate
	gate  schedule.Client // see SampleFor
}

// Gate makes some metrics those that the stages before it must sample, as for an objective.
func (s *Settings) Gate(metrics []string) { s.gated = metrics }

// SampleFor has the stage ask for the rounds that a gate needs.
func (s *Settings) SampleFor(gate schedule.Client) { s.gate = gate }

// Decides lists the metrics of a Gate, for the stages that sample for it.
func (s *Settings) Decides() []string { return s.gated }

// Kind returns the compare stage.
func Kind() *exec.Kind {
	return kind.New(kind.Spec[Settings, result.Comparison]{
		Kind: exec.Kind{
			Name: "compare", Mode: exec.Pure,
			Config: []string{"alpha", "min_effect_size", "min_difference"},
			Gives:  []string{result.Comparisons},
		},
		Check: func(d *exec.Draft) *Settings {
			s := &Settings{Test: "wilcoxon", Correction: "holm", Family: "study"}
			exec.Settings(d, s)
			d.Need(result.Times)
			return s
		},
		Key:     key,
		Run:     run,
		Present: present,
		Rows:    rows,
	})
}

// Demand asks for a verdict on each pair in each case, or else for the answers of its gate.
func (s *Settings) Demand(own *exec.Step, field schedule.Field) schedule.Demand {
	if s.gate != nil {
		return s.gate.Demand(own, field)
	}
	return schedule.Pairs(own.Config, field)
}

// key holds the objective under load, since the caveats are of what decides.
func key(job *exec.Job, _ *Settings, key *exec.Key) error {
	if objective := kind.Objectives(job.Step); objective != nil && job.Step.Input(result.Times).Kind == "load" {
		key.Add(exec.Written, "the objective", strings.Join(objective, "\n"))
	}
	return nil
}

func run(job *exec.Job, s *Settings) (*result.Comparison, error) {
	t, err := exec.Read[result.Timings](job, result.Times)
	if err != nil {
		return nil, err
	}
	if t.Imported && len(t.Series) == 0 {
		return nil, job.Fault("", fmt.Sprintf("stage %q imported scores, not timings; use a rank stage, or name another stage with from", job.Step.Source().ID))
	}
	if err := timings.Intact(t); err != nil {
		return nil, err
	}
	groups := timings.ByCase(t, timings.Sampled)
	pairs := 0
	for _, g := range groups {
		pairs += len(g.Series) * (len(g.Series) - 1) / 2
	}
	if pairs > maxPairs {
		return nil, job.Fault("", fmt.Sprintf(
			"there are %s pairs to test and the limit is %s; compare fewer candidates, or give the import a pattern that splits names into candidates and sizes",
			unit.Count(pairs), unit.Count(maxPairs)))
	}
	c := job.Step.Config
	m := newMethod(s, c, t.Design)
	m.stopped = map[result.Case][]string{}
	for _, e := range t.Effort {
		m.stopped[e.Case] = e.Stopped
	}
	tests, err := m.testAll(job.Context, metric.Time, groups)
	if err != nil {
		return nil, err
	}
	out := &result.Comparison{Pairs: make([]result.Pair, len(tests)), Alpha: c.Alpha, MinDifference: c.MinDifference, Named: s.Metrics != nil}
	for i, test := range tests {
		out.Pairs[i] = test.Pair
	}
	others, err := s.metrics(job, t, pairs)
	if err != nil {
		return nil, err
	}
	byMetric := map[string][]verdict.Test{metric.Time.Name: tests}
	for _, of := range others {
		own, err := m.testMetric(job.Context, t, of)
		if err != nil {
			return nil, err
		}
		byMetric[of.Name] = own
		for _, test := range own {
			out.MetricPairs = append(out.MetricPairs, test.Pair)
		}
	}
	lead, _ := leading(t, out, kind.Objectives(job.Step))
	tests = byMetric[lead.Name]
	if t.Load != nil && lead.Is(metric.Capacity) {
		tests = unloaded(t, tests)
	}
	say.Remark(&out.Remarks, m.caveats(t, tests, job.Step.Source().ID)...)
	return out, nil
}

// testMetric tests a metric beside time. Each level of load has a copy of one search for
// capacity, so the least level, which has every candidate, is tested for them all.
func (m method) testMetric(ctx context.Context, t *result.Timings, of metric.Metric) ([]verdict.Test, error) {
	groups := timings.ByCase(t, func(s *result.Series) bool { return verdict.Testable(of, s) })
	if t.Load == nil || !of.Is(metric.Capacity) {
		return m.testAll(ctx, of, groups)
	}
	same := func(a, b result.Case) bool { return timings.Unloaded(t, a) == timings.Unloaded(t, b) }
	once, err := m.testAll(ctx, of, slices.CompactFunc(slices.Clone(groups), func(a, b timings.Group) bool { return same(a.Case, b.Case) }))
	var tests []verdict.Test
	for _, g := range groups {
		has := map[string]bool{}
		for _, s := range g.Series {
			has[s.Candidate] = true
		}
		for _, test := range once {
			if has[test.A] && has[test.B] && same(test.Case, g.Case) {
				test.Case = g.Case
				tests = append(tests, test)
			}
		}
	}
	return tests, err
}

// unloaded undoes the copying: it gives each test of capacity once, at no level of load.
func unloaded(t *result.Timings, tests []verdict.Test) (once []verdict.Test) {
	levels := map[result.Case]result.Case{}
	for _, test := range tests {
		base := timings.Unloaded(t, test.Case)
		if _, seen := levels[base]; !seen {
			levels[base] = test.Case
		}
		if levels[base] == test.Case {
			test.Case = base
			once = append(once, test)
		}
	}
	return once
}

// metrics returns those to test beside time, each of which has so many pairs at most.
func (s *Settings) metrics(job *exec.Job, t *result.Timings, pairs int) (all []metric.Metric, err error) {
	if s.Metrics == nil {
		all = slices.DeleteFunc(timings.Having(t), func(m metric.Metric) bool { return m.Is(metric.Setup) || m.Is(metric.PeakHeap) })
		if t.Load != nil {
			all = append([]metric.Metric{metric.Median, metric.P99}, all...)
		}
		return all[:min(len(all), maxPairs/max(pairs, 1)-1)], nil
	}
	for i, name := range s.Metrics {
		m, err := metric.Named(name, t.Metrics)
		if err == nil {
			err = timings.AllHidden(t, m)
		}
		if err != nil {
			return nil, job.Fault(fmt.Sprintf("metrics[%d]", i), err.Error())
		}
		if !m.Is(metric.Time) && !slices.ContainsFunc(all, m.Is) {
			all = append(all, m)
		}
	}
	return all, nil
}

// rows has other metrics than time only if the stage names them, so that a table
// or a chart of ratios never mixes metrics unasked.
func rows(out *result.Comparison) result.Rows {
	pairs := out.Pairs
	if out.Named {
		pairs = slices.Concat(pairs, out.MetricPairs)
	}
	axes := result.Columns(pairs)
	rows := result.Rows{Columns: slices.Concat([]string{"a", "b"}, axes[:result.FixedAxes], []string{
		"u", "effect", "ratio", "ratio_low", "ratio_high", "p_value", "p_adjusted", "verdict", "metric",
	}, axes[result.FixedAxes:])}
	for _, p := range pairs {
		place := p.Cells(axes)
		rows.Cells = append(rows.Cells, slices.Concat([]string{p.A, p.B}, place[:result.FixedAxes], []string{
			result.Cell(&p.U), result.Cell(&p.Effect),
			result.Cell(p.Ratio), result.Cell(p.RatioLow), result.Cell(p.RatioHigh),
			result.Cell(&p.P), result.Cell(&p.PAdjusted), p.Verdict, cmp.Or(p.Metric, "time"),
		}, place[result.FixedAxes:]))
	}
	return rows
}
