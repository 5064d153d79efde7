package benchmark

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/data/timings"
	"github.com/assay/assay/stages/internal/measure/calibrate"
	"github.com/assay/assay/stages/internal/measure/schedule"
	"github.com/assay/assay/stages/internal/measure/sitting"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

// A candidate that keeps state may pay for it once in many calls. If its calls are too slow for the
// calibration to have made that many, it takes a survey: a long run of its own. Such a cost can only
// hurt, so only those who lead are surveyed. If one is found, the case is raced anew with rounds that hold it.
// If the candidate fails in its survey, the rounds of the others stay.

// A contender is a candidate in a case.
type contender struct {
	name string
	result.Case
}

// A finding is what a survey found.
type finding struct {
	pace    calibrate.Pace
	failure *result.Failure
}

// patience returns the time that a survey may take: two minutes at the default budget.
func patience(budget time.Duration) time.Duration { return 24 * budget }

// surveyLeaders surveys those who lead and still need it, and reports whether that changes any case.
func (st *stage) surveyLeaders(g *gathering) (changed bool, err error) {
	batch := exec.Batch[errand, sitting.Visit[notes]]{Do: visit}
	var surveyed []contender
	for _, s := range st.leaders(g) {
		at, n := contender{s.Candidate, s.Case}, g.notes[s.Case]
		if _, done := st.findings[at]; done || s.Status != result.OK {
			continue
		}
		s.Unsurveyed = calibrate.RarestBurst*n.Candidates[at.name].Pace.Wall > float64(patience(st.policy.Budget))
		if !s.Unsurveyed {
			spec := g.spec(at.Case)
			spec.Names, spec.Survey, spec.Surveyed = []string{at.name}, at.name, nil
			label := at.Label() + ", a long run of " + at.name
			batch.Pieces = append(batch.Pieces, exec.Piece[errand]{Label: label, Key: spec.surveyKey(n), In: errand{Spec: spec, Order: new(schedule.Order), Notes: &n}})
			surveyed = append(surveyed, at)
		}
	}
	st.job.Meter.Expect(len(surveyed))
	visits, err := exec.Map(st.job, batch)
	for i, v := range visits {
		at := surveyed[i]
		f := finding{v.Notes.Candidates[at.name].Pace, v.Series[0].Failure}
		st.findings[at] = f
		changed = changed || f.failure != nil || f.pace.Period > 0
	}
	return changed, err
}

// leaders returns the series of those who lead, in the cases where they would need a survey.
func (st *stage) leaders(g *gathering) (leading []*result.Series) {
	needsSurvey := func(s *result.Series) bool {
		own := g.notes[s.Case].Candidates[s.Candidate]
		return own.KeepsState && !own.Pace.Surveyed && own.Pace.Period == 0
	}
	if !slices.ContainsFunc(g.out.Series, func(s result.Series) bool { return needsSurvey(&s) }) {
		return nil
	}
	var names []string
	if st.demand.Leaders != nil {
		names = st.demand.Leaders(g.out)
	}
	for _, group := range timings.ByCase(g.out, timings.Sampled) {
		fastest := slices.MinFunc(group.Series, func(a, b *result.Series) int { return cmp.Compare(*metric.Time.Of(a), *metric.Time.Of(b)) })
		for _, s := range group.Series {
			if leads := slices.Contains(names, s.Candidate) || !st.demand.Overall && s == fastest; leads && needsSurvey(s) {
				leading = append(leading, s)
			}
		}
	}
	return leading
}

// survey makes the long run, and notes its pace.
func (v *visitor) survey() (series []result.Series, err error) {
	name := v.Survey
	subject := v.subject(name, v.driver(v.rig.Track(v.Case, v.GCOff, v.Repeats), name))
	own := v.Candidates[name]
	subject.Allocates, subject.Patience = own.Pace.Litters, 3*patience(v.Budget) // a burst must be seen twice
	own.Pace, err = v.calibrate(subject)
	v.Candidates[name] = own
	if f, ok := errors.AsType[*result.Failure](err); ok {
		return []result.Series{{Candidate: name, Failure: f}}, nil
	}
	return []result.Series{{Candidate: name}}, err
}
