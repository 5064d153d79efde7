package imports

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/assay/assay/stages/internal/data/sheet"
	"github.com/assay/assay/stages/result"
)

type pytestResult struct {
	Name     string
	Fullname string
	Param    string // the id in brackets
	Params   json.RawMessage
	Extra    json.RawMessage `json:"extra_info"`
	Stats    struct {
		Data           []number // seconds per call
		Median, Q1, Q3 *number
	}
}

func readPytest(im *importer, in input) error {
	var file struct {
		Machine struct {
			CPU struct {
				Brand string `json:"brand_raw"`
			}
		} `json:"machine_info"`
		Benchmarks []pytestResult
	}
	if err := sheet.Decode(in.json, &file); err != nil {
		return err
	}
	im.ranOn(file.Machine.CPU.Brand)
	return addResults(im, file.Benchmarks, result.Independent, `it has no "benchmarks"; save them with pytest --benchmark-json=FILE`)
}

func (r pytestResult) addTo(im *importer) error {
	name := cmp.Or(r.Fullname, r.Name)
	s, err := im.find(identity{name: name}, r.parts(name))
	if err != nil {
		return err
	}
	im.noteMembers(s, r.Extra)
	if len(r.Stats.Data) > 0 {
		return im.addAll(s, r.Stats.Data, 1e9)
	}
	s.q1, s.q3 = result.Finite(r.Stats.Q1.times(1e9)), result.Finite(r.Stats.Q3.times(1e9))
	return s.summarise(r.Stats.Median.times(1e9))
}

// parts gives a parameter that is no plain value, such as a function, its
// piece of the test's id: pytest joins one for each parameter with "-".
func (r pytestResult) parts(name string) []part {
	params, ids := parameters(r.Params), strings.Split(r.Param, "-")
	if len(params) == 0 {
		return []part{{value: name}}
	}
	for i, p := range params {
		if strings.HasPrefix(p.value, "UNSERIALIZABLE[") || strings.ContainsAny(p.value, "[{") {
			if params[i].value = r.Param; len(ids) == len(params) {
				params[i].value = ids[i]
			}
		}
	}
	return append([]part{{value: strings.TrimSuffix(name, "["+r.Param+"]")}}, params...)
}
