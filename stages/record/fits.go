package record

import (
	"encoding/json"
	"strings"

	"github.com/assay/assay/stages/reason"
)

// stateInseparableModels gives a fit, as data, the two models that its sizes do not
// separate. The first two releases stored them only in this sentence, which can no longer change.
func stateInseparableModels(o Output) Output {
	const sentence = "cannot tell: these sizes do not separate "
	var scaling object
	if o.Kind != "scaling" || json.Unmarshal(o.JSON, &scaling) != nil {
		return o
	}
	for _, member := range []string{"fits", "space_fits"} {
		var fits []object
		if json.Unmarshal(scaling[member], &fits) != nil {
			continue
		}
		for _, fit := range fits {
			var why string
			_ = json.Unmarshal(fit["reason"], &why) // a fit with a model has none
			models, inseparable := strings.CutPrefix(why, sentence)
			flatter, steeper, _ := strings.Cut(models, " from ")
			if inseparable && fit["untold"] == nil {
				fit["untold"] = encode(reason.Inseparable.Quoting(flatter, steeper))
				scaling[member] = encode(fits)
				o.JSON = encode(scaling)
			}
		}
	}
	return o
}
