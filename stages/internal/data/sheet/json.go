package sheet

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"reflect"
	"regexp"
	"strings"

	"github.com/assay/assay/stages/result"
)

// Strict returns JSON with null in place of the bare NaN and Infinity that
// Python and Google Benchmark write. Every line keeps its number.
func Strict(data []byte) []byte {
	var out []byte
	copied, quoted := 0, false
	for i := 0; i < len(data); i++ {
		switch b := data[i]; {
		case b == '"':
			quoted = !quoted
		case quoted && b == '\\':
			i++
		case !quoted && strings.IndexByte("-NnIi", b) >= 0:
			if n := len(nonFinite.Find(data[i:min(i+len("-Infinity"), len(data))])); n > 0 {
				out = append(append(out, data[copied:i]...), "null"...)
				copied = i + n
				i = copied - 1
			}
		}
	}
	if out == nil {
		return data
	}
	return append(out, data[copied:]...)
}

var nonFinite = regexp.MustCompile(`^-?(?:NaN|nan|Infinity|inf)`)

// Decode is json.Unmarshal with an *Error that names the place and the cause.
func Decode[T any](data []byte, into *T) error {
	return jsonError(data, json.Unmarshal(data, into))
}

func jsonError(data []byte, err error) error {
	if err == nil {
		return nil
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		line, column := place(data, wrong.Offset)
		return Errorf(line, "column %d: %s is a JSON %s where %s belongs", column, strings.TrimSpace("the value "+wrong.Field), wrong.Value, wanted(wrong.Type))
	}
	syntax, ok := errors.AsType[*json.SyntaxError](err)
	if !ok || strings.HasPrefix(syntax.Error(), "unexpected end") || syntax.Offset >= int64(len(bytes.TrimSpace(data))) && !closed(data) {
		line, column := place(data, int64(len(bytes.TrimRight(data, " \t\n"))))
		return Errorf(line, "column %d: the JSON ends too soon; is it cut short?", column)
	}
	line, column := place(data, syntax.Offset)
	return Errorf(line, "column %d: this is not valid JSON: %v", column, syntax)
}

func closed(data []byte) bool {
	data = bytes.TrimSpace(data)
	return bytes.HasSuffix(data, []byte("}")) || bytes.HasSuffix(data, []byte("]"))
}

func wanted(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Slice, reflect.Array:
		return "a list"
	case reflect.Struct, reflect.Map:
		return "an object"
	case reflect.String:
		return "text"
	case reflect.Bool:
		return "true or false"
	}
	return "a number"
}

// place returns the line and column of the last of the first n bytes.
func place(data []byte, n int64) (line, column int) {
	before := data[:max(0, min(n, int64(len(data)))-1)]
	return 1 + bytes.Count(before, []byte("\n")), len(before) - bytes.LastIndexByte(before, '\n')
}

// A Member is one name and value of a JSON object.
type Member struct {
	Name  string
	Value json.RawMessage
}

// Members returns the members of valid JSON in written order, or nil if it is
// no object.
func Members(value json.RawMessage) []Member {
	d := json.NewDecoder(bytes.NewReader(value))
	if open, _ := d.Token(); open != json.Delim('{') {
		return nil
	}
	members := []Member{}
	for d.More() {
		token, _ := d.Token()
		name, _ := token.(string)
		m := Member{Name: name}
		if d.Decode(&m.Value) != nil {
			break
		}
		members = append(members, m)
	}
	return members
}

// Scalar returns a valid JSON value as a cell: a string as it is, null as
// nothing, and anything else as compact JSON.
func Scalar(value json.RawMessage) string {
	var text string
	if len(value) == 0 || (value[0] == '"' || value[0] == 'n') && json.Unmarshal(value, &text) == nil {
		return text
	}
	var compact bytes.Buffer
	_ = json.Compact(&compact, value)
	return compact.String()
}

// ReadJSON reads a row from each object in a list, in JSON Lines or in the one
// list of objects that an object holds. Any other object is one row, and a
// value that is no object goes in the column "value". data must be Strict.
func ReadJSON(data []byte) (result.Rows, error) {
	values, err := jsonValues(data)
	if err != nil {
		return result.Rows{}, err
	}
	var rows result.Rows
	index := map[string]int{}
	for _, value := range values {
		members := Members(value)
		if members == nil {
			members = []Member{{"value", value}}
		}
		for _, m := range members {
			if _, ok := index[m.Name]; !ok {
				index[m.Name], rows.Columns = len(index), append(rows.Columns, m.Name)
			}
		}
		if len(index) > MaxColumns {
			return rows, Errorf(0, "there are more than %d columns; keep the ones you need", MaxColumns)
		}
		if len(index)*len(values) > MaxCells {
			return rows, tooLarge(0)
		}
		row := make([]string, len(index))
		for _, m := range members {
			row[index[m.Name]] = Scalar(m.Value)
		}
		rows.Cells = append(rows.Cells, row)
	}
	for i, row := range rows.Cells {
		rows.Cells[i] = append(row, make([]string, len(index)-len(row))...)
	}
	return rows, nil
}

func jsonValues(data []byte) ([]json.RawMessage, error) {
	var values []json.RawMessage
	for d := json.NewDecoder(bytes.NewReader(data)); ; {
		var value json.RawMessage
		start := d.InputOffset()
		if err := d.Decode(&value); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			// A Decoder's offsets leave out the space between values.
			err = json.Unmarshal(data[start:], &value)
			if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
				syntax.Offset += start
			}
			return nil, jsonError(data, err)
		}
		values = append(values, value)
	}
	switch len(values) {
	case 0:
		return nil, Errorf(0, "it is empty; JSON with no rows is []")
	case 1:
		return itemsOf(values[0]), nil
	}
	return values, nil
}

func itemsOf(value json.RawMessage) []json.RawMessage {
	var items []json.RawMessage
	if json.Unmarshal(value, &items) == nil {
		return items
	}
	lists := 0
	for _, m := range Members(value) {
		var inner []json.RawMessage
		if json.Unmarshal(m.Value, &inner) == nil && len(inner) > 0 && inner[0][0] == '{' {
			items, lists = inner, lists+1
		}
	}
	if lists == 1 {
		return items
	}
	return []json.RawMessage{value}
}
