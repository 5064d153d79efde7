package race

import (
	"slices"

	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/say"
)

// listen shows what some rival commands wrote to stderr, and says whether their outputs agree.
// If some printed nothing and others did, they did not do the same work: it returns
// the silent ones, and the race is in doubt.
func (j *judge) listen(field ...*result.Series) (silent []string) {
	var outputs say.Outputs
	var sums []string
	for _, s := range field {
		if s.Printed == nil || s.OutputBytes == nil {
			return nil
		}
		if s.Printed.Stderr != "" {
			j.list(say.WroteStderr(s.Candidate, s.Printed.Stderr))
		}
		if s.Silent() {
			silent = append(silent, s.Candidate)
		}
		if !slices.Contains(sums, s.Printed.Sum) {
			sums = append(sums, s.Printed.Sum)
			outputs = append(outputs, say.Output{Bytes: *s.OutputBytes})
		}
		same := &outputs[slices.Index(sums, s.Printed.Sum)]
		same.Names = append(same.Names, s.Candidate)
	}
	if len(field) > 1 {
		j.notes = append(j.notes, outputs.Sentence())
	}
	if len(silent) == 0 || len(silent) == len(field) {
		return nil
	}
	j.answer(result.CannotTell)
	return silent
}
