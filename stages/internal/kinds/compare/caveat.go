package compare

import (
	"fmt"
	"slices"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/stages/internal/data/timings"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

// caveats says what limits the verdicts. source is the id of the stage that gave the timings.
func (m method) caveats(t *result.Timings, tests []test, source string) []string {
	caveats := m.methodCaveats(t, tests)
	settled := map[result.Case]bool{}
	for _, e := range t.Effort {
		settled[e.Case] = e.Settled
	}
	var few, stricter, unfinished []result.Case
	have, need := 0, 0
	for _, test := range tests {
		if test.Verdict != result.Undecided {
			continue
		}
		switch fewest := m.fewest(test); {
		case settled[test.Case]:
			stricter = append(stricter, test.Case)
		case fewest > 0:
			few, have, need = append(few, test.Case), max(have, min(test.Units[0], test.Units[1])), max(need, fewest)
		case m.sequential():
			unfinished = append(unfinished, test.Case)
		}
	}
	redo := "run again with --redo " + source
	if few != nil {
		noun, advice := m.unit(), "Measure more and import them again"
		switch {
		case t.Imported:
		case m.sequential():
			advice = "Raise budget and " + redo
		default:
			advice = "Raise rounds and repetitions"
		}
		caveats = append(caveats, fmt.Sprintf("There are too few %ss to ever decide%s: it takes %d for each candidate, and there %s at most %d. %s.",
			noun, phrase.At(few...), need, phrase.Agree(have, "is", "are"), have, advice))
	}
	if stricter != nil {
		caveats = append(caveats, fmt.Sprintf("Sampling stopped under looser settings than these, which leave %s undecided%s. To sample further, use assay run --redo %s.",
			phrase.Count(len(stricter), "comparison"), phrase.At(stricter...), source))
	}
	if unfinished != nil {
		caveats = append(caveats, fmt.Sprintf("Sampling ended with %s of %s undecided%s. If so small a difference matters, raise budget and %s.",
			unit.Count(len(unfinished)), phrase.Count(len(tests), "comparison"), phrase.At(unfinished...), redo))
	}
	return caveats
}

// unit names what is tested.
func (m method) unit() string {
	switch {
	case m.interleaved():
		return "round"
	case m.design == result.Forks:
		return "fork"
	}
	return "sample"
}

// fewest returns how many units a test needs on each side before any outcome
// could pass, or 0 if it has enough.
func (m method) fewest(t test) int {
	if t.signedRank {
		if n := stats.FewestRounds(t.level, m.sequential()); t.Units[0] < n {
			return n
		}
		return 0
	}
	if stats.LeastRankSumP(t.Units[0], t.Units[1]) < t.level {
		return 0
	}
	n := 1
	for p := 1.0; p >= t.level && p > 0; p = stats.LeastRankSumP(n, n) {
		n++
	}
	return n
}

// methodCaveats says where the test is not the one asked for. That samples were
// not interleaved, or are only summaries, is for their import to say.
func (m method) methodCaveats(t *result.Timings, tests []test) []string {
	switch {
	case len(tests) == 0:
		var sampled []string
		for i := range t.Series {
			if s := &t.Series[i]; timings.Sampled(s) {
				sampled = append(sampled, s.Candidate)
			}
		}
		if len(phrase.Distinct(sampled)) > 1 {
			return []string{"No two candidates have samples in the same case, so nothing was tested."}
		}
	case m.sequential() && m.Test == mannWhitney:
		return []string{"Mann-Whitney's p is not valid when sampling stops on a decision, so the sequential signed-rank test took its place. Set repetitions to use it."}
	case m.interleaved() && slices.ContainsFunc(tests, func(t test) bool { return t.PairedEffect == nil }):
		return []string{"Some candidates have no round in common, so Mann-Whitney compares them unpaired. Give samples that were taken together the same round."}
	}
	return nil
}
