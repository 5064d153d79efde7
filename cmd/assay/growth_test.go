package main

import (
	"context"
	"fmt"
	"io"
	"os"
	osexec "os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
)

// allocated is a program that runs an assay command, and prints how many bytes that allocates.
func allocated() {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	code := assay(context.Background(), os.Args[1:], io.Discard, io.Discard)
	runtime.ReadMemStats(&after)
	fmt.Print(after.TotalAlloc - before.TotalAlloc)
	os.Exit(code)
}

// Bytes allocated stand in for time here, since they do not vary with the machine's load.
func TestTenTimesTheCachedCasesCostTenTimesAsMuch(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	path := filepath.Join(t.TempDir(), "study.md")
	cost := func(cases int) float64 {
		var study strings.Builder
		study.WriteString("```toml config\nrepetitions = 1\nrounds = 1\nwarmup = 0\n```\n```toml stage=propose\n" +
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
		out, err := osexec.Command("allocated", "run", path).Output()
		bytes, unread := strconv.ParseFloat(string(out), 64)
		if err != nil || unread != nil {
			t.Fatalf("%v, %v", err, unread)
		}
		return bytes
	}
	if small, large := cost(40), cost(400); large > 12*small {
		t.Errorf("%.0f bytes for 40 cases, %.0f for 400", small, large)
	}
}

func TestAReportGrowsWithItsCandidates(t *testing.T) {
	t.Parallel()
	size := func(candidates int) float64 {
		rows := []string{"candidate,time_ns"}
		for i := range 8 * candidates {
			rows = append(rows, fmt.Sprintf("c%d,%d", i/8, 1000+100*(i/8)+i%8))
		}
		dir := t.TempDir()
		for name, text := range map[string]string{
			"t.csv": strings.Join(rows, "\n"),
			"s.md":  "```toml stage=import\nfile = \"t.csv\"\n```\n```toml stage=compare\n```\n```toml stage=select\nbaseline = \"c7\"\n```\n",
		} {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		do := func(args ...string) string {
			command := osexec.Command("assay", args...)
			command.Dir = dir
			out, err := command.CombinedOutput()
			if err != nil {
				t.Fatalf("%v: %v\n%s", args, err, out)
			}
			return string(out)
		}
		do("run", "s.md")
		do("audit", "s.report.html")
		if rows, pairs := strings.Count(do("export", "s.md", "--stage", "compare", "--quiet"), "\n")-1, candidates*(candidates-1)/2; rows != pairs {
			t.Errorf("export gives %d of %d pairs", rows, pairs)
		}
		info, err := os.Stat(filepath.Join(dir, "s.report.json"))
		if err != nil {
			t.Fatal(err)
		}
		return float64(info.Size())
	}
	if small, large := size(21), size(63); large > 3.3*small {
		t.Errorf("%.0f bytes for 21 candidates, %.0f for 63", small, large)
	}
}
