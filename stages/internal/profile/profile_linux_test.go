package profile_test

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/stages"
	"github.com/assay/assay/stages/result"
)

// known has functions whose use of memory is known. What is mapped by hand is
// resident to the page, whatever the collector does.
const known = `
import (
	"math/rand/v2"
	"syscall"
	"time"
)

const MB = 1 << 20

var sink []byte

func Size(n int, _ string, _ *rand.Rand) int { return n }

// Wasteful leaves 100 MB behind, which are no candidate's.
func Wasteful(n int, _ string, _ *rand.Rand) int { touch(make([]byte, 100*MB)); return n }

func touch(b []byte) []byte {
	for i := 0; i < len(b); i += 4096 {
		b[i] = 1
	}
	return b
}

func mapped(size int, hold time.Duration) int {
	b, err := syscall.Mmap(-1, 0, size, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err != nil {
		panic(err)
	}
	touch(b)
	time.Sleep(hold)
	syscall.Munmap(b)
	return 0
}

func Idle(int) int       { return 0 }
func Large(int) int      { return mapped(200*MB, 5*time.Millisecond) }
func Small(int) int      { return mapped(5*MB, 5*time.Millisecond) }
func LargeAgain(int) int { return Large(0) }

func Spike(int) int {
	time.Sleep(300 * time.Millisecond)
	mapped(8*MB, 0)
	time.Sleep(300 * time.Millisecond)
	return 0
}

func Tiny(int) []byte  { return make([]byte, 4096) }
func Block(int) []byte { return make([]byte, 32*MB) }

func Hold(int) int {
	var held [512][]byte
	for i := range held {
		sink = make([]byte, 64<<10)
		held[i] = sink
	}
	sink = nil
	return len(held[len(held[0])%512])
}

func Churn(int) int {
	for range 512 {
		sink = make([]byte, 64<<10)
	}
	sink = nil
	return 0
}

func HoldThenChurn(int) int  { return Hold(0) + Churn(0) }
func BlockThenChurn(int) int { sink = Block(0); return Churn(0) }

// Runaway stops by itself at 400 MB, so that a failing test endangers nothing.
func Runaway(int) int {
	var held [][]byte
	for range 200 {
		held = append(held, touch(make([]byte, 2*MB)))
		time.Sleep(2 * time.Millisecond)
	}
	return len(held)
}
`

// measure runs a memory stage on functions of known, and on commands, in order.
func measure(t *testing.T, generator, budget string, candidates ...string) []result.CaseMemory {
	t.Helper()
	var text strings.Builder
	fmt.Fprintf(&text, "```toml config\nsizes = [1]\nmemory_budget = %q\n```\n```go source%s```\n", budget, known)
	fmt.Fprintf(&text, "```toml stage=propose\ngenerator = %q\n", generator)
	for i, c := range candidates {
		key := "func"
		if strings.Contains(c, " ") {
			key = "command"
		}
		fmt.Fprintf(&text, "[[candidate]]\nname = \"c%d\"\n%s = %q\n", i, key, c)
	}
	study, faults := doc.Parse(filepath.Join(t.TempDir(), "study.md"), []byte(text.String()+"```\n```toml stage=memory\n```\n"), nil)
	plan, more := exec.NewPlan(study, stages.Kinds())
	if err := append(faults, more...).Err(); err != nil {
		t.Fatal(err)
	}
	store, err := cache.Open(study.Dir)
	if err != nil {
		t.Fatal(err)
	}
	results, err := exec.Run(t.Context(), plan, exec.Options{Cache: store})
	if err != nil {
		t.Fatal(err)
	}
	out, err := exec.Decode[result.Memory](results[1])
	if err != nil {
		t.Fatal(err)
	}
	return out.Cases
}

func near[N int64 | float64](t *testing.T, what string, got *N, want, slack float64) {
	t.Helper()
	if got == nil {
		t.Fatalf("%s has no figure", what)
	}
	t.Logf("%s: %v, want %.0f", what, *got, want)
	if math.Abs(float64(*got)-want) > slack {
		t.Errorf("%s is %v, want %.0f within %.0f", what, *got, want, slack)
	}
}

func TestPeakRSSOfFunctions(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds Go programs")
	}
	got := measure(t, "Size", "1GB", "Idle", "Large", "Small", "LargeAgain", "Spike")
	near(t, "an idle worker", got[0].Peak, 4*unit.MB, 4*unit.MB)
	idle := float64(*got[0].Peak)
	near(t, "200 MB", got[1].Peak, idle+200*unit.MB, 4*unit.MB)
	near(t, "5 MB after 200 MB", got[2].Peak, idle+5*unit.MB, unit.MB)
	near(t, "200 MB after 5 MB", got[3].Peak, idle+200*unit.MB, 4*unit.MB)
	near(t, "a short spike", got[4].Peak, idle+8*unit.MB, unit.MB)
	near(t, "the median around a spike", got[4].Median, idle, unit.MB)
}

func TestPeakRSSLeavesOutTheGenerator(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds Go programs")
	}
	near(t, "an idle worker", measure(t, "Wasteful", "1GB", "Idle")[0].Peak, 4*unit.MB, 4*unit.MB)
}

// What a call allocates while the collector marks counts as live, so the peak of
// a call that churns errs upwards, the more on a busy machine.
func TestHeapOfFunctions(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds Go programs")
	}
	const held, churned = 32 * unit.MB, 32 * unit.MB
	cases := []struct {
		name                       string
		peak, slack, bytes, allocs float64
	}{
		{"Idle", 0, 0, 0, 0},
		{"Tiny", 4096, 0, 4096, 1},
		{"Block", held, unit.MB, held, 1},
		{"Hold", held, unit.MB, held, 512},
		{"Churn", 128 * unit.KB, 4 * unit.MB, churned, 512},
		{"HoldThenChurn", held, 4 * unit.MB, held + churned, 512 + 512},
		{"BlockThenChurn", held, 4 * unit.MB, held + churned, 1 + 512},
	}
	var names []string
	for _, c := range cases {
		names = append(names, c.name)
	}
	for i, got := range measure(t, "Size", "1GB", names...) {
		c := cases[i]
		// The runtime allocates a little for itself in each collection.
		var bytes, allocs float64
		if c.bytes >= unit.MB {
			bytes, allocs = 64*unit.KB, 16+c.allocs/50
		}
		near(t, c.name+": peak heap", got.PeakHeap, c.peak, c.slack)
		near(t, c.name+": bytes", got.AllocBytes, c.bytes, bytes)
		near(t, c.name+": allocations", got.Allocs, c.allocs, allocs)
	}
}

func TestRunawayIsEndedNearTheBudget(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds Go programs")
	}
	const pipeline = "for i in $(seq 200); do head -c 2000000 /dev/zero; sleep 0.002; done | tail"
	got := measure(t, "Size", "64MB", "Runaway", pipeline, "Small")
	for _, c := range got[:2] {
		if c.Failure == nil || c.Failure.Cause != result.OverBudget {
			t.Errorf("%s has failure %+v, want one of memory", c.Candidate, c.Failure)
		}
		near(t, c.Candidate+" when it was ended", c.Peak, 110*unit.MB, 50*unit.MB)
	}
	if got[2].Failure != nil {
		t.Errorf("the next candidate failed: %v", got[2].Failure)
	}
}
