package memory

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/templates/protocol"
)

const (
	maxFields     = 8 // an object with more is taken for a map
	maxDimensions = 6
)

// shapeOf words an input's shape: "[3,4] n=12", or for a record "rows:[3,4] n=12".
// Ragged lists keep the dimensions that they share, and n counts the values at
// the leaves. Text and bytes are lists of bytes. It returns "" for no input.
func shapeOf(v protocol.Value) string {
	data := bytes.TrimSpace(v.Data)
	nested := len(data) > 0 && (data[0] == '[' || data[0] == '{')
	switch {
	case v.Kind == protocol.Raw && len(v.Data) == 0:
		return ""
	case (v.Kind == protocol.JSON || v.Kind != protocol.Binary && nested) && json.Valid(data):
		return (&scanner{data}).top()
	case v.Kind == protocol.JSON: // nested beyond what encoding/json reads
		return ""
	}
	return shape{[]int{len(v.Data)}, len(v.Data)}.String()
}

type shape struct {
	dimensions []int
	leaves     int
}

func (s shape) brackets() string {
	var lengths []string
	for _, n := range s.dimensions {
		lengths = append(lengths, strconv.Itoa(n))
	}
	return "[" + strings.Join(lengths, ",") + "]"
}

func (s shape) String() string {
	if s.dimensions == nil {
		return fmt.Sprint("n=", s.leaves)
	}
	return fmt.Sprint(s.brackets(), " n=", s.leaves)
}

// A scanner walks valid JSON without building it, since an input may be large.
type scanner struct{ rest []byte }

// top names the fields of a record that are lists or text, and counts only those.
func (s *scanner) top() string {
	if s.peek() != '{' {
		return s.field().String()
	}
	var fields []string
	var count, listed, all int
	for s.rest = s.rest[1:]; s.peek() != '}'; count++ {
		name := s.text()
		field := s.field()
		if all += field.leaves; field.dimensions != nil && count < maxFields {
			fields, listed = append(fields, phrase.Shorten(string(name), 20)+":"+field.brackets()), listed+field.leaves
		}
	}
	if fields == nil || count > maxFields {
		return shape{[]int{count}, all}.String()
	}
	return fmt.Sprint(strings.Join(fields, " "), " n=", listed)
}

// field reads a value that is no list's element, where text has a length.
func (s *scanner) field() shape {
	if s.peek() != '"' {
		return s.value()
	}
	quoted, text := s.rest, ""
	_ = json.Unmarshal(quoted[:len(s.text())+2], &text) // it is valid
	return shape{[]int{len(text)}, len(text)}
}

func (s *scanner) value() shape {
	switch s.peek() {
	case '[':
		return s.list()
	case '{':
		var record shape
		for s.rest = s.rest[1:]; s.peek() != '}'; {
			s.text()
			record.leaves += s.value().leaves
		}
		s.rest = s.rest[1:]
		return record
	case '"':
		s.text()
	default:
		for len(s.rest) > 0 && s.rest[0] != ',' && s.rest[0] != ']' && s.rest[0] != '}' {
			s.rest = s.rest[1:]
		}
	}
	return shape{leaves: 1}
}

func (s *scanner) list() shape {
	var shared []int
	var length, leaves int
	for s.rest = s.rest[1:]; s.peek() != ']'; length++ {
		item := s.value()
		if leaves += item.leaves; length == 0 {
			shared = item.dimensions
		}
		same := 0
		for same < min(len(shared), len(item.dimensions), maxDimensions-1) && shared[same] == item.dimensions[same] {
			same++
		}
		shared = shared[:same]
	}
	s.rest = s.rest[1:]
	return shape{slices.Concat([]int{length}, shared), leaves}
}

// peek returns the first byte of the next value or closing bracket.
func (s *scanner) peek() byte {
	for s.rest[0] <= ' ' || s.rest[0] == ',' || s.rest[0] == ':' {
		s.rest = s.rest[1:]
	}
	return s.rest[0]
}

// text reads a string, and returns what stands between its quotes.
func (s *scanner) text() []byte {
	end := 1
	for ; s.rest[end] != '"'; end++ {
		if s.rest[end] == '\\' {
			end++
		}
	}
	text := s.rest[1:end]
	s.rest = s.rest[end+1:]
	return text
}
