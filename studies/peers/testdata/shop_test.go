package shop

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf8"
)

var (
	text    = strings.Repeat("seven crates of pears, 42 of plums; ", 30)
	data    = []byte(text)
	words   = strings.Fields(text)
	numbers = func() (all []int) {
		for i := range 500 {
			all = append(all, i*7919%1009)
		}
		return all
	}()
	sink int
)

type order struct {
	ID    int
	Items []string
}

func BenchmarkChecksum(b *testing.B) {
	for b.Loop() {
		Checksum(1)
	}
}

func BenchmarkSort(b *testing.B) {
	for b.Loop() {
		slices.Sort(slices.Clone(numbers))
	}
}

func BenchmarkSearch(b *testing.B) {
	sorted := slices.Sorted(slices.Values(numbers))
	b.ResetTimer()
	for i := 0; i < b.N; i++ {
		sink, _ = slices.BinarySearch(sorted, i%1009)
	}
}

func BenchmarkCount(b *testing.B) {
	for b.Loop() {
		seen := map[string]int{}
		for _, w := range words {
			seen[w]++
		}
	}
}

func BenchmarkCloneMap(b *testing.B) {
	m := maps.Collect(slices.All(numbers))
	for b.Loop() {
		sink = len(maps.Clone(m))
	}
}

func BenchmarkFields(b *testing.B) {
	for b.Loop() {
		strings.Fields(text)
	}
}

func BenchmarkJoin(b *testing.B) {
	for b.Loop() {
		strings.Join(words, " ")
	}
}

func BenchmarkUpper(b *testing.B) {
	for b.Loop() {
		bytes.ToUpper(data)
	}
}

func BenchmarkRunes(b *testing.B) {
	for range b.N {
		sink = utf8.RuneCountInString(text)
	}
}

func BenchmarkSprintf(b *testing.B) {
	for b.Loop() {
		sink = len(fmt.Sprintf("%d of %s", 42, "plums"))
	}
}

func BenchmarkParseFloat(b *testing.B) {
	for b.Loop() {
		if _, err := strconv.ParseFloat("1234.5678", 64); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkDate(b *testing.B) {
	day := time.Unix(1e9, 0).UTC()
	for b.Loop() {
		day.Format(time.RFC1123)
	}
}

func BenchmarkMatch(b *testing.B) {
	digits := regexp.MustCompile(`\d+ of \w+`)
	for b.Loop() {
		digits.MatchString(text)
	}
}

func BenchmarkMarshal(b *testing.B) {
	for b.Loop() {
		if _, err := json.Marshal(order{7, words[:10]}); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkUnmarshal(b *testing.B) {
	in := []byte(`{"ID":7,"Items":["pears","plums"]}`)
	for b.Loop() {
		if err := json.Unmarshal(in, new(order)); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkBase64(b *testing.B) {
	for b.Loop() {
		base64.StdEncoding.EncodeToString(data)
	}
}

func BenchmarkHash(b *testing.B) {
	b.Run("sha256", func(b *testing.B) {
		b.SetBytes(int64(len(data)))
		for b.Loop() {
			sha256.Sum256(data)
		}
	})
	b.Run("crc32", func(b *testing.B) {
		for b.Loop() {
			crc32.ChecksumIEEE(data)
		}
	})
}

func BenchmarkLock(b *testing.B) {
	var mu sync.Mutex
	for b.Loop() {
		mu.Lock()
		sink++
		mu.Unlock()
	}
}

func BenchmarkChannel(b *testing.B) {
	c := make(chan int, 1)
	for range b.N {
		c <- 1
		sink = <-c
	}
}

func TestGreeting(t *testing.T) {
	if Greeting("you") == "" {
		t.Error("no greeting")
	}
}
