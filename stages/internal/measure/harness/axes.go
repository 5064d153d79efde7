package harness

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/templates/protocol"
)

// Combinations lists the ways to take a value on each of the config's axes, with
// the values in written order. Without axes there is one way, which is empty.
func Combinations(config doc.Config) []result.Axes {
	all := []result.Axes{""}
	for _, name := range slices.Sorted(maps.Keys(config.Axes)) {
		var longer []result.Axes
		for _, start := range all {
			for _, v := range config.Axes[name] {
				last := result.Axes(fmt.Sprintf("{%q:%s}", name, v))
				longer = append(longer, result.NewAxes(append(start.Values(), last.Values()...)...))
			}
		}
		all = longer
	}
	return all
}

// anyCombination stands for all when a signature is checked.
func anyCombination(config doc.Config) result.Axes {
	first := map[string][]doc.AxisValue{}
	for name, values := range config.Axes {
		first[name] = values[:1]
	}
	return Combinations(doc.Config{Axes: first})[0]
}

// withAxes returns a JSON object of params with the axes' values added.
func withAxes(params string, axes result.Axes) string {
	switch {
	case axes == "":
		return params
	case params == "" || params == "{}":
		return string(axes)
	}
	return params[:len(params)-1] + "," + string(axes[1:])
}

// placed adds a case's axes to a request. The workers of Go and Python take them
// apart from the params, since a function must take each param but may ignore an axis.
func (w *worker) placed(req protocol.Request, axes result.Axes) protocol.Request {
	if w.lang == result.Go || w.lang == result.Python {
		req.Axes = json.RawMessage(axes)
	} else {
		req.Params = json.RawMessage(withAxes(string(req.Params), axes))
	}
	return req
}
