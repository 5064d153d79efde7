package main

import (
	"path/filepath"
	"testing"

	"github.com/assay/assay/cmd/assay/internal/audit"
)

// The bundled reports are what newcomers read and audit first. A change of wording or of a rule must remake them.
func TestBundledReportsPassTheirAudit(t *testing.T) {
	paths, _ := filepath.Glob("../../studies/*/*.report.html")
	if len(paths) == 0 {
		t.Fatal("no bundled reports")
	}
	for _, path := range paths {
		outcome, err := audit.File(t.Context(), path, "")
		if err != nil {
			t.Errorf("%s: %v", path, err)
		} else if len(outcome.Differences) > 0 {
			t.Errorf("%s: %s", path, outcome.Differences[0])
		}
	}
}
