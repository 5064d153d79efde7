package goworker

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

func TestDigestsTellValuesApart(t *testing.T) {
	type node struct {
		name string
		next *node
	}
	values := func() []any {
		return []any{
			0, 1, int32(1), 1.0, true, false, "", "a", "a\x00", []byte("a"), []byte("ab"), []byte("ba"), 1i,
			[]int{}, []int{0}, []int{0, 0}, []int{1, 2}, []int{1, 1}, []int{2, 2}, []int{0, 3}, []uint{1, 2},
			[][]int{{1}, {2}}, [][]int{{1, 2}}, [][]int{{2, 1}}, [][]int{{1, 2}, {}}, [][2]int32{{1, 2}}, [][2]int32{{2, 1}},
			[]string{"ab", "c"}, []string{"a", "bc"}, []any{1}, []any{uint(1)}, []any{nil},
			map[string]int{}, map[string]int{"a": 1, "b": 2}, map[string]int{"a": 2, "b": 1},
			node{"a", nil}, node{"a", &node{}}, node{"a", &node{name: "b"}},
		}
	}
	seen, again := map[uint64]any{}, values()
	for i, v := range values() {
		d := digest(reflect.ValueOf(v))
		if *d != *digest(reflect.ValueOf(again[i])) {
			t.Errorf("%#v has two digests", v)
		}
		if other, ok := seen[d.AnyOrder]; ok {
			t.Errorf("%#v and %#v have one digest", v, other)
		}
		seen[d.AnyOrder] = v
	}
	loop := &node{}
	loop.next = loop
	for _, v := range []any{loop, []func(){nil}} {
		if d := digest(reflect.ValueOf(v)); d != nil {
			t.Errorf("%T has the digest %v", v, d)
		}
	}
}

func TestDigestOfAnyOrder(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	list := r.Perm(1000)
	want := digest(reflect.ValueOf(list))
	for range 200 {
		other := slices.Clone(list)
		r.Shuffle(len(other), func(i, j int) { other[i], other[j] = other[j], other[i] })
		if d := digest(reflect.ValueOf(other)); d.InOrder == want.InOrder || d.AnyOrder != want.AnyOrder {
			t.Fatalf("a shuffle has %v, and the list %v", d, want)
		}
		other[r.IntN(500)]++
		other[500+r.IntN(500)]--
		if d := digest(reflect.ValueOf(other)); d.AnyOrder == want.AnyOrder && !slices.Equal(slices.Sorted(slices.Values(other)), slices.Sorted(slices.Values(list))) {
			t.Fatal("two changes cancel out")
		}
	}
}
