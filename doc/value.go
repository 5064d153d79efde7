package doc

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
)

// A Value holds any TOML value; the zero Value is unset. Two spellings of one
// value are equal, and encoding/json writes and reads it without loss.
type Value struct {
	// JSON is compact, with sorted keys. A date is a string, and inf, -inf
	// and nan are the strings "Infinity", "-Infinity" and "NaN".
	JSON     string `json:"json,omitempty"`
	IsString bool   `json:"is_string,omitempty"`
	Text     string `json:"text,omitempty"` // the string itself, if IsString
}

// IsZero reports whether the value is unset.
func (v Value) IsZero() bool { return v.JSON == "" }

// A Setter is a settings type that decodes itself. Its error becomes a fault
// on the line of its key.
type Setter interface {
	SetTOML(v Value) error
}

func (n *node) value() Value {
	if n.kind == kindString {
		return Value{JSON: n.json(), IsString: true, Text: n.text}
	}
	return Value{JSON: n.json()}
}

func (n *node) json() string {
	var parts []string
	switch n.kind {
	case kindTable:
		for _, key := range slices.Sorted(slices.Values(n.keys)) {
			parts = append(parts, jsonText(key)+":"+n.fields[key].json())
		}
		return "{" + strings.Join(parts, ",") + "}"
	case kindList:
		for _, item := range n.items {
			parts = append(parts, item.json())
		}
		return "[" + strings.Join(parts, ",") + "]"
	case kindString, kindDate:
		return jsonText(n.text)
	case kindFloat:
		return floatJSON(n.text)
	default:
		return n.text
	}
}

func floatJSON(text string) string {
	switch text {
	case "+Inf":
		return `"Infinity"`
	case "-Inf":
		return `"-Infinity"`
	case "NaN":
		return `"NaN"`
	}
	x, _ := strconv.ParseFloat(text, 64) // strconv wrote it
	return jsonText(x)
}

// jsonText returns v as JSON with <, > and & left as they are, or "" for a
// value that JSON cannot hold.
func jsonText[T any](v T) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if encoder.Encode(v) != nil {
		return ""
	}
	return strings.TrimSuffix(out.String(), "\n")
}
