package verify

import (
	"cmp"

	"gonum.org/v1/gonum/stat"

	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/templates/protocol"
)

// calls lists the calls that are made on an input: one, or one for each of its first arguments.
// A search for a smaller input tries as many as the input that failed had.
func (e *exam) calls(in *input.Input) []*input.Input {
	count := 1
	switch {
	case in.HasArgument() && e.Case != nil:
		count = protocol.CaseArguments
	case in.HasArgument():
		count = protocol.ExampleArguments
	}
	all := make([]*input.Input, count)
	for place := range all {
		all[place] = in.At(place)
	}
	return all
}

// markAll makes an input's calls of each subject, and returns one mark for each: that of its first
// call that failed, or else of its last with the mean quality. It also returns the oracle's mark
// of the first call that was disputed or else of its last, or nil if the oracle gave no answer.
func (e *exam) markAll(src source, subjects []*subject, in *input.Input) (marks []mark, right *mark, err error) {
	marks = make([]mark, len(subjects))
	qualities := make([][]float64, len(subjects))
	var disputed *mark
	for _, at := range e.calls(in) {
		right = nil
		for i, s := range subjects {
			if !marks[i].passed() {
				continue
			}
			var oracle *driver.Answer
			if right != nil {
				oracle = right.given
			}
			m, err := e.judge(src, s, at, oracle)
			if err != nil {
				return nil, nil, err
			}
			m.in = at
			if s == e.oracle && m.failure == nil {
				if m.given, err = e.settledOracle(m.given, at); err != nil {
					return nil, nil, err
				}
				right = &m
			}
			marks[i] = m
			e.noteSeen(s, m)
			if m.check == checkAgrees && disputed == nil {
				disputed = right
			}
			if m.quality != nil {
				qualities[i] = append(qualities[i], *m.quality)
			}
		}
		if right == nil {
			e.noteDisputes(at, subjects, marks)
		}
	}
	for i, own := range qualities {
		if own != nil && marks[i].passed() {
			marks[i].quality = new(stat.Mean(own, nil))
		}
	}
	return marks, cmp.Or(disputed, right), nil
}
