package imports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/stages/internal/data/timings"
	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/say"
)

// output gives every series its candidate and case.
func (im *importer) output() (*output, error) {
	if err := im.countRuns(); err != nil {
		return nil, err
	}
	out := &output{Timings: result.Timings{
		Design: cmp.Or(im.design, result.Independent), Imported: true, Names: []string{}, Series: []result.Series{},
	}}
	if len(im.scores) > 0 {
		out.Scores.Scores = im.scores
		say.Remark(&out.Remarks, im.caveats...)
		say.Remark(&out.Remarks, lookAlikes(im.scores,
			func(s result.Score) string { return s.Optimizer },
			func(s result.Score) string { return s.Function })...)
		return out, nil
	}
	im.placeThreads()
	restoreEndings(im.series)
	if qualify(im.series) {
		im.warn(reason.OtherProcs)
	}
	all, err := im.placeAll()
	if err != nil {
		return nil, err
	}
	if err := im.arrange(&out.Timings, all); err != nil {
		return nil, err
	}
	if err := im.describe(&out.Timings); err != nil {
		return nil, err
	}
	timings.Figure(&out.Timings)
	say.Remark(&out.Remarks, append(caveats(&out.Timings), im.caveats...)...)
	if len(im.machines) > 1 {
		say.Remark(&out.Remarks, reason.OtherMachines.Quoting(im.machines[:2]...))
	}
	return out, nil
}

func (im *importer) placeAll() ([]*placed, error) {
	sp, err := im.settings.splitter()
	if err != nil {
		return nil, err
	}
	if err := sp.checkRivals(im.series); err != nil {
		return nil, err
	}
	var all []*placed
	var left []*series
	for _, s := range im.series {
		p, err := sp.place(s)
		switch {
		case err != nil:
			return nil, err
		case p == nil:
			left = append(left, s)
		default:
			all = append(all, p)
		}
	}
	switch {
	case len(im.series) == 0:
		return nil, fmt.Errorf("the results hold no time per operation")
	case len(all) == 0 && sp.pattern != nil:
		return nil, fmt.Errorf("pattern matches none of the names, such as %.200q", left[0].name)
	case len(all) == 0:
		return nil, fmt.Errorf("no benchmark has all the parameters that the stage names; %.200q has %s", left[0].name, keysOf(left[0]))
	case len(left) > 0:
		im.warn(reason.Unmatched.Counting(len(left), len(im.series)).Quoting(left[0].name))
	}
	if sp.pattern == nil && !sp.byKeys() && im.series[0].label == "" {
		im.warnOfWholeNames()
	}
	sp.separate(all)
	return all, nil
}

func keysOf(s *series) string {
	var keys []string
	for _, p := range s.parts {
		if p.key != "" {
			keys = append(keys, p.key)
		}
	}
	return cmp.Or(strings.Join(keys, ", "), "none, so split it with pattern")
}

// arrange orders the series by case and then by candidate, each as first seen.
func (im *importer) arrange(t *result.Timings, all []*placed) error {
	names, cases := map[string]int{}, map[result.Case]int{}
	for _, p := range all {
		p.candidate, p.at.Distribution, p.at.Name = valid(p.candidate), valid(p.at.Distribution), valid(p.at.Name)
		if _, ok := names[p.candidate]; !ok {
			names[p.candidate], t.Names = len(names), append(t.Names, p.candidate)
		}
		if _, ok := cases[p.at]; !ok {
			cases[p.at] = len(cases)
		}
	}
	byCase := func(a, b *placed) int {
		return cmp.Or(cases[a.at]-cases[b.at], names[a.candidate]-names[b.candidate])
	}
	slices.SortStableFunc(all, byCase)
	for i, p := range all {
		switch {
		case i == 0 || byCase(all[i-1], p) != 0:
			t.Series = append(t.Series, im.result(p))
		case all[i-1].name != p.name:
			return fmt.Errorf("%.200q and %.200q are both candidate %.60q in one case; split the names so that they differ", all[i-1].name, p.name, p.candidate)
		case p.failure != nil:
			t.Series[len(t.Series)-1] = im.result(p)
		case all[i-1].failure == nil:
			return fmt.Errorf("%.200q is given twice for one case, in different ways; keep one", p.name)
		}
	}
	return nil
}

func (im *importer) result(p *placed) result.Series {
	s := result.Series{
		Candidate: p.candidate, Case: p.at, Status: result.OK, Samples: []float64{}, Rounds: []int{},
		Failure: p.failure,
	}
	switch {
	case p.failure != nil && p.failure.Cause == result.TimedOut:
		s.Status = result.Timeout
	case p.failure != nil:
		s.Status = result.Failed
	case len(p.samples) == 0:
		s.Median, s.Q1, s.Q3 = p.median, p.q1, p.q3
	default:
		s.Samples = p.samples
		if p.rounds != nil {
			s.Rounds = p.rounds
		}
		timings.Summarize(&s)
	}
	if s.Status == result.OK {
		im.keep(p.series, &s)
	}
	return s
}

// lookAlikes warns of two names of one kind that may be one, typed in two ways.
func lookAlikes[T any](items []T, kinds ...func(T) string) []result.Reason {
	for _, name := range kinds {
		seen := map[string]string{}
		for _, item := range items {
			a, b := seen[strings.ToLower(name(item))], name(item)
			seen[strings.ToLower(b)] = b
			if a != "" && a != b {
				return []result.Reason{reason.LookAlikes.Quoting(a, b)}
			}
		}
	}
	return nil
}

func caveats(t *result.Timings) []result.Reason {
	list := []result.Reason{reason.NotInterleaved}
	if t.Design == result.Paired {
		list[0] = reason.RoundsAssumed
	}
	list = append(list, lookAlikes(t.Series,
		func(s result.Series) string { return s.Candidate },
		func(s result.Series) string { return s.Label() })...)
	summaries := 0
	for _, s := range t.Series {
		if s.Status == result.OK && len(s.Samples) == 0 {
			summaries++
		}
	}
	if summaries > 0 {
		list = append(list, reason.OnlySummaries.Counting(summaries, len(t.Series)))
	}
	return list
}
