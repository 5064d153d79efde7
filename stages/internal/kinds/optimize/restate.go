package optimize

import (
	"encoding/json"
	"fmt"
	"slices"
)

// Restate returns an output with all that follows from its curves computed again:
// each trial's best, the scores, each function's best, and the warnings.
func Restate(recorded []byte) ([]byte, error) {
	var o Output
	if err := json.Unmarshal(recorded, &o); err != nil {
		return nil, err
	}
	trials, functions := o.Trials, map[string]*Function{}
	if all := len(o.Functions) * len(o.Optimizers) * o.Seeds; all != len(trials)+len(o.Failed) {
		return nil, fmt.Errorf("it lists %d trials of %d", len(trials)+len(o.Failed), all)
	}
	for i := range o.Functions {
		o.Functions[i].BestSeen, functions[o.Functions[i].Name] = nil, &o.Functions[i]
	}
	o.Trials, o.Scores.Scores, o.Remarks = []Trial{}, nil, Output{}.Remarks
	for _, t := range trials {
		if len(t.Curve.Scores) == 0 || functions[t.Function] == nil {
			return nil, fmt.Errorf("the trial of %s has no curve or no function", t.ID)
		}
		t.Best = slices.Min(t.Curve.Scores)
		o.addTrial(functions[t.Function], t)
	}
	o.remark()
	return json.Marshal(o)
}
