package audit

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestEditsOfReleasedReports(t *testing.T) {
	const released = "../../testdata/released/0.1/"
	stored := must(zip.OpenReader(released + "stored.zip"))
	defer stored.Close()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(released+"studies")); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		study, old, with, want string
		needsFiles             bool
	}{
		{"optimize", "budget_iter = 60", "budget_iter = 600", "a setting of the stage changed", false},
		{"optimize", `"best":0.19`, `"best":0.09`, "trials[0].best", false},
		{"optimize", `"wall_ns":`, `"wall_ns":1`, "stages[rank].key", false},
		{"optimize", `"overrides": []`, `"overrides": ["seed=7"]`, "seed changed", false},
		{"go", "return ", "return 1 + ", `stages[propose] was run from`, false},
		{"own", "return ", "return 1 + ", "the code of", true},
		{"python", "return ", "return 1 + ", `stages[propose] was run from`, true},
		{"command", `file=nap.sh\n`, `file=nap.sh\ntrue\n`, "the block file=nap.sh changed", false},
		{"command", `command = \"`, `command = \"nice `, "generator.text", false},
		{"import", "cat times.csv", "tac times.csv", "a setting of the stage changed", false},
	} {
		file := must(fs.ReadFile(stored, c.study+".report.json"))
		audit := func(file []byte) string {
			if !c.needsFiles {
				return differences(t, file)
			}
			path := filepath.Join(dir, c.study+".report.json")
			if err := os.WriteFile(path, file, 0o666); err != nil {
				t.Fatal(err)
			}
			return strings.Join(must(File(t.Context(), path, "")).Differences, "\n")
		}
		if d := differences(t, file) + audit(file); d != "" {
			t.Errorf("%s, untouched: %s", c.study, d)
		}
		if d := audit(bytes.Replace(file, []byte(c.old), []byte(c.with), 1)); !strings.Contains(d, c.want) {
			t.Errorf("%s with %s: got %q, want %q", c.study, c.with, d, c.want)
		}
	}
}
