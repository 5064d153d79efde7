package report

import (
	"encoding/json"
	"reflect"
	"regexp"
	"strconv"
	"sync"

	"github.com/assay/assay/exec"
)

// Spellings returns what Assay may have written for a stage's output, which a JSON tool
// may since have spelt otherwise. The first keeps the members and their order, so it
// holds for every release. The second also undoes a sorting of today's members.
func Spellings(kind *exec.Kind, output []byte) [][]byte {
	spellings := [][]byte{scalar().ReplaceAllFunc(output, respell)}
	value := reflect.New(kind.Output).Interface()
	if json.Unmarshal(output, value) == nil {
		encoded, _ := json.Marshal(value) // it came from JSON
		spellings = append(spellings, encoded)
	}
	return spellings
}

// scalar matches each string and each number in JSON.
var scalar = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*`) })

// respell writes a string or a number as package json does.
func respell(token []byte) []byte {
	if _, err := strconv.ParseInt(string(token), 10, 64); err == nil { // a float64 might not hold it
		return token
	}
	if token[0] == '"' {
		return reencode[string](token)
	}
	return reencode[float64](token)
}

func reencode[T string | float64](token []byte) []byte {
	var value T
	if json.Unmarshal(token, &value) != nil {
		return token
	}
	encoded, _ := json.Marshal(value) // it came from JSON
	return encoded
}
