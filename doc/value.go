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
	var out strings.Builder
	n.writeJSON(&out)
	if n.kind == kindString {
		return Value{JSON: out.String(), IsString: true, Text: n.text}
	}
	return Value{JSON: out.String()}
}

func (n *node) writeJSON(out *strings.Builder) {
	switch n.kind {
	case kindTable:
		out.WriteByte('{')
		for i, key := range slices.Sorted(slices.Values(n.keys)) {
			if i > 0 {
				out.WriteByte(',')
			}
			out.WriteString(jsonText(key))
			out.WriteByte(':')
			n.fields[key].writeJSON(out)
		}
		out.WriteByte('}')
	case kindList:
		out.WriteByte('[')
		for i, item := range n.items {
			if i > 0 {
				out.WriteByte(',')
			}
			item.writeJSON(out)
		}
		out.WriteByte(']')
	case kindString, kindDate:
		out.WriteString(jsonText(n.text))
	case kindFloat:
		out.WriteString(floatJSON(n.text))
	default:
		out.WriteString(n.text)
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
