package gochange

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const stateHead = `package a

import (
	"bytes"
	"errors"
	"flag"
	"os"
	"os/exec"
	"runtime/debug"
	"sort"
	"strings"
	"testing"
)

const step = STEP
`

// compareTests compares two versions of a test file.
func compareTests(t *testing.T, then, now string) *Change {
	t.Helper()
	var sides []*Side
	for i, source := range []string{then, now} {
		dir := t.TempDir()
		write(t, filepath.Join(dir, "a_test.go"), strings.ReplaceAll(stateHead, "STEP", fmt.Sprint(i))+source)
		sides = append(sides, listAll(t, dir))
	}
	return Compare(sides[0], sides[1], "m")
}

func TestWhatFeedsALaterBenchmark(t *testing.T) {
	// In each, X stands for a number of its own.
	cases := []struct {
		name, declared, writer, reader string
		feeds                          bool
	}{
		{"assignment", "var vX int", "vX = 1", "sink += vX", true},
		{"element", "var vX [4]int", "vX[1]++", "sink += vX[0]", true},
		{"method", "type tX struct{ n int }; func (t *tX) put() { t.n++ }; var vX = &tX{}", "vX.put()", "sink += vX.n", true},
		{"pointer", "var vX int", "p := &vX; *p = 1", "sink += vX", true},
		{"pointer to an element", "var vX = []int{1}", "p := &vX[0]; *p = 1", "sink += vX[0]", true},
		{"copy of a slice", "var vX = []int{1}", "s := vX; s[0] = 2", "sink += vX[0]", true},
		{"slice of an array", "var vX [4]int", "s := vX[:]; s[0] = 2", "sink += vX[0]", true},
		{"row of a table", "var vX = [][]int{{1}}", "for _, row := range vX { row[0]++ }", "sink += vX[0][0]", true},
		{"accessor", "var vX = map[int]int{}; func getX() map[int]int { return vX }", "getX()[1] = 2", "sink += len(vX)", true},
		{"sorted in place", "var vX = []int{2, 1}", "sort.Ints(vX)", "sink += vX[0]", true},
		{"text changed in place", `var vX = []byte("ab")`, "copy(vX[1:], vX)", "sink += int(vX[1])", true},
		{"library's type", "var vX bytes.Buffer", "vX.Grow(1)", "sink += vX.Cap()", true},
		{"method that a library calls", "var vX int; type tX struct{}; func (tX) Len() int { vX++; return 0 }", "sort.Sort(tX{})", "sink += vX", true},
		{"alias by an initialiser", "var vX int; var pX = &vX", "*pX = 1", "sink += vX", true},
		{"alias by init", "var vX int; var pX *int; func init() { pX = &vX }", "*pX = 1", "sink += vX", true},
		{"alias that is read", "var vX int; var pX *int; func init() { pX = &vX }", "vX = 1", "sink += *pX", true},
		{"file", "", `os.WriteFile("f", nil, 0o666)`, `os.ReadFile("f")`, true},
		{"collector", "", "debug.SetGCPercent(10)", "", true},
		{"flag", "", `flag.Set("v", "1")`, "", true},
		{"library's variable", "", "os.Stdout = nil", "", true},
		{"goroutine", "", "go func() { for {} }()", "", true},

		{"sink", "", "sink += 1", "sink += 2", false},
		{"sink of any type", "var vX any", "vX = 1", "vX = 2", false},
		{"table", "var vX = []int{1, 2}", "for _, n := range vX { sink += n + vX[0] + len(vX) }", "sink += vX[1]", false},
		{"text", `var vX = "ab"`, `strings.ToUpper(vX[1:])`, "strings.ToLower(vX)", false},
		{"error", `var vX = errors.New("")`, "errors.Is(nil, vX)", "errors.Is(nil, vX)", false},
		{"file that the reader cannot see", "", `os.WriteFile("f", nil, 0o666)`, "sink++", false},
	}
	source := "var sink int\n"
	for i, c := range cases {
		own := fmt.Sprintf("%s\nfunc BenchmarkWriteX(b *testing.B) { %s }\nfunc BenchmarkReadX(b *testing.B) { %s }\n", c.declared, c.writer, c.reader)
		source += strings.ReplaceAll(own, "X", fmt.Sprint(i))
	}
	change := compareTests(t, source, source)
	for i, c := range cases {
		if got := change.Feeds(fmt.Sprint("BenchmarkWrite", i), fmt.Sprint("BenchmarkRead", i)); got != c.feeds {
			t.Errorf("%s: feeds is %v", c.name, got)
		}
	}
}

func TestStateThatIsNoLongerLeft(t *testing.T) {
	const rest = `
var cache, sink int
func BenchmarkUse(b *testing.B) { sink += cache }
func BenchmarkParent(b *testing.B) { exec.Command(os.Args[0], "-test.run=Child").Run() }
func BenchmarkApart(b *testing.B) { for _, n := range []int{1, 2} { b.Run("", func(b *testing.B) { sink += n }) } }
func BenchmarkSharing(b *testing.B) { var n int; b.Run("", func(b *testing.B) { n++ }) }
`
	c := compareTests(t,
		"func BenchmarkWarm(b *testing.B) { cache = 1 }\nfunc BenchmarkGone(b *testing.B) { cache = 2 }"+rest,
		"func BenchmarkWarm(b *testing.B) {}"+rest)
	if !c.Feeds("BenchmarkWarm", "BenchmarkUse") {
		t.Error("a write that the change has removed must count")
	}
	if !slices.Equal(c.Displaced("BenchmarkUse"), []string{"BenchmarkGone"}) || !c.Feeds("BenchmarkGone", "BenchmarkUse") {
		t.Error("a benchmark that is gone must count for those that followed it")
	}
	if !c.Apart("BenchmarkApart") || c.Apart("BenchmarkSharing") {
		t.Error("sub-benchmarks are apart only if their parent has no variable for them")
	}
	if c.Reaches("BenchmarkParent") != Surely {
		t.Error("a test binary that starts itself can run anything")
	}
}
