package benchmark

import (
	"slices"

	"github.com/assay/assay/stages/internal/data/timings"
	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/say"
)

// Caveats returns those of a benchmark. They follow from its samples alone.
func Caveats(p *result.Proposal, t *result.Timings) (r result.Remarks) {
	say.Remark(&r, slices.Concat(unmatched(t), standIns(t), timeless(t), edited(t), timings.Repeated(t), mixed(p, t.Names), unread(p, t), uncovered(t), unsurveyed(t), leftWork(t), timings.Warnings(t))...)
	return r
}

// leftWork warns of work that goes on after a call.
func leftWork(t *result.Timings) []result.Reason {
	var names []string
	var cases []result.Case
	for _, s := range t.Series {
		if s.LeavesWork && s.Status == result.OK {
			names, cases = append(names, s.Candidate), append(cases, s.Case)
		}
	}
	if names == nil {
		return nil
	}
	return []result.Reason{reason.LeavesWork.Of(names...).At(slices.Compact(cases)...)}
}

// edited warns of each candidate that changes a file that it reads, and so was timed on work that it had done already.
func edited(t *result.Timings) (found []result.Reason) {
	for _, name := range t.Names {
		i := slices.IndexFunc(t.Series, func(s result.Series) bool { return s.Candidate == name && s.Edits != "" })
		if i >= 0 {
			found = append(found, reason.EditsInPlace.Of(name).Quoting(t.Series[i].Edits))
		}
	}
	return found
}

// unsurveyed warns of leaders whose calls were too slow for a rare cost to show.
func unsurveyed(t *result.Timings) []result.Reason {
	var names []string
	var cases []result.Case
	for _, s := range t.Series {
		if s.Unsurveyed {
			names, cases = append(names, s.Candidate), append(cases, s.Case)
		}
	}
	if names == nil {
		return nil
	}
	return []result.Reason{reason.Unsurveyed.Of(names...).At(slices.Compact(cases)...)}
}

// uncovered warns of bursts that were seen, and that no round was long enough for.
func uncovered(t *result.Timings) []result.Reason {
	var names []string
	var cases []result.Case
	period := 0
	for _, s := range t.Series {
		if s.Uncovered > 0 {
			names, cases, period = append(names, s.Candidate), append(cases, s.Case), max(period, s.Uncovered)
		}
	}
	if period == 0 {
		return nil
	}
	return []result.Reason{reason.Uncovered.Of(names...).At(slices.Compact(cases)...).With(float64(period))}
}

// mixed warns that functions and commands are not timed alike.
func mixed(p *result.Proposal, timed []string) []result.Reason {
	var commands, functions bool
	for _, c := range p.Candidates {
		if slices.Contains(timed, c.Name) {
			commands, functions = commands || c.Code.Lang == result.Command, functions || c.Code.Lang != result.Command
		}
	}
	if commands && functions {
		return []result.Reason{reason.Mixed}
	}
	return nil
}
