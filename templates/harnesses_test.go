package templates

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"
)

var considered = flag.Bool("considered", false, "record the harnesses as they are, their versions having been considered")

const consider = `A harness has changed (see above). It is in no cache key, so stored results are still served.
Decide what the change means for them:
  - They would now be wrong: add a correction in stages/record for each kind that runs this harness (verify, benchmark, load, memory, optimize).
  - They are still right: add none.
Then record the harnesses, and give your reason in the commit:
  go test ./templates -run TestHarnessVersion -considered`

// TestHarnessVersion fails from a change to the code that runs within a
// measurement until someone has considered the results that users have stored.
func TestHarnessVersion(t *testing.T) {
	const record = "testdata/harnesses.sum"
	var now strings.Builder
	for _, h := range []struct {
		name  string
		files fs.FS
	}{{"goworker", GoProfiler()}, {"gotrial", GoTrial()}, {"python", Python()}, {"gobench", GoBench()}} {
		entries, err := fs.ReadDir(h.files, ".")
		if err != nil {
			t.Fatal(err)
		}
		for _, entry := range entries {
			data, err := fs.ReadFile(h.files, entry.Name())
			if err != nil {
				t.Fatal(err)
			}
			fmt.Fprintf(&now, "%s/%s %x\n", h.name, entry.Name(), sum(data))
		}
	}
	// This one writes the loop that calls a Go candidate.
	loop, err := os.ReadFile("../stages/internal/lang/gocode/worker.go")
	if err != nil {
		t.Fatal(err)
	}
	fmt.Fprintf(&now, "gocode/worker.go %x\n", sum(loop))

	if *considered {
		if err := os.WriteFile(record, []byte(now.String()), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	was, err := os.ReadFile(record)
	if err != nil {
		t.Fatal(err)
	}
	if lf(was) == now.String() {
		return
	}
	for line := range strings.Lines(now.String()) {
		if !strings.Contains(lf(was), line) {
			t.Log(strings.Fields(line)[0])
		}
	}
	t.Error(consider)
}

func lf(data []byte) string { return strings.ReplaceAll(string(data), "\r\n", "\n") }

func sum(data []byte) [sha256.Size]byte { return sha256.Sum256([]byte(lf(data))) }
