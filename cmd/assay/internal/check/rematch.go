package check

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

// rematch runs the study's stages, as far as its compare stage, on the chosen
// candidate and its earlier self, and holds what they find.
func (c *checker) rematch(ctx context.Context, compare *exec.Step, was result.Candidate, proposed *exec.Result) error {
	sitting := c.sittings[0]
	was.Name, was.Variant.Study = c.chosen, c.Against
	for sitting.candidate(was.Name) != nil {
		was.Name += " at " + c.Against
	}
	r := stages.Rematch{Name: c.chosen, Earlier: was, Proposed: proposed, Tolerance: c.Tolerance}
	for _, m := range c.held() {
		once := func(d result.DeclaredMetric) bool { return d.Name == m.Name && d.PerCandidate }
		if !slices.ContainsFunc(sitting.proposal.Metrics, once) {
			r.Metrics = append(r.Metrics, m.Name)
		}
	}
	r.Alpha = 2 * falseAlarms / float64(max(1, len(r.Metrics))) // a test has two sides, and one is an alarm

	plan, err := r.Plan(upTo(c.plan, compare))
	if err != nil {
		return err
	}
	compare = plan.Step(compare.ID)
	c.Exec.Meter.Print("racing against " + c.Against)
	results, err := exec.Run(ctx, upTo(plan, compare), c.Exec)
	if err != nil {
		return err
	}
	raced, err := evidenceOf(plan, results, compare)
	if err != nil {
		return err
	}
	return c.holdRematch(raced, was.Name)
}

// A rerun is the chosen candidate's series in one case, beside that of its earlier self.
type rerun struct{ now, then *result.Series }

// holdRematch adds the findings of a rematch in which the earlier self had the given name.
func (c *checker) holdRematch(raced *evidence, earlier string) error {
	reruns := c.reruns(raced, earlier)
	var all shifts
	for _, m := range c.held() {
		c.holdAlone(m, reruns)
		for _, r := range reruns {
			if pair := raced.pair(earlier, c.chosen, m, r.now.Case); pair != nil && haveRatio(m, r.now, r.then) {
				all = append(all, shiftOf(*pair, m, "itself at "+c.Against, c.Tolerance))
			}
		}
	}
	if len(reruns) == 0 && c.out.Holds() {
		return fmt.Errorf("--against: %s as it was at %s could be timed in no case. %s", c.chosen, c.Against, c.out.Notes[len(c.out.Notes)-1])
	}
	c.addShifts(all)
	c.noteNoise(all, "Race longer, with --set repetitions=400 --set rounds=40.")
	return nil
}

// reruns returns the cases that both sides finished, of those that the first sitting
// timed. A failure now is a finding, and one of the earlier self a note.
func (c *checker) reruns(raced *evidence, earlier string) (all []rerun) {
	for _, timed := range c.sittings[0].series(c.chosen) {
		now, then, at := raced.seriesAt(c.chosen, timed.Case), raced.seriesAt(earlier, timed.Case), timed.Label()
		switch {
		case now == nil || then == nil: // a Go benchmark that one side lacks
			c.out.note(fmt.Sprintf("At %s it does not run %s, so there is nothing to race there.", c.Against, at))
		case now.Failure != nil:
			c.out.add(Finding{
				Name: "finishes the race at " + at, Broken: true, Detail: now.Failure.Stderr,
				Reason: fmt.Sprintf("%s now fails at %s: %s", c.chosen, at, now.Failure.Message),
			})
		case then.Failure != nil:
			c.out.note(fmt.Sprintf("At %s it failed at %s, so there is nothing to race there: %s", c.Against, at, then.Failure.Error()))
		default:
			all = append(all, rerun{now, then})
		}
	}
	return all
}

// holdAlone adds the finding on a metric whose figures stand alone. One that a
// race does not give, such as quality, is held against the record.
func (c *checker) holdAlone(m metric.Metric, reruns []rerun) {
	var read, alone bool
	var worse string
	for _, r := range reruns {
		read = read || m.Of(r.now) != nil && m.Of(r.then) != nil
		if standsAlone(m, r.then, r.now) {
			alone = true
			worse = cmp.Or(c.worsened(m, r.then, r.now, "at "+c.Against), worse)
		}
	}
	switch {
	case alone:
		c.out.add(Finding{Name: keeps(m), Broken: worse != "", Reason: worse})
	case !read:
		c.out.add(c.figures([]metric.Metric{m}, true)...)
	}
}

// shiftOf reads the comparison of the earlier self, as A, with the candidate now. The
// pair must have a ratio. It is worse if the verdict says so and the ratio is past the tolerance.
func shiftOf(pair result.Pair, m metric.Metric, rival string, tolerance float64) shift {
	s := shift{matchup: matchup{rival, m.Name, pair.Case}, higher: m.Higher}
	low, high := math.Log(*cmp.Or(pair.RatioLow, new(0.0))), math.Log(*cmp.Or(pair.RatioHigh, new(math.Inf(1))))
	s.now = math.Log(*pair.Ratio)
	if m.Higher {
		low, s.now, high = -high, -s.now, -low
	}
	s.doubt, s.visible = s.now-low, high
	s.worse = pair.Verdict == result.AFaster && s.now > math.Log1p(s.allowed(tolerance))
	return s
}
