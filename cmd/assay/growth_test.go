package main

import (
	"fmt"
	"io"
	"os"
	osexec "os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// Bytes allocated stand in for time here, since they do not vary with the machine's load.
func TestTenTimesTheCachedCasesCostTenTimesAsMuch(t *testing.T) {
	skipIfShort(t)
	path := filepath.Join(t.TempDir(), "study.md")
	cost := func(cases int) float64 {
		var study strings.Builder
		study.WriteString("```toml config\nrepetitions = 1\nwarmup = 0\n```\n```toml stage=propose\n" +
			`candidate = [{ name = "a", command = "true" }, { name = "b", command = "true" }]` + "\n")
		for i := range cases {
			fmt.Fprintf(&study, "[[case]]\ninput = \"%d\"\n", i)
		}
		study.WriteString("```\n```toml stage=verify\n```\n```toml stage=benchmark\n```\n```toml stage=compare\n```\n```toml stage=select\n```\n")
		if err := os.WriteFile(path, []byte(study.String()), 0o644); err != nil {
			t.Fatal(err)
		}
		if out, err := osexec.Command("assay", "run", "-q", path).CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		if code := assay(t.Context(), []string{"run", path}, io.Discard, io.Discard); code != exitDone {
			t.Fatalf("exit code %d", code)
		}
		runtime.ReadMemStats(&after)
		return float64(after.TotalAlloc - before.TotalAlloc)
	}
	if small, large := cost(40), cost(400); large > 12*small {
		t.Errorf("%.0f bytes for 40 cases, %.0f for 400", small, large)
	}
}
