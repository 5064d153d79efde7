package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/assay/assay/doc/saved"
	"github.com/assay/assay/render"
)

// JSON returns the report with each series, comparison and stage on a line of
// its own: small, and readable in a diff.
func (r *Report) JSON() ([]byte, error) {
	size := 1 << 16
	for _, s := range r.Stages {
		size += 2 * len(s.Output)
	}
	out := bytes.NewBuffer(make([]byte, 0, size))
	enc := json.NewEncoder(out)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", " ")
	errs := []error{enc.Encode(r.Summary)}
	out.Truncate(max(0, out.Len()-len("\n}\n")))
	enc.SetIndent("", "")
	list := func(name string, n int, item func(i int) error) {
		fmt.Fprintf(out, ",\n %q: [", name)
		for i := range n {
			if i > 0 {
				out.WriteByte(',')
			}
			out.WriteString("\n  ")
			errs = append(errs, item(i))
			out.Truncate(out.Len() - len("\n"))
		}
		out.WriteString("\n ]")
	}
	list("candidates", len(r.Candidates), func(i int) error { return enc.Encode(r.Candidates[i]) })
	list("series", len(r.Series), func(i int) error { return enc.Encode(r.Series[i]) })
	list("comparisons", len(r.Comparisons), func(i int) error { return enc.Encode(r.Comparisons[i]) })
	list("metric_comparisons", len(r.MetricComparisons), func(i int) error { return enc.Encode(r.MetricComparisons[i]) })
	list("overall", len(r.Overall), func(i int) error { return enc.Encode(r.Overall[i]) })
	list("stages", len(r.Stages), func(i int) error {
		// An output can be large, and is compact JSON already.
		err := enc.Encode(r.Stages[i].StageHead)
		out.Truncate(out.Len() - len("}\n"))
		out.WriteString(`,"output":`)
		out.Write(r.Stages[i].Output)
		out.WriteString("}\n")
		return err
	})
	out.WriteString("\n}\n")
	return out.Bytes(), errors.Join(errs...)
}

// Load reads a report from its JSON or its HTML form.
func Load(path string) (*Report, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var r *Report
	evidence, _, err := Split(data)
	if err == nil {
		evidence, err = Rejoin(evidence, path)
	}
	if err == nil {
		r, err = Parse(evidence)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return r, nil
}

// Split returns the JSON in a report's file and, for the HTML form, the page.
func Split(file []byte) (evidence, page []byte, err error) {
	text := saved.UTF8(file)
	if bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) {
		return text, nil, nil
	}
	evidence, err = render.Evidence(text)
	return evidence, text, err
}

// Parse reads a report from its JSON or its HTML form.
func Parse(data []byte) (*Report, error) {
	data, _, err := Split(data)
	if err != nil {
		return nil, err
	}
	r := new(Report)
	err = json.Unmarshal(data, r)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("line %d: the report is damaged: %w", 1+bytes.Count(data[:syntax.Offset], []byte("\n")), err)
	}
	switch {
	case r.Format > Format:
		return nil, fmt.Errorf("the report has format %d, and this Assay reads up to %d; install a newer one", r.Format, Format)
	case r.Format < 1:
		return nil, errors.New(`this is no report of Assay's: it has no "format"`)
	case err != nil:
		return nil, fmt.Errorf("the report is damaged: %w", err)
	}
	for i, s := range r.Stages { // a tool may have indented it
		var compact bytes.Buffer
		if err := json.Compact(&compact, s.Output); err != nil {
			return nil, fmt.Errorf("stage %q has no output", s.ID)
		}
		r.Stages[i].Output = compact.Bytes()
	}
	return r, nil
}
