package compress

import (
	"io"
	"math/rand/v2"
	"strings"

	"example.org/explain/flate"
)

var words = strings.Fields(`order customer invoice line quantity price total paid open shipped returned warehouse shelf
	parcel courier address street city postcode country lamp desk chair cable monitor keyboard red green blue small large`)

// Text returns about n bytes of words and numbers.
func Text(n int, _ string, r *rand.Rand) []byte {
	text := make([]byte, 0, n+32)
	for len(text) < n {
		text = append(text, words[r.IntN(len(words))]...)
		text = append(text, ' ', byte('0'+r.IntN(10)), byte('0'+r.IntN(10)), ' ')
	}
	return text
}

var writer, _ = flate.NewWriter(io.Discard, 4)

func Compress(text []byte, params struct{ Steps int }) (int, error) {
	flate.Steps = params.Steps
	writer.Reset(io.Discard)
	n, err := writer.Write(text)
	if err != nil {
		return n, err
	}
	return n, writer.Close()
}
