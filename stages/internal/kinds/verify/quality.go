package verify

import (
	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/internal/measure/field"
)

// scoredRounds is how many rounds have every approximate answer scored. That takes the oracle's
// answer too, so later rounds score only one that is not the candidate's first answer to its input.
const scoredRounds = 5

func alwaysScored(t *field.Timed) bool {
	return t.Approximate && t.In.Round < scoredRounds && !t.In.HasArgument()
}

// Quality returns the lowest of a candidate's timed answers, or nil if none was scored.
func (r *Referee) Quality(name string) *float64 {
	worst, scored := r.worst[name]
	if !scored {
		return nil
	}
	return &worst
}

// noteQuality counts the quality of a timed answer. One argument says little, since a case's quality is the mean
// over many. So its answer counts only if it has less than half of a first answer's quality, in two rounds running.
func (r *Referee) noteQuality(t *field.Timed, round int, quality float64, judge func(*driver.Answer) (mark, error)) error {
	if t.In.HasArgument() {
		a, err := r.firstAnswer(t.Name, t.In)
		if a == nil || err != nil {
			return err
		}
		first, err := judge(a)
		if err != nil || first.quality == nil || quality >= *first.quality/2 {
			return err
		}
		r.poor[entry{t.Name, round}] = true
		if !r.poor[entry{t.Name, round - 1}] {
			return nil
		}
	}
	if worst, scored := r.worst[t.Name]; !scored || quality < worst {
		r.worst[t.Name] = quality
	}
	return nil
}
