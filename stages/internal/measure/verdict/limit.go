package verdict

import (
	"math"

	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

// A Limit is a line that a figure, or its ratio to a baseline's, must not cross.
type Limit struct {
	Line   float64
	Floor  bool // the figure must be at least the line; else at most
	Strict bool // the line itself is too far
	// Family is how many limits are judged together, of which any one that is broken counts: a gate's
	// cases times its metrics. Only the bound that can break a limit is corrected for it. The other
	// need not be, since all limits must be kept for the whole to pass.
	Family int
}

// Worsening returns the limit on a ratio that lets a figure get worse by a share, such as 0.05.
func Worsening(share float64, higherIsBetter bool, family int) Limit {
	if higherIsBetter {
		return Limit{Line: 1 - share, Floor: true, Family: family}
	}
	return Limit{Line: 1 + share, Family: family}
}

// A Ruling is a judgement with what the scheduler needs to know of it.
type Ruling struct {
	// Judgement holds once sampling is over: what is still Open is judged as on a spent budget.
	result.Judgement
	// Open says that the interval has not settled the limit, and that more rounds could.
	Open bool
	// Level is the p that the rounds must be able to reach.
	Level float64
	// Least is a number of rounds without which a percentile has no close bound, or 0.
	Least int
}

// Figure judges a side's own figure against an absolute limit.
func (m Method) Figure(s Side, l Limit) Ruling {
	return m.rule(l, false, func(alpha float64) span { return m.spanOf(s, alpha) })
}

// Exactly judges a figure that has no error.
func (l Limit) Exactly(x float64) Ruling {
	return l.judge(span{Estimate: stats.Estimate{Value: x, Low: x, High: x}}, false, 1)
}

// Tested judges the ratio of a test that has its verdict, on that test's own interval.
// It rests on some rounds, or on none if both figures are exact. With no ratio there is no telling.
func (l Limit) Tested(o result.Overall, rounds int) Ruling {
	if o.Ratio == nil {
		return Ruling{Judgement: result.Judgement{Answer: result.CannotTell, Relative: true, Limit: l.Line}}
	}
	s := span{Estimate: open(*o.Ratio), rounds: rounds}
	if o.RatioLow != nil && o.RatioHigh != nil {
		s.Low, s.High = *o.RatioLow, *o.RatioHigh
	}
	return l.judge(s, true, 1)
}

// Ratio judges the ratio of a side's figure to a baseline's, in one case. A line that allows a
// worsening has a margin: it is kept if the estimate is within it and the interval rules out twice
// the change. A figure of zero or less has no ratio, so then the line is scaled and the ruling is absolute.
func (m Method) Ratio(baseline, s Side, l Limit) Ruling {
	// A count that varies is read to a hundredth on each side, so a limit on worsening can be no finer than two.
	const finest = 0.02
	varies := s.metric.Is(metric.Allocs) && (!baseline.exact || !s.exact)
	if varies && !l.Floor && l.Line > 1 && (l.Line-1)*baseline.figure < finest {
		l.Line = baseline.figure + finest
		return m.Figure(s, l)
	}
	if baseline.figure <= 0 || s.figure <= 0 {
		l.Line *= baseline.figure
		return m.Figure(s, l)
	}
	return m.rule(l, true, func(alpha float64) span {
		ratio := m.spanOfRatio(baseline, s, alpha)
		// A baseline whose tail may be the machine's must not excuse a tail that is the candidate's.
		if calm, doubtful := baseline.metric.Calm(baseline.series); doubtful && !baseline.combined {
			ratio.High = max(ratio.High, s.figure/calm)
		}
		return ratio
	})
}

// rule judges a limit on the interval that a span has. Each bound errs with a chance of alpha/Margin, over all looks.
func (m Method) rule(l Limit, relative bool, spanAt func(alpha float64) span) Ruling {
	level := 2 * m.Alpha / Margin
	s := spanAt(level)
	if l.Family > 1 {
		level /= float64(l.Family)
		if wide := spanAt(level); l.Floor {
			s.High = max(s.High, wide.High)
		} else {
			s.Low = min(s.Low, wide.Low)
		}
	}
	return l.judge(s, relative, level)
}

// judge is where every limit is judged. The level is that of the span's interval.
func (l Limit) judge(s span, relative bool, level float64) Ruling {
	r := Ruling{Level: level, Least: s.least, Judgement: result.Judgement{
		Answer: result.CannotTell, Relative: relative, Limit: l.Line, Rounds: s.rounds,
		Estimate: result.Finite(s.Value), Low: result.Finite(s.Low), High: result.Finite(s.High),
	}}
	best, worst := s.Low, s.High
	if l.Floor {
		best, worst = worst, best
	}
	// The worst bound must keep one line for the limit to be kept. The best must cross the other for a doubt to end as broken.
	keep, cross := l, l
	if relative && l.Line != 1 && l.admits(1) {
		keep.Line, keep.Strict = max(2*l.Line-1, l.Line/2), true
		cross.Line, cross.Strict = 1, false
		r.Margin = &keep.Line
	}
	switch within := l.admits(s.Value); {
	case math.IsNaN(s.Value) || math.IsNaN(best) || math.IsNaN(worst):
	case within && keep.admits(worst):
		r.Answer = result.LimitKept
	case !l.admits(best):
		r.Answer = result.LimitBroken
	case within:
		r.Open, r.Enough = s.rounds > 0, s.enough(worst, keep.Line, level)
	case cross.admits(best):
		r.Open, r.Enough = s.rounds > 0, s.enough(best, cross.Line, level)
	default:
		r.Answer, r.Open = result.LimitBroken, s.rounds > 0
	}
	return r
}

// admits takes a figure within rounding of the line for the line, as 0.7 * 10 is 7.
func (l Limit) admits(x float64) bool {
	if math.Abs(x-l.Line) <= 1e-12*math.Abs(l.Line) {
		return !l.Strict
	}
	return x > l.Line == l.Floor
}

// enough estimates the rounds that would draw a bound in to a line, or is 0 if that takes too many.
func (s span) enough(bound, line, level float64) int {
	// With just the rounds that the estimate so far asks for, half of all tries would fall short.
	const spare, most = 2, 100_000
	if s.rounds == 0 {
		return 0
	}
	if s.least > 0 {
		return s.least
	}
	if math.IsInf(bound, 0) {
		return max(spare*s.rounds, stats.FewestRounds(level, true))
	}
	shrink := (bound - s.Value) / (line - s.Value)
	if rounds := spare * float64(s.rounds) * shrink * shrink; rounds <= most {
		return int(math.Ceil(rounds))
	}
	return 0
}
