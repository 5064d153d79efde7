package written

import (
	"errors"
	"io"
	"maps"
	"os"
	osexec "os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/assay/assay/exec/proc"
)

// watch runs a script in a folder of old files, and returns what it wrote there by name.
func watch(t *testing.T, observer *proc.Observer, script string, suspects ...string) (map[string]File, bool) {
	t.Helper()
	if _, err := osexec.LookPath("sh"); err != nil {
		if os.Getenv("ASSAY_TEST_REQUIRE") == "1" {
			t.Fatal(err)
		}
		t.Skip("needs sh")
	}
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"kept", "state", "log", "doomed", "opened"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte("old\n"), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	var paths []string
	for _, name := range suspects {
		paths = append(paths, filepath.Join(dir, name))
	}
	w := Start(observer, paths)
	spec := proc.Spec{Argv: []string{"sh", "-c", script}, Dir: dir, Observer: observer}
	if _, err := proc.Run(t.Context(), spec, proc.Limits{Timeout: time.Minute}, io.Discard); err != nil {
		t.Fatal(err)
	}
	files, whole := w.Files(paths)
	byName := map[string]File{}
	for _, f := range files {
		if filepath.Dir(f.Path) == dir {
			name := filepath.Base(f.Path)
			f.Path = ""
			byName[name] = f
		}
	}
	return byName, whole
}

// script keeps the size of "state", and writes it at once, so that only fine stamps or its content show the change.
const script = `read x < state; echo new > state; cat kept >> log; rm doomed; : >> opened; echo a > made; cat made > /dev/null`

func TestSuspectsNeedNoObserver(t *testing.T) {
	got, whole := watch(t, nil, script+"; chmod +x kept", "kept", "state", "doomed", "opened", "made", "never")
	want := map[string]File{"state": {}, "doomed": {Gone: true}, "made": {Created: true}}
	if whole || !maps.Equal(got, want) {
		t.Errorf("got %+v, whole %v", got, whole)
	}
}

func TestObserverFindsTheRestAndWhatKeepsState(t *testing.T) {
	all := proc.NewObserver()
	got, whole := watch(t, all.Part(), script, "state", "made")
	if !whole {
		_, why := all.Accesses()
		if os.Getenv("ASSAY_TEST_REQUIRE") == "1" {
			t.Fatal(why)
		}
		t.Skip(why)
	}
	want := map[string]File{"state": {ReadFirst: true}, "log": {}, "doomed": {Gone: true}, "made": {Created: true, ReadBack: true}}
	if !maps.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
	accesses, _ := all.Accesses()
	if !slices.ContainsFunc(accesses, func(a proc.Access) bool { return a.Op == proc.Read && filepath.Base(a.Path) == "kept" }) {
		t.Error("what a part saw is missing from the whole")
	}
}

func TestContentTellsWhereStampsAreCoarse(t *testing.T) {
	path, second := filepath.Join(t.TempDir(), "program"), time.Now().Truncate(time.Second)
	write := func(text string) {
		if err := errors.Join(os.WriteFile(path, []byte(text), 0o666), os.Chtimes(path, second, second)); err != nil {
			t.Fatal(err)
		}
	}
	write("one")
	w := Start(nil, []string{path})
	write("two")
	if files, _ := w.Files(nil); len(files) != 1 {
		t.Errorf("got %+v", files)
	}
}
