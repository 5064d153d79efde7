package proc

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// starters run a command to its end in each way that honours an Observer.
var starters = map[string]func(*testing.T, Spec) error{
	"run":     func(t *testing.T, s Spec) error { _, err := Run(t.Context(), s, Limits{}, nil); return err },
	"profile": func(t *testing.T, s Spec) error { _, _, err := Profile(t.Context(), s, Limits{}); return err },
	"launcher": func(t *testing.T, s Spec) error {
		_, _, err := must(prepare(s)).profileWith(t.Context(), Limits{}, newLauncher())
		return err
	},
	"worker": func(t *testing.T, s Spec) error {
		w, err := StartFilter(t.Context(), s)
		if err == nil {
			defer w.Close()
			_, err = w.ReadLine(Limits{})
		}
		return err
	},
}

func script(t *testing.T, dir, name, text string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o700); err != nil {
		t.Fatal(err)
	}
}

func TestObserverSeesEveryDescendant(t *testing.T) {
	for name, start := range starters {
		t.Run(name, func(t *testing.T) {
			dir := must(filepath.EvalSymlinks(t.TempDir()))
			script(t, dir, "data", "")
			script(t, dir, "inner", "#!/bin/sh\ncat ../data; test -e absent; ls; $ACT truth=made; mv made moved\n")
			spec := shellIn(dir, `mkdir sub && cd sub && ../inner >/dev/null && echo "done$ASSAY_USHER"`)
			spec.Observer = NewObserver()
			if err := start(t, spec); err != nil {
				t.Fatal(err)
			}
			list, unobserved := spec.Observer.Accesses()
			if unobserved != "" {
				t.Fatal(unobserved)
			}
			last := -1
			for _, want := range []Access{
				{dir + "/sub", Write}, {dir + "/sub/../inner", Exec}, {dir + "/sub/../data", Read}, {dir + "/sub/absent", Stat},
				{dir + "/sub", List}, {self(), Exec}, {dir + "/sub/made", Write}, {dir + "/sub/moved", Write},
			} {
				at := slices.Index(list, want)
				if at <= last {
					t.Fatalf("%v is missing or out of order in %v", want, list)
				}
				last = at
			}
			loader := slices.ContainsFunc(list, func(a Access) bool { return a.Op == Exec && strings.Contains(a.Path, "/ld-") })
			if !loader || !slices.Contains(list, Access{"/bin/sh", Exec}) {
				t.Errorf("an interpreter is missing from %v", list)
			}
		})
	}
}

func TestObservedCommandThatCannotStart(t *testing.T) {
	dir := t.TempDir()
	script(t, dir, "lost", "#!/no/such/shell\n")
	for name, start := range starters {
		t.Run(name, func(t *testing.T) {
			o := NewObserver()
			wantFailure(t, start(t, Spec{Argv: []string{"./lost"}, Dir: dir, Observer: o}), Crash, "#! line")
			if list, _ := o.Accesses(); !slices.Contains(list, Access{"/no/such/shell", Exec}) {
				t.Errorf("the interpreter that was sought is not in %v", list)
			}
		})
	}
}

// The end of each background job is a signal that dash does not restart calls for.
func TestSignalsDoNotChangeAnObservedScript(t *testing.T) {
	spec := shell(`for i in $(seq 300); do : & for j in 1 2 3 4 5 6 7 8; do [ -e / ] || echo lost; done; done; wait; echo end`)
	spec.Observer = NewObserver()
	var out strings.Builder
	if _, err := Run(t.Context(), spec, Limits{}, &out); err != nil || out.String() != "end\n" {
		t.Errorf("got %q, %v", &out, err)
	}
}
