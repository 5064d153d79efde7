package imports

import (
	"bytes"
	"encoding/json"
	"io"
	"math"
	"strconv"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/stages/internal/data/sheet"
	"github.com/assay/assay/stages/result"
)

// A number is NaN where the file has null or text, which encoding/json would
// read as 0 or refuse with no name.
type number float64

func (n *number) UnmarshalJSON(data []byte) error {
	x, err := strconv.ParseFloat(string(bytes.Trim(data, `"`)), 64)
	if err != nil {
		x = math.NaN()
	}
	*n = number(x)
	return nil
}

// times returns n times a factor, or NaN if the file lacks n.
func (n *number) times(factor float64) float64 {
	if n == nil {
		return math.NaN()
	}
	return float64(*n) * factor
}

// readJSON returns the whole of a text as strict JSON.
func readJSON(text io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(text, maxJSONSize+1))
	if len(data) > maxJSONSize {
		return nil, sheet.Errorf(0, "it is larger than %s, the limit for JSON; export the samples as CSV", unit.Bytes(maxJSONSize))
	}
	return sheet.Strict(data), err
}

// parameters returns the members of an object in written order. hyperfine's
// second schema wraps each as {"value": ...}.
func parameters(object json.RawMessage) []part {
	var parts []part
	for _, m := range sheet.Members(object) {
		for _, inner := range sheet.Members(m.Value) {
			if inner.Name == "value" {
				m.Value = inner.Value
			}
		}
		parts = append(parts, part{m.Name, sheet.Scalar(m.Value)})
	}
	return parts
}

// addResults takes in the list of a tool's results. none says what to do if it is empty.
func addResults[R interface{ addTo(*importer) error }](im *importer, results []R, design result.Design, none string) error {
	if len(results) == 0 {
		return sheet.Errorf(0, "%s", none)
	}
	for _, r := range results {
		if err := r.addTo(im); err != nil {
			return err
		}
	}
	return im.takenAs(design, 0)
}

// noteMembers takes each member that is a number for a reading.
func (im *importer) noteMembers(s *series, members []sheet.Member, round int) {
	for _, m := range members {
		if x, ok := sheet.Number(string(m.Value)); ok {
			im.note(s, m.Name, "", x, round)
		}
	}
}
