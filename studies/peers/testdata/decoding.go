// A workload that allocates: a hundred decodings of a small JSON document.
package decoding

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
)

type order struct {
	ID       int
	Customer string
	Lines    []line
}

type line struct {
	Item  string
	Count int
	Price float64
}

func Input(_ int, _ string, r *rand.Rand) ([]byte, error) {
	o := order{ID: r.IntN(1e6), Customer: fmt.Sprint("customer ", r.IntN(1e6))}
	for range 5 {
		o.Lines = append(o.Lines, line{fmt.Sprint("item ", r.IntN(1e4)), r.IntN(10), float64(r.IntN(1e4)) / 100})
	}
	return json.Marshal(o)
}

func DecodeA(text []byte) (lines int, err error) {
	for i := 0; i < 100 && err == nil; i++ {
		var o order
		err = json.Unmarshal(text, &o)
		lines += len(o.Lines)
	}
	return lines, err
}

func DecodeB(text []byte) (int, error)   { return decodes(text, 100) }
func Decode103(text []byte) (int, error) { return decodes(text, 103) }

func decodes(text []byte, n int) (lines int, err error) {
	for i := 0; i < n && err == nil; i++ {
		var o order
		err = json.Unmarshal(text, &o)
		lines += len(o.Lines)
	}
	return lines, err
}
