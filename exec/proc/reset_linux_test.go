package proc

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestARepeatedCommandIsResetFirst(t *testing.T) {
	if why := cannotObserve("/bin/sh"); why != "" {
		t.Skip(why)
	}
	dir, observer := t.TempDir(), NewObserver()
	resets := 0
	spec := Spec{Argv: []string{"sh", "-c", "mkdir out && echo made"}, Dir: dir, Observer: observer, Reset: func() error {
		resets++
		return os.RemoveAll(filepath.Join(dir, "out"))
	}}
	// Retiring the observer as the first run ends is what a setuid program does.
	done := make(chan struct{})
	spec.Argv[2] += " && until test -e go; do sleep 0.01; done"
	go func() {
		defer close(done)
		for t.Context().Err() == nil {
			if _, err := os.Stat(filepath.Join(dir, "out")); err == nil {
				break
			}
		}
		observer.retired.Store(true)
		_ = os.WriteFile(filepath.Join(dir, "go"), nil, 0o666)
	}()
	var out strings.Builder
	if _, err := Run(t.Context(), spec, Limits{}, &out); err != nil || out.String() != "made\n" || resets != 1 {
		t.Fatalf("got %q, %v after %d resets", out.String(), err, resets)
	}
	<-done
}
