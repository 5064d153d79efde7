package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"

	"github.com/assay/assay/stages/result"
)

// The tests on metrics are a quarter of a report, and a stage's output has them
// too. So the JSON that a page carries names that stage in their place.
var metricPointer = regexp.MustCompile(`"metric_comparisons_in"\s*:\s*("(?:[^"\\]|\\.)*")`)

// carried returns a report's JSON as its page carries it.
func carried(whole []byte, stage string) []byte {
	start := bytes.Index(whole, []byte("\n \"metric_comparisons\": [\n  "))
	length := bytes.Index(whole[max(start, 0):], []byte("\n ]"))
	if start < 0 || length < 0 {
		return whole
	}
	id, _ := json.Marshal(stage) // any string has a JSON form
	return slices.Concat(whole[:start], []byte("\n \"metric_comparisons_in\": "), id, whole[start+length+len("\n ]"):])
}

// restored undoes carried. It leaves damaged JSON for Parse to describe.
func restored(data []byte) ([]byte, error) {
	var r struct {
		In     string  `json:"metric_comparisons_in"`
		Stages []Stage `json:"stages"`
	}
	if !bytes.Contains(data, []byte(`"metric_comparisons_in"`)) || json.Unmarshal(data, &r) != nil || r.In == "" {
		return data, nil //nolint:nilerr // see above
	}
	var c result.Comparison
	i, at := slices.IndexFunc(r.Stages, func(s Stage) bool { return s.ID == r.In }), metricPointer.FindIndex(data)
	if i < 0 || at == nil || json.Unmarshal(r.Stages[i].Output, &c) != nil {
		return nil, fmt.Errorf("the report is damaged: it lacks the comparisons of stage %q", r.In)
	}
	out := bytes.NewBuffer(slices.Clone(data[:at[0]]))
	enc := json.NewEncoder(out)
	enc.SetEscapeHTML(false)
	out.WriteString(`"metric_comparisons": [`)
	for n, pair := range c.MetricPairs {
		if n > 0 {
			out.WriteByte(',')
		}
		out.WriteString("\n  ")
		if err := enc.Encode(pair); err != nil {
			return nil, err
		}
		out.Truncate(out.Len() - len("\n"))
	}
	out.WriteString("\n ]")
	return append(out.Bytes(), data[at[1]:]...), nil
}
