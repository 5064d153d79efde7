package compare

import (
	"slices"

	"github.com/assay/assay/stages/internal/data/timings"
	"github.com/assay/assay/stages/internal/measure/verdict"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
)

// caveats says what limits the verdicts. source is the id of the stage that gave the timings.
func (m method) caveats(t *result.Timings, tests []verdict.Test, source string) []result.Reason {
	caveats := m.methodCaveats(t, tests)
	efforts := map[result.Case]result.Effort{}
	for _, e := range t.Effort {
		efforts[e.Case] = e
	}
	var undecided, few, stricter, belied, spared []result.Case
	var costly []string
	have, need, unfinished := 0, 0, false
	for _, test := range tests {
		if test.Verdict != result.Undecided || test.Behind || test.Starved {
			continue
		}
		undecided = append(undecided, test.Case)
		effort := efforts[test.Case]
		switch fewest := m.Fewest(test); {
		case test.Belied:
			belied, costly = append(belied, test.Case), append(costly, map[bool]string{true: test.B, false: test.A}[test.Shift.Value > 0])
		case effort.Spared || test.Stopped:
			spared = append(spared, test.Case)
		case effort.Settled && t.Load != nil: // on the study's own objective
		case effort.Settled:
			stricter = append(stricter, test.Case)
		case fewest > 0:
			few, have, need = append(few, test.Case), max(have, min(test.Units[0], test.Units[1])), max(need, fewest)
		case m.sequential():
			unfinished = true
		}
	}
	if belied != nil && t.Load != nil {
		caveats = append(caveats, reason.TailBelied.Of(costly...).At(phrase.Distinct(belied)...))
	} else if belied != nil {
		caveats = append(caveats, reason.Belied.Of(costly...).At(phrase.Distinct(belied)...))
	}
	if few != nil {
		tooFew := reason.TooFewRounds
		if t.Imported {
			tooFew = reason.TooFewImported
		} else if m.sequential() {
			tooFew = reason.TooFewInBudget
		}
		caveats = append(caveats, tooFew.At(phrase.Distinct(few)...).Counting(need, have).Quoting(source, m.Design.Unit()))
	}
	if stricter != nil {
		caveats = append(caveats, reason.Stricter.At(phrase.Distinct(stricter)...).Counting(len(stricter)).Quoting(source))
	}
	if spared != nil && !unfinished {
		caveats = append(caveats, reason.Spared.At(phrase.Distinct(spared)...).Counting(len(spared)))
	}
	if unfinished { // it counts all that the table calls undecided, whatever the cause
		caveats = append(caveats, reason.Unfinished.At(phrase.Distinct(undecided)...).Counting(len(undecided), len(tests)).Quoting(source))
	}
	return caveats
}

// methodCaveats says where the test is not the one asked for. That samples were
// not interleaved, or are only summaries, is for their import to say.
func (m method) methodCaveats(t *result.Timings, tests []verdict.Test) []result.Reason {
	switch {
	case len(tests) == 0:
		var sampled []string
		for i := range t.Series {
			if s := &t.Series[i]; timings.Sampled(s) {
				sampled = append(sampled, s.Candidate)
			}
		}
		if len(phrase.Distinct(sampled)) > 1 {
			return []result.Reason{reason.NoSharedCase}
		}
	case m.sequential() && m.MannWhitney:
		return []result.Reason{reason.TestReplaced}
	case m.Design.Interleaved() && slices.ContainsFunc(tests, func(t verdict.Test) bool { return t.PairedEffect == nil }):
		return []result.Reason{reason.NoSharedRound}
	}
	return nil
}
