// The pairs of the production section. This file is the source block of
// Assay's studies and a part of the plain loop alike.
package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/url"
	"slices"
	"sort"
	"strconv"
	"strings"
)

var table = func() []int {
	t := make([]int, 4096)
	for i := range t {
		t[i] = 3 * i
	}
	return t
}()

func Key(n int, _ string, r *rand.Rand) int { return r.IntN(3*n + 1) }

func search(t []int, key int) int {
	lo, hi := 0, len(t)
	for lo < hi {
		if m := int(uint(lo+hi) >> 1); t[m] < key {
			lo = m + 1
		} else {
			hi = m
		}
	}
	return lo
}

func SearchBranchy(key int) int { return search(table, key) }

func SearchBranchless(key int) int {
	t, base := table, 0
	for n := len(t); n > 1; n -= n / 2 {
		base += n / 2 & ((t[base+n/2-1] - key) >> 63)
	}
	return base + 1&((t[base]-key)>>63)
}

func ShortBinary(key int) int { return search(table[:32], key) }

func ShortLinear(key int) int {
	for i, x := range table[:32] {
		if x >= key {
			return i
		}
	}
	return 32
}

func Numbers(n int, _ string, r *rand.Rand) []int {
	xs := make([]int, n)
	for i := range xs {
		xs[i] = r.IntN(1000)
	}
	return xs
}

func SortLibrary(xs []int) []int { slices.Sort(xs); return xs }

func SortByRank(xs []int) []int {
	var sorted [64]int
	for i, x := range xs {
		rank := 0
		for j, y := range xs {
			rank += int(uint((y-x)<<6+j-i) >> 63)
		}
		sorted[rank] = x
	}
	copy(xs, sorted[:])
	return xs
}

func SortReflecting(xs []int) []int {
	sort.Slice(xs, func(i, j int) bool { return xs[i] < xs[j] })
	return xs
}

var passed = make([]int, 1000)

func FilterBranchy(xs []int) int {
	out, k := passed, 0
	for _, x := range xs {
		if x < 500 {
			out[k] = x
			k++
		}
	}
	return k
}

func FilterBranchless(xs []int) int {
	out, k := passed, 0
	for _, x := range xs {
		out[k] = x
		k += int(uint(x-500) >> 63)
	}
	return k
}

func DistinctByMap(xs []int) int {
	seen := make(map[int]bool, len(xs))
	for _, x := range xs {
		seen[x] = true
	}
	return len(seen)
}

func DistinctBySort(xs []int) int {
	slices.Sort(xs)
	return len(slices.Compact(xs))
}

func Address(_ int, _ string, r *rand.Rand) string {
	return fmt.Sprintf("https://shop.example/orders/%d?session=%x", r.Int64(), r.Int64())
}

func Parse(address string) string {
	u, _ := url.Parse(address)
	return u.Query().Get("session")
}

var parsed = map[string]string{}

// ParseCached has a bounded cache, so that its cost does not depend on the length of a run.
func ParseCached(address string) string {
	session, ok := parsed[address]
	if !ok {
		if len(parsed) == 4096 {
			clear(parsed)
		}
		session = Parse(address)
		parsed[address] = session
	}
	return session
}

type Order struct {
	ID    int
	Item  string
	Price float64
}

func Orders(n int, _ string, r *rand.Rand) []byte {
	orders := make([]Order, n)
	for i := range orders {
		orders[i] = Order{r.IntN(1e6), "item " + strconv.Itoa(r.IntN(1e4)), float64(r.IntN(1e4)) / 100}
	}
	text, _ := json.Marshal(orders)
	return text
}

func DecodeWhole(text []byte) int {
	var orders []Order
	_ = json.Unmarshal(text, &orders)
	return len(orders)
}

func DecodeTokens(text []byte) (orders int) {
	tokens := json.NewDecoder(bytes.NewReader(text))
	for {
		token, err := tokens.Token()
		if err != nil {
			return orders
		}
		if token == json.Delim('{') {
			orders++
		}
	}
}

func DecodeMaps(text []byte) int {
	var orders []map[string]any
	_ = json.Unmarshal(text, &orders)
	return len(orders)
}

func JoinByAdding(xs []int) (text string) {
	for _, x := range xs {
		text += strconv.Itoa(x)
	}
	return text
}

func JoinByBuilder(xs []int) string {
	var text strings.Builder
	for _, x := range xs {
		text.WriteString(strconv.Itoa(x))
	}
	return text.String()
}

type Link struct {
	Next   *Link
	Values [7]int
}

func ListOfNodes(xs []int) (list *Link) {
	for _, x := range xs {
		list = &Link{list, [7]int{x}}
	}
	return list
}

func ListInSlab(xs []int) (list *Link) {
	slab := make([]Link, len(xs))
	for i, x := range xs {
		slab[i] = Link{list, [7]int{x}}
		list = &slab[i]
	}
	return list
}
