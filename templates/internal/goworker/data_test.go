package goworker

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"math/big"
	"net/netip"
	"os"
	"reflect"
	"runtime/debug"
	"testing"
	"time"
	"unique"
	"unsafe"

	"pgregory.net/rapid"
)

type point struct{ x, y int }

type sample struct {
	Tagged string `json:"tag,omitempty"`
	hidden []float64
	cells  map[point][]byte
	next   *sample
	grid   [2][]string
}

func drawSample(t *rapid.T) sample {
	s := sample{
		Tagged: string(rapid.SliceOf(rapid.Byte()).Draw(t, "text")),
		hidden: append(rapid.SliceOf(rapid.Float64()).Draw(t, "floats"), math.NaN(), math.Inf(-1)),
		cells:  map[point][]byte{},
		next:   &sample{hidden: []float64{1}},
		grid:   [2][]string{rapid.SliceOf(rapid.String()).Draw(t, "row")},
	}
	for _, x := range rapid.SliceOfN(rapid.Int(), 1, 9).Draw(t, "keys") {
		s.cells[point{x, -x}] = []byte{byte(x)}
	}
	return s
}

func encoded[T any](t interface{ Fatal(...any) }, v T) []byte {
	data, err := encode(reflect.ValueOf(v))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestDecodeReversesEncode(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := encoded(t, drawSample(t))
		var back sample
		if err := decode(want, reflect.ValueOf(&back).Elem()); err != nil {
			t.Fatal(err)
		}
		if got := encoded(t, back); !bytes.Equal(got, want) {
			t.Fatalf("got %s, want %s", got, want)
		}
	})
}

func TestEveryChangeIsNoticedAndMissesTheOriginal(t *testing.T) {
	changes := []func(*sample){
		func(s *sample) { s.hidden[len(s.hidden)-1] = 7 },
		func(s *sample) { s.next.hidden[0]++ },
		func(s *sample) { s.cells[point{1, 1}] = nil },
		func(s *sample) {
			for _, cell := range s.cells {
				cell[0]++
			}
		},
	}
	rapid.Check(t, func(t *rapid.T) {
		original := drawSample(t)
		want := encoded(t, original)
		for i, change := range changes {
			c := clone(reflect.ValueOf(original))
			before, _ := fingerprint(c)
			if again, _ := fingerprint(c); again != before || !bytes.Equal(encoded(t, c.Interface()), want) {
				t.Fatal("the copy differs, or its fingerprint is unsteady")
			}
			change(c.Addr().Interface().(*sample))
			if after, _ := fingerprint(c); after == before || !bytes.Equal(encoded(t, original), want) {
				t.Fatalf("change %d was not noticed, or reached the original", i)
			}
		}
	})
}

func TestCycles(t *testing.T) {
	ring := &sample{}
	ring.next = &sample{next: ring}
	c := clone(reflect.ValueOf(ring)).Interface().(*sample)
	if _, size := fingerprint(reflect.ValueOf(c)); c == ring || c.next.next != c || size == 0 {
		t.Error("the ring was not copied as a ring")
	}
	if !bytes.Contains(encoded(t, ring), []byte(`{"cycle":2}`)) {
		t.Errorf("encoded as %s", encoded(t, ring))
	}
}

func TestCopiesEqualWhatIsComparedByAddress(t *testing.T) {
	originals := []any{
		netip.MustParseAddr("10.0.0.1"), netip.MustParsePrefix("10.0.0.0/8"), netip.MustParseAddrPort("[fe80::1%eth0]:80"),
		unique.Make("a"), io.EOF, fmt.Errorf("late: %w", io.EOF), reflect.TypeFor[int](), time.Now(), os.Stdout,
	}
	for i, c := range clone(reflect.ValueOf(originals)).Interface().([]any) {
		if c != originals[i] {
			t.Errorf("the copy of a %T is not equal to it", c)
		}
	}
}

func TestEncodedForms(t *testing.T) {
	for want, v := range map[string]any{
		`[]`:                              []int(nil),
		`{"1":true,"2":false}`:            map[int]bool{2: false, 1: true},
		`"2026-01-02T00:00:00Z"`:          time.Date(2026, 1, 2, 0, 0, 0, 0, time.UTC),
		`1267650600228229401496703205376`: new(big.Int).Lsh(big.NewInt(1), 100),
		`[1,"a",null]`:                    []any{1, "a", nil},
		`[0.1,"NaN"]`:                     []float32{0.1, float32(math.NaN())},
	} {
		if got := encoded(t, v); string(got) != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestCopyKeepsWhatIsShared(t *testing.T) {
	type cell struct{ next *cell }
	type shared struct {
		pool       []cell
		row, whole []int
		byCell     map[*cell]any
	}
	original := shared{pool: make([]cell, 2), whole: []int{0, 1, 2, 3}}
	original.pool[0].next, original.row = &original.pool[1], original.whole[1:3]
	original.byCell = map[*cell]any{&original.pool[1]: original.row}
	c := clone(reflect.ValueOf(original)).Interface().(shared)
	c.row[0] = 7
	if c.pool[0].next != &c.pool[1] || c.whole[1] != 7 || c.byCell[&c.pool[1]].([]int)[0] != 7 || cap(c.row) != 3 {
		t.Errorf("the copy's parts are not shared as the original's: %+v", c)
	}
	if original.whole[1] != 1 || &c.pool[0] == &original.pool[0] {
		t.Error("the copy shares memory with the original")
	}
}

func TestLongChainNeedsNoDeepStack(t *testing.T) {
	type link struct{ next *link }
	const length = 100_000
	var chain *link
	for range length {
		chain = &link{chain}
	}
	defer debug.SetMaxStack(debug.SetMaxStack(16 << 20))
	c := clone(reflect.ValueOf(chain))
	if _, size := fingerprint(c); size < length*int(unsafe.Sizeof(chain)) || bytes.Count(encoded(t, c.Interface()), []byte("next")) != length {
		t.Error("the copy lacks links")
	}
}
