package imports

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/assay/assay/stages/internal/data/sheet"
	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
)

type pytestResult struct {
	Name     string
	Fullname string
	Param    string // the id in brackets
	Params   json.RawMessage
	Extra    json.RawMessage `json:"extra_info"`
	Stats    struct {
		Data                 []number // seconds per call
		Mean, Median, Q1, Q3 *number
	}

	parts []part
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
	im.warn(reason.OutcomeUnknown)
	ids := sharedIDs(file.Benchmarks)
	for i, r := range file.Benchmarks {
		file.Benchmarks[i].parts = r.split(ids)
	}
	return addResults(im, file.Benchmarks, result.Independent, `it has no "benchmarks"; save them with pytest --benchmark-json=FILE`)
}

func (r pytestResult) name() string { return cmp.Or(r.Fullname, r.Name) }

// test is the name without the id.
func (r pytestResult) test() string { return strings.TrimSuffix(r.name(), "["+r.Param+"]") }

func (r pytestResult) addTo(im *importer) error {
	s, err := im.find(identity{name: r.name()}, r.parts)
	if err != nil {
		return err
	}
	st := r.Stats
	run := toolRun{scaled(st.Data, 1e9), st.Mean.times(1e9), st.Median.times(1e9), st.Q1.times(1e9), st.Q3.times(1e9)}
	fork, err := im.addRun(s, run)
	im.noteMembers(s, sheet.Members(r.Extra), fork)
	return err
}

// A pytestValue is one value of one parameter of one test.
type pytestValue struct{ test, key, json string }

// sharedIDs returns for each value the pieces between hyphens that all its ids have.
func sharedIDs(results []pytestResult) map[pytestValue][]string {
	shared := map[pytestValue][]string{}
	for _, r := range results {
		pieces := strings.Split(r.Param[:min(len(r.Param), maxName)], "-")
		for _, p := range sheet.Members(r.Params) {
			v := pytestValue{r.test(), p.Name, string(p.Value)}
			if before, seen := shared[v]; seen {
				shared[v] = slices.DeleteFunc(slices.Clone(before), func(piece string) bool { return !slices.Contains(pieces, piece) })
			} else {
				shared[v] = pieces
			}
		}
	}
	return shared
}

// split returns the test and its parameters. A plain value stands as it is. Any other,
// such as a function, has its part of the id, in which pytest joins one for each
// parameter with a hyphen that it does not escape.
func (r pytestResult) split(shared map[pytestValue][]string) []part {
	params := sheet.Members(r.Params)
	if len(params) == 0 {
		return []part{{value: r.name()}}
	}
	ids, from, to, rest := make([]string, len(params)), 0, len(params), r.Param
	for ; to-from > 1; from++ {
		first, _, _ := strings.Cut(rest, "-")
		ids[from] = usualID(params[from], first)
		after, ok := strings.CutPrefix(rest, ids[from]+"-")
		if !ok {
			break
		}
		rest = after
	}
	for ; to-from > 1; to-- {
		ids[to-1] = usualID(params[to-1], rest[strings.LastIndexByte(rest, '-')+1:])
		before, ok := strings.CutSuffix(rest, "-"+ids[to-1])
		if !ok {
			break
		}
		rest = before
	}
	// What is left has a piece for each parameter only if the other ids bear that out.
	pieces := strings.Split(rest, "-")
	fits := len(pieces) == to-from
	for i := 0; fits && i < len(pieces); i++ {
		p := params[from+i]
		fits = slices.Contains(shared[pytestValue{r.test(), p.Name, string(p.Value)}], pieces[i])
	}
	parts := []part{{value: r.test()}}
	for i, p := range params {
		value, named := sheet.Scalar(p.Value), pythonName().FindSubmatch(p.Value)
		switch {
		case isPlain(p.Value):
			if string(p.Value) == "null" {
				value = "None"
			}
		case i < from || i >= to:
			value = ids[i]
		case fits:
			value = pieces[i-from]
		case to-from > 1 && named != nil:
			value = string(named[1])
		default:
			value = rest
		}
		parts = append(parts, part{p.Name, value})
	}
	return parts
}

// pythonName finds the name of a function or a class in what stands for it.
var pythonName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^"UNSERIALIZABLE\[<(?:function |built-in function |class ')([\pL\pN_.]+)[ '>]`)
})

func isPlain(value json.RawMessage) bool {
	return value[0] != '[' && value[0] != '{' && !strings.HasPrefix(string(value), `"UNSERIALIZABLE[`)
}

// usualID returns the id that pytest gives a value unless told otherwise. For one that is
// not plain, that is the parameter's name and a number, which only the piece can give.
func usualID(p sheet.Member, piece string) string {
	if isPlain(p.Value) {
		return cmp.Or(map[string]string{"null": "None", "true": "True", "false": "False"}[string(p.Value)], sheet.Scalar(p.Value))
	}
	if index, ok := strings.CutPrefix(piece, p.Name); ok && strings.Trim(index, "0123456789") == "" {
		return piece
	}
	return p.Name
}
