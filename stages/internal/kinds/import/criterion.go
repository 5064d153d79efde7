package imports

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/assay/assay/stages/internal/data/sheet"
	"github.com/assay/assay/stages/result"
)

// criterionNames lies beside each sample.json and names its benchmark.
const criterionNames = "benchmark.json"

type criterionName struct {
	Group    string `json:"group_id"`
	Function string `json:"function_id"`
	Value    string `json:"value_str"`
	Full     string `json:"full_id"`
	// Throughput is the work of one iteration, such as {"Bytes": 1024}.
	Throughput json.RawMessage
}

func readCriterion(im *importer, in input) error {
	var file struct{ Iters, Times []number }
	if err := sheet.Decode(in.json, &file); err != nil {
		return err
	}
	if len(file.Times) == 0 || len(file.Times) != len(file.Iters) {
		return sheet.Errorf(0, `it has %d "times" and %d "iters"; criterion's sample.json has as many of one as of the other`, len(file.Times), len(file.Iters))
	}
	name, err := nameCriterion(in.source)
	if err != nil {
		return err
	}
	var parts []part
	for _, p := range []part{{"group", name.Group}, {"function", name.Function}, {"value", name.Value}} {
		if p.value != "" {
			parts = append(parts, p)
		}
	}
	// The folder is the baseline: "new", "base" or a saved one.
	s, err := im.find(identity{name: name.Full, scope: filepath.Base(filepath.Dir(in.Name))}, parts)
	if err != nil {
		return err
	}
	work := sheet.Members(name.Throughput)
	if len(work) == 1 && work[0].Name == "ElementsAndBytes" {
		work = sheet.Members(work[0].Value)
	}
	run := sampled(scaled(file.Times, 1))
	for i, iters := range file.Iters {
		run.samples[i] /= float64(iters)
	}
	fork, err := im.addRun(s, run)
	for _, w := range work {
		amount, ok := sheet.Number(string(w.Value))
		what := strings.ToLower(strings.TrimSuffix(w.Name, "Decimal")) + "_per_second"
		for i := 0; ok && i < len(run.samples); i++ {
			im.note(s, what, "", amount*1e9/run.samples[i], fork)
		}
	}
	return cmp.Or(err, im.takenAs(result.Independent, 0))
}

// nameCriterion falls back on the folder, which criterion names after the
// benchmark.
func nameCriterion(src source) (criterionName, error) {
	var name criterionName
	if src.beside != nil {
		data, err := src.beside.readJSON()
		if err == nil {
			err = sheet.Decode(data, &name)
		}
		if err != nil {
			return name, fmt.Errorf("the %s beside it: %s", criterionNames, err.Error())
		}
	}
	folder := filepath.Base(filepath.Dir(filepath.Dir(src.Name)))
	if folder == "." {
		folder = src.Name
	}
	name.Full = cmp.Or(name.Full, folder)
	name.Group = cmp.Or(name.Group, name.Full)
	return name, nil
}
